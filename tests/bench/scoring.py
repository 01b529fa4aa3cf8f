"""`score` against scorch, and `agree`, each as a whole process.

Needs scorch (pip install scorch). It scores only its own JSON, so it is timed with and
without its converter for CoNLL.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.document import Document
from corefmap.core.formats.draft import Draft, DraftMention, lay_out
from corefmap.core.formats.losses import without_mentions
from corefmap.core.project.files import documents

DATA = Path(os.environ["COREFMAP_DATA"])
COREFMAP, SCORCH = (Path(sys.executable).with_name(name) for name in ("corefmap", "scorch"))
RUNS = 3
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024])
"""


def run(*command, runs=RUNS):
    """The best wall time and processor time in seconds, and the peak memory in MB."""
    # A small process starts the command, which would otherwise inherit this one's peak memory.
    timed = [sys.executable, "-c", TIMER, *command]
    results = [json.loads(subprocess.check_output(timed)) for _ in range(runs)]
    return [min(column) for column in zip(*results, strict=True)]


def shown(result):
    return "{:.2f} s ({:.2f} s of processor), {:.0f} MB".format(*result)


def disturbed(snapshot, seed):
    """With a tenth of the mentions lost, and a fifth given to the entity of a mention before."""
    chance = random.Random(seed)
    kept = without_mentions(snapshot, [m.id for m in snapshot.mentions if chance.random() < 0.1])
    entity = {id: number for number, each in enumerate(kept.entities) for id in each.mentions}
    chains = {}
    for row, mention in enumerate(kept.mentions):
        like = kept.mentions[max(0, row - chance.randrange(30))]
        chains.setdefault(entity[like.id if chance.random() < 0.2 else mention.id], []).append(
            mention.id
        )
    return replace(kept, entities=[Entity(tuple(ids)) for ids in chains.values()], relations=())


def joined(snapshots, tokens):
    """One document of about so many tokens, from as many short ones as it takes."""
    words, sentences, marked = [], [], []
    for number, snapshot in enumerate(snapshots):
        own, shift = snapshot.document, len(words)
        entity = {id: (number, n) for n, e in enumerate(snapshot.entities) for id in e.mentions}
        for mention in snapshot.mentions:
            covered = own.tokens.covering((mention.start, mention.end))
            marked.append((range(shift + covered.start, shift + covered.stop), entity[mention.id]))
        sentences += (own.tokens.sentences + shift).tolist()
        words += own.words
        if len(words) >= tokens:
            break
    text, spans = lay_out(words, sentences)
    found = [DraftMention((spans.span(covered),), chain) for covered, chain in marked]
    return Draft(None, found).finish(Document("long", text, spans))


def against_scorch(title, keys, folder, runs=RUNS, converts=True):
    sides = {"key": keys, "response": [disturbed(key, seed) for seed, key in enumerate(keys)]}
    for side, snapshots in sides.items():
        (folder / side).mkdir(parents=True)
        formats.write(snapshots, folder / f"{side}.conll")
        for number, snapshot in enumerate(snapshots):
            chains = {n: list(entity.mentions) for n, entity in enumerate(snapshot.entities)}
            content = json.dumps({"type": "clusters", "clusters": chains})
            (folder / side / f"{number:04}.json").write_text(content)
    tokens, mentions = sum(len(k.document.tokens) for k in keys), sum(len(k.mentions) for k in keys)
    print(f"{title}: {tokens:,} tokens, {mentions:,} mentions")
    ours = run(COREFMAP, "score", folder / "key.conll", folder / "response.conll")
    print(f"  corefmap score  {shown(ours)}", flush=True)
    if not runs:
        return
    alone = run(SCORCH, folder / "key", folder / "response", runs=runs)
    print(f"  scorch on JSON  {shown(alone)}: {alone[1] / ours[1]:.1f} times the processor time")
    if not converts:
        return
    steps = [alone]
    for side in sides:
        (folder / f"{side}.converted").mkdir()
        files = folder / f"{side}.conll", folder / f"{side}.converted"
        steps.append(run(sys.executable, "-m", "scorch.conll", *files, runs=runs))
    walls, processors, peaks = zip(*steps, strict=True)
    whole = sum(walls), sum(processors), max(peaks)
    print(f"  with converting {shown(whole)}: {whole[1] / ours[1]:.1f} times the processor time")


def main(folder):
    def read(corpus):
        return [snapshot for _, snapshot in documents(DATA / corpus)]

    gum, play = read("coref/en/gum/train"), read("long/Nathan.xml.rkpt.0.Dirndl.conll")
    against_scorch("GUM dev", read("coref/en/gum/dev"), folder / "dev")
    against_scorch("GUM train, 64 documents", gum[:64], folder / "train")
    against_scorch("LitBank dev", read("coref/en/litbank/dev"), folder / "litbank")
    # The converter of scorch fails on this file.
    against_scorch("A whole play", play, folder / "play", runs=1, converts=False)
    against_scorch("One document", [joined(gum * 2, 110_000)], folder / "long", runs=0)

    acts = sorted(read("coref/de/gerdracor/train"), key=lambda act: len(act.document.tokens))
    act = joined(acts, 12_000)
    files = [folder / f"{name}.conll" for name in ("ana", "bo", "cy")]
    for seed, file in enumerate(files):
        formats.write([disturbed(act, seed)], file)
    print(f"Three annotators: {len(act.document.tokens):,} tokens, {len(act.mentions):,} mentions")
    print(f"  corefmap agree  {shown(run(COREFMAP, 'agree', *files))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
