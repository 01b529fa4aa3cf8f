"""Train a language's mention detector on annotated documents, for one scheme or several."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pycrfsuite
from msgspec import json
from spacy.language import Language

from core.annotation.snapshot import Snapshot
from core.document import Document, IntArray, Trees
from core.errors import CorefmapError
from core.language import parsing
from core.language.lexicon import lexicon
from core.language.mentions import crf
from core.language.mentions.candidates import candidates
from core.language.mentions.detector import INDEX_FILE, WEIGHTS_FILE, Index, crf_file
from core.language.mentions.evidence import token_facts
from core.language.mentions.network import Inputs
from core.language.mentions.rules import by_rule
from core.language.pieces import Piece, pieces
from core.language.schemes import SCHEMES
from core.language.training.span_network import Lesson, fit, initial
from core.language.tree import Extent, Tree

EPOCHS, NETWORKS = 24, 3
# A pipeline parses its own treebank far better than new text (LAS 95 against 81). Noise of this
# size, in deviations of its weights, brings it down to the parses that the detector will meet.
_BLURS = (0.8, 0.6, 0.85, 0.75)
_PIECE_SIZE = 5000  # code points a step of training
_LEAST_COUNT = {"word": 12, "ending": 12}
_CRF_SETTINGS = {"c1": 0.5, "c2": 0.5, "max_iterations": 60, "feature.minfreq": 3}


@dataclass(frozen=True)
class Corpus:
    scheme: str
    snapshots: Sequence[Snapshot]
    complete: bool = True  # or else it tells where its mentions end, but not what is no mention


@dataclass
class Text:
    """One text with its mentions in each corpus that has it."""

    document: Document
    marked: list[tuple[Corpus, set[Extent]]] = field(default_factory=list)


@dataclass(frozen=True)
class Example:
    """One parse of one piece of a text."""

    document: Document
    tree: Tree
    facts: dict[str, list[str]]
    spans: IntArray
    marked: list[tuple[Corpus, set[Extent]]]


def steps(corpora: Sequence[Corpus]) -> int:
    """How often `train` yields."""
    return len(_BLURS) + len({corpus.scheme for corpus in corpora}) + NETWORKS * EPOCHS


def train(
    corpora: Sequence[Corpus], lang: str, pipeline: str | None, folder: Path
) -> Iterator[None]:
    """Write a detector into a new folder, yielding as the work goes on."""
    if pipeline and Path(pipeline).is_dir():
        pipeline = str(Path(pipeline).resolve())  # the detector names it, wherever it is used
    texts = _texts(corpora, lang)
    parses: list[list[Example]] = []
    for seed, blur in enumerate(_BLURS):
        parses.append(list(examples(texts, lang, pipeline, blur, seed, parses[:1])))
        yield
    folder.mkdir()
    schemes = sorted({corpus.scheme for corpus in corpora}, key=list(SCHEMES).index)
    for scheme in schemes:
        train_crf(parses[0], scheme, folder / crf_file(scheme))
        yield
    yield from train_networks(parses, Index(pipeline, schemes, vocabulary(parses[0])), folder)


def _texts(corpora: Sequence[Corpus], lang: str) -> list[Text]:
    texts: dict[tuple[str, ...], Text] = {}
    for corpus in corpora:
        for snapshot in corpus.snapshots:
            document, tokens = snapshot.document, snapshot.document.tokens
            referring = {
                id for entity in snapshot.entities if entity.settled for id in entity.mentions
            }
            covered = [
                tokens.covering(mention.spans[0])
                for mention in snapshot.mentions
                if len(mention.spans) == 1 and (mention.id in referring or not mention.proposed)
            ]
            if extents := {(each.start, each.stop) for each in covered if each}:
                text = Text(replace(document, lang=lang, analysed=0))
                texts.setdefault(tuple(document.words), text).marked.append((corpus, extents))
    for corpus in corpora:
        taught = (each for text in texts.values() for each, _ in text.marked if each.complete)
        if all(each.scheme != corpus.scheme for each in taught):
            raise CorefmapError(
                f"no document shows all the mentions of the scheme {corpus.scheme}",
                "name annotated files, or a folder of them",
            )
    return list(texts.values())


def examples(
    texts: Sequence[Text],
    lang: str,
    pipeline: str | None,
    blur: float,
    seed: int,
    earlier: Sequence[Sequence[Example]],
) -> Iterator[Example]:
    """Texts that came with trees are parsed with blur, and the others once, without."""
    clear = parsing.load(lang, pipeline)
    blurred = _blurred(parsing.load.__wrapped__(lang, pipeline), blur, seed)
    done = iter(earlier[0] if earlier else ())
    for text in texts:
        treebank = text.document.format == "conllu"
        for piece in pieces(replace(text.document, trees=Trees()), _PIECE_SIZE, _PIECE_SIZE):
            before = next(done, None)
            yield (
                before
                if before and not treebank
                else _example(text, piece, blurred if treebank else clear)
            )


def _blurred(nlp: Language, blur: float, seed: int) -> Language:
    random = np.random.default_rng(seed)
    for name in {"tok2vec"} & {*nlp.pipe_names}:
        for node in nlp.get_pipe(name).model.walk():  # type: ignore[attr-defined]
            for key in sorted({"W", "E"} & {*node.param_names}):
                weights = node.get_param(key)
                noise = random.normal(0, blur * weights.std(), weights.shape)
                node.set_param(key, (weights + noise).astype(np.float32))
    return nlp


def _example(text: Text, piece: Piece, nlp: Language) -> Example:
    document = parsing.parsed(nlp, piece.document)
    if not len(document.trees):
        raise CorefmapError(
            f"no pipeline is bundled for the language {document.lang}", "name one with --pipeline"
        )
    tree = Tree(document, range(len(document.tokens)))
    offset = text.document.tokens.covering((piece.start, piece.start + 1)).start
    marked = [
        (
            corpus,
            {(a - offset, b - offset) for a, b in extents if offset <= a < b <= offset + len(tree)},
        )
        for corpus, extents in text.marked
    ]
    facts = token_facts(document, tree, lexicon(document.lang), piece.surroundings)
    return Example(document, tree, facts, candidates(tree, set()), marked)


def train_crf(parse: Sequence[Example], scheme: str, path: Path) -> None:
    trainer = pycrfsuite.Trainer(params=_CRF_SETTINGS, verbose=False)
    for example in parse:
        for corpus, extents in example.marked:
            if corpus.scheme == scheme and corpus.complete:
                ruled = by_rule(example.tree, SCHEMES[scheme], lexicon(example.document.lang))
                items = crf.attributes(example.tree, example.facts, ruled)
                labels = crf.labels_of(extents, len(example.tree))
                for first, stop in crf.sentence_extents(example.document):
                    trainer.append(items[first:stop], labels[first:stop])
    trainer.train(str(path))


def train_networks(
    parses: Sequence[Sequence[Example]], index: Index, folder: Path
) -> Iterator[None]:
    """Each epoch sees another parse. Networks that start from different weights are averaged."""
    distinct = {id(example): example for parse in parses for example in parse if example.spans.size}
    lessons = {key: _lesson(example, index) for key, example in distinct.items()}
    rounds = [[lessons[id(each)] for each in parse if id(each) in lessons] for parse in parses]
    rows = 1 + sum(map(len, index.vocabulary.values()))
    networks = []
    for seed in range(NETWORKS):
        random = np.random.default_rng(seed)
        networks.append(initial(rows, rounds[0][0], random))
        epochs = [rounds[(seed + epoch) % len(rounds)] for epoch in range(EPOCHS)]
        yield from fit(networks[-1], epochs, random)
    stacked = {
        name: np.array([each[name] for each in networks], np.float16) for name in networks[0]
    }
    np.savez(folder / WEIGHTS_FILE, allow_pickle=False, **stacked)
    (folder / INDEX_FILE).write_bytes(json.encode(index))


def vocabulary(parse: Sequence[Example]) -> dict[str, dict[str, int]]:
    vocabulary: dict[str, dict[str, int]] = {}
    for name in parse[0].facts:
        counts = Counter(value for example in parse for value in example.facts[name])
        common = [value for value, count in counts.items() if count >= _LEAST_COUNT.get(name, 3)]
        rows = 1 + sum(map(len, vocabulary.values()))
        vocabulary[name] = {value: row for row, value in enumerate(common, rows)}
    return vocabulary


def _lesson(example: Example, index: Index) -> Lesson:
    heads = example.spans[0]
    spans = list(zip(*example.spans[1:3].tolist(), strict=True))
    targets, taught = np.zeros((2, len(spans), len(index.schemes)), np.float32)
    for corpus, extents in example.marked:
        output = index.schemes.index(corpus.scheme)
        found = np.array([span in extents for span in spans])
        targets[:, output] = found
        taught[:, output] = corpus.complete or np.isin(heads, heads[found])
    inputs = Inputs.of(
        example.document, example.tree, example.facts, example.spans, index.vocabulary
    )
    return Lesson(inputs, targets, taught)
