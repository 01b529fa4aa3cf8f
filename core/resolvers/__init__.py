"""Resolvers: one interface, and one module for each method."""

from corefmap.core.resolvers.registry import NAMES, load

__all__ = ["NAMES", "load"]
