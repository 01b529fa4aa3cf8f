"""Small workbenches for the tests of the map."""

import numpy as np

from core.annotation import Annotation
from core.resolvers.interface import Settings
from core.workbench import Options, Workbench
from core.workbench.links import LinkSet
from tests.tui import texts

PLAIN = Settings("nearest")
TALE = (
    "[Ada] saw [the mill]. [She] liked [it]. [Bo] met [Ada]. [He] sold [the mill]. "
    "[Ada] paid [Bo]. [The wheel] broke. [They] mended [the wheel]."
)


def bench_of(marked):
    snapshot = texts.snapshot(marked)
    return Workbench(snapshot.document, Annotation.imported(snapshot), Options(resolver=PLAIN))


def links_of(bench, *pairs):
    return LinkSet(bench.annotation.order, *np.array(pairs).reshape(-1, 2).T)
