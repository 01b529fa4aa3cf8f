"""Annotated documents as the detector sees them: in pieces, with the pipeline's own trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, IntArray, Trees
from corefmap.core.errors import CorefmapError
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.candidates import candidates
from corefmap.core.language.mentions.evidence import token_facts
from corefmap.core.language.mentions.rules import by_rule
from corefmap.core.language.pipeline import parser
from corefmap.core.language.pipeline.sections import sections
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.language.tree import Extent, Tree
from corefmap.core.training.noisy_parses import BLURS, blurred

_PIECE_SIZE = 5000  # code points a step of training


@dataclass(frozen=True)
class Corpus:
    scheme: str
    snapshots: Sequence[Snapshot]
    complete: bool = True  # or else a noun phrase that it leaves unmarked may still be a mention


@dataclass(frozen=True)
class Marking:
    corpus: Corpus
    extents: set[Extent]


@dataclass(frozen=True)
class Text:
    """Corpora that annotate the same words share one text."""

    document: Document
    markings: list[Marking] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Example:
    """One parse of one piece of a text."""

    document: Document
    tree: Tree
    facts: dict[str, list[str]]
    spans: IntArray
    markings: list[Marking]

    def ruled(self, scheme: str) -> set[Extent]:
        return by_rule(self.tree, SCHEMES[scheme], lexicon(self.document.lang))

    def untold(self, marking: Marking) -> dict[Extent, int]:
        """The noun phrases, with their heads, of which the corpus says nothing."""
        if marking.corpus.complete and SCHEMES[marking.corpus.scheme].singletons:
            return {}
        told = {self.tree.head_of(*extent) for extent in marking.extents}
        heads = {extent: self.tree.head_of(*extent) for extent in self.ruled(marking.corpus.scheme)}
        nouns = ("NOUN", "PROPN")
        return {e: h for e, h in heads.items() if h not in told and self.tree.pos[h] in nouns}

    def targets(self, marking: Marking) -> tuple[list[bool], NDArray[np.bool_]]:
        """Whether each candidate is a mention, and whether the corpus tells."""
        found = [span in marking.extents for span in zip(*self.spans[1:3].tolist(), strict=True)]
        return found, ~np.isin(self.spans[0], list(self.untold(marking).values()))


def texts_of(corpora: Sequence[Corpus], lang: str) -> list[Text]:
    texts: dict[tuple[str, ...], Text] = {}
    for corpus in corpora:
        marked = [(each.document, _extents(each)) for each in corpus.snapshots]
        if not any(extents for _, extents in marked):
            raise CorefmapError(
                f"{marked[0][0].name} has no mentions to learn from",
                "name annotated files, or a folder of them",
            )
        for document, extents in marked:
            if extents:
                text = Text(replace(document, lang=lang, trees=Trees(), analysed=0))
                texts.setdefault(tuple(document.words), text).markings.append(
                    Marking(corpus, extents)
                )
    return list(texts.values())


def _extents(snapshot: Snapshot) -> set[Extent]:
    """Of the referring mentions that a file gives or a person has settled, without a full stop."""
    document, idle = snapshot.document, set(snapshot.non_referring)
    settled = {id for entity in snapshot.entities if entity.settled for id in entity.mentions}
    covered = [
        document.tokens.covering(mention.spans[0])
        for mention in snapshot.mentions
        if len(mention.spans) == 1
        and mention.id not in idle
        and (mention.id in settled or not mention.proposed)
    ]
    return {
        (each.start, each.stop - (len(each) > 1 and document.words[each.stop - 1] == "."))
        for each in covered
        if each
    }


def parses(texts: Sequence[Text], lang: str, pipeline: str | None) -> Iterator[list[Example]]:
    """One for each blur. Only treebanks, which the pipeline may have learnt from, are blurred."""
    treebanks = [text for text in texts if text.document.format == "conllu"]
    others = [text for text in texts if text.document.format != "conllu"]
    clear = list(_examples(others, parser.load(lang, pipeline)))
    for seed, blur in enumerate(BLURS):
        nlp = blurred(lang, pipeline, blur, seed) if treebanks else None
        yield [*_examples(treebanks, nlp), *clear] if nlp else clear


def _examples(texts: Sequence[Text], nlp: Language) -> Iterator[Example]:
    for text in texts:
        lang = text.document.lang
        for piece in sections(text.document, _PIECE_SIZE, _PIECE_SIZE):
            document = parser.parsed(nlp, piece.document)
            if not len(document.trees):
                raise CorefmapError(
                    f"no pipeline is bundled for {lang}", "name one with --pipeline"
                )
            tree = Tree(document, range(len(document.tokens)))
            low = text.document.tokens.covering((piece.start, piece.start)).start
            high = low + len(tree)
            markings = [
                Marking(
                    each.corpus,
                    {(a - low, b - low) for a, b in each.extents if low <= a < b <= high},
                )
                for each in text.markings
            ]
            facts = token_facts(document, tree, lexicon(lang), piece.surroundings)
            yield Example(document, tree, facts, candidates(tree, set()), markings)
