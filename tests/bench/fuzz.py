"""Mutates a small file of each format until the time is up, and prints every unclean failure.

Whatever is read must be a sound snapshot, must go through every writer and the lint, and must
keep its mentions when it is edited and written back.

    python -m tests.bench.fuzz [SECONDS_A_FORMAT] [SEED] [FORMAT…]
"""

import json
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from corefmap.core import formats
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.export import render
from corefmap.core.formats.losses import Losses, without_mentions
from corefmap.core.formats.registry import FORMATS
from corefmap.core.project.release.statistics import CorpusStatistics
from corefmap.core.session.findings import findings
from corefmap.tui.cli.chain_text import bracketed
from tests.formats.samples import GAP, JSON_DIALECTS, OTHER_STORIES, STORIES, save, zipped
from tests.formats.test_brat import BY_TYPE
from tests.formats.test_conllu import RICH
from tests.formats.test_round_trips import edited
from tests.formats.test_xmi import PROJECT

SEEDS = (
    STORIES
    | OTHER_STORIES
    | {name: {"a.json": json.dumps(each)} for name, each in JSON_DIALECTS.items()}
    | {
        "zip": {"a.zip": zipped(PROJECT).decode("latin-1")},
        "zip-members": {name: text for name, text in PROJECT.items() if isinstance(text, str)},
        "gap": {"a.tsv": GAP},
        "conllu-rich": {"a.conllu": RICH},
        "brat-by-type": {"a.ann": BY_TYPE, "a.txt": STORIES["brat"]["mill.txt"]},
    }
)
PIECES = [
    *"\t\n\r ()[]|-_*#<>=/\\.,;:\"'0129%&",
    "²",
    "٣",
    "🦊",
    "\x1c",
    "\u2028",
    "9" * 5000,
    "-1",
    "..",
    "",
]
WRITERS = [each for each in FORMATS.values() if each.written_by and each.name != "html"]


def mutated(text: str, chance: random.Random) -> str:
    for _ in range(chance.choice([1, 1, 2, 3, 6])):
        parts = re.findall(
            chance.choice([r".", r"\w+|\W", r"[^\t\n]+|\s", r"[^\n]*\n"]), text, re.S
        )
        if not parts:
            break
        place, other = chance.randrange(len(parts)), chance.choice(parts)
        own, piece = parts[place], chance.choice(PIECES)
        parts[place] = chance.choice(["", piece, own + piece, other, own + other, own * 2])
        text = "".join(parts[: place + 1] if chance.random() < 0.03 else parts)
    return text


def saved(folder: Path, name: str, files: dict[str, str]) -> Path:
    """A zip archive is damaged in its bytes, or packed soundly around damaged members."""
    if name == "zip-members":
        files = {"a.zip": zipped(files).decode("latin-1")}
    if "a.zip" not in files:
        return save(folder, files)
    (path := folder / "a.zip").write_bytes(files["a.zip"].encode("latin-1", "replace"))
    return path


def exercise(path: Path, chance: random.Random) -> None:
    for snapshot in formats.read(path):
        document, tokens = snapshot.document, snapshot.document.tokens
        assert (tokens.starts < tokens.ends).all() and (tokens.ends[:-1] <= tokens.starts[1:]).all()
        assert all(word.strip() for word in document.words)
        assert all(map(len, map(tokens.sentence, range(len(tokens.sentences)))))
        assert len(document.trees) in (0, len(tokens))
        placed = [id for entity in snapshot.entities for id in entity.mentions]
        assert sorted([*placed, *snapshot.non_referring]) == [m.id for m in snapshot.mentions]
        for mention in snapshot.mentions:
            assert all(0 <= start < end <= len(document.text) for start, end in mention.spans)
        findings(snapshot), CorpusStatistics.of(snapshot), bracketed(snapshot, True)
        render([snapshot], chance.choice(WRITERS), Losses(""))
        if (
            len(tokens)
            and (format := FORMATS.get(document.format))
            and format.written_by
            and not format.raw
        ):
            edits = [
                (chance.choice("apgdr"), *chance.choices(range(99), k=3), "") for _ in range(3)
            ]
            changed = without_mentions(edited(snapshot, edits), [0])
            write_back(changed, path.with_name(f"out{format.extensions[0]}"))


def write_back(snapshot, path: Path) -> None:
    losses = Losses("")
    for extension, data in render([snapshot], FORMATS[snapshot.document.format], losses).items():
        path.with_suffix(extension).write_bytes(data)
    try:
        (back,) = formats.read(path, snapshot.document.format)
    except CorefmapError as error:
        raise AssertionError(error.cause) from error
    lost = any(re.match(r"dropped .* mention", message) for message in losses.messages())
    assert lost or len(back.mentions) == len(snapshot.mentions), "mentions came or went"


def counted_trial(exercise, path, chance, outcomes):
    """Counts how a file fares. For the first five unclean failures, returns place and error."""
    try:
        exercise(path, chance)
        outcomes["read"] += 1
    except CorefmapError:
        outcomes["refused"] += 1
    except Exception as error:
        outcomes["UNCLEAN"] += 1
        frames = traceback.extract_tb(error.__traceback__)
        place = next(f for f in reversed(frames) if "site-packages" not in f.filename)
        if outcomes["UNCLEAN"] <= 5:
            return f"{place.filename}:{place.lineno}: {error!r:.100}"
    return None


def main(seconds: str = "10", seed: str = "0", *names: str) -> None:
    chance = random.Random(seed)
    for name in names or SEEDS:
        files = SEEDS[name]
        outcomes, stop = Counter[str](), time.process_time() + float(seconds)
        with tempfile.TemporaryDirectory() as folder:
            while time.process_time() < stop:
                target = chance.choice(list(files))
                text = mutated(files[target], chance)
                path = saved(Path(folder), name, files | {target: text})
                if failure := counted_trial(exercise, path, chance, outcomes):
                    new = set(text.split("\n")) - set(files[target].split("\n"))
                    print(f"{failure} after {new!r:.400}")
        print(name, dict(outcomes), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
