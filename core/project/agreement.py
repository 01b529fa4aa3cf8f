"""Agreement over all the documents of a team."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from corefmap.core.adjudication.summary import DisputedMention, DocumentAgreement
from corefmap.core.document.same_text import first_difference
from corefmap.core.errors import Problem
from corefmap.core.evaluation.agreement import PairAgreement
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.metrics import figures
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.formats.losses import counted
from corefmap.core.project.team import Shared, Work


@dataclass
class Habits:
    """How one annotator worked, on the documents that were compared."""

    documents: int = 0
    mentions: int = 0
    decided: int = 0  # mentions whose decision a journal records
    suggested: int = 0  # of those, by accepting a suggestion
    blind: int = 0  # documents

    def add(self, work: Work) -> None:
        self.documents += 1
        self.mentions += sum(not mention.proposed for mention in work.snapshot.mentions)
        self.decided += work.decided.total()
        self.suggested += work.decided["suggestion"]
        self.blind += work.blind

    @property
    def suggested_share(self) -> float | None:
        return self.suggested / self.decided if self.decided else None


class TeamAgreement:
    def __init__(self, given_names: dict[str, str], listed: int) -> None:
        """`given_names` takes each annotator's short name to the one that the user typed."""
        self._given_names, self._listed = given_names, listed
        self.pairs: dict[tuple[str, str], PairAgreement] = defaultdict(PairAgreement)
        self.habits: dict[str, Habits] = defaultdict(Habits)
        self.alpha = Alpha()
        self._documents: list[DocumentAgreement] = []
        self.notices: list[Problem] = []

    def add(self, shared: Shared) -> None:
        opinions = Opinions(
            {name: work.snapshot for name, work in shared.items()}, common_part=True
        )
        document = DocumentAgreement.of(opinions, self._listed)
        self._documents.append(document)
        self.alpha += document.alpha
        for pair, agreement in document.pairs.items():
            self.pairs[pair] += agreement
        for (name, work), version in zip(shared.items(), opinions.versions, strict=True):
            self.habits[name].add(work)
            if differences := version.alignment.differences:
                first = first_difference(version.alignment, opinions.annotators[0], name)
                message = f"aligned across {counted(len(differences), 'difference')}: {first}"
                self.notices.append(Problem(message, work.file))
        for name, share in opinions.unfinished().items():
            message = f"{name} has read {share:.0%} of it, so the rest is not compared"
            self.notices.append(Problem(message, shared[name].file))

    @property
    def disputed_documents(self) -> list[DocumentAgreement]:
        """By the share of their mentions that is disputed."""
        disputed = [document for document in self._documents if document.disputed]
        return sorted(disputed, key=lambda d: -d.disputed / d.mentions)[: self._listed]

    @property
    def disputed_mentions(self) -> list[DisputedMention]:
        mentions = [mention for document in self._documents for mention in document.most_disputed]
        return sorted(mentions, key=lambda mention: -mention.mentions)[: self._listed]

    def as_json(self) -> dict[str, Any]:
        given = self._given_names
        return {
            "pairs": [
                {
                    "a": given[a],
                    "b": given[b],
                    **pair.scores.as_json(),
                    "documents": pair.documents,
                    "spans": {"exact": figures(pair.scores.mentions), "head": figures(pair.heads)},
                    "links": pair.links.as_json(),
                    "alpha": pair.alpha.value,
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
        }
