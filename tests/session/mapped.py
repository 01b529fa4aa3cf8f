"""Small workbenches for the tests of the map."""

import numpy as np

from corefmap.core.annotation import Annotation
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import Session, SessionOptions
from corefmap.core.session.links import LinkSet
from tests.tui import texts

PLAIN = ResolverSettings("nearest")
TALE = (
    "[Ada] saw [the mill]. [She] liked [it]. [Bo] met [Ada]. [He] sold [the mill]. "
    "[Ada] paid [Bo]. [The wheel] broke. [They] mended [the wheel]."
)


def bench_of(marked):
    snapshot = texts.snapshot(marked)
    return Session(snapshot.document, Annotation.imported(snapshot), SessionOptions(resolver=PLAIN))


def links_of(session, *pairs):
    return LinkSet(session.annotation.order, *np.array(pairs).reshape(-1, 2).T)
