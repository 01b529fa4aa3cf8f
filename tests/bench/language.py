"""The accuracy and speed of parsing, mention detection, speaker attribution and link features."""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core.document import Document, Trees
from corefmap.core.language.analysis import Parser
from corefmap.core.language.features.categories import Number
from corefmap.core.language.features.links import link_features
from corefmap.core.language.features.table import describe
from corefmap.core.language.mentions.detectors import DETECTORS
from corefmap.core.project.files import documents
from tests.language.builders import analyser

DATA = Path(os.environ["COREFMAP_DATA"])
CORPORA = [
    ("en/gum", "gum"),
    ("en/litbank", "litbank"),
    ("en/ontogum", "ontonotes"),
    ("nl/openboek", "gum"),
    ("de/gerdracor", "gum"),
]


def snapshots(corpus, split="dev"):
    return [snapshot for _, snapshot in documents(DATA / "coref" / corpus / split)]


def unparsed(snapshot):
    return replace(snapshot.document, trees=Trees(), analysed=0)


def figures(gold, found):
    shared = 100 * len(gold & found)
    return (
        f"P {shared / len(found):.1f} R {shared / len(gold):.1f} "
        f"F1 {2 * shared / (len(gold) + len(found)):.1f}"
    )


def layers(document):
    """Tokens, sentences and arcs, named by their offsets so that tokenisations may differ."""
    tokens, trees, name = document.tokens, document.trees, document.name
    spans = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
    return {
        "tokens": {(name, span) for span in spans},
        "sentences": {(name, spans[first][0]) for first in tokens.sentences},
        "tags": {(name, *pair) for pair in zip(spans, trees.pos, strict=True)},
        "LAS": {
            (name, span, spans[token + trees.heads[token]], trees.deps[token])
            for token, span in enumerate(spans)
        },
    }


def parsing():
    gum = snapshots("en/gum")
    inputs = {
        "gold tokens and sentences": [unparsed(snapshot) for snapshot in gum],
        "raw text": [Document(each.document.name, running(each.document)) for each in gum],
    }
    gold = [layers(snapshot.document) for snapshot in gum]
    for name, given in inputs.items():
        analysed = [analyser("en").analyse(document) for document in given]
        found = [layers(document) for document, _ in analysed]
        for layer in gold[0]:
            both = (set().union(*(each[layer] for each in side)) for side in (gold, found))
            print(f"GUM dev from {name}: {layer} {figures(*both)}")
        marked = {(n, m.spans) for n, snapshot in enumerate(gum) for m in snapshot.mentions}
        proposed = {(n, m.spans) for n, (_, mentions) in enumerate(analysed) for m in mentions}
        print(f"GUM dev from {name}: mentions {figures(marked, proposed)}")


def running(document):
    """The text in paragraphs, without the line breaks that give its sentences away."""
    return "\n\n".join(part.replace("\n", " ") for part in document.text.split("\n\n"))


def detection(corpus, scheme):
    lang = corpus[:2]
    gold, found = set(), {detector: set() for detector in DETECTORS}
    for number, snapshot in enumerate(snapshots(corpus)):
        gold |= {(number, mention.start, mention.end) for mention in snapshot.mentions}
        document = replace(Parser(lang).parse(unparsed(snapshot)), analysed=0)
        for detector, spans in found.items():
            _, mentions = analyser(lang, scheme=scheme, detector=detector).analyse(document)
            spans |= {(number, mention.start, mention.end) for mention in mentions}
    for method, spans in found.items():
        print(f"{corpus} dev, {method}: {figures(gold, spans)}")


def speakers(split="dev"):
    """Of each quoted "I", whether the attributed speaker is in its entity."""
    quoted = named = right = 0
    for snapshot in snapshots("en/litbank", split):
        document = Parser("en").parse(unparsed(snapshot))
        table = describe(document, snapshot.mentions)
        entity = {id: n for n, each in enumerate(snapshot.entities) for id in each.mentions}
        chains = np.array([entity[mention.id] for mention in snapshot.mentions])
        rows = (table.person == 1) & (table.number == Number.SINGULAR) & (table.quotation > 0)
        told = rows & (table.speaker_row >= 0)
        quoted, named = quoted + rows.sum(), named + told.sum()
        right += (chains[table.speaker_row[told]] == chains[told]).sum()
    print(f"LitBank {split}: {quoted} quoted I, {named} with a speaker, {right} right")


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def speed():
    text = (DATA / "long" / "pride_and_prejudice.txt").read_text(encoding="utf-8")
    (document, mentions), seconds = timed(lambda: analyser("en").analyse(Document("", text)))
    print(f"analysis: {len(document.tokens) / seconds:,.0f} tokens a second")
    table, seconds = timed(lambda: describe(document, mentions[:100] + mentions[101:]))
    print(f"describing {len(mentions):,} mentions: {seconds:.2f} s")
    table, seconds = timed(lambda: describe(document, mentions, table))
    print(f"adding one: {seconds * 1000:.1f} ms")
    later = np.repeat(np.arange(32, len(mentions)), 32)
    earlier = later - np.tile(np.arange(1, 33), len(mentions) - 32)
    _, seconds = timed(lambda: link_features(table, earlier, later))
    print(f"link features: {len(later) / seconds:,.0f} links a second")


if __name__ == "__main__":
    parsing()
    for corpus, scheme in CORPORA:
        detection(corpus, scheme)
    speakers()
    speed()
