"""From annotated corpora to a model: what each resolver is trained on, and for how long."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.annotation.snapshot import Snapshot
from core.document import Document, Mention, Trees
from core.errors import CorefmapError
from core.language.analysis import Analyser
from core.language.languages import bundled_languages, language_of
from core.resolvers import weights
from core.resolvers.resolving import analysed
from core.resolvers.training import regression
from core.resolvers.training.descent import Descent, Recipe, untrained
from core.resolvers.training.examples import Example, detected, foreign, given
from core.resolvers.training.lessons import lesson

Watcher = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Passes on some steps, of which it is told the name and the number."""

FROM_SCRATCH = Recipe()
ADAPTING = Recipe(epochs=4, rate=0.001)
_ROWS_PER_EPOCH = 24_000  # of one corpus at most, so that a large one does not drown the others
# How often each view of a document is trained on, as against the one with its own mentions.
_DETECTED, _WITHOUT_SINGLETONS, _FOREIGN = 0.5, 0.1, 0.1


@dataclass(frozen=True)
class Text:
    """An analysed document with settled chains, and the mentions that the app would propose."""

    snapshot: Snapshot
    scheme: str
    proposals: Sequence[Mention] = ()

    @property
    def example(self) -> Example:
        return given(self.snapshot, self.scheme)


def unwatched(steps: Iterable[Any], name: str, count: int) -> Iterable[Any]:
    return steps


def teaches(snapshot: Snapshot) -> bool:
    return any(entity.settled and len(entity.mentions) > 1 for entity in snapshot.entities)


def text(
    snapshot: Snapshot,
    scheme: str,
    lang: str | None = None,
    pipeline: str | None = None,
    reparse: bool = False,
) -> Text:
    document = snapshot.document
    analyser = Analyser(language_of(document, lang), pipeline, scheme)
    if reparse and (pipeline or analyser.lang in bundled_languages()):
        document = replace(document, trees=Trees())
    document, proposals = analysed(document, analyser)
    return Text(replace(snapshot, document=document), scheme, proposals)


def with_sentences(snapshots: Sequence[Snapshot], others: Iterable[Snapshot]) -> list[Snapshot]:
    """A document that is one long sentence is moved onto another with its words, if there is one."""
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


def train(
    corpora: Sequence[Sequence[Text]],
    resolver: str = "default",
    from_scratch: bool = False,
    knowledge: Path | None = None,
    watched: Watcher = unwatched,
) -> weights.Model:
    """The default resolver starts from the bundled weights unless told otherwise; the others never do."""
    corpora = [[each for each in corpus if teaches(each.snapshot)] for corpus in corpora]
    if not any(corpora):
        raise CorefmapError(
            "there is no settled chain to learn from", "train on documents that were annotated"
        )
    if resolver != "default":
        examples = [each.example for corpus in corpora for each in _sample(corpus)]
        return regression.fit(examples, resolver, knowledge=knowledge)
    views = [view for corpus in corpora for view in _views(corpus, from_scratch)]
    lessons = [lesson(example) for example, _ in watched(views, "Comparing mentions", len(views))]
    recipe = FROM_SCRATCH if from_scratch else ADAPTING
    start = untrained(lessons) if from_scratch else weights.read(weights.bundled(resolver))
    descent = Descent(start, recipe)
    epochs = descent.epochs(lessons, [share for _, share in views])
    for _ in watched(epochs, "Training", recipe.epochs):
        pass
    return descent.model


def _share(corpus: Sequence[Text]) -> float:
    return min(1, _ROWS_PER_EPOCH / max(1, sum(len(each.snapshot.mentions) for each in corpus)))


def _sample(corpus: Sequence[Text]) -> Sequence[Text]:
    return corpus[:: round(1 / _share(corpus))]


def _views(corpus: Sequence[Text], from_scratch: bool) -> Iterator[tuple[Example, float]]:
    """Each with the share of its rows that an epoch takes."""
    share = _share(corpus)
    for number, each in enumerate(corpus):
        example = each.example
        yield example, share
        if each.proposals:
            yield detected(example, each.proposals), share * _DETECTED
        if from_scratch and number % 2:
            yield foreign(example), 2 * share * _FOREIGN
        elif from_scratch:
            yield (
                given(each.snapshot, each.scheme, singletons=False),
                2 * share * _WITHOUT_SINGLETONS,
            )
