"""The ways to decide a dispute. Each is called inside an action."""

import numpy as np

from corefmap.core.adjudication.choices import AnnotatorChoice, favourite
from corefmap.core.adjudication.disputes import Disputes, Group
from corefmap.core.adjudication.rewriting import set_entity_notes
from corefmap.core.adjudication.settled_entities import SettledEntities
from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.edits import Place
from corefmap.core.annotation.snapshot import OF_MENTION
from corefmap.core.document import Mention
from corefmap.core.errors import CorefmapError


def side_with(disputes: Disputes, row: int, who: int) -> None:
    """Make a mention and its group as one annotator has them."""
    annotation, group = disputes.annotation, disputes.group(row)
    choice, id = disputes.choices(row, group)[who], annotation.order.mentions[row].id
    if choice.kind == "unread":
        cause = f"{disputes.opinions.annotators[who]} has not read this"
        raise CorefmapError(cause, "side with somebody who has")
    if choice.kind == "no_mention":
        marking.delete(annotation, id)
        return
    if choice.entity is None:
        _stand_alone(annotation, id, group, choice)
    elif choice.entity != annotation.rows.chain[row]:
        _release(annotation, id, group)
        linking.pick(annotation, id, int(annotation.order.ids[choice.entity]))
        _fill_in_labels(disputes, id, who, choice)
    _set_attributes(annotation, id, choice)
    _set_relations(disputes, group, who, choice)
    if resized := _resized(disputes, row, who, choice):
        marking.resize(annotation, id, resized.spans)
        annotation.edit(Place(resized))


def take_favourites(disputes: Disputes) -> None:
    """Decide every dispute in which one choice leads, as `side_with` would one after the other."""
    annotation, settled = disputes.annotation, SettledEntities(disputes)
    order, unwanted, resized = annotation.order, [], list[Mention]()
    for row in disputes.remaining().tolist():
        id = order.mentions[row].id
        group = np.sort(order.row_of[list(annotation.chains.chain(id))]).astype(np.intp)
        choices = disputes.choices_by(row, group, settled.holding)
        if (who := favourite(choices)) is None:
            continue
        if not (choice := choices[who]).spans:
            unwanted.append(id)
            continue
        if choice.entity is None:
            _stand_alone(annotation, id, group, choice)
        else:
            nearest = order.mentions[settled.nearest(group, choice.entity)].id
            _release(annotation, id, group)
            linking.judge(annotation, nearest, id, True)
            _fill_in_labels(disputes, id, who, choice)
        if choice.kind != "non_referring":
            settled.add(group.tolist(), row if choice.entity is None else choice.entity)
        _set_attributes(annotation, id, choice)
        _set_relations(disputes, group, who, choice)
        resized += filter(None, [_resized(disputes, row, who, choice)])
    # These come last, since each of them changes the rows.
    for id in unwanted:
        marking.delete(annotation, id)
    taken = {mention.spans for mention in annotation.facts.mentions.values()}
    for mention in resized:
        if mention.spans in taken and mention.spans != annotation.facts.mentions[mention.id].spans:
            marking.resize(annotation, mention.id, mention.spans)
        annotation.edit(Place(mention))


def _stand_alone(annotation: Annotation, id: int, group: Group, choice: AnnotatorChoice) -> None:
    """As a new entity, or as a mention that does not refer."""
    if choice.kind == "non_referring":
        linking.set_non_referring(annotation, id, True)
        return
    linking.separate(annotation, set(annotation.order.ids[group].tolist()))
    linking.settle(annotation, id)
    set_entity_notes(annotation, id, dict(choice.labels))


def _set_attributes(annotation: Annotation, id: int, choice: AnnotatorChoice) -> None:
    for name, value in choice.attributes:
        linking.set_note(annotation, id, OF_MENTION + name, value)


def _release(annotation: Annotation, id: int, group: Group) -> None:
    """Leave a group unsettled and without labels, ready to join an entity."""
    members = set(annotation.order.ids[group].tolist())
    linking.separate(annotation, members)
    for member in members:
        linking.set_flag(annotation, member, "mark", False)
        for label in annotation.facts.entity_notes():
            linking.set_note(annotation, member, label, None)
    linking.set_flag(annotation, id, "non_referring", False)


def _resized(disputes: Disputes, row: int, who: int, choice: AnnotatorChoice) -> Mention | None:
    """The mention with an annotator's words and head, if it has others now."""
    mention, theirs = disputes.annotation.order.mentions[row], disputes.team_mention(row)
    if theirs and (choice.spans != mention.spans or choice.head not in (None, mention.head)):
        return Mention(mention.id, choice.spans, theirs.opinions[who].head)
    return None


def _fill_in_labels(disputes: Disputes, id: int, who: int, choice: AnnotatorChoice) -> None:
    """An entity takes from the annotator whatever it lacks, such as a name or a type."""
    annotation, theirs = disputes.annotation, disputes.opinions.entity(who, choice.chain)
    for label, value in theirs.notes().items():
        if not annotation.entity_note(id, label):
            linking.set_entity_note(annotation, id, label, value)


def _set_relations(disputes: Disputes, group: Group, who: int, choice: AnnotatorChoice) -> None:
    whole_entity = choice.kind == "new"
    present = disputes.present_relations(group, whole_entity)
    wanted = disputes.wanted_relations(group, whole_entity, who, choice.chain)
    for form, relation in (wanted | present).items():
        linking.relate(disputes.annotation, relation, form in wanted)
