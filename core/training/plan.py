"""The commands that make every bundled weight, each after those whose results it needs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NOTICES = ("README.md", "en/wordnet-notice.txt")


class TrainingStep(NamedTuple):
    """The arguments of one `corefmap` command, and what it writes."""

    arguments: list[str]
    output: Path | None

    @property
    def done(self) -> bool:
        return self.output is not None and self.output.exists()


def steps(
    data: Path, out: Path, work: Path, wordnet: Path, encoders: Path | None
) -> Iterator[TrainingStep]:
    def train(name: str, inputs: list[Path | str], output: Path, *options: object) -> TrainingStep:
        return TrainingStep(["train", name, *map(str, [*inputs, output, *options])], output)

    def treebank(name: str, part: str) -> Path:
        return data / "ud" / name[:2] / f"{name}-ud-{part}.conllu"

    gum, ontogum, litbank, gerdracor, openboek = (
        data / "coref" / name / "train"
        for name in ("en/gum", "en/ontogum", "en/litbank", "de/gerdracor", "nl/openboek")
    )
    english: list[Path | str] = [gum, f"ontonotes={ontogum}", f"litbank={litbank}"]
    dutch = [treebank("nl_alpino", "dev"), *(treebank("nl_lassysmall", p) for p in ("dev", "test"))]
    german = [treebank("de_gsd", "test"), treebank("de_pud", "test")]
    related = [word for each in dutch for word in ("--related", each)]
    ewt = treebank("en_ewt", "train")

    yield train("vectors", [], out / "vectors")
    yield train("wordnet", [wordnet], out / "en/wordnet.npz")
    yield train("pipeline", [ewt, gum], out / "en/pipeline")
    yield train("pipeline", [*dutch], out / "nl/pipeline", "--dev", treebank("nl_alpino", "test"))
    yield train(
        "pipeline", [*german], out / "de/pipeline", "--dev", treebank("de_gsd", "dev"), *related
    )

    anyway = "--even-if-worse"  # these detectors serve those who ask for them
    yield train("mentions", english, out / "en/mentions", anyway)
    yield train("mentions", [openboek], out / "nl/mentions", anyway, "--lang", "nl")
    yield train("mentions", [gerdracor], out / "de/mentions", anyway, "--lang", "de", "--partial")
    yield train("rules", [gum], out / "rules/en-gum.json")
    yield train("rules", [litbank], out / "rules/en-litbank.json", "--scheme", "litbank")
    yield train("rules", [openboek], out / "rules/nl-gum.json", "--lang", "nl")

    knowledge = work / "treebanks.knowledge"
    corpora, noisy = [*english, gerdracor, openboek], ("--treebank", gum, "--treebank", ontogum)
    yield train("knowledge", [data / "ud"], knowledge)
    for name, options in (("pairs", ()), ("ranker", ("--knowledge", knowledge))):
        output = out / f"resolvers/{name}.npz"
        yield train("resolver", corpora, output, "--resolver", name, *noisy, *options)

    source = ["--from", str(encoders)] if encoders else []
    for part in ("english", "multilingual"):
        yield train("large", [data], out / "large" / part, "--part", part, "--work", work, *source)
    if not (out / "small").exists():
        yield TrainingStep(["models", "get", "large", *source], None)
    yield train("small", [data], out / "small", "--work", work, *source)
