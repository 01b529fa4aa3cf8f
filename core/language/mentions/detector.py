"""The trained mention detector: candidates from the tree and the CRF, scored by both models."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from msgspec import Struct, json

from corefmap.core.document import Document, IntArray
from corefmap.core.errors import CorefmapError
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.candidates import candidates
from corefmap.core.language.mentions.crf import Crf, attributes
from corefmap.core.language.mentions.evidence import token_facts
from corefmap.core.language.mentions.network import Floats, Inputs, Weights, activations
from corefmap.core.language.mentions.rules import by_rule
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.language.tree import Extent, Tree

INDEX_FILE, WEIGHTS_FILE = "detector.json", "networks.npz"
_CRF_VOTE = 0.4  # log odds, for a span that the CRF finds and against any other
_SECOND_SPAN = 0.5  # the log odds that a head needs for a second mention, as in "[[Ada] and Bo]"


class Index(Struct):
    pipeline: str | None  # whose trees it was trained on; None for the bundled one
    schemes: list[str]  # in the order of the networks' outputs
    vocabulary: dict[str, dict[str, int]]
    partial: bool = False  # its corpus left noun phrases out, so it may not reject one


def crf_file(scheme: str) -> str:
    return f"{scheme}.crfsuite"


@dataclass(frozen=True)
class Scored:
    spans: IntArray  # as `candidates` gives them
    odds: Floats  # logarithms
    tagged: set[Extent]  # by the CRF alone

    def chosen(self, least_odds: float, certain: Collection[int] = ()) -> dict[Extent, int]:
        """The likeliest spans that do not cross, each with its head.

        A head in `certain` gets a span at any odds.
        """
        found: dict[Extent, int] = {}
        ends: dict[int, set[int]] = {}  # of the spans chosen for each head
        size = int(self.spans[2].max(initial=0)) + 1
        # For each gap between tokens, the edges of the smallest chosen span that covers it.
        starts, stops = [0] * size, [size] * size
        eligible = np.flatnonzero((self.odds >= least_odds) | np.isin(self.spans[0], list(certain)))
        order = eligible[np.argsort(-self.odds[eligible], kind="stable")]
        for odds, head, first, stop in zip(
            self.odds[order].tolist(), *self.spans[:3, order].tolist(), strict=True
        ):
            crosses = stops[first] < stop or starts[stop] > first
            if crosses or (head in ends and (odds < _SECOND_SPAN or stop in ends[head])):
                continue
            found[first, stop] = head
            ends.setdefault(head, set()).add(stop)
            for gap in range(first + 1, stop):
                starts[gap], stops[gap] = max(starts[gap], first), min(stops[gap], stop)
        return found


class Detector:
    def __init__(self, folder: Path) -> None:
        self.index = json.decode((folder / INDEX_FILE).read_bytes(), type=Index)
        with np.load(folder / WEIGHTS_FILE) as file:
            stacked = {name: file[name].astype(np.float32) for name in file.files}
        self.networks: list[Weights] = [
            dict(zip(stacked, member, strict=True))
            for member in zip(*stacked.values(), strict=True)
        ]
        self.crfs = {name: Crf(folder / crf_file(name)) for name in self.index.schemes}

    def scored(
        self, document: Document, tree: Tree, scheme: str, surroundings: tuple[str, str] = ("", "")
    ) -> Scored:
        words = lexicon(document.lang)
        facts = token_facts(document, tree, words, surroundings)
        items = attributes(tree, facts, by_rule(tree, SCHEMES[scheme], words))
        tagged = self.crfs[scheme].extents(document, items)
        spans = candidates(tree, tagged)
        if not spans.size:
            return Scored(spans, np.zeros(0, np.float32), tagged)
        inputs = Inputs.of(document, tree, facts, spans, self.index.vocabulary)
        output = self.index.schemes.index(scheme)
        odds = np.mean([activations(each, inputs)["odds"][:, output] for each in self.networks], 0)
        votes = [extent in tagged for extent in zip(*spans[1:3].tolist(), strict=True)]
        return Scored(spans, odds + np.where(votes, _CRF_VOTE, -_CRF_VOTE), tagged)


@cache
def detector_in(folder: Path) -> Detector | None:
    if not (folder / INDEX_FILE).exists():
        return None
    try:
        return Detector(folder)
    except (ValueError, BadZipFile, EOFError) as error:
        raise CorefmapError(
            "this mention detector is damaged", "train it again with `train mentions`", folder
        ) from error
