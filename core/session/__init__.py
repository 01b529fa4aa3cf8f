"""One open document: what a person can do with it, with no screen attached."""

from corefmap.core.session.session import Session, SessionOptions

__all__ = ["Session", "SessionOptions"]
