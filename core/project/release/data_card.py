"""The short description that comes with a released corpus. It names no annotator."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from corefmap.core.annotation.attributes import Attribute
from corefmap.core.document.messages import counted
from corefmap.core.evaluation.agreement import PairAgreement
from corefmap.core.language.project_settings import ProjectSettings
from corefmap.core.project.release.release import ReadyDocument
from corefmap.core.project.release.statistics import CorpusStatistics
from corefmap.core.project.team.agreement import AnnotatorHabits, TeamAgreement
from corefmap.core.session.violations import under_earlier_guidelines

_COUNTS = ("documents", "sentences", "tokens", "mentions", "entities", "singletons")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#]")


@dataclass
class DataCard:
    """The counts, the scheme and the agreement of a release."""

    name: str
    project: ProjectSettings
    parts: Mapping[str, Sequence[ReadyDocument]]
    left_out: int  # documents

    def __post_init__(self) -> None:
        self._documents = [each for part in self.parts.values() for each in part]
        self._counts = {
            name: sum((CorpusStatistics.of(each.snapshot) for each in part), CorpusStatistics())
            for name, part in self.parts.items()
        }
        self._habits, self._team = AnnotatorHabits(), TeamAgreement({}, 0)
        for document in self._documents:
            for work in document.works.values():
                self._habits.add(work)
            if len(document.works) > 1:
                self._team.add(document.works)
        self._agreement = sum(self._team.pairs.values(), PairAgreement())

    def as_json(self) -> dict[str, Any]:
        both = self._agreement
        agreement = {
            "documents": sum(len(each.works) > 1 for each in self._documents),
            "spans": both.scores.mentions.f1,
            "links": both.links.conll,
            "conll": both.scores.conll,
            "alpha": self._team.alpha.value,
            "types": both.types,
            "attributes": both.attributes,
        }
        return {
            "parts": {
                name: {column: getattr(counts, column) for column in _COUNTS}
                | {"names": [each.snapshot.document.name for each in self.parts[name]]}
                for name, counts in self._counts.items()
            },
            "adjudicated": sum(each.snapshot.adjudicated for each in self._documents),
            "annotators": len({name for each in self._documents for name in each.works}),
            "agreement": agreement if both.documents else None,
            "suggested_share": self._habits.suggested_share,
        }

    def markdown(self, format_title: str, guidelines: str) -> str:
        """`guidelines` is the name of their copy in the release, if there is one."""
        languages = _listed(each.snapshot.document.lang for each in self._documents)
        today = datetime.now(UTC).date()
        lines = [
            f"# {_plain(self.name)}",
            "",
            f"A coreference corpus in {format_title}, written by corefmap {version('corefmap')} "
            f"on {today}." + f" Language: {languages}." * bool(languages),
            *_section("Counts", self._count_lines()),
            *_section("Scheme", self._scheme_lines(guidelines)),
            *_section("Annotation", self._annotation_lines()),
            *_section("Agreement", self._agreement_lines()),
        ]
        return "\n".join(lines) + "\n"

    def _count_lines(self) -> list[str]:
        counts = dict(self._counts)
        if len(counts) > 1:
            counts["all"] = sum(counts.values(), CorpusStatistics())
        rows = [
            [name, *(f"{getattr(each, c):,}" for c in _COUNTS)] for name, each in counts.items()
        ]
        lines = _table(["part", *_COUNTS], rows)
        if len(self.parts) > 1:
            lines += ["", "A document's part follows from its name, so it stays in later releases."]
        if self.left_out:
            lines += ["", f"Not ready, and so left out: {counted(self.left_out, 'document')}."]
        return lines

    def _scheme_lines(self, guidelines: str) -> list[str]:
        project, snapshots = self.project, [each.snapshot for each in self._documents]
        schemes = project.scheme or _listed(each.scheme for each in snapshots)
        types = Counter(each.type for own in snapshots for each in own.entities if each.type)
        lines = [f"- Nearest conventions: {schemes or 'not recorded'}."]
        if guidelines:
            lines.append(f"- Guidelines: {_plain(guidelines)}.")
        if project.mention_types:
            lines.append(f"- Only mentions of these types count: {_listed(project.mention_types)}.")
        if project.singletons is not None:
            lines.append(f"- Singletons are {'' if project.singletons else 'not '}marked.")
        if types or project.types:
            lines.append(f"- Entity types: {_tally(types, project.types)}.")
        return [*lines, *map(self._attribute_line, project.attributes)]

    def _attribute_line(self, attribute: Attribute) -> str:
        values: Counter[str] = Counter()
        for snapshot in (each.snapshot for each in self._documents):
            of_entities = (dict(entity.attributes) for entity in snapshot.entities)
            given = of_entities if attribute.on == "entity" else snapshot.attributes.values()
            values.update(own[attribute.name] for own in given if attribute.name in own)
        said = _tally(values, attribute.values) if attribute.values else ""
        said = said or f"free text ({values.total():,})"
        kind = "required" if attribute.required else "optional"
        return f"- Attribute `{attribute.name}` of each {attribute.on}, {kind}: {said}."

    def _annotation_lines(self) -> list[str]:
        facts, habits = self.as_json(), self._habits
        alone = len(self._documents) - facts["adjudicated"]
        lines = [
            f"- Annotators: {facts['annotators'] or 'not recorded'}.",
            f"- Documents that were adjudicated: {facts['adjudicated']:,}. "
            f"By one person alone: {alone:,}.",
        ]
        if habits.suggested_share is not None:
            lines += [
                f"- Accepted suggestions: {habits.suggested_share:.0%} of the annotators' "
                f"{counted(habits.decided, 'decision')} on mentions.",
                f"- Versions with no suggested links: {habits.blind:,} of {habits.documents:,}.",
            ]
        finished = (
            work.snapshot.guidelines for each in self._documents for work in each.works.values()
        )
        if earlier := sum(under_earlier_guidelines(each, self.project) for each in finished):
            lines.append(f"- Versions that were finished under earlier guidelines: {earlier:,}.")
        return lines

    def _agreement_lines(self) -> list[str]:
        both, alpha = self._agreement, self._team.alpha.value
        if not both.documents:
            return [
                "Not measured: the folder has no two annotators' work on any of these documents."
            ]
        rows = [
            ["mentions, F1 of exact spans", f"{100 * both.scores.mentions.f1:.1f}"],
            ["links among shared mentions, CoNLL F1", f"{100 * both.links.conll:.1f}"],
            ["mentions and links, CoNLL F1", f"{100 * both.scores.conll:.1f}"],
            ["Krippendorff's alpha, MASI distance", "-" if alpha is None else f"{alpha:.3f}"],
        ]
        for name, each in ({"entity type": both.on("type")} | both.attributes).items():
            if each.same is not None:
                kappa = "" if each.kappa is None else f" (kappa {each.kappa:.3f})"
                rows.append([f"{_plain(name)}, same value", f"{each.same:.1%}{kappa}"])
        count = counted(self.as_json()["agreement"]["documents"], "document")
        lines = [f"On {count}, before adjudication, over all pairs of annotators.", ""]
        lines += _table(["measure", "agreement"], rows)
        if any(map(self._team.same_proposals, self._team.pairs)):
            lines += [
                "",
                "Annotators got the same proposed mentions, which raises their agreement.",
            ]
        return lines


def _plain(text: str) -> str:
    """Users' text, so that Markdown shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _listed(names: Iterable[str | None]) -> str:
    return _plain(", ".join(dict.fromkeys(filter(None, names))))


def _tally(counts: Counter[str], known: Sequence[str]) -> str:
    names = dict.fromkeys([*known, *(name for name, _ in counts.most_common())])
    return ", ".join(f"{_plain(name)} ({counts[name]:,})" for name in names)


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", f"## {title}", "", *lines]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
