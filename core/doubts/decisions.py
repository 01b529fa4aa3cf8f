"""What a reviewer can do with a doubted mention. Each decision is one undo step."""

from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.edits import Dismiss
from corefmap.core.doubts.doubt import Doubt, is_open, rows_of
from corefmap.core.doubts.wording import quoted, statement
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities
from corefmap.core.session.session import Session


def mend(session: Session, doubt: Doubt, batch: str = "") -> None:
    """Make the better choice."""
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
    what = f"leave {quoted(session, doubt)} {'unmarked' if row is None else 'as it is'}"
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
