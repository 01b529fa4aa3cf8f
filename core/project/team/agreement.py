"""Agreement over all the documents of a team."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from corefmap.core.adjudication.summary import DisputedMention, DocumentAgreement, NotedMention
from corefmap.core.document.messages import counted
from corefmap.core.document.same_text import first_difference
from corefmap.core.errors import Problem
from corefmap.core.evaluation.agreement import PairAgreement
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.metrics import recall_precision_f1
from corefmap.core.project.team.team import AnnotatorWork, SharedDocument, opinions_on


@dataclass
class AnnotatorHabits:
    """How one annotator worked, on the documents that were compared."""

    documents: int = 0
    mentions: int = 0
    decided: int = 0  # mentions whose decision a journal records
    suggested: int = 0  # of those, by accepting a suggestion
    blind: int = 0  # documents
    schemes: list[str] = field(default_factory=list)

    def add(self, work: AnnotatorWork) -> None:
        self.documents += 1
        self.mentions += sum(not mention.proposed for mention in work.snapshot.mentions)
        self.decided += work.decided.total()
        self.suggested += work.decided["suggestion"]
        self.blind += work.blind
        if work.snapshot.scheme not in ("", *self.schemes):
            self.schemes.append(work.snapshot.scheme)

    @property
    def suggested_share(self) -> float | None:
        return self.suggested / self.decided if self.decided else None


class TeamAgreement:
    """Agreement between a team's annotators, added up over their documents."""

    def __init__(self, given_names: dict[str, str], listed: int) -> None:
        """`given_names` takes each annotator's short name to the one that the user typed."""
        self._given_names, self.listed = given_names, listed
        self.pairs: dict[tuple[str, str], PairAgreement] = defaultdict(PairAgreement)
        self.habits: dict[str, AnnotatorHabits] = defaultdict(AnnotatorHabits)
        self.alpha = Alpha()
        self.noted_mentions: list[NotedMention] = []
        self.notices: list[Problem] = []
        self._documents: list[DocumentAgreement] = []
        self._same_proposals: Counter[tuple[str, str]] = Counter()

    def add(self, shared: SharedDocument) -> None:
        opinions = opinions_on(shared)
        document = DocumentAgreement.of(opinions, self.listed)
        self._documents.append(document)
        self.alpha += document.alpha
        self.noted_mentions += document.noted
        proposed = {}
        for (name, work), version in zip(shared.items(), opinions.versions, strict=True):
            self.habits[name].add(work)
            proposed[name] = {version.spans[id] for id in work.proposed if id in version.spans}
            proposed[name] -= {version.spans.get(id) for id in work.snapshot.non_referring}
            if differences := version.alignment.differences:
                first = first_difference(version.alignment, opinions.annotators[0], name)
                message = f"aligned across {counted(len(differences), 'difference')}: {first}"
                self.notices.append(Problem(message, work.file))
        for (a, b), agreement in document.pairs.items():
            self.pairs[a, b] += agreement
            self._same_proposals[a, b] += len(proposed[a] & proposed[b])

    def same_proposals(self, pair: tuple[str, str]) -> float:
        """Of the spans that both of a pair mark, the share that was proposed to both."""
        return self._same_proposals[pair] / max(self.pairs[pair].scores.mentions.recalled, 1)

    @property
    def disputed_documents(self) -> list[DocumentAgreement]:
        """By the share of their mentions that is disputed."""
        disputed = [document for document in self._documents if document.disputed]
        return sorted(disputed, key=lambda d: -d.disputed / d.mentions)[: self.listed]

    @property
    def disputed_mentions(self) -> list[DisputedMention]:
        mentions = [mention for document in self._documents for mention in document.most_disputed]
        return sorted(mentions, key=lambda mention: -mention.mentions)[: self.listed]

    def as_json(self) -> dict[str, Any]:
        given = self._given_names
        return {
            "pairs": [
                {
                    "a": given[a],
                    "b": given[b],
                    **pair.scores.as_json(),
                    "documents": pair.documents,
                    "spans": {
                        "exact": recall_precision_f1(pair.scores.mentions),
                        "head": recall_precision_f1(pair.heads),
                    },
                    "links": pair.links.as_json(),
                    "alpha": pair.alpha.value,
                    "types": pair.types,
                    "attributes": pair.attributes,
                    "cast": pair.on("cast"),
                    "same_proposals": self.same_proposals((a, b)),
                }
                for (a, b), pair in self.pairs.items()
            ],
            "alpha": self.alpha.value,
            "annotators": [
                {"name": name, "given": given[name], **vars(habits)}
                | {"suggested_share": habits.suggested_share}
                for name, habits in self.habits.items()
            ],
            "disputed_documents": [
                {key: getattr(d, key) for key in ("name", "mentions", "disputed", "decisions")}
                | {"alpha": d.alpha.value}
                for d in self.disputed_documents
            ],
            "disputed_mentions": self.disputed_mentions,
            "notes": self.noted_mentions,
        }
