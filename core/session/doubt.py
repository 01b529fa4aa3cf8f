"""A place where the model doubts an annotation, and what a person can do there."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.edits import Dismiss
from corefmap.core.document import Mention, Span
from corefmap.core.document.alignment import Spans
from corefmap.core.document.messages import counted, quote
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities
from corefmap.core.session.citation import on_one_line
from corefmap.core.session.session import Session

DoubtKind = Literal["link", "span", "extra", "missing"]
DOUBT_KINDS: tuple[DoubtKind, ...] = get_args(DoubtKind)
WORTH_A_LOOK = 0.9  # the confidence under which the app lists a doubt
_NAMING = 12  # mentions of a chain among which its name is looked for


class Doubt(Struct, frozen=True, omit_defaults=True):
    """Mentions are named by their spans, so that it holds in any copy of the document."""

    kind: DoubtKind
    spans: Spans
    confidence: float  # that the annotation is right here
    antecedent: Spans | None = None  # for `link` and `missing`; None for a new entity
    with_later: bool = False  # for `link`: the later mentions of its chain go along
    better: Span | None = None  # for `span`
    reason: str = ""

    @property
    def strength(self) -> str:
        """The chance of an error, as it is shown."""
        return f"{min(1 - self.confidence, 0.99):.0%}"

    @property
    def key(self) -> tuple[str, Span]:
        """What a journal records when it is dismissed. An unlikely span is one doubt."""
        kind = "extra" if self.kind == "span" else self.kind
        return kind, (self.spans[0][0], self.spans[-1][1])


def one_a_mention(doubts: Iterable[Doubt]) -> list[Doubt]:
    """The strongest doubt about each place, least likely first."""
    strongest: dict[Spans, Doubt] = {}
    for doubt in sorted(doubts, key=lambda doubt: (doubt.confidence, doubt.spans)):
        strongest.setdefault(doubt.spans, doubt)
    return list(strongest.values())


def rows_of(session: Session, doubt: Doubt) -> tuple[int | None, int | None]:
    """Of its mention and of the better antecedent, where they exist."""
    mention, antecedent = (
        session.row(marking.mention_at(session.annotation, spans)) if spans else None
        for spans in (doubt.spans, doubt.antecedent)
    )
    return mention, antecedent


def is_open(session: Session, doubt: Doubt) -> bool:
    """Whether the better choice can still be made, and nobody has dismissed it."""
    annotation, (row, antecedent) = session.annotation, rows_of(session, doubt)
    if doubt.key in annotation.facts.dismissed or (row is None) != (doubt.kind == "missing"):
        return False
    if doubt.better:
        return marking.mention_at(annotation, (doubt.better,)) is None
    if row is None or doubt.kind != "link":
        return True
    chain = annotation.rows.chain
    if doubt.antecedent is None:
        return bool(0 <= chain[row] < row)
    return antecedent is not None and bool(-1 != chain[antecedent] != chain[row] != -1)


def better_choice(session: Session, doubt: Doubt, sure: bool = False) -> str:
    """What `mend` would make true, in words that follow the mention."""
    row, antecedent = rows_of(session, doubt)
    rows = session.annotation.rows
    later = int((rows.members(row) > row).sum()) if row is not None and doubt.with_later else 0
    be, refer = ("are", "refer") if later else ("is", "refers")
    be, refer = (be, refer) if sure else ("may be", "may refer")
    if doubt.kind == "extra":
        return f"{be} no mention"
    if doubt.better:
        return f"{be} marked {_other_words(session, doubt.spans, doubt.better)}"
    entity = None if antecedent is None else entities.quoted(session, antecedent)
    if row is None:
        return f"{be} a mention" + f" of {entity}" * bool(entity)
    said = f"and {counted(later, 'later mention')} " * bool(later)
    said += f"{refer} to {entity}" if entity else f"{be} a new entity"
    if rows.chain[row] == row:
        return said
    return f"{said}, not {'to ' * bool(entity)}{_present_entity(session, row)}"


def statement(session: Session, doubt: Doubt, sure: bool = False) -> str:
    return f"{_quoted(session, doubt)} {better_choice(session, doubt, sure)}"


def mend(session: Session, doubt: Doubt, batch: str = "") -> None:
    """Make the better choice, as one undo step."""
    if not is_open(session, doubt):
        raise CorefmapError("the annotation has changed here", "look for doubts again")
    row, antecedent = rows_of(session, doubt)
    id, entity = (None if each is None else session.id(each) for each in (row, antecedent))
    with session.act(statement(session, doubt, True), row, "suggestion", batch) as annotation:
        if id is None:
            _link(annotation, marking.add(annotation, doubt.spans), entity, False)
        elif doubt.better:
            marking.resize(annotation, id, (doubt.better,))
        elif doubt.kind == "extra":
            marking.delete(annotation, id)
        else:
            _link(annotation, id, entity, doubt.with_later)


def dismiss(session: Session, doubt: Doubt, batch: str = "") -> None:
    """Keep the annotation as it is, and record that, so that the doubt is not listed again."""
    row, _ = rows_of(session, doubt)
    what = f"leave {_quoted(session, doubt)} {'unmarked' if row is None else 'as it is'}"
    with session.act(what, row, batch=batch) as annotation:
        annotation.edit(Dismiss(*doubt.key, True))
        if row is not None and doubt.kind == "link":
            linking.settle_in_place(annotation, session.id(row))


def move(session: Session, row: int, entity: int) -> None:
    """Give a doubted mention an entity that a person chose. Its link is not doubted again."""
    mention = session.annotation.order.mentions[row]
    what = f"{session.quoted(row)} is {entities.quoted(session, entity)}"
    with session.act(what, row) as annotation:
        _link(annotation, mention.id, session.id(entity), False)
        annotation.edit(Dismiss(*Doubt("link", mention.spans, 1).key, True))


def take_out(session: Session, row: int) -> None:
    """Make a mention an entity of its own, also if it is the first of its chain."""
    with session.act(f"{session.quoted(row)} is an entity of its own", row) as annotation:
        _link(annotation, session.id(row), None, False)


def _link(annotation: Annotation, id: int, entity: int | None, with_later: bool) -> None:
    (linking.split if with_later else linking.detach)(annotation, id)
    if entity is not None:
        members = annotation.rows.members(annotation.order.row_of[entity])
        earlier = members[: members.searchsorted(annotation.order.row_of[id])]
        nearest = int(annotation.order.ids[earlier[-1]]) if len(earlier) else entity
        linking.judge(annotation, nearest, id, True)
    linking.settle_in_place(annotation, id)


def _present_entity(session: Session, row: int) -> str:
    """It is never called after the very mention that may not belong to it."""
    title = entities.title(session, row)
    if title == session.wording(row):
        members = session.annotation.rows.members(row)
        title = entities.best_wording(session, members[members < row][:_NAMING].tolist())
    return quote(title)


def _quoted(session: Session, doubt: Doubt) -> str:
    return quote(session.document.wording(Mention(0, doubt.spans)))


def _other_words(session: Session, spans: Spans, better: Span) -> str:
    """Long spans differ at their edges, so it says what changes there."""
    text, (start, end) = session.document.text, spans[0]
    if better[1] - better[0] <= 32:
        return f"as {quote(on_one_line(text[slice(*better)]))}"
    changes = []
    for side, a, b in (("start", better[0], start), ("end", end, better[1])):
        if words := on_one_line(text[min(a, b) : max(a, b)]).strip():
            changes.append(f"{'with' if a < b else 'without'} {quote(words)} at its {side}")
    return ", and ".join(changes)
