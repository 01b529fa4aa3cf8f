"""How the bundled models are made. Whatever takes long is kept in a work folder, and not redone."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import torch
from msgspec import structs
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer

from corefmap.core.formats.output_files import write_bytes
from corefmap.core.language.languages import MODELS
from corefmap.core.language.lexicon.word_vectors import WORDS_FILE
from corefmap.core.model.catalogue import (
    ENCODERS,
    ENGLISH,
    LARGE,
    MULTILINGUAL,
    SMALL,
    HubEncoder,
    encoder_for,
)
from corefmap.core.model.folder import (
    ADAPTERS_FILE,
    FORMAT,
    TOKENIZER_FILE,
    ModelInfo,
    graph_file,
    read_info,
)
from corefmap.core.model.installation import WEIGHTS_FILE, merge_into
from corefmap.core.model.weights import (
    Arrays,
    merged,
    pretrained_tokenizer,
    pretrained_weights,
    quantised_rows,
    write_encoder,
)
from corefmap.core.model.windows import windows
from corefmap.core.parallel import spread
from corefmap.core.training.model import calibration, corpora, export
from corefmap.core.training.model.heads import Heads
from corefmap.core.training.model.mixture import Passes, mixed, short_texts, split
from corefmap.core.training.model.teacher import with_teachers_labels
from corefmap.core.training.model.texts import TrainingText
from corefmap.core.training.model.trainer import ModelRecipe, Network, Trainer
from corefmap.core.training.model.vocabulary import cut_vocabulary

Corpora = Mapping[str, Sequence[TrainingText]]


class Round(NamedTuple):
    """One rise and fall of the learning rate, over a mixture of corpora."""

    recipe: ModelRecipe
    passes: Mapping[str, Passes]


_ENGLISH = ModelRecipe(encoder_rate=8e-4, head_rate=1.2e-3, dropout=0.1, batches=2)
_MULTILINGUAL = replace(_ENGLISH, without_trees=0.25, without_lexicon=0.08)
_SMALL = ModelRecipe(
    encoder_rate=1.5e-4,
    head_rate=4e-4,
    dropout=0,
    batches=4,
    without_trees=0.01,
    without_lexicon=0.05,
)
_EVERYDAY = {"everyday-en": Passes(7), "everyday-de": Passes(7), "everyday-nl": Passes(7)}
LARGE_ROUNDS = {
    ENGLISH: [
        Round(_ENGLISH, {"gum": Passes(8, 0.8), "litbank": Passes(2.9, 0.2), "gap": Passes(2.1)}),
        Round(
            replace(_ENGLISH, encoder_rate=6e-4, head_rate=7e-4, batches=3, masked=0.07),
            {"gum": Passes(8, 0.5), "litbank": Passes(3, 0.1), "gap": Passes(1.2)}
            | {"everyday-en": Passes(7)},
        ),
    ],
    MULTILINGUAL: [
        Round(
            _MULTILINGUAL,
            {"gum": Passes(4.4, 0.3), "litbank": Passes(1, 0.05), "gap": Passes(0.4)}
            | {"gerdracor": Passes(1.5, 0.05), "openboek": Passes(4.3, 0.3)},
        ),
        Round(
            replace(_MULTILINGUAL, encoder_rate=5e-4, head_rate=6e-4, batches=3, masked=0.07),
            {"gum": Passes(3.5, 0.1), "litbank": Passes(0.6), "gap": Passes(0.4)}
            | {"gerdracor": Passes(0.7), "openboek": Passes(2.5, 0.1)}
            | _EVERYDAY,
        ),
    ],
}
SMALL_ROUNDS = [
    Round(
        _SMALL,
        {"raw-en": Passes(1.5), "raw-de": Passes(1), "raw-nl": Passes(1), "short": Passes(2)}
        | {"gum": Passes(3, 0.2), "litbank": Passes(1.2, 0.05), "gap": Passes(1)}
        | {"gerdracor": Passes(0.8, 0.03), "openboek": Passes(2, 0.1)},
    ),
    Round(
        replace(_SMALL, encoder_rate=6e-5, head_rate=4e-4, dropout=0.1, masked=0.07),
        {"raw-en": Passes(0.12), "raw-de": Passes(0.15), "raw-nl": Passes(0.12)}
        | {"gum": Passes(4, 0.1), "litbank": Passes(1.6), "gap": Passes(0.7)}
        | {"gerdracor": Passes(0.3), "openboek": Passes(1)}
        | _EVERYDAY,
    ),
]
SMALL_LANGUAGES = ["en", "de", "nl"]
_SMALL_LAYERS, _SMALL_VOCABULARY = 6, 36_000
_SMALL_LEVELS = 31  # its embeddings are rounded to 6 bits, before it is trained
_SHORT_TEXTS = {"en": 2400, "de": 350, "nl": 350}
_OTHER_SCHEME = 0.3  # the share of raw texts that the teacher also labels under another scheme
# For the best F1 a span is proposed from a chance of half that F1, which is a little under even.
_LEAST_ODDS = -0.4


@dataclass(frozen=True)
class TrainingRun:
    """The corpora, the folder for checkpoints, and where progress is told."""

    data: Path
    work: Path
    jobs: int
    report: Callable[[str], None]
    length: float = 1  # multiplies every number of passes

    def large(self, encoder: HubEncoder, pretrained: Path, out: Path) -> None:
        """Write the adapters and heads for one encoder."""
        rounds = LARGE_ROUNDS[encoder]
        weights = pretrained_weights(pretrained / WEIGHTS_FILE)
        tokenizer = pretrained_tokenizer(pretrained / TOKENIZER_FILE)
        torch.manual_seed(0)
        network = Network(weights, adapted=True)
        texts = {name: self._gold(name) for each in rounds for name in each.passes}
        held_out = self._train(encoder.name, network, tokenizer, {}, texts, rounds)
        trained = _trained_arrays(network, weights, tokenizer, held_out)
        halves = {name: array.astype(np.float16) for name, array in trained.items()}
        (out / ADAPTERS_FILE).write_bytes(save(halves))
        export.write_graphs(out, merged(weights, trained), network.heads)
        info = _write_info(out, LARGE, ["en"] if encoder is ENGLISH else [])
        with TemporaryDirectory(dir=self.work) as whole:
            merge_into(Path(whole), out, pretrained)
            export.write_info(out, _calibrated(info, Path(whole), held_out))

    def small(self, pretrained: Path, out: Path) -> None:
        """Write the whole model. Its teacher is the large one, which must be installed."""
        texts = {name: self._gold(name) for name in corpora.LANGUAGES} | self._taught()
        tokenizer, kept = cut_vocabulary(
            pretrained_tokenizer(pretrained / TOKENIZER_FILE), _words(texts), _SMALL_VOCABULARY
        )
        weights = _lowest_layers(pretrained, kept)
        torch.manual_seed(0)
        network = Network(weights, adapted=False)
        network.heads.load_state_dict(export.heads_in(ENGLISH.folder).state_dict())
        teachers = {lang: export.heads_in(encoder_for(lang).folder) for lang in SMALL_LANGUAGES}
        for heads in teachers.values():
            heads.eval().requires_grad_(False)
        held_out = self._train(SMALL, network, tokenizer, teachers, texts, SMALL_ROUNDS)
        weights = merged(weights, _trained_arrays(network, weights, tokenizer, held_out))
        write_encoder(out, weights, tokenizer, _SMALL_LEVELS)
        export.write_graphs(out, weights, network.heads)
        export.write_info(out, _calibrated(_write_info(out, SMALL, SMALL_LANGUAGES), out, held_out))

    def _train(
        self,
        name: str,
        network: Network,
        tokenizer: Tokenizer,
        teachers: Mapping[str, Heads],
        texts: Corpora,
        rounds: Sequence[Round],
    ) -> Corpora:
        """Returns the texts that were held out."""
        parts = {corpus: split(corpus, own) for corpus, own in texts.items()}
        held_out = {corpus: part[1] for corpus, part in parts.items() if part[1]}
        for number, (recipe, passes) in enumerate(rounds):
            scaled = {
                corpus: Passes(*(n * self.length for n in each)) for corpus, each in passes.items()
            }
            order = mixed({corpus: part[0] for corpus, part in parts.items()}, scaled, number)
            self.report(f"training {name}, round {number + 1}, on {sum(map(len, order)):,} tokens")
            inputs = rounds[: number + 1], self.length, _teachers() if teachers else []
            checkpoint = self._file(f"{name}-{number + 1}", "checkpoint", *inputs)
            trainer = Trainer(network, tokenizer, recipe, teachers, self.report)
            trainer.train(order, held_out, checkpoint, self.jobs, untrained=not number)
        return held_out

    @cached_property
    def _corpora(self) -> list[tuple[str, int]]:
        files = (each for each in self.data.rglob("*") if each.is_file())
        return sorted((str(each.relative_to(self.data)), each.stat().st_size) for each in files)

    def _file(self, name: str, suffix: str, *inputs: object) -> Path:
        """In the work folder. Its name changes with the corpora and with the other inputs."""
        digest = hashlib.sha256(repr((FORMAT, self._corpora, inputs)).encode()).hexdigest()
        return self.work / f"{name}-{digest[:8]}.{suffix}"

    def _cached(
        self, name: str, make: Callable[[], Iterable[TrainingText]], *inputs: object
    ) -> list[TrainingText]:
        path = self._file(name, "texts", *inputs)
        if not path.exists():
            self.report(f"preparing {name}")
            write_bytes(path, pickle.dumps(list(make())))
        return pickle.loads(path.read_bytes())

    def _gold(self, corpus: str) -> list[TrainingText]:
        return self._cached(corpus, partial(corpora.gold_texts, self.data, corpus))

    def _raw(self, lang: str) -> list[TrainingText]:
        def parsed() -> Iterator[TrainingText]:
            documents = corpora.raw_texts(self.data, lang)
            done = spread(partial(corpora.parsed, lang=lang), documents, self.jobs)
            return (TrainingText([each]) for each in done if len(each.tokens))

        return self._cached(f"parsed-{lang}", parsed)

    def _taught(self) -> dict[str, list[TrainingText]]:
        """The texts that the teacher labels. GAP's keep their own labels too."""
        random = np.random.default_rng(0)
        texts = {f"raw-{lang}": self._raw(lang) for lang in SMALL_LANGUAGES}
        texts["short"] = [
            text
            for lang, count in _SHORT_TEXTS.items()
            for text in islice(short_texts(texts[f"raw-{lang}"], random), count)
        ]
        texts["gap"] = self._gold("gap")
        return {
            name: self._cached(
                f"taught-{name}", partial(spread, _taught, own, self.jobs), _teachers()
            )
            for name, own in texts.items()
        }


def _teachers() -> list[str]:
    return [read_info(each.folder).label for each in ENCODERS]


def _taught(text: TrainingText) -> TrainingText:
    random = np.random.default_rng(len(text.document.text))
    other = (
        [str(random.choice(["litbank", "ontonotes"]))] if random.random() < _OTHER_SCHEME else []
    )
    return with_teachers_labels(text, encoder_for(text.document.lang).folder, ["gum", *other])


def _words(texts: Corpora) -> Iterator[str]:
    """Those of the corpora and of the word lists, as the encoder meets them."""
    for text in chain.from_iterable(texts.values()):
        yield from (f" {word}" if word[0].isalnum() else word for word in text.document.words)
    for word in (MODELS / "vectors" / WORDS_FILE).read_text(encoding="utf-8").split():
        yield from (f" {word}", f" {word.capitalize()}")


def _lowest_layers(pretrained: Path, kept: np.ndarray) -> Arrays:
    """Of the multilingual teacher, with the embeddings of the kept word pieces."""
    adapters = load_file(MULTILINGUAL.adapters / ADAPTERS_FILE)
    weights = merged(pretrained_weights(pretrained / WEIGHTS_FILE), adapters)
    values, scales = quantised_rows(weights["pieces"][kept], _SMALL_LEVELS)
    numbers = {name: name.partition(".")[0] for name in weights}
    return {
        name: weights[name]
        for name, number in numbers.items()
        if not number.isdigit() or int(number) < _SMALL_LAYERS
    } | {"pieces": values * scales[:, None]}


def _trained_arrays(
    network: Network, pretrained: Arrays, tokenizer: Tokenizer, held_out: Corpora
) -> Arrays:
    trained = network.encoder.trained_arrays()
    documents = [texts[0].document for texts in held_out.values()]
    sample = [
        w for each in documents for w in windows(each, range(len(each.tokens))[:700], tokenizer)
    ]
    return trained | export.balances(network.encoder, merged(pretrained, trained), sample)


def _write_info(folder: Path, name: str, languages: list[str]) -> ModelInfo:
    """Its version is a digest of its link head, so that two trainings never share one."""
    version = hashlib.sha256((folder / graph_file("links")).read_bytes()).hexdigest()[:7]
    info = ModelInfo(FORMAT, name, version, languages, least_odds=_LEAST_ODDS)
    export.write_info(folder, info)
    return info


def _calibrated(info: ModelInfo, model: Path, held_out: Corpora) -> ModelInfo:
    if not (texts := [*held_out.get("gum", ()), *held_out.get("litbank", ())]):
        return info
    return structs.replace(info, temperature=calibration.temperature(model, texts))
