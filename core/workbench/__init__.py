"""One open document: what a person can do with it, with no screen attached."""

from core.workbench.workbench import Options, Workbench

__all__ = ["Options", "Workbench"]
