"""Train a spaCy pipeline (tags, morphology, lemmas, dependencies, sentences) on treebanks."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.converters import conllu_to_docs
from thinc.api import Adam, fix_random_seed

from core.language.spelling import plain

_RECIPE = Path(__file__).with_name("pipeline.cfg")
_SENTENCES_PER_EXAMPLE = 6  # several, so that the parser learns where sentences end
_EXAMPLES_PER_BATCH = 12
_PEAK_RATE = 0.0015
_DROPOUT = 0.2


def examples(nlp: Language, treebanks: Sequence[Path]) -> list[Example]:
    """Runs of sentences with their gold tokens. English keeps "do" and "n't" apart."""
    found = []
    for path in treebanks:
        text = path.read_text(encoding="utf-8")
        for gold in conllu_to_docs(
            text, n_sents=_SENTENCES_PER_EXAMPLE, merge_subtokens=nlp.lang != "en", no_print=True
        ):
            words = [plain(token.text) for token in gold]
            reference = Doc(
                nlp.vocab,
                words=words,
                tags=[token.tag_ for token in gold],
                pos=[token.pos_ for token in gold],
                morphs=[str(token.morph) for token in gold],
                lemmas=[plain(token.lemma_) for token in gold],
                heads=[token.head.i for token in gold],
                deps=[token.dep_ for token in gold],
            )
            found.append(Example(Doc(nlp.vocab, words=words), reference))
    return found


def untrained(lang: str) -> Language:
    config = spacy.util.load_config(_RECIPE)
    config["nlp"]["lang"] = lang
    return spacy.util.load_model_from_config(config, auto_fill=True)


def train(nlp: Language, data: list[Example], epochs: int, seed: int = 0) -> Iterator[int]:
    """Train in place, yielding after each epoch. The rate falls linearly to zero by the last."""
    fix_random_seed(seed)
    nlp.initialize(lambda: data)
    optimizer = Adam(_PEAK_RATE, L2=0.01, grad_clip=1.0, use_averages=False)
    shuffler = random.Random(seed)
    starts = range(0, len(data), _EXAMPLES_PER_BATCH)
    for epoch in range(epochs):
        shuffler.shuffle(data)
        for step, start in enumerate(starts, epoch * len(starts)):
            optimizer.learn_rate = _PEAK_RATE * (1 - step / (epochs * len(starts)))
            nlp.update(data[start : start + _EXAMPLES_PER_BATCH], sgd=optimizer, drop=_DROPOUT)
        yield epoch + 1
