"""The spaCy component `corefmap`.

spaCy imports this through an entry point whenever any pipeline is made, so it imports little.
"""

import re
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc, Span

import corefmap

_PREFIX = "coref_clusters_"


@dataclass(frozen=True)
class Component:
    """Puts each chain into `doc.spans`, as `coref_clusters_1` and so on, in text order."""

    lang: str | None
    model: str | None
    scheme: str | None
    singletons: bool
    threads: int | None

    def __call__(self, doc: Doc) -> Doc:
        resolved = corefmap.resolve(
            doc.text, lang=self.lang, model=self.model, scheme=self.scheme, threads=self.threads
        )
        for key in [key for key in doc.spans if re.fullmatch(rf"{_PREFIX}\d+", key)]:
            del doc.spans[key]
        taken: set[tuple[int, int]] = set()
        chains = (_spans(doc, entity, taken) for entity in resolved.entities)
        for number, chain in enumerate((c for c in chains if len(c) > (not self.singletons)), 1):
            doc.spans[f"{_PREFIX}{number}"] = chain
        return doc


def _spans(doc: Doc, entity: "corefmap.Entity", taken: set[tuple[int, int]]) -> list[Span]:
    """Mentions grow to whole tokens of the pipeline. Of two that become one, the first stays."""
    spans = []
    for mention in entity.mentions:
        span = doc.char_span(mention.start, mention.end, entity.type or "", alignment_mode="expand")
        if span is not None and (span.start, span.end) not in taken:
            taken.add((span.start, span.end))
            spans.append(span)
    return spans


@Language.factory(
    "corefmap",
    assigns=["doc.spans"],
    default_config={
        "lang": None,
        "model": None,
        "scheme": None,
        "singletons": False,
        "threads": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    lang: str | None,
    model: str | None,
    scheme: str | None,
    singletons: bool,
    threads: int | None,
) -> Component:
    """The language is the pipeline's, and that of a multilingual one is detected in each text."""
    own = None if nlp.lang in ("xx", "mul") else nlp.lang
    return Component(lang or own, model, scheme, singletons, threads)
