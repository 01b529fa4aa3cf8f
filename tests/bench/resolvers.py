"""The tables of docs/resolvers.md: every resolver on the dev sets, from our own pipeline's trees.

Name corpora to measure only those: python -m tests.bench.resolvers GUM OpenBoek
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

from corefmap.core.document import Mention, Trees
from corefmap.core.evaluation.metrics import Scores
from corefmap.core.evaluation.scoring import score
from corefmap.core.project.files import documents
from corefmap.core.resolvers import NAMES
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving
from corefmap.core.session import SessionOptions
from corefmap.core.simulation.strategies import Simulation
from corefmap.core.training.resolvers.texts import text, with_twins_sentences

DATA = Path(os.environ["COREFMAP_DATA"]) / "coref"
CORPORA = {
    "GUM": ("en/gum", "gum", NAMES),
    "LitBank": ("en/litbank", "litbank", NAMES),
    "OntoGUM": ("en/ontogum", "ontonotes", ("default", "sieve")),
    "GerDraCor": ("de/gerdracor", "gum", ("default", "sieve")),
    "OpenBoek": ("nl/openboek", "gum", ("default", "sieve")),
}
WITHOUT_SINGLETONS = ("OntoGUM", "GerDraCor")
HEADER = "Corpus|Resolver|Keys|First|In nine|ECE|CoNLL, given|CoNLL, end to end|Mention F1"


def dev(folder):
    return [snapshot for _, snapshot in documents(DATA / folder / "dev")]


def without_trees(gold):
    mentions = [Mention(each.id, each.spans) for each in gold.mentions]  # heads come from trees too
    return replace(gold, document=replace(gold.document, trees=Trees()), mentions=mentions)


def figures(golds, settings, singletons):
    simulation = Simulation(SessionOptions(resolver=settings))
    given, found = Scores(), Scores()
    for gold in golds:
        simulation.play(gold)
        given += score(gold, Resolving(settings, given_mentions=True).of(gold))
        found += score(gold, Resolving(settings).of(gold), singletons)
    effort = simulation.efforts["reading"]
    return [
        f"{effort.keys_per_mention:.2f}",
        *(f"{100 * share:.1f}" for share in (effort.top1, effort.top9)),
        f"{effort.calibration_error:.3f}",
        *(f"{100 * share:.1f}" for share in (given.conll, found.conll, found.mentions.f1)),
    ]


def main(corpora):
    print(f"|{HEADER}|", "|---|---|" + "--:|" * 7, sep="\n")
    for corpus in corpora:
        folder, scheme, names = CORPORA[corpus]
        golds = [
            text(without_trees(gold), scheme, folder[:2]).snapshot
            for gold in with_twins_sentences(dev(folder), dev("en/gum"))
        ]
        for name in names:
            row = figures(
                golds, ResolverSettings(name, scheme=scheme), corpus not in WITHOUT_SINGLETONS
            )
            print("|", " | ".join([corpus, f"`{name}`", *row]), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or CORPORA)
