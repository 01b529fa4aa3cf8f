"""What a reviewer should look at: conflicts, odd chains and spans, and breaches of the scheme."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Mention
from corefmap.core.document.common_words import common_words
from corefmap.core.document.messages import counted, quote
from corefmap.core.formats.draft import repeated_span
from corefmap.core.formats.export import conflicts
from corefmap.core.formats.losses import without_proposals
from corefmap.core.language.features.categories import PERSONAL_PRONOUNS, Gender
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.project_settings import NO_PROJECT, ProjectSettings
from corefmap.core.session.violations import singletons, violations

FindingKind = Literal[
    "conflict", "unsettled", "repeated", "crossing", "gender", "name", "scheme", "singleton"
]
_LISTED = 20  # mentions that lack one attribute, above which they are one finding


@dataclass(frozen=True)
class Finding:
    """One thing that a reviewer should look at."""

    kind: FindingKind
    message: str
    mentions: tuple[int, ...]  # ids: first the place to go to, then what it clashes with


def findings(snapshot: Snapshot, project: ProjectSettings = NO_PROJECT) -> list[Finding]:
    """In text order. Loads no model, and takes time in proportion to the mentions."""
    review = _Checks(without_proposals(snapshot))
    found = [
        *review.conflicts(),
        *review.unsettled(),
        *review.repeated(),
        *review.crossing(),
        *review.he_with_she(),
        *review.split_names(),
        *review.scheme(project),
    ]
    untouched = tuple(mention.id for mention in snapshot.mentions if mention.proposed)
    if untouched and not snapshot.machine_made:
        message = (
            f"unsettled: {counted(len(untouched), 'proposed mention')} that nobody has touched"
        )
        found.append(Finding("unsettled", message, untouched))
    position = {mention.id: row for row, mention in enumerate(snapshot.mentions)}
    return sorted(found, key=lambda finding: position[finding.mentions[0]])


class _Checks:
    """The checks of one snapshot. Each method yields one kind of finding."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._wording = {m.id: snapshot.document.wording(m) for m in snapshot.mentions}
        document = snapshot.document
        self._lexicon = lexicon(document.lang or common_words(None, document.text).lang)

    def _quoted(self, id: int) -> str:
        return quote(self._wording[id])

    def conflicts(self) -> Iterator[Finding]:
        for a, b in conflicts(self._snapshot):
            pair = f"{self._quoted(a)} and {self._quoted(b)}"
            yield Finding(
                "conflict", f"conflict: {pair} are judged different, but in one chain", (b, a)
            )

    def unsettled(self) -> Iterator[Finding]:
        """A machine's chains are all unsettled, which is worth saying only once."""
        chains = [entity.mentions for entity in self._snapshot.entities if not entity.settled]
        if chains and self._snapshot.machine_made:
            message = "unsettled: the machine-made chains are not all checked yet"
            yield Finding("unsettled", message, tuple(chain[0] for chain in chains))
            return
        for chain in chains:
            rest = f" and {counted(len(chain) - 1, 'more mention')}" * (len(chain) > 1)
            yield Finding("unsettled", f"unsettled: {self._quoted(chain[0])}{rest}", chain)

    def scheme(self, project: ProjectSettings) -> Iterator[Finding]:
        found = violations(self._snapshot, project)
        for attribute in project.attributes:
            ids = [v.mention for v in found if v.kind == "missing" and v.attribute is attribute]
            if len(ids) > _LISTED:
                found = [v for v in found if v.kind != "missing" or v.attribute is not attribute]
                count = counted(len(ids), attribute.on)
                message = f"missing {attribute.name}: {count}, first {self._quoted(ids[0])}"
                yield Finding("scheme", message, tuple(ids))
        for each in found:
            message = each.message(self._wording[each.mention], project)
            yield Finding("scheme", message, (each.mention,))
        if alone := singletons(self._snapshot, project):
            rest = f" and {len(alone) - 1:,} more" * (len(alone) > 1)
            message = f"singleton: {self._quoted(alone[0])}{rest}; the project counts none"
            yield Finding("singleton", message, tuple(alone))

    def repeated(self) -> Iterator[Finding]:
        for a, b in pairwise(self._snapshot.mentions):
            if a.spans == b.spans:
                yield Finding("repeated", repeated_span(self._wording[b.id]), (b.id, a.id))

    def crossing(self) -> Iterator[Finding]:
        """Each mention that starts inside another and ends outside it, once."""
        around: list[Mention] = []
        for mention in self._snapshot.mentions:
            if len(mention.spans) > 1:
                continue
            crossed = None
            while around and around[-1].end < mention.end:
                if (closed := around.pop()).end > mention.start:
                    crossed = closed
            if crossed:
                pair = f"{self._quoted(mention.id)} starts inside {self._quoted(crossed.id)}"
                message = f"crossing spans: {pair} and ends outside it"
                yield Finding("crossing", message, (mention.id, crossed.id))
            around.append(mention)

    def he_with_she(self) -> Iterator[Finding]:
        """The finding lies at the rarer of the two, which is the likelier slip."""
        for entity in self._snapshot.entities:
            by_gender: dict[int, list[int]] = {Gender.MASCULINE: [], Gender.FEMININE: []}
            for id in entity.mentions if len(entity.mentions) > 1 else ():
                pronouns, word = self._lexicon.pronouns, self._wording[id]
                entry = pronouns.get(word) or pronouns.get(word.lower())
                if entry and entry.type in PERSONAL_PRONOUNS and entry.gender in by_gender:
                    by_gender[entry.gender].append(id)
            if all(by_gender.values()):
                rare, usual = sorted(by_gender.values(), key=lambda ids: (len(ids), -ids[0]))
                pair = f"{self._quoted(rare[0])} is in one chain with {self._quoted(usual[0])}"
                message = f"suspicious chain: {pair} ({len(rare)} against {len(usual)})"
                yield Finding("gender", message, (rare[0], usual[0], *rare[1:]))

    def split_names(self) -> Iterator[Finding]:
        """Unless someone has judged the two entities different, as for a father and his son."""
        snapshot = self._snapshot
        entity_of = {id: n for n, entity in enumerate(snapshot.entities) for id in entity.mentions}
        apart = {frozenset(map(entity_of.get, pair)) for pair in snapshot.different}
        bearers: dict[str, dict[int, Mention]] = {}
        for mention in snapshot.mentions:
            if mention.id in entity_of and self._is_full_name(mention):
                named = bearers.setdefault(self._wording[mention.id].casefold(), {})
                named.setdefault(entity_of[mention.id], mention)
        for named in bearers.values():
            (entity, first), *others = named.items()
            for other, mention in others:
                if frozenset((entity, other)) not in apart and mention.spans != first.spans:
                    message = f"suspicious chains: {self._quoted(mention.id)} names two entities"
                    yield Finding("name", message, (mention.id, first.id))

    def _is_full_name(self, mention: Mention) -> bool:
        """Two or more names: by their tags, or else by their capitals."""
        document, listed = self._snapshot.document, self._lexicon
        if " " not in self._wording[mention.id] or len(mention.spans) > 1:
            return False
        words = [word for word in self._wording[mention.id].split() if word != "."]
        if len(words) < 2 or not all(word[0].isupper() for word in words):
            return False
        tokens = document.tokens.covering(mention.spans[0])
        if tags := document.trees.pos[tokens.start : tokens.stop]:
            return tags.count("PROPN") > 1
        first = words[0].lower()
        return not any(
            first in each for each in (listed.determiners, listed.pronouns, listed.stopwords)
        )
