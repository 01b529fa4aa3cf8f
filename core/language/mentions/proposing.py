"""The mentions that the app proposes for a parsed text."""

from core.document import Document, Span
from core.language.mentions.rules import by_rule
from core.language.schemes import Scheme


def propose(document: Document, scheme: Scheme) -> list[Span]:
    """In text order and all different. A document without trees gets none."""
    if not len(document.trees):
        return []
    found = sorted(by_rule(document, scheme), key=lambda tokens: (tokens[0], -tokens[1]))
    return [document.tokens.span(range(*tokens)) for tokens in found]
