"""Text, tokens, sentences, speakers, trees and mentions."""

from corefmap.core.document.document import Chunk, Document, IntArray, Tokens, Trees
from corefmap.core.document.mention import Mention, Span

__all__ = ["Chunk", "Document", "IntArray", "Mention", "Span", "Tokens", "Trees"]
