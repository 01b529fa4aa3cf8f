"""How many planted errors `corefmap doubts` puts at the top of its list.

    python -m tests.bench.doubts [CORPUS ...]

A corpus is a folder in `coref`, such as en/gum/dev. Each kind of error is planted on its own, in
one of twenty of the mentions that can have it. The list is that of all documents, and its first
twentieth has as many places as a twentieth of the mentions.
"""

import argparse
import os
import random
import time
from dataclasses import replace
from pathlib import Path

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.document import Mention
from corefmap.core.doubts.doubt import one_a_mention
from corefmap.core.doubts.search import AnnotationState, DoubtSearch
from corefmap.core.project.files import documents
from corefmap.core.project.folder.source_doubts import read_by_the_model
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import Session
from corefmap.tui.cli.tables import print_table

NEARBY = 10  # mentions to either side


def moved(document, spans, chains, chance):
    """An anaphor goes to the entity of a mention nearby."""
    given = list(chains)
    for row in some(anaphors(chains), chance):
        if others := sorted({*given[max(0, row - NEARBY) : row + NEARBY]} - {given[row]}):
            chains[row] = chance.choice(others)
            yield spans[row]


def unlinked(document, spans, chains, chance):
    """An anaphor becomes an entity of its own."""
    for row in some(anaphors(chains), chance):
        chains[row] = ~row
        yield spans[row]


def merged(document, spans, chains, chance):
    """A whole entity joins one that was mentioned shortly before its first mention."""
    later = set(anaphors(chains))
    for row in sorted(some([row for row in range(1, len(chains)) if row not in later], chance)):
        own, other = chains[row], chance.choice(chains[max(0, row - NEARBY) : row])
        chains[:] = [other if chain == own else chain for chain in chains]
        yield spans[row]


def missing(document, spans, chains, chance):
    for row in some(range(len(spans)), chance):
        yield spans[row]
        spans[row] = None


def span(document, spans, chains, chance):
    """A mention gets a word more or less at one end."""
    tokens = document.tokens
    for row in some(range(len(spans)), chance):
        own = tokens.covering(spans[row][0])
        sentence = tokens.sentence_around(own.start)
        steps = (-1, 0), (1, 0), (0, -1), (0, 1)
        others = [range(own.start + a, own.stop + b) for a, b in steps]
        inside = [(tokens.span(o),) for o in others if o and o[0] in sentence and o[-1] in sentence]
        if free := [each for each in inside if each not in spans]:
            spans[row] = chance.choice(free)
            yield spans[row]


def extra(document, spans, chains, chance):
    """Any one to three words of a sentence become a mention."""
    tokens = document.tokens
    for _ in some(range(len(spans)), chance):
        first = chance.randrange(len(tokens))
        stop = min(first + chance.randint(1, 3), tokens.sentence_around(first).stop)
        if (new := (tokens.span(range(first, stop)),)) not in spans:
            spans.append(new)
            chains.append(~len(spans))
            yield new


def anaphors(chains):
    firsts = {chain: row for row, chain in reversed(list(enumerate(chains)))}
    return [row for row, chain in enumerate(chains) if firsts[chain] < row]


def some(rows, chance):
    return chance.sample(rows, round(len(rows) / 20))


def planted(snapshot, error, chance):
    """A copy with errors, and their spans."""
    chain_of = {id: n for n, entity in enumerate(snapshot.entities) for id in entity.mentions}
    referring = {m.spans: chain_of[m.id] for m in snapshot.mentions if m.id in chain_of}
    spans, chains = list(referring), list(referring.values())
    errors = set(error(snapshot.document, spans, chains, chance))
    mentions = sorted((Mention(*e) for e in enumerate(spans) if e[1]), key=lambda m: m.order)
    grouped = {}
    for mention in mentions:
        grouped.setdefault(chains[mention.id], []).append(mention.id)
    entities = [Entity(tuple(ids)) for ids in grouped.values()]
    return type(snapshot)(snapshot.document, mentions, entities), errors


def listed(snapshots, error, seed):
    """Every doubt, with whether it is a planted error; and how many there are of those."""
    chance, found, count = random.Random(seed), [], 0
    for snapshot in snapshots:
        faulty, errors = planted(snapshot, error, chance)
        state = AnnotationState.of(Session(faulty.document, Annotation.imported(faulty)))
        stretches = DoubtSearch(state, ResolverSettings()).stretches()
        doubts = one_a_mention(doubt for _, each in stretches for doubt in each)
        doubts = [each for each in doubts if (each.kind == "missing") == (error is missing)]
        found += [(doubt, doubt.spans in errors) for doubt in doubts]
        count += len(errors)
    return sorted(found, key=lambda each: each[0].confidence), count


def report(name, snapshots, errors, seeds):
    places = sum(len(snapshot.mentions) for snapshot in snapshots) // 20
    for error in errors:
        runs = [listed(snapshots, error, seed) for seed in seeds[: None if error is moved else 1]]
        shares = [sum(hit for _, hit in found[:places]) / count for found, count in runs]
        wider = [sum(hit for _, hit in found[: 2 * places]) / count for found, count in runs]
        spread = f"{min(shares):.0%} to {max(shares):.0%}" if len(runs) > 1 else ""
        means = [f"{sum(each) / len(runs):.1%}" for each in (shares, wider)]
        yield [name, error.__name__, runs[0][1], *means, spread]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", nargs="*", default=["en/gum/dev"])
    parser.add_argument("--seeds", type=int, default=5, help="for moved anaphors")
    arguments, rows, start = parser.parse_args(), [], time.process_time()
    for name in arguments.corpora:
        given = documents(Path(os.environ["COREFMAP_DATA"], "coref", name))
        snapshots = [
            replace(each, document=read_by_the_model(each.document, ResolverSettings()))
            for _, each in given
        ]
        errors = moved, unlinked, merged, span, extra, missing
        rows += report(name, snapshots, errors, range(arguments.seeds))
    print_table(["corpus", "error", "planted", "first 20th", "first 10th", "by seed"], rows, 2)
    print(f"{time.process_time() - start:.0f} s of processor time")


if __name__ == "__main__":
    main()
