"""What the rules on speakers change, with the given mentions of the English dev sets.

    python -m tests.bench.speakers

For "I", "you" and the names that stand for them, it counts right first choices after a right
history. It also says how often an "I" is the subject of the verb of speech that it follows.
"""

import os
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.evaluation.metrics import Scores
from corefmap.core.evaluation.scoring import score
from corefmap.core.language.features.table import describe
from corefmap.core.language.features.utterances import Utterances
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.resolvers.neural import corrections
from corefmap.core.resolvers.neural.resolver import NeuralResolver
from tests.bench.resolvers import CORPORA, dev


def measured(golds, scheme):
    counts, scores = Counter(), Scores()
    for gold in golds:
        annotation = Annotation.imported(gold)
        table, chains = describe(gold.document, annotation.order.mentions), annotation.rows.chain
        ranking, utterances = NeuralResolver(scheme).prepare(table), Utterances(table)
        for row in range(len(table)):
            if utterance := utterances.of(row):
                first = ranking.rank(row, chains)[0].antecedent
                counts["asked"] += 1
                counts["right"] += chains[row] == (row if first is None else chains[first])
                if row in utterance.speaker.pronouns and utterances.has_sure_tag(utterance):
                    counts["tagged"] += 1
                    counts["as tagged"] += chains[row] == chains[utterance.speaker.named]
        found = {}
        for mention, chain in zip(table.mentions, ranking.resolve().tolist(), strict=True):
            found.setdefault(chain, []).append(mention.id)
        scores += score(
            gold, replace(gold, entities=[Entity(tuple(ids)) for ids in found.values()])
        )
    return counts, scores


def report(name, golds, scheme):
    without = patch.object(corrections, "speaker_clues", lambda *arguments: ())
    for label, rules in (("without", without), ("with", nullcontext())):
        with rules:
            counts, scores = measured(golds, scheme)
        first = f"{counts['right']} of {counts['asked']} first choices"
        print(f"{name}, {label} the rules: {first}, CoNLL {100 * scores.conll:.2f}")
    print(f"{name}: {counts['as tagged']} of {counts['tagged']} “I” are their tag's subject")


def main():
    analyser = Analyser("en", SMALL_FOLDER, detector=None)
    for name in ("GUM", "LitBank"):
        folder, scheme = CORPORA[name]
        golds = dev(Path(os.environ["COREFMAP_DATA"]), folder)
        report(name, [replace(g, document=analyser.analyse(g.document)[0]) for g in golds], scheme)


if __name__ == "__main__":
    main()
