"""Reading and writing GUM train against Udapi, then each command on ever longer documents.

python -m tests.bench.formats [udapi|sizes|readers]
"""

import re
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import udapi

from corefmap.core import formats
from corefmap.core.formats.losses import without_mentions
from corefmap.core.project.files import documents
from tests.bench.scoring import COREFMAP, DATA, joined, run, shown

UDAPI_SCRIPT = """import sys, udapi
document = udapi.Document(sys.argv[1])
document.coref_entities
document.store_conllu(sys.argv[2])"""
OUTPUTS = (".conllu", ".conll", ".jsonlines", ".json", ".xmi", ".ann", ".tsv", ".coref.jsonl")


def best(work, runs=5):
    """Processor seconds."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def against_udapi(folder):
    source, out = folder / "train.conllu", folder / "out.conllu"
    files = sorted((DATA / "coref/en/gum/train").glob("*.conllu"))
    source.write_bytes(b"".join(file.read_bytes() for file in files))

    def ours(edit):
        snapshots = [without_mentions(each, [0] * edit) for each in formats.read(source)]
        formats.write(snapshots, out, overwrite=True)

    def theirs(edit):
        document = udapi.Document(str(source))
        entities = document.coref_entities
        if edit:
            entities[0].mentions[0].remove()
        document.store_conllu(str(out))

    def theirs_reading():
        return udapi.Document(str(source)).coref_entities

    rows = {
        "read": (best(lambda: formats.read(source)), best(theirs_reading)),
        "read and write": (best(lambda: ours(False)), best(lambda: theirs(False))),
        "read, edit every document and write": (
            best(lambda: ours(True)),
            best(lambda: theirs(True)),
        ),
        "whole process": (
            run(COREFMAP, "convert", source, out, "--force", runs=5)[1],
            run(sys.executable, "-c", UDAPI_SCRIPT, source, out, runs=5)[1],
        ),
    }
    for title, (own, other) in rows.items():
        print(
            f"{title}: corefmap {own:.2f} s, Udapi {other:.2f} s, {other / own:.1f} times as fast"
        )


def sizes(folder):
    litbank = [snapshot for _, snapshot in documents(DATA / "coref/en/litbank")] * 2
    for tokens in (20_000, 200_000):
        snapshot, source = joined(litbank, tokens), folder / f"{tokens}.conllu"
        formats.write([snapshot], source)
        print(f"{len(snapshot.document.tokens):,} tokens, {len(snapshot.mentions):,} mentions")
        for extension in OUTPUTS:
            out = folder / f"out{extension}"
            written = run(COREFMAP, "convert", source, out, "--force", runs=1)
            print(f"  convert to {extension}: {shown(written)}")
            print(f"  stats of it: {shown(run(COREFMAP, 'stats', out, runs=1))}")
        print(f"  show: {shown(run(COREFMAP, 'show', source, runs=1))}")
        print(
            f"  check: {shown(run('sh', '-c', f'{COREFMAP} check {source}; [ $? -lt 2 ]', runs=1))}"
        )
        pairs = run(COREFMAP, "convert", source, folder / "out.parquet", "--force", runs=1)
        print(f"  convert to .parquet: {shown(pairs)}")


def inline(snapshot, opening, closing):
    """Its text with marks around the mentions, which must nest."""
    chain = {id: n for n, entity in enumerate(snapshot.entities) for id in entity.mentions}
    pieces = [re.sub("[<>&{}#]", "_", letter) for letter in snapshot.document.text]
    for mention in reversed(snapshot.mentions):
        pieces[mention.start] = opening % chain[mention.id] + pieces[mention.start]
        pieces[mention.end - 1] += closing
    return "".join(pieces)


def readers(folder):
    """Processor time in one process, for each format that came from another tool."""
    litbank = [snapshot for _, snapshot in documents(DATA / "coref/en/litbank")] * 2
    for tokens in (20_000, 200_000):
        snapshot, times = joined(litbank, tokens), {}
        tagged = inline(snapshot, '<COREF ID="%d">', "</COREF>")
        marked = inline(snapshot, '<rs ref="#e%d">', "</rs>")
        for name, content in {
            "muc.sgml": tagged,
            "ontonotes.coref": f'<DOC DOCNO="a">\n<TEXT PARTNO="000">\n{tagged}</TEXT></DOC>',
            "a.sacr": inline(snapshot, "{M%d ", "}"),
            "tei.xml": f"<TEI><text><p>{marked}</p></text></TEI>",
        }.items():
            (folder / name).write_text(content)
        for name in ("a.json", "a.xmi", "a.xmi.gz", "a.zip"):
            write = partial(formats.write, [snapshot], folder / name, overwrite=True)
            times[f"write {name}"] = best(write, 1)
        for path in sorted(folder.iterdir()):
            if "typesystem" not in path.name:
                times[f"read {path.name}"] = best(partial(formats.read, path), 1)
        print(f"{tokens:,} tokens:", ", ".join(f"{name} {s:.2f} s" for name, s in times.items()))


if __name__ == "__main__":
    for name in sys.argv[1:] or ["udapi", "sizes", "readers"]:
        with tempfile.TemporaryDirectory() as temporary:
            {"udapi": against_udapi, "sizes": sizes, "readers": readers}[name](Path(temporary))
