"""Train a language's mention detector on annotated documents, for one scheme or several."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pycrfsuite
from msgspec import json

from corefmap.core.language.mentions import crf
from corefmap.core.language.mentions.detector import INDEX_FILE, WEIGHTS_FILE, Index, crf_file
from corefmap.core.language.mentions.network import Inputs
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.training.mentions.mention_examples import Corpus, Example, parses, texts_of
from corefmap.core.training.mentions.span_network import Lesson, fit, initial
from corefmap.core.training.noisy_parses import BLURS

EPOCHS, NETWORKS = 14, 3
_LEAST_COUNT = {"word": 12, "ending": 12}  # rarer words are known by their vectors alone
_CRF_SETTINGS = {"c1": 0.5, "c2": 0.5, "max_iterations": 60, "feature.minfreq": 3}


def _schemes(corpora: Sequence[Corpus]) -> list[str]:
    return [name for name in SCHEMES if any(corpus.scheme == name for corpus in corpora)]


def steps(corpora: Sequence[Corpus]) -> int:
    """How often `train` yields."""
    return len(BLURS) + len(_schemes(corpora)) + NETWORKS * EPOCHS


def train(
    corpora: Sequence[Corpus], lang: str, pipeline: str | None, folder: Path
) -> Iterator[None]:
    """Write a detector into a new folder, yielding as the work goes on."""
    if pipeline and Path(pipeline).is_dir():
        pipeline = str(Path(pipeline).resolve())  # the detector names it, wherever it is used
    rounds = []
    for parse in parses(texts_of(corpora, lang), lang, pipeline):
        rounds.append([example for example in parse if example.spans.size])
        yield
    partial = not all(corpus.complete for corpus in corpora)
    index = Index(pipeline, _schemes(corpora), _vocabulary(rounds[0]), partial)
    folder.mkdir()
    (folder / INDEX_FILE).write_bytes(json.encode(index))
    for scheme in index.schemes:
        _train_crf(rounds[0], scheme, folder / crf_file(scheme))
        yield
    yield from _train_networks(rounds, index, folder / WEIGHTS_FILE)


def _train_crf(examples: Sequence[Example], scheme: str, path: Path) -> None:
    trainer = pycrfsuite.Trainer(params=_CRF_SETTINGS, verbose=False)
    for example in examples:
        for marking in example.markings:
            if marking.corpus.scheme == scheme:
                items = crf.attributes(example.tree, example.facts, example.ruled(scheme))
                extents = marking.extents | example.untold(marking).keys()
                labels = crf.labels_of(extents, len(example.tree))
                for first, stop in crf.sentence_extents(example.document):
                    trainer.append(items[first:stop], labels[first:stop])
    trainer.train(str(path))


def _train_networks(
    rounds: Sequence[Sequence[Example]], index: Index, path: Path
) -> Iterator[None]:
    """Each epoch sees another parse. Networks that start from different weights are averaged."""
    distinct = {example for examples in rounds for example in examples}
    lessons = {example: _lesson(example, index) for example in distinct}
    taught = [[lessons[example] for example in examples] for examples in rounds]
    rows = 1 + sum(map(len, index.vocabulary.values()))
    networks = []
    for seed in range(NETWORKS):
        random = np.random.default_rng(seed)
        networks.append(initial(rows, taught[0][0], random))
        epochs = [taught[(seed + epoch) % len(taught)] for epoch in range(EPOCHS)]
        yield from fit(networks[-1], epochs, random)
    stacked = {
        name: np.array([each[name] for each in networks], np.float16) for name in networks[0]
    }
    np.savez(path, allow_pickle=False, **stacked)


def _vocabulary(examples: Sequence[Example]) -> dict[str, dict[str, int]]:
    vocabulary: dict[str, dict[str, int]] = {}
    for name in examples[0].facts:
        counts = Counter(value for example in examples for value in example.facts[name])
        common = [value for value, count in counts.items() if count >= _LEAST_COUNT.get(name, 3)]
        rows = 1 + sum(map(len, vocabulary.values()))
        vocabulary[name] = {value: row for row, value in enumerate(common, rows)}
    return vocabulary


def _lesson(example: Example, index: Index) -> Lesson:
    targets, taught = np.zeros((2, example.spans.shape[1], len(index.schemes)), np.float32)
    for marking in example.markings:
        output = index.schemes.index(marking.corpus.scheme)
        targets[:, output], taught[:, output] = example.targets(marking)
    inputs = Inputs.of(
        example.document, example.tree, example.facts, example.spans, index.vocabulary
    )
    return Lesson(inputs, targets, taught)
