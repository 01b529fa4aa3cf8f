"""Documents, entities and mentions as a program sees them. None of them can be changed."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corefmap.api.calls import NO_FILE, public_call, using_models
from corefmap.core import document as texts
from corefmap.core.annotation import snapshot as snapshots
from corefmap.core.document.heads import head_word
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import Draft, DraftMention, refuse_oversize
from corefmap.core.formats.losses import Losses, without_proposals
from corefmap.core.formats.raw.columns import columns_of
from corefmap.core.formats.token_grid import TokenGrid
from corefmap.core.language.languages import checked_code

if TYPE_CHECKING:
    from corefmap.core.project.files import InputDocument
    from corefmap.core.session import Session


class _Words(NamedTuple):
    """The tokens of a document, as a jsonlines file of it would have them."""

    document: texts.Document  # analysed
    words: list[str]
    starts: list[int]
    ends: list[int]
    sentences: list[int]  # the first token of each


class Document:
    """A text with its mentions and entities. In a notebook it shows itself in colour."""

    def __init__(
        self,
        text: str,
        clusters: Iterable[Iterable[Sequence[int]]] = (),
        *,
        name: str = "text",
        lang: str | None = None,
    ) -> None:
        """A cluster lists the mentions of one entity, each as the `(start, end)` of a slice."""
        from corefmap.core.project.files import InputDocument

        with public_call():
            _refuse_unusable(text)
        found = [
            DraftMention((_checked_span(span, text),), number)
            for number, cluster in enumerate(clusters)
            for span in cluster
        ]
        document = texts.Document(str(name), str(text), lang=lang and checked_code(lang))
        snapshot = Draft(None, found).finish(document)
        for problem in snapshot.problems:
            raise CorefmapError(problem.message, "put each mention into one cluster")
        self._opened = InputDocument(NO_FILE, snapshot)

    @classmethod
    def _of(cls, opened: "InputDocument") -> "Document":
        document = cls.__new__(cls)
        document._opened = opened
        return document

    @property
    def name(self) -> str:
        return self._opened.snapshot.document.name

    @property
    def text(self) -> str:
        return self._opened.snapshot.document.text

    @property
    def lang(self) -> str | None:
        """A code such as "en", if the file names one or the text was resolved."""
        return self._opened.snapshot.document.lang

    @property
    def path(self) -> Path | None:
        """The file that the text was read from."""
        return None if self._opened.source == NO_FILE else self._opened.source

    @property
    def columns(self) -> dict[str, Any]:
        """The other cells of its row, if it comes from a table with a text in each row."""
        return deepcopy(dict(columns_of(self._opened.snapshot.document)))

    @property
    def machine_made(self) -> bool:
        """Whether its chains are a system's output, which nobody has checked in full."""
        return self._opened.snapshot.machine_made

    @property
    def tokens(self) -> list[str]:
        """Raw text is cut into tokens when they are first asked for."""
        return list(self._words.words)

    @property
    def mentions(self) -> list["Mention"]:
        """In text order: by their starts, and the longer one first."""
        return list(self._annotation[0])

    @property
    def entities(self) -> list["Entity"]:
        """In the order of their first mentions. An entity may have just one."""
        return list(self._annotation[1])

    def __repr__(self) -> str:
        snapshot = self._snapshot
        counts = (
            counted(len(snapshot.mentions), "mention"),
            counted(len(snapshot.entities), "entity"),
        )
        return f"<Document {self.name!r}: {', '.join(counts)}>"

    def _repr_html_(self) -> str:
        from corefmap.core.page.writer import excerpt

        return excerpt(self._snapshot)

    def __reduce__(self) -> tuple[Any, ...]:
        return Document._of, (self._opened,)

    @cached_property
    def _snapshot(self) -> snapshots.Snapshot:
        return without_proposals(self._opened.snapshot)

    @cached_property
    def _annotation(self) -> tuple[list["Mention"], list["Entity"]]:
        mentions = {each.id: Mention(self, each) for each in self._snapshot.mentions}
        entities = [
            Entity(self, each, tuple([mentions[id] for id in each.mentions]))
            for each in self._snapshot.entities
        ]
        return list(mentions.values()), entities

    @cached_property
    def _session(self) -> "Session":
        from corefmap.core.annotation import Annotation
        from corefmap.core.session import Session

        return Session(self._snapshot.document, Annotation.imported(self._snapshot))

    @cached_property
    def _words(self) -> _Words:
        document = self._snapshot.document
        if document.format == "text" and not document.fully_analysed:
            document = self._analysed()
        grid = TokenGrid(replace(self._snapshot, document=document), Losses(""), zeros=False)
        columns = grid.tokens.starts, grid.tokens.ends, grid.tokens.sentences
        return _Words(document, grid.words(), *(column.tolist() for column in columns))

    def _analysed(self) -> texts.Document:
        from corefmap.core.language.analysis import Parser
        from corefmap.core.language.languages import language_of
        from corefmap.core.project.settings.project_file import project_of

        with public_call(), using_models():
            document, project = self._snapshot.document, project_of(self._opened.source)
            return Parser(language_of(document, project.lang), project.pipeline).parse(document)


class Entity:
    """One thing that a text speaks of, with all the mentions that refer to it."""

    __slots__ = ("_document", "_entity", "_mentions")

    def __init__(
        self, document: Document, entity: snapshots.Entity, mentions: tuple["Mention", ...]
    ) -> None:
        self._document, self._entity, self._mentions = document, entity, mentions
        for mention in mentions:
            mention._entity = self

    @property
    def mentions(self) -> list["Mention"]:
        """In text order."""
        return list(self._mentions)

    @property
    def name(self) -> str:
        """The name that a person or the file gave it, or else the best of its wordings."""
        from corefmap.core.page.chains import name_of

        if self._entity.name:
            return self._entity.name
        if len(self._mentions) == 1:
            return self._document._snapshot.document.wording(self._mentions[0]._mention)
        return name_of(self._document._session, self._entity)

    @property
    def type(self) -> str | None:
        return self._entity.type or None

    @property
    def settled(self) -> bool:
        """False for a system's chain, and for one that an annotator has not finished."""
        return self._entity.settled

    @property
    def cast_id(self) -> str | None:
        """The same in each document that speaks of this entity, where documents share entities."""
        return self._entity.cast or None

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self._entity.attributes)

    def __repr__(self) -> str:
        return f"<Entity {self.name!r}: {counted(len(self._mentions), 'mention')}>"


class Mention:
    """A stretch of text that refers. Offsets count characters, as a slice of the text does."""

    __slots__ = ("_document", "_entity", "_mention")

    def __init__(self, document: Document, mention: texts.Mention) -> None:
        self._document, self._mention = document, mention
        self._entity: Entity | None = None

    @property
    def text(self) -> str:
        """As it stands in the document. " … " joins the parts of a discontinuous mention."""
        text = self._document.text
        return " … ".join([text[start:end] for start, end in self._mention.spans])

    @property
    def start(self) -> int:
        return self._mention.start

    @property
    def end(self) -> int:
        return self._mention.end

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The start and end of each part. Only a discontinuous mention has several."""
        return list(self._mention.spans)

    @property
    def token_start(self) -> int:
        return bisect_right(self._document._words.ends, self._mention.start)

    @property
    def token_end(self) -> int:
        """Exclusive. A mention with no written word has `token_start` here too."""
        return bisect_left(self._document._words.starts, self._mention.end)

    @property
    def sentence(self) -> int:
        """The number of the sentence in which it starts, from 0."""
        return max(bisect_right(self._document._words.sentences, self.token_start) - 1, 0)

    @property
    def head(self) -> str:
        """Its main word: "mill" in "the old mill by the river"."""
        document = self._document._words.document
        return document.text[slice(*head_word(document, self._mention))]

    @property
    def entity(self) -> Entity | None:
        """None if it is marked as non-referring, like the "it" of "it rains"."""
        return self._entity

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self._document._snapshot.attributes.get(self._mention.id, {}))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Mention {self.text!r} at {self.start}:{self.end}>"


def _refuse_unusable(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    refuse_oversize(text, NO_FILE)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        cause = f"the text has half a character (a lone surrogate) at offset {error.start}"
        raise CorefmapError(cause, "decode its bytes with the right encoding") from None


def _checked_span(span: Sequence[int], text: str) -> texts.Span:
    try:
        start, end = map(operator.index, span)
    except (TypeError, ValueError):
        raise TypeError(f"a mention must be two integers, (start, end), not {span!r}") from None
    if not (0 <= start < end <= len(text) and (words := text[start:end]).strip()):
        cause = f"({start}, {end}) holds no word of this text, which has {len(text):,} characters"
        raise CorefmapError(cause, "give character offsets, so that text[start:end] is the mention")
    return end - len(words.lstrip()), start + len(words.rstrip())
