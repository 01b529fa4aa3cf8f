"""A cast as all its annotators' files have it."""

import hashlib
import os
import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.cast import cast_file
from corefmap.core.cast.cast_file import (
    Appearance,
    Appearances,
    CastAction,
    CastLine,
    Member,
    Reversal,
)
from corefmap.core.errors import Problem
from corefmap.core.language.names import begins_words, words_of
from corefmap.core.session.letters import free_letter

_VersionKey = tuple[str, str]
"""A document, and the annotator in whose version of it a member appears."""


def member_id(*origin: object) -> str:
    """The same for the same origin, so two people who enter one mention enter one member."""
    return "c" + hashlib.sha256(repr(origin).encode(errors="replace")).hexdigest()[:12]


def batch_id(after: str = "") -> str:
    """For an action over several files. It sorts behind `after`, even if the clock is behind."""
    floor = int(after[:16], 16) + 1 if len(after) == 24 and after.isalnum() else 0
    return f"{max(time.time_ns(), floor):016x}{secrets.token_hex(4)}"


@dataclass
class Usage:
    """In which documents a member appears, and by which words."""

    documents: set[str] = field(default_factory=set)
    names: Counter[str] = field(default_factory=Counter)
    others: Counter[str] = field(default_factory=Counter)
    mentions: int = 0

    def add(self, document: str, appearance: Appearance) -> None:
        self.documents.add(document)
        self.mentions += appearance.mentions
        for total, part in ((self.names, appearance.names), (self.others, appearance.others)):
            for words, count in part.items():
                total[words] = total.get(words, 0) + count


class Cast:
    """The members of one project. It follows the files by reading only what was appended."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.version = 0  # grows whenever a member comes, goes or changes
        self._lock = threading.RLock()
        self._reset()

    def _reset(self) -> None:
        self.members: dict[str, Member] = {}  # those that appear somewhere, as they are now
        self.by_letter: dict[str, str] = {}
        self.documents: dict[str, dict[str, dict[str, Appearance]]] = {}  # by annotator, then id
        self.actions: dict[str, CastAction] = {}
        self.undone: dict[str, str] = {}  # the time at which each was
        self.problems: list[Problem] = []
        self._entered: dict[str, Member] = {}
        self._amended: dict[str, Member] = {}
        self._into: dict[str, str] = {}
        self._merged: dict[str, list[str]] = {}  # the reverse of `_into`, at any depth
        self._appearances: dict[str, dict[_VersionKey, Appearance]] = defaultdict(
            dict
        )  # by stored id
        self._by_word: dict[str, set[str]] = defaultdict(set)  # nothing is ever taken out
        self._unindexed: list[tuple[str, Iterable[str]]] = []  # ids with names
        self._read: dict[Path, tuple[int, int, bytes]] = {}  # bytes, lines, and the last of them
        self._recorded_at: dict[_VersionKey, str] = {}

    def refresh(self) -> None:
        """Take in what anybody has written since the last call."""
        with self._lock:
            files = cast_file.cast_files(self.root)
            if not (self._read.keys() <= set(files) and self._read_files(files)):
                self._reset()
                self._read_files(files)
                self._derive()

    def write(self, annotator: str, lines: Sequence[CastLine], like: os.stat_result) -> None:
        """Into that person's own file."""
        with self._lock:
            path = self.root / f"{annotator}{cast_file.SUFFIX}"
            cast_file.append(path, lines, like)
            if not self._read_files([path]):
                self.refresh()

    def current_id(self, id: str) -> str:
        """After all merges; empty if the member was taken out of the cast."""
        while id in self._into:
            id = self._into[id]
        return id

    def current_ids(self, stored: Iterable[str]) -> dict[str, str]:
        """For the chains of one document. A merge in the cast never joins two of them."""
        ids = {id: self.current_id(id) for id in stored}
        used = {id for id, current in ids.items() if id == current}
        for id, current in ids.items():
            if current not in (id, ""):
                ids[id] = id if current in used else current
                used.add(current)
        return ids

    def member(self, id: str) -> Member | None:
        """Also one that appears nowhere at present."""
        if id in self._into:
            return None
        return self.members.get(id) or self._amended.get(id) or self._entered.get(id)

    def has_entered(self, id: str) -> bool:
        return id in self._entered

    def refuses(self, name: str) -> bool:
        """Whether a member of that name was taken out of the cast, and none is left in it."""
        gone = (self._entered.get(id) for id in self._merged.get("", ()))
        words = words_of(name)
        return any(each and words_of(each.name) == words for each in gone) and not any(
            words_of(each.name) == words for each in self.sharing_a_word(words[-1:])
        )

    def usage(self, id: str, without: str | None = None) -> Usage:
        """Of a member and all that were merged into it, leaving out one document."""
        usage = Usage()
        for each in (id, *self._merged.get(id, ())):
            for (document, _), appearance in list(self._appearances.get(each, {}).items()):
                if document != without:
                    usage.add(document, appearance)
        return usage

    def values(self, id: str, attribute: str, annotator: str, without: str) -> Counter[str]:
        """What one person has said of a member, in how many documents but one."""
        return Counter(
            appearance.attributes[attribute]
            for each in (id, *self._merged.get(id, ()))
            for (document, by), appearance in list(self._appearances.get(each, {}).items())
            if by == annotator and document != without and attribute in appearance.attributes
        )

    def by_word(self) -> dict[str, set[str]]:
        """The stored ids for each lower-case word of a name. Most commands do not need them."""
        with self._lock:
            for id, name in {(id, name) for id, names in self._unindexed for name in names}:
                for word in words_of(name):
                    self._by_word[word].add(id)
            self._unindexed = []
        return self._by_word

    def sharing_a_word(self, words: Iterable[str]) -> list[Member]:
        """Those with one of these lower-case words in a name that they have, or once had."""
        by_word = self.by_word()
        ids = {self.current_id(id) for word in words for id in by_word.get(word, ())}
        return [self.members[id] for id in sorted(ids) if id in self.members]

    def matching(
        self, query: str, known_names: bool = True, likeliest: Iterable[str] = ()
    ) -> list[Member]:
        """Those for which each word of the query begins a word of some name, the likeliest first.

        A typed letter leads. Then a member's own name goes before those that it has in documents,
        which count only with `known_names`. Then whole words lead: "Mr" finds "Mr. Lind" first.
        """
        words, by_word = words_of(query), self.by_word()
        found, whole = set(self.members), Counter[str]()
        for typed in words:
            begun = (ids for word, ids in list(by_word.items()) if word.startswith(typed))
            stored = set[str]().union(*begun)
            found &= stored | set(map(self.current_id, stored & self._into.keys()))
            whole.update(map(self.current_id, by_word.get(typed, ())))
        own = {id for id in found if begins_words(words, self.members[id].name)} if words else found
        ids = list(
            filter((found if known_names else own).__contains__, [*likeliest, *self.members])
        )
        if words:
            ids.sort(key=lambda id: (id not in own, -whole.get(id, 0)))
        lettered = filter(None, [self.by_letter.get(query.strip())])
        return list(map(self.members.__getitem__, dict.fromkeys([*lettered, *ids])))

    def applied(self, snapshot: Snapshot) -> Snapshot:
        """With the ids, names and types that its members have now."""
        ids = self.current_ids(entity.cast for entity in snapshot.entities if entity.cast)
        entities = [
            structs.replace(entity, **self.notes(ids[entity.cast])) if entity.cast else entity
            for entity in snapshot.entities
        ]
        return replace(snapshot, entities=entities) if ids else snapshot

    def notes(self, id: str) -> dict[str, str]:
        """What the cast says of a chain, by the names of its notes."""
        member = self.member(id)
        described = {"name": member.name, "type": member.type} if member else {}
        return {note: value for note, value in described.items() if value} | {"cast": id}

    def _read_files(self, files: Iterable[Path]) -> bool:
        """False if one of them has changed otherwise than by growing."""
        touched: set[str] = set()
        amended = False
        for path in files:
            size, count, ending = self._read.get(path, (0, 0, b""))
            try:
                with path.open("rb") as file:
                    file.seek(size - len(ending))
                    data = file.read()
            except OSError as error:
                problem = Problem(f"this part of the cast cannot be read: {error.strerror}", path)
                self.problems += [problem] * (problem not in self.problems)
                continue
            if not data.startswith(ending):
                return False
            data = data[len(ending) :]
            if not data.rstrip().endswith(b"}"):  # somebody is writing the last line just now
                data = data[: data.rfind(b"\n") + 1]
            lines, problems = cast_file.read_lines(data, path, count + 1)
            self.problems += problems
            self._read[path] = size + len(data), count + data.count(b"\n"), (ending + data)[-64:]
            named = cast_file.CAST_NAME.fullmatch(path.name)
            assert named
            for line in lines:
                amended |= isinstance(line, CastAction | Reversal)
                touched.update(self._follow(line, named["annotator"]))
        if amended or not all(map(self._update, sorted(touched))):
            self._derive()
        return True

    def _follow(self, line: CastLine, annotator: str) -> Iterable[str]:
        """Returns the members that may have come or gone."""
        match line:
            case Member():
                earlier = self._entered.get(line.id)
                if earlier is None or line.at < earlier.at:
                    self._entered[line.id] = line
                self._unindexed.append((line.id, [line.name]))
                return [line.id]
            case Appearances() if line.at >= self._recorded_at.get((line.document, annotator), ""):
                self._record(line, annotator)
                return line.members
            case CastAction():
                self.actions[line.batch] = line
            case Reversal(undone=True):
                self.undone[line.batch] = line.stamp.at
            case Reversal():
                self.undone.pop(line.batch, None)
        return ()

    def _record(self, line: Appearances, annotator: str) -> None:
        place = line.document, annotator
        self._recorded_at[place] = line.at
        recorded = self.documents.setdefault(line.document, {}).setdefault(annotator, {})
        for id, appearance in line.members.items():
            if appearance:
                recorded[id] = self._appearances[id][place] = appearance
                self._unindexed.append((id, appearance.names))
            elif recorded.pop(id, None):
                del self._appearances[id][place]

    def _appears(self, id: str) -> bool:
        return any(map(self._appearances.get, (id, *self._merged.get(id, ()))))

    def _update(self, stored: str) -> bool:
        """Let one member come or go. False if that may change another one's letter."""
        id = self.current_id(stored)
        member = self._amended.get(id) or self._entered.get(id)
        if member is None or self._appears(id) == (id in self.members):
            return member is None or id not in self.members or self.members[id].at == member.at
        self.version += 1
        if id in self.members:
            del self.by_letter[self.members.pop(id).letter]
        elif member.letter and member.letter not in self.by_letter:
            self.members[id], self.by_letter[member.letter] = member, id
        else:
            return False
        return True

    def _derive(self) -> None:
        self._amended, self._into, self._merged = {}, {}, {}
        chosen_letters: dict[str, None] = {}
        for batch in sorted(self.actions.keys() - self.undone.keys()):
            for change in self.actions[batch].amendments:
                id = self.current_id(change.id)
                if change.field == "into":
                    if id and id != self.current_id(change.value):
                        self._into[id] = self.current_id(change.value)
                elif member := self._amended.get(id) or self._entered.get(id):
                    self._amended[id] = structs.replace(member, **{change.field: change.value})
                    self._unindexed.append((id, [change.value] * (change.field == "name")))
                    if change.field == "letter":
                        chosen_letters[id] = None
        for id in self._into:
            self._merged.setdefault(self.current_id(id), []).append(id)
        entered = sorted(self._entered.values(), key=lambda member: (member.at, member.id))
        members: dict[str, Member] = {}
        by_letter: dict[str, str] = {}
        for id in dict.fromkeys([*chosen_letters, *(member.id for member in entered)]):
            if id not in self._into and self._appears(id):
                members[id] = member = self._amended.get(id) or self._entered[id]
                by_letter.setdefault(member.letter, id)
        by_letter.pop("", None)
        for id, member in members.items():
            if by_letter.get(member.letter) != id:
                letter = free_letter(member.name, by_letter)
                members[id], by_letter[letter] = structs.replace(member, letter=letter), id
        self.members, self.by_letter = members, by_letter
        self.version += 1


@lru_cache(4)
def _kept(root: Path) -> Cast:
    return Cast(root)


def cast_in(root: Path) -> Cast:
    """Up to date with its files. A process reads each of their lines once."""
    cast = _kept(root.absolute())
    cast.refresh()
    return cast
