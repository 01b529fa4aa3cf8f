"""The ways to change what counts as a mention. Each is called inside an action."""

from collections.abc import Iterable

from msgspec.structs import replace

from corefmap.core.annotation import linking
from corefmap.core.annotation.annotation import Annotation
from corefmap.core.annotation.edits import Place, Remove
from corefmap.core.document import Mention, Span
from corefmap.core.errors import CorefmapError


def normalise_spans(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Spans in order, joined where only white space parts them, with none at their edges."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        words = text[start:end]
        if not words.strip():
            continue
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    if not joined:
        raise CorefmapError("a mention needs at least one character", "select a word")
    return tuple(joined)


def mention_at(annotation: Annotation, spans: tuple[Span, ...]) -> int | None:
    """The id of the mention with exactly these spans."""
    if spans not in annotation.facts.ever_marked:
        return None
    order = annotation.order
    rows = range(order.starting_from(spans[0][0]), order.starting_from(spans[0][0] + 1))
    return next((order.mentions[r].id for r in rows if order.mentions[r].spans == spans), None)


def add(annotation: Annotation, spans: tuple[Span, ...]) -> int:
    """The id of the mention with these spans, which is made if there is none."""
    return add_all(annotation, [spans])[0]


def add_all(annotation: Annotation, all_spans: list[tuple[Span, ...]]) -> list[int]:
    found = {spans: mention_at(annotation, spans) for spans in all_spans}
    ids = []
    for spans, id in found.items():
        if id is None:
            id = annotation.facts.next_id
            annotation.edit(Place(Mention(id, spans)))
        elif annotation.facts.untouched(id):
            annotation.edit(Place(replace(annotation.facts.mentions[id], proposed=False)))
        ids.append(id)
    return ids


def resize(annotation: Annotation, id: int, spans: tuple[Span, ...]) -> None:
    """Two mentions never share spans: an untouched proposal gives way, any other refuses."""
    other = mention_at(annotation, spans)
    if other == id:
        return
    if other is not None:
        if not annotation.facts.untouched(other):
            raise CorefmapError("another mention has exactly those words", "delete one of the two")
        delete(annotation, other)
    head = annotation.facts.mentions[id].head
    keeps_head = head is not None and any(start <= head < end for start, end in spans)
    annotation.edit(Place(Mention(id, spans, head if keeps_head else None)))


def set_head(annotation: Annotation, id: int, offset: int) -> None:
    mention = annotation.facts.mentions[id]
    if not any(start <= offset < end for start, end in mention.spans):
        raise CorefmapError("a head lies inside its mention", "choose one of its words")
    if mention.head != offset:
        annotation.edit(Place(Mention(id, mention.spans, offset)))


def delete(annotation: Annotation, id: int) -> None:
    linking.detach(annotation, id)
    linking.drop_relations(annotation, {id})
    for other in list(annotation.facts.different[id]):
        linking.judge(annotation, other, id, None)
    linking.set_flag(annotation, id, "non_referring", False)
    for name in annotation.facts.mention_notes():
        linking.set_note(annotation, id, name, None)
    annotation.edit(Remove(id))
