"""Annotators' opinions and an adjudication of them, without files."""

from dataclasses import replace

from msgspec import structs

from corefmap.core.adjudication import deciding
from corefmap.core.adjudication.disputes import Disputes
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.formats.losses import without_mentions
from tests.evaluation.bracketed import annotated, wordings


def opinions_of(*annotations):
    """Each is a snapshot or a bracketed text."""
    snapshots = (annotated(each) if isinstance(each, str) else each for each in annotations)
    return Opinions({f"annotator{n}": snapshot for n, snapshot in enumerate(snapshots)})


def disputes_of(*annotations):
    opinions = opinions_of(*annotations)
    return Disputes(opinions, Annotation.imported(common_ground(opinions)))


def result(disputes):
    return disputes.annotation.snapshot(disputes.opinions.document)


def undecided(disputes):
    """The words of each open dispute."""
    found = result(disputes)
    return [
        words for words, e in zip(wordings(found), found.entities, strict=True) if not e.settled
    ]


def take(disputes, row, who):
    with disputes.annotation.action("decide"):
        deciding.side_with(disputes, row, who)


def side_with(disputes, who):
    """Returns the number of decisions."""
    while len(remaining := disputes.remaining()):
        take(disputes, int(remaining[0]), who)
    return len(disputes.annotation.history.done)


def labelled(snapshot, **labels):
    """With a name or a type for its first entity."""
    first, *others = snapshot.entities
    return replace(snapshot, entities=[structs.replace(first, **labels), *others])


def read_up_to(snapshot, count):
    """With all mentions but the first so many as untouched proposals."""
    later = [mention.id for mention in snapshot.mentions[count:]]
    read = without_mentions(snapshot, later)
    mentions = [structs.replace(m, proposed=m.id in later) for m in snapshot.mentions]
    entities = [*read.entities, *(Entity((id,), settled=False) for id in later)]
    return replace(read, mentions=mentions, entities=entities)
