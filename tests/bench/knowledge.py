"""The table of Bouma (2009) on OpenBoek dev: does knowledge from raw text resolve more pronouns?

As in the paper, rules resolve every other mention, and only the model for pronouns varies.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core import resolvers
from corefmap.core.evaluation.metrics import score_chains
from corefmap.core.language.analysis import Parser
from corefmap.core.language.features import knowledge
from corefmap.core.language.features.categories import Pronoun
from corefmap.core.project.files import documents
from corefmap.core.resolvers.antecedents import Antecedents
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.linear import ranker, resolver
from corefmap.core.training.knowledge import counted, harvest
from corefmap.core.training.resolvers import examples, regression
from corefmap.tui.cli.tables import percent, print_table

DATA = Path(os.environ["COREFMAP_DATA"])
AGREEMENT = {"gender agreement", "number agreement", "person agreement"}
SUBJECT_AND_SENTENCE = AGREEMENT | {"earlier is a subject", "sentences apart"}
SYNTAX = SUBJECT_AND_SENTENCE | {
    *(f"earlier is {role}" for role in ("an object", "an indirect object", "oblique", "nested")),
    *(f"earlier is {form}" for form in ("a pronoun", "definite", "animate", "frequent")),
    *("same paragraph", "preceding sentence"),
}
MODELS = {
    "subject and sentence": SUBJECT_AND_SENTENCE,
    "syntax": SYNTAX,
    "with PMI": SYNTAX | set(knowledge.FEATURES[:2]),
    "with similar words": SYNTAX | set(knowledge.FEATURES[2:4]),
}


def annotated(split):
    found = []
    for _, snapshot in documents(DATA / "coref/nl/openboek" / split):
        document = Parser("nl").parse(snapshot.document)
        found.append(examples.given(replace(snapshot, document=document), "gum"))
    return found


def trained(train, features, path):
    model = regression.fit(train, "ranker", features, path)
    assert not features or features <= set(model.names["features"])
    return resolver.LinearResolver(
        ranker.METHOD, model, ResolverSettings("ranker", "nl", knowledge=path)
    )


def third_person(table):
    return np.isin(table.pronoun, (Pronoun.PERSONAL, Pronoun.POSSESSIVE)) & (table.person == 3)


def measured(example, for_pronouns, for_the_rest):
    """Pronoun accuracy is of those with an antecedent, given the right chains before them."""
    table, gold = example.table, example.chains
    rankings = for_the_rest.prepare(table), for_pronouns.prepare(table)
    chains, right = np.arange(len(table), dtype=np.int32), []
    for row, pronoun in enumerate(third_person(table).tolist()):
        if (antecedent := rankings[pronoun].rank(row, chains)[0].antecedent) is not None:
            chains[row] = chains[antecedent]
        if pronoun and gold[row] in gold[:row]:
            antecedent = rankings[pronoun].rank(row, gold)[0].antecedent
            right.append(antecedent is not None and gold[antecedent] == gold[row])
    key, response = ([np.flatnonzero(c == n).tolist() for n in set(c)] for c in (gold, chains))
    scores = score_chains(key, response)
    shares = np.mean(right), scores.muc.f1, scores.muc.precision, scores.muc.recall, scores.conll
    return [len(right), *map(percent, shares)]


def informed(table, path):
    """How many pronouns have a candidate of which anything is known."""
    earlier, later = Antecedents(table).links(range(len(table)))
    known = knowledge.read(path, "nl").about(table).features(earlier, later).any(1)
    return third_person(table)[np.unique(later[known])].sum()


def main(path):
    train, [dev] = annotated("train"), annotated("dev")
    treebanks = [replace(each.document, lang="nl") for _, each in documents(DATA / "ud/nl")]
    texts = treebanks + [example.table.document for example in train]
    facts = harvest(map(counted, texts), 2)
    facts.write_parquet(path)
    print(f"From {sum(len(text.tokens) for text in texts):,} words:")
    print_table(["relation", "pairs"], facts["relation"].value_counts(sort=True).rows())
    print(f"Something is known for {informed(dev.table, path)} pronouns of the dev text.")

    sieve = resolvers.load(ResolverSettings("sieve", "nl"))
    rows = [["nearest", *measured(dev, resolvers.load(ResolverSettings("nearest", "nl")), sieve)]]
    for name, features in MODELS.items():
        given = path if features & set(knowledge.FEATURES) else None
        rows.append([name, *measured(dev, trained(train, features, given), sieve)])
    for name, given in (("whole ranker", None), ("whole ranker with knowledge", path)):
        whole = trained(train, None, given)
        rows.append([name, *measured(dev, whole, whole)])
    print_table(["model", "pronouns", "accuracy", "MUC F", "MUC P", "MUC R", "CoNLL"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "knowledge.parquet"))
