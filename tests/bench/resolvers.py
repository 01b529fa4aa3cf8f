"""Every resolver and model on the dev sets, from our own pipelines' trees.

    python -m tests.bench.resolvers [--model large] [--resolver sieve ...] [CORPUS ...]

Besides the corpora of the table, GAP is one. `--errors` counts wrong first choices by class.
"""

import argparse
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core import resolvers
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Mention, Trees
from corefmap.core.document.heads import head_word
from corefmap.core.evaluation.metrics import Scores
from corefmap.core.evaluation.scoring import score
from corefmap.core.language.analysis import Parser
from corefmap.core.language.features.categories import Kind
from corefmap.core.model.graphs import Encoder
from corefmap.core.model.values import entity_types
from corefmap.core.project.files import documents
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving, analysed, analyser_for
from corefmap.core.session import Session, SessionOptions
from corefmap.core.session.span_choices import SpanChoices, sentence_at
from corefmap.core.simulation.strategies import Simulation
from corefmap.core.training.model.corpora import gap_questions
from corefmap.core.training.resolvers.examples import annotated_table
from corefmap.core.training.resolvers.texts import with_twins_sentences

CORPORA = {
    "GUM": ("en/gum", "gum"),
    "LitBank": ("en/litbank", "litbank"),
    "OntoGUM": ("en/ontogum", "ontonotes"),
    "GerDraCor": ("de/gerdracor", "gum"),
    "OpenBoek": ("nl/openboek", "gum"),
    "Democrat": ("fr/democrat", "gum"),
}
WITHOUT_SINGLETONS = ("OntoGUM", "GerDraCor")
HEADER = "Corpus|Resolver|Keys|First|In nine|ECE|CoNLL, given|CoNLL, end to end|Mention F1"


def dev(data, folder):
    """Without the files' trees, and without the heads that come from them."""
    own, gum = (
        [s for _, s in documents(data / "coref" / name / "dev")] for name in (folder, "en/gum")
    )
    for gold in with_twins_sentences(own, gum):
        document = replace(gold.document, trees=Trees(), analysed=0)
        parsed = replace(Parser(folder[:2]).parse(document), analysed=0)
        yield replace(
            gold, document=parsed, mentions=[Mention(m.id, m.spans) for m in gold.mentions]
        )


def end_to_end(golds, settings, singletons=True):
    return sum((score(gold, Resolving(settings).of(gold), singletons) for gold in golds), Scores())


def figures(golds, settings, singletons):
    simulation, given = Simulation(SessionOptions(resolver=settings)), Scores()
    for gold in golds:
        simulation.play(gold)
        given += score(gold, Resolving(settings, given_mentions=True, typed=False).of(gold))
    found, effort = end_to_end(golds, settings, singletons), simulation.efforts["reading"]
    return [
        f"{effort.keys_per_mention:.2f}",
        *(f"{100 * share:.1f}" for share in (effort.top1, effort.top9)),
        f"{effort.calibration_error:.3f}",
        *(f"{100 * share:.1f}" for share in (given.conll, found.conll, found.mentions.f1)),
    ]


def gap(data, settings):
    """From raw text. A name counts as chosen if the head of a mention in the chain lies in it."""
    counts = Counter()
    for question in gap_questions(data / "gap" / "gap-validation.tsv"):
        found = Resolving(settings, typed=False).of(Snapshot(Document("", question["Text"])))
        start, mentions = (
            int(question["Pronoun-offset"]),
            {each.id: each for each in found.mentions},
        )
        span = start, start + len(question["Pronoun"])
        chains = ([mentions[id] for id in entity.mentions] for entity in found.entities)
        chain = next((each for each in chains if any(m.spans == (span,) for m in each)), [])
        heads = [head_word(found.document, mention)[0] for mention in chain]
        gender = "masculine" if question["Pronoun"].lower() in ("he", "him", "his") else "feminine"
        for name in "AB":
            offset, right = int(question[f"{name}-offset"]), question[f"{name}-coref"] == "TRUE"
            chosen = any(offset <= head < offset + len(question[name]) for head in heads)
            counts[gender, "both"] += chosen and right
            counts[gender, "either"] += chosen + right
    for gender in ("masculine", "feminine"):
        print(f"GAP, {gender}: F1 {200 * counts[gender, 'both'] / counts[gender, 'either']:.1f}")


def errors(golds, settings):
    """Wrong first choices by the class of mention, and how types and runners-up fare."""
    asked, wrong, others = Counter(), Counter(), Counter()
    for gold in golds:
        document, proposals = analysed(gold.document, analyser_for(settings, None, True, True))
        example = annotated_table(replace(gold, document=document), settings.scheme)
        table, chains = example.table, example.chains
        ranking, types = resolvers.load(settings).prepare(table), entity_types(table, chains)
        proposed = {each.spans[0] for each in proposals}
        (annotation := Annotation()).propose(sorted(proposed))
        choices = SpanChoices(Session(document, annotation, SessionOptions(resolver=settings)))
        for row, chain in enumerate(chains.tolist()):
            earlier = np.flatnonzero(chains[:row] == chain)
            kind = Kind(table.kind[row]).name.lower()
            if not len(earlier):
                kind += ", new"
            elif kind == "pronoun":
                kind += ", I or you" if table.person[row] < 3 else ", third person"
            else:
                kind += (
                    ", same head" if table.lemma[row] in table.lemma[earlier] else ", other head"
                )
            first = ranking.rank(row, chains)[0].antecedent
            asked[kind] += 1
            wrong[kind] += len(earlier) > 0 if first is None else chains[first] != chain
            if (span := table.mentions[row].spans[0]) not in proposed:
                listed = choices.runners_up(sentence_at(document, span[0]))
                spans = [each.span for each in listed]
                others.update(
                    {"missed": 1, "in three": span in spans[:3], "in nine": span in spans}
                )
        for chain, entity in enumerate(gold.entities):
            if entity.type:
                named = types.get(chain)
                others.update(
                    {"entities": 1, "typed": bool(named), "rightly": named == entity.type}
                )
    for kind, count in wrong.most_common():
        print(f"  {kind}: {count} wrong of {asked[kind]}")
    print(" ", dict(others))


def encoding_once():
    """Each document is analysed for several figures; the encoder need not repeat itself."""
    words, known = Encoder.words, {}

    def remembered(encoder, window):
        key = encoder, window.ids.tobytes(), window.tokens
        if key not in known:
            known[key] = words(encoder, window)
        return known[key]

    Encoder.words = remembered


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", nargs="*", default=[*CORPORA, "GAP"])
    parser.add_argument("--model")
    parser.add_argument("--resolver", action="append")
    parser.add_argument("--errors", action="store_true")
    arguments, data = parser.parse_args(), Path(os.environ["COREFMAP_DATA"])
    encoding_once()
    print(f"|{HEADER}|", "|---|---|" + "--:|" * 7, sep="\n")
    for corpus in arguments.corpora:
        if corpus == "GAP":
            gap(data, ResolverSettings(lang="en", model=arguments.model))
            continue
        folder, scheme = CORPORA[corpus]
        golds = list(dev(data, folder))
        for name in arguments.resolver or ["default"]:
            settings = ResolverSettings(name, folder[:2], scheme, model=arguments.model)
            row = figures(golds, settings, corpus not in WITHOUT_SINGLETONS)
            print("|", " | ".join([corpus, f"`{name}`", *row]), "|", flush=True)
            if arguments.errors:
                errors(golds, settings)


if __name__ == "__main__":
    main()
