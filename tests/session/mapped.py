"""Small sessions for the tests of the map."""

from dataclasses import replace

import numpy as np

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import Session, SessionOptions
from corefmap.core.session.links import LinkSet
from tests.tui import texts

PLAIN, RANKER = ResolverSettings("nearest"), ResolverSettings("ranker")
TALE = (
    "[Ada] saw [the mill]. [She] liked [it]. [Bo] met [Ada]. [He] sold [the mill]. "
    "[Ada] paid [Bo]. [The wheel] broke. [They] mended [the wheel]."
)
# One "Ada" is given to Bo.
STRAY = "[Ada]1 met [Bo]2. " * 5 + "[Ada]2 left. " + "[Ada]1 met [Bo]2. " * 2


def machine_made(marked):
    """As a system's output: `[Ada]1` is in chain 1, and nothing is settled."""
    snapshot = texts.snapshot(marked)
    entities = [Entity(entity.mentions, settled=False) for entity in snapshot.entities]
    return replace(snapshot, entities=entities, machine_made=True)


def bench_of(marked, resolver=PLAIN):
    snapshot = texts.snapshot(marked) if isinstance(marked, str) else marked
    return Session(
        snapshot.document, Annotation.imported(snapshot), SessionOptions(resolver=resolver)
    )


def links_of(session, *pairs, confidence=0, pronominal=False):
    """`confidence` is one number for all, or one for each link."""
    columns = np.broadcast_to(np.float32(confidence), len(pairs)), np.full(len(pairs), pronominal)
    return LinkSet(session.annotation.order, *np.array(pairs).reshape(-1, 2).T, *columns)
