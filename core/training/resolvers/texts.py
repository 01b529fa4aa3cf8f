"""Annotated documents, analysed as a resolver will find them in use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from spacy.language import Language

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Mention, Trees
from corefmap.core.language.analysis import Analyser
from corefmap.core.language.languages import language_of
from corefmap.core.language.pipeline import parser
from corefmap.core.language.pipeline.sections import sections
from corefmap.core.resolvers.resolving import analysed
from corefmap.core.training.noisy_parses import BLURS, blurred
from corefmap.core.training.resolvers.examples import Example, given

_PARSES = 3  # of a document that the pipeline may have been trained on


@dataclass(frozen=True)
class Text:
    """An analysed document with settled chains."""

    snapshot: Snapshot
    scheme: str
    pipeline: str | None = None
    parse: int = 0  # which of several of the document

    @property
    def example(self) -> Example:
        return given(self.snapshot, self.scheme)

    @property
    def proposals(self) -> list[Mention]:
        document = self.snapshot.document
        return analysed(document, Analyser(language_of(document), self.pipeline, self.scheme))[1]


def teaches(snapshot: Snapshot) -> bool:
    return any(entity.settled and len(entity.mentions) > 1 for entity in snapshot.entities)


def text(
    snapshot: Snapshot,
    scheme: str,
    lang: str | None = None,
    pipeline: str | None = None,
) -> Text:
    document = snapshot.document
    analyser = Analyser(language_of(document, lang), pipeline, proposes=False)
    return Text(replace(snapshot, document=analysed(document, analyser)[0]), scheme, pipeline)


def blurred_texts(snapshot: Snapshot, scheme: str, lang: str | None = None) -> list[Text]:
    """Several parses of a document from the bundled pipeline's own treebank."""
    lang = language_of(snapshot.document, lang)
    bare = replace(snapshot.document, trees=Trees(), analysed=0, lang=lang)
    found = []
    for parse in range(_PARSES):
        parts = [parser.parsed(_blurred(lang, parse), p.document).trees for p in sections(bare)]
        document = replace(bare, trees=Trees.joined(parts), analysed=len(bare.text))
        found.append(Text(replace(snapshot, document=document), scheme, parse=parse))
    return found


@cache
def _blurred(lang: str, parse: int) -> Language:
    # Other seeds than the mention detector was trained with.
    return blurred(lang, None, BLURS[parse], seed=len(BLURS) + parse)


def with_twins_sentences(
    snapshots: Sequence[Snapshot], others: Iterable[Snapshot]
) -> list[Snapshot]:
    """A document that is one long sentence moves onto another with its words, if there is one."""
    by_words: dict[tuple[str, ...], Document] = {
        tuple(each.document.words): each.document
        for each in others
        if len(each.document.tokens.sentences) > 1
    }

    def moved(snapshot: Snapshot) -> Snapshot:
        own = snapshot.document.tokens
        better = by_words.get(tuple(snapshot.document.words)) if len(own.sentences) == 1 else None
        if better is None:
            return snapshot
        mentions = [
            Mention(each.id, tuple(better.tokens.span(own.covering(span)) for span in each.spans))
            for each in snapshot.mentions
        ]
        return replace(snapshot, document=better, mentions=mentions)

    return list(map(moved, snapshots))
