"""The ways to decide a dispute. Each is called inside an action."""

from corefmap.core.adjudication.choices import AnnotatorChoice, favourite
from corefmap.core.adjudication.disputes import Disputes, Group
from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.edits import Place
from corefmap.core.document import Mention
from corefmap.core.errors import CorefmapError


def side_with(disputes: Disputes, row: int, who: int) -> None:
    """Make a mention and its group as one annotator has them."""
    annotation, group = disputes.annotation, disputes.group(row)
    choice, theirs = disputes.choices(row, group)[who], disputes.team_mention(row)
    mention, ids = annotation.order.mentions[row], annotation.order.ids
    if choice.kind == "unread":
        cause = f"{disputes.opinions.annotators[who]} has not read this"
        raise CorefmapError(cause, "side with somebody who has")
    if choice.kind == "no_mention":
        marking.delete(annotation, mention.id)
        return
    members = set(ids[group].tolist())
    if choice.kind == "non_referring":
        linking.set_non_referring(annotation, mention.id, True)
    elif choice.entity is None:
        linking.separate(annotation, members)
        linking.settle(annotation, mention.id)
        linking.set_entity_note(annotation, mention.id, "name", choice.name)
        linking.set_entity_note(annotation, mention.id, "type", choice.type)
    elif choice.entity != annotation.rows.chain[row]:
        _join(annotation, mention.id, members, int(ids[choice.entity]))
        _fill_in_labels(disputes, mention.id, who, choice)
    _set_relations(disputes, group, who, choice)
    if theirs and (choice.spans != mention.spans or choice.head not in (None, mention.head)):
        marking.resize(annotation, mention.id, choice.spans)
        annotation.edit(Place(Mention(mention.id, choice.spans, theirs.opinions[who].head)))


def take_favourites(disputes: Disputes) -> None:
    """Decide every dispute in which one choice leads."""
    annotation, unwanted = disputes.annotation, []
    for id in annotation.order.ids[disputes.remaining()].tolist():
        row = int(annotation.order.row_of[id])
        who = favourite(choices := disputes.choices(row))
        if who is not None and choices[who].spans:
            side_with(disputes, row, who)
        elif who is not None:
            unwanted.append(id)
    for id in unwanted:  # last, since each deletion makes the rows stale
        marking.delete(annotation, id)


def _join(annotation: Annotation, id: int, members: set[int], entity: int) -> None:
    linking.separate(annotation, members)
    for member in members:
        linking.set_flag(annotation, member, "mark", False)
        linking.set_note(annotation, member, "name", None)
        linking.set_note(annotation, member, "type", None)
    linking.set_flag(annotation, id, "non_referring", False)
    linking.pick(annotation, id, entity)


def _fill_in_labels(disputes: Disputes, id: int, who: int, choice: AnnotatorChoice) -> None:
    """An entity without a name or a type takes the annotator's."""
    annotation, theirs = disputes.annotation, disputes.opinions.entity(who, choice.chain)
    if theirs.name and not annotation.entity_note(id, "name"):
        linking.set_entity_note(annotation, id, "name", theirs.name)
    if theirs.type and not annotation.entity_note(id, "type"):
        linking.set_entity_note(annotation, id, "type", theirs.type)


def _set_relations(disputes: Disputes, group: Group, who: int, choice: AnnotatorChoice) -> None:
    whole_entity = choice.kind == "new"
    present = disputes.present_relations(group, whole_entity)
    wanted = disputes.wanted_relations(group, whole_entity, who, choice.chain)
    for form, relation in (wanted | present).items():
        linking.relate(disputes.annotation, relation, form in wanted)
