"""Train a spaCy pipeline (tags, morphology, lemmas, dependencies, sentences) on treebanks."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.converters.conllu_to_docs import conllu_to_docs
from thinc.api import Adam, NumpyOps, fix_random_seed, set_current_ops
from threadpoolctl import threadpool_limits

import corefmap.core.language.pipeline.embedding  # noqa: F401  (registers the first layer of the small recipe)
from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text
from corefmap.core.language.pipeline.spelling import plain_spelling

_SENTENCES_PER_EXAMPLE = 6  # several, so that the parser learns where sentences end
_SMALL_TREEBANK = 150_000  # words
_RELATED_PER_OWN = 3.0  # examples in the first epoch; the share then falls to nothing
_RELATED_UNTIL = 0.8  # of the epochs
_META = {"spacy_version": ">=3.8,<3.9"}  # or spaCy warns under any earlier patch release
_SCORES = {
    "las": "dep_las",
    "uas": "dep_uas",
    "pos": "pos_acc",
    "features": "morph_micro_f",
    "lemmas": "lemma_acc",
    "sentences": "sents_f",
}


@dataclass(frozen=True)
class PipelineRecipe:
    """The network and the settings for a treebank of some size."""

    configs: tuple[str, ...]  # each overrides those before it
    examples_per_batch: int
    peak_rate: float
    dropout: float = 0.2


FULL_RECIPE = PipelineRecipe(("pipeline.cfg",), examples_per_batch=12, peak_rate=0.0015)
SMALL_RECIPE = PipelineRecipe(("pipeline.cfg", "small.cfg"), examples_per_batch=8, peak_rate=0.003)


def word_count(treebanks: Sequence[Path]) -> int:
    """Refuses a file without trees."""
    count = 0
    for path in treebanks:
        documents = [snapshot.document for snapshot in formats.read(path, "conllu")]
        if not documents or not all(any(document.trees.heads) for document in documents):
            raise CorefmapError("this has no trees", "give CoNLL-U with HEAD and DEPREL", path)
        count += sum(len(document.tokens) for document in documents)
    return count


def recipe_for(words: int) -> PipelineRecipe:
    return SMALL_RECIPE if words < _SMALL_TREEBANK else FULL_RECIPE


def untrained(lang: str, recipe: PipelineRecipe = FULL_RECIPE) -> Language:
    set_current_ops(NumpyOps(use_blis=False))  # numpy's own BLAS is faster
    config, *overrides = (
        spacy.util.load_config(Path(__file__).with_name(name)) for name in recipe.configs
    )
    for override in overrides:
        config = config.merge(override)
    config["nlp"]["lang"] = lang
    config["components"] = {name: config["components"][name] for name in config["nlp"]["pipeline"]}
    try:
        return spacy.util.load_model_from_config(config, meta={**_META}, auto_fill=True)
    except ImportError as error:
        raise CorefmapError(
            f"spaCy has no tokeniser for the language {lang!r}", "give --lang xx for a general one"
        ) from error


def examples(nlp: Language, treebanks: Sequence[Path]) -> list[Example]:
    """Runs of sentences with their gold tokens. English keeps "do" and "n't" apart."""
    return [_example(nlp, gold) for path in treebanks for gold in _runs(path, nlp.lang != "en")]


def _runs(path: Path, whole_words: bool) -> list[Doc]:
    text = read_text(path).replace("\r\n", "\n")
    try:
        runs = conllu_to_docs(
            text, n_sents=_SENTENCES_PER_EXAMPLE, merge_subtokens=whole_words, no_print=True
        )
        return list(runs)
    except (ValueError, IndexError) as error:
        cause = f"spaCy cannot read this treebank ({str(error).splitlines()[0]})"
        raise CorefmapError(cause, "check it with the UD validator", path) from error


def _example(nlp: Language, gold: Doc) -> Example:
    words = [plain_spelling(token.text) for token in gold]
    # Dutch treebanks mark the seams of a compound in its lemma: "water_molen".
    lemmas = [
        token.lemma_ if "_" in token.text else token.lemma_.replace("_", "") for token in gold
    ]
    reference = Doc(
        nlp.vocab,
        words=words,
        tags=[token.tag_ for token in gold],
        pos=[token.pos_ for token in gold],
        morphs=[str(token.morph) for token in gold],
        lemmas=list(map(plain_spelling, lemmas)),
        heads=[token.head.i for token in gold],
        deps=[token.dep_ for token in gold],
    )
    return Example(Doc(nlp.vocab, words=words), reference)


def train(
    nlp: Language,
    data: list[Example],
    epochs: int,
    recipe: PipelineRecipe = FULL_RECIPE,
    related: Sequence[Example] = (),
) -> Iterator[int]:
    """Train in place, yielding after each epoch. The rate falls linearly to zero by the last.

    `related` examples, of another language, teach syntax in the early epochs and lose their lemmas.
    """
    for example in related:
        for token in example.reference:
            token.lemma = 0
    threadpool_limits(1, "blas")  # the matrices are small, and waiting threads only spin
    fix_random_seed(0)
    nlp.initialize(lambda: [*data, *related])
    optimizer = Adam(recipe.peak_rate, L2=0.01, grad_clip=1.0, use_averages=False)
    shuffler = random.Random(0)
    for epoch in range(epochs):
        share = _RELATED_PER_OWN * max(0, 1 - epoch / (epochs * _RELATED_UNTIL))
        shuffler.shuffle(data)
        mixed = data + shuffler.sample(related, min(len(related), int(share * len(data))))
        if related:
            shuffler.shuffle(mixed)
        starts = range(0, len(mixed), recipe.examples_per_batch)
        for step, start in enumerate(starts):
            optimizer.learn_rate = recipe.peak_rate * (1 - (epoch + step / len(starts)) / epochs)
            batch = mixed[start : start + recipe.examples_per_batch]
            nlp.update(batch, sgd=optimizer, drop=recipe.dropout)
        yield epoch + 1


def scores(nlp: Language, held_back: Sequence[Example]) -> dict[str, float]:
    """On gold tokens and the parser's own sentences. LAS and UAS leave out punctuation."""
    measured = nlp.evaluate(held_back)
    return {name: measured[key] or 0.0 for name, key in _SCORES.items()}
