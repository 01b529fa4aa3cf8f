"""`resolve --across`: a long text in five files against the same in one, and unrelated documents.

python -m tests.bench.across [openboek] [play] [unrelated]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Mention
from corefmap.core.evaluation.scoring import score
from corefmap.core.parallel import COMMAND

DATA = Path(os.environ["COREFMAP_DATA"])
TEXTS = {"openboek": "coref/nl/openboek/dev/*.conll", "play": "long/*.conll"}
UNRELATED = "coref/en/litbank/dev", "coref/en/gum/dev", "coref/de/gerdracor/dev"
PARTS = 5


def resolved(source, *options):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.jsonlines")
        done = subprocess.run(
            [*COMMAND, "resolve", source, out, *options], check=True, capture_output=True, text=True
        )
        said = [line for line in done.stderr.splitlines() if "taken as" in line]
        return [json.loads(line) for line in out.read_text("utf-8").splitlines()], "".join(said)


def cut(path, folder):
    """At sentence ends, and with no chains."""
    rows = [row for row in path.read_text("utf-8").splitlines() if not row.startswith("#")]
    bare = (row and row.rsplit(None, 1)[0] + "\t-" for row in rows)
    sentences = "\n".join(bare).strip().split("\n\n")
    for n in range(PARTS):
        own = sentences[len(sentences) * n // PARTS : len(sentences) * (n + 1) // PARTS]
        lines = f"#begin document (part{n}); part 000", "\n\n".join(own), "", "#end document\n"
        (folder / f"part{n}.conll").write_text("\n".join(lines), "utf-8")


def as_one(records, key):
    """On the key's tokens. Clusters with one id are one entity."""
    chains, first, tokens = defaultdict(list), 0, key.document.tokens
    for n, record in enumerate(records):
        ids = record.get("entity_ids") or [(n, each) for each in range(len(record["clusters"]))]
        for id, cluster in zip(ids, record["clusters"], strict=True):
            chains[id] += [tokens.span(range(first + a, first + b + 1)) for a, b in cluster]
        first += sum(map(len, record["sentences"]))
    spans = sorted({s for chain in chains.values() for s in chain}, key=lambda s: (s[0], -s[1]))
    numbers = {span: id for id, span in enumerate(spans)}
    entities = [Entity(tuple(sorted(map(numbers.get, chain)))) for chain in chains.values()]
    return Snapshot(key.document, [Mention(id, (span,)) for span, id in numbers.items()], entities)


def long_text(name):
    (path,) = DATA.glob(TEXTS[name])
    (key,) = formats.read(path)
    with tempfile.TemporaryDirectory() as folder:
        cut(path, Path(folder))
        runs = {"one file": [path], "five, --across": [folder, "--across"], "five": [folder]}
        for label, arguments in runs.items():
            records, said = resolved(*arguments)
            conll = score(key, as_one(records, key)).conll
            print(f"{name}, {label}: CoNLL {conll * 100:.1f}  {said}", flush=True)


def unrelated():
    for corpus in UNRELATED:
        records, said = resolved(DATA / corpus, "--across")
        found = defaultdict(list)
        for record in records:
            words = [word for sentence in record["sentences"] for word in sentence]
            for id, cluster in zip(record["entity_ids"], record["clusters"], strict=True):
                found[id].append(" ".join(words[cluster[0][0] : cluster[0][1] + 1]))
        print(f"{corpus}: {said}, of {len(found):,}:", [e for e in found.values() if len(e) > 1])


if __name__ == "__main__":
    for each in sys.argv[1:] or [*TEXTS, "unrelated"]:
        unrelated() if each == "unrelated" else long_text(each)
