"""MMAX2, read only: a project file, its words, and a file of markables for each level."""

from corefmap.core.formats.mmax.reader import read

__all__ = ["read"]
