"""Learning curves on GUM: documents chosen by voting sampling, against random order.

    python -m tests.bench.learning_curves docs/pictures/learning-curves.svg

The bundled models have seen every training document, so the voters here are `ranker` and `pairs`,
trained afresh on what has been chosen so far, and `sieve`. The learner is that `ranker`.
"""

import os
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from corefmap.core import resolvers
from corefmap.core.evaluation.metrics import Scores, score_chains
from corefmap.core.project.folder.committee import disagreement
from corefmap.core.project.folder.priority import Priority
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.linear import pairs, ranker, resolver
from corefmap.core.training.resolvers.examples import annotated_table
from corefmap.core.training.resolvers.regression import fit
from corefmap.tui.cli.training import parsed_documents

SEEDS = range(5)
BUDGETS = (250, 700, 1200, 1800, 2700, 4000)  # mentions annotated
GENRES = {True: Counter(), False: Counter()}  # of the documents chosen, with voting and without
COLOURS = {"voting": "#1f6fb2", "random": "#c2571a"}


def examples(split):
    folder = Path(os.environ["COREFMAP_DATA"], "coref/en/gum", split)
    return [annotated_table(snapshot, "gum") for snapshot in parsed_documents([folder], "en", None)]


def trained(name, chosen):
    method = {"ranker": ranker, "pairs": pairs}[name].METHOD
    return resolver.LinearResolver(method, fit(chosen, name), ResolverSettings(name))


def groups(chains):
    return [np.flatnonzero(chains == chain).tolist() for chain in np.unique(chains[chains >= 0])]


def conll(resolver, tests):
    found = ((each.chains, resolver.prepare(each.table).resolve()) for each in tests)
    return 100 * sum((score_chains(groups(a), groups(b)) for a, b in found), Scores()).conll


def curve(pool, tests, sieved, seed, voting):
    """Mentions annotated and CoNLL F1 after each round. Both orders begin with the same round."""
    waiting, chosen, points = random.Random(seed).sample(range(len(pool)), len(pool)), [], []
    for budget in BUDGETS:
        while sum(len(each.chains) for each in chosen) < budget:
            chosen.append(pool[waiting.pop(0)])
        learner = trained("ranker", chosen)
        points.append((sum(len(each.chains) for each in chosen), conll(learner, tests)))
        if voting and budget != BUDGETS[-1]:
            voters = learner, trained("pairs", chosen)
            scores = {n: score(pool[n].table, voters, sieved[n]) for n in waiting}
            waiting.sort(key=scores.get, reverse=True)
    GENRES[voting].update(each.table.document.name.split("_")[1] for each in chosen)
    return np.array(points).T


def score(table, voters, sieved):
    votes = [sieved, *(voter.prepare(table).resolve() for voter in voters)]
    return Priority("", len(table), disagreement(votes).sum()).score


def plot(efforts, results):
    low = 2 * (min(each.min() for each in results.values()) // 2)
    high = 2 * (max(each.max() for each in results.values()) // 2 + 1)

    def x(effort):
        return round(70 + 540 * np.log(effort / efforts[0]) / np.log(efforts[-1] / efforts[0]), 1)

    def y(f1):
        return round(290 - 270 * (f1 - low) / (high - low), 1)

    def line(values):
        return [f"{x(effort)},{y(f1)}" for effort, f1 in zip(efforts, values, strict=True)]

    parts = ['<rect width="640" height="340" fill="white"/>']
    for f1 in np.arange(low, high + 1, 2):
        parts.append(f'<path d="M70 {y(f1)}H610" stroke="#ddd"/>')
        parts.append(f'<text x="52" y="{y(f1) + 4}">{f1:.0f}</text>')
    parts += [f'<text x="{x(effort)}" y="308">{effort:,}</text>' for effort in efforts]
    parts.append('<text x="340" y="330">mentions annotated</text>')
    parts.append('<text transform="translate(22 155) rotate(-90)">CoNLL F1 on GUM dev</text>')
    for place, (name, runs) in enumerate(results.items()):
        colour, band = COLOURS[name], line(runs.max(axis=0)) + line(runs.min(axis=0))[::-1]
        mean = " ".join(line(runs.mean(axis=0)))
        parts.append(f'<polygon points="{" ".join(band)}" fill="{colour}" opacity="0.12"/>')
        parts.append(f'<polyline points="{mean}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<text x="560" y="{250 + 20 * place}" fill="{colour}">{name}</text>')
    style = 'viewBox="0 0 640 340" font-family="sans-serif" font-size="13" text-anchor="middle"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {style}>', *parts, "</svg>\n"])


def main():
    pool, tests, sieve = (
        examples("train"),
        examples("dev"),
        resolvers.load(ResolverSettings("sieve")),
    )
    sieved = [sieve.prepare(each.table).resolve() for each in pool]
    # Rounds end with whole documents, so each curve is read off at the same efforts.
    efforts, results = BUDGETS[1:], {}
    for name in COLOURS:
        curves = [curve(pool, tests, sieved, seed, name == "voting") for seed in SEEDS]
        results[name] = runs = np.array([np.interp(efforts, *points) for points in curves])
        cells = (f"{column.mean():.1f} ± {column.std(ddof=1):.1f}" for column in runs.T)
        print(name, *cells, dict(GENRES[name == "voting"]), sep=" | ", flush=True)
    gains = (results["voting"] - results["random"]).mean(axis=1)
    print("mean gain of voting by seed", gains.round(1), f"{gains.mean():+.1f}")
    Path(sys.argv[1]).write_text(plot(efforts, results))


if __name__ == "__main__":
    main()
