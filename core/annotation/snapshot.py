"""An annotated document at one moment, as plain values: what files hold and scorers compare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from corefmap.core.document import Document, Mention
from corefmap.core.errors import Problem

Pair = tuple[int, int]
"""Two mention ids."""


class Entity(Struct, frozen=True, omit_defaults=True, gc=False):
    """The mentions that refer to one thing, with its name and type."""

    mentions: tuple[int, ...]  # ids in text order; at least one
    settled: bool = True  # False in a machine-made file
    name: str = ""
    type: str = ""


class Relation(Struct, frozen=True, omit_defaults=True, gc=False):
    """Ties the entities of two mentions without merging them.

    "They" has one `split` relation to each of Ada and Bo; "the mast" a `bridge` to "a boat".
    """

    kind: Literal["split", "bridge"]
    anaphor: int
    antecedent: int
    label: str = ""


@dataclass(frozen=True)
class Snapshot:
    """A document with its annotation at one moment.

    Each mention is in exactly one entity, or else non-referring.

    Only a faulty source gives two mentions the same spans.
    """

    document: Document
    mentions: Sequence[Mention] = ()  # in text order
    entities: Sequence[Entity] = ()  # in the order of their first mentions
    different: Sequence[Pair] = ()  # judgements; one inside an entity is a conflict
    non_referring: Sequence[int] = ()
    relations: Sequence[Relation] = ()
    unsure: Mapping[int, str] = field(default_factory=dict)  # mention id to note
    machine_made: bool = False
    lines: Mapping[int, int] = field(default_factory=dict)  # mention id to its line in the file
    problems: Sequence[Problem] = ()  # what the reader repaired or could not use
    scheme: str = ""  # under which its mentions were found, where that is known
    adjudicated: bool = False  # it decides between several annotators' versions
    made_with: str = ""  # the name and version of the model, if it is machine-made
    outdated: str = ""  # why an adjudication is behind the annotators' work, and what to do
