"""The smallest changes to an annotation, and the actions that group them.

These classes are also the journal's vocabulary: their tags and field order are a file format.
"""

from typing import Literal

from msgspec import Struct

from corefmap.core.annotation.snapshot import Relation, SpeechRole
from corefmap.core.document import Mention, Span

How = Literal["typed", "sweep", "suggestion", "import", "adjudication"]
FlagName = Literal["mark", "seen", "non_referring"]
NoteName = str
"""`unsure` or `mention.NAME`; for a chain, one of `ENTITY_FIELDS` or `entity.NAME`."""


class Stamp(Struct, frozen=True, gc=False):
    """Who made a change, when and how."""

    by: str
    at: str  # ISO 8601, UTC
    how: How


class _Edit(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The smallest change to an annotation."""


class Place(_Edit, frozen=True, tag="place"):
    """Add a mention, or replace the one with its id."""

    mention: Mention


class Remove(_Edit, frozen=True, tag="remove"):
    """Remove a mention to which nothing refers any more."""

    id: int


class Judge(_Edit, frozen=True, tag="judge"):
    """Say whether two mentions are the same entity."""

    a: int
    b: int
    same: bool | None  # None retracts
    stamp: Stamp | None = None  # set only by undo, which brings back an older judgement


class Flag(_Edit, frozen=True, tag="flag"):
    """Mark a mention's chain as settled, or the mention as non-referring; or take that back.

    In a chain that a machine made, `seen` says that a person has seen this mention's link.
    """

    id: int
    name: FlagName
    on: bool


class Note(_Edit, frozen=True, tag="note"):
    """Set or clear something that is said about a mention, or about its entity.

    An entity's note belongs to the whole chain of the mention that carries it.
    """

    id: int
    name: NoteName
    value: str | None


class Relate(_Edit, frozen=True, tag="relate"):
    """Add or remove a relation between two entities."""

    relation: Relation
    on: bool


class Voice(_Edit, frozen=True, tag="voice"):
    """Say who speaks a quotation or a turn, or to whom."""

    offset: int  # where it starts
    role: SpeechRole
    id: int | None  # a mention of that entity; None clears


class Dismiss(_Edit, frozen=True, tag="dismiss"):
    """Say that a doubt was looked at and the annotation is right, or take that back."""

    kind: str  # of the doubt
    span: Span
    on: bool


class Finish(_Edit, frozen=True, tag="finish"):
    """Declare the document finished, or unfinished again."""

    finished: bool
    guidelines: str = ""  # a digest of the project's guidelines at that time


Edit = Place | Remove | Judge | Flag | Note | Relate | Voice | Dismiss | Finish


class Event(Struct, frozen=True, omit_defaults=True, tag_field="is", gc=False):
    """One line of a journal."""


class Action(Event, frozen=True, tag="action"):
    """One undo step."""

    number: int  # counts up, so that an undo names its action
    what: str  # for people: 'link "her" to "Ada Lind"'
    stamp: Stamp
    edits: list[Edit]
    mention: int | None = None  # where it happened
    batch: str = ""  # an id that it shares with its parts in other journals


class Undo(Event, frozen=True, tag="undo"):
    """The undoing of the action with this number."""

    number: int
    stamp: Stamp


class Redo(Event, frozen=True, tag="redo"):
    """The redoing of the action with this number."""

    number: int
    stamp: Stamp


class Proposals(Event, frozen=True, tag="proposals"):
    """Mentions that the app found, with consecutive ids. They are no undo step."""

    first_id: int
    spans: list[Span]

    def mentions(self) -> list[Mention]:
        numbered = enumerate(self.spans, self.first_id)
        return [Mention(id, (span,), proposed=True) for id, span in numbered]


class Withdrawal(Event, frozen=True, tag="withdrawal"):
    """Proposals that the app took back before any action named them. It is no undo step."""

    ids: list[int]


class Letters(Event, frozen=True, tag="letters"):
    """Letters that the app gave to entities. They are no undo step."""

    given: list[tuple[str, int, int]]  # a letter, a mention that carries it, and a colour's number
