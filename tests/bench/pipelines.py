"""The bundled pipelines beside others: `python -m tests.bench.pipelines de=de_core_news_sm ...`."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from corefmap.core.document import Trees
from corefmap.core.evaluation.metrics import Scores
from corefmap.core.evaluation.scoring import score
from corefmap.core.language.pipeline import parser
from corefmap.core.project.files import documents
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving
from corefmap.core.training.pipeline import examples, scores
from corefmap.tui.cli.tables import percent, print_table

DATA = Path(os.environ["COREFMAP_DATA"])
HELD_BACK = {
    "en": ("coref/en/gum/dev/*.conllu", "coref/en/gum/dev"),
    "de": ("ud/de/de_gsd-ud-dev.conllu", "coref/de/gerdracor/dev"),
    "nl": ("ud/nl/nl_alpino-ud-test.conllu", "coref/nl/openboek/dev"),
}


def figures(lang, pipeline):
    treebanks, corpus = HELD_BACK[lang]
    nlp = parser.load(lang, pipeline)
    gold = examples(nlp, sorted(DATA.glob(treebanks)))
    start = time.process_time()
    trees = scores(nlp, gold)
    speed = sum(map(len, gold)) / (time.process_time() - start)
    given = detected = Scores()
    for _, key in documents(DATA / corpus):
        bare = replace(key, document=replace(key.document, trees=Trees(), analysed=0))
        resolved = Resolving(ResolverSettings(lang=lang), pipeline).of(bare)
        detected += score(key, resolved)
        parsed = replace(key, document=resolved.document)
        given += score(
            key, Resolving(ResolverSettings(lang=lang), pipeline, given_mentions=True).of(parsed)
        )
    shares = trees["las"], trees["uas"], trees["pos"], detected.mentions.f1, detected.conll
    return [*map(percent, (*shares, given.conll)), f"{speed:,.0f}"]


if __name__ == "__main__":
    asked = [(lang, None) for lang in HELD_BACK] + [tuple(a.split("=", 1)) for a in sys.argv[1:]]
    header = ["language", "pipeline", "LAS", "UAS", "tags", "mention F1", "CoNLL", "given mentions"]
    rows = [[lang, Path(name or "bundled").name, *figures(lang, name)] for lang, name in asked]
    print_table([*header, "words a second"], sorted(rows), words=2)
