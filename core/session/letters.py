"""The letter and the colour by which an entity is known on the screen.

A letter is a capital, perhaps after a number: E, 2E, 14E. It ends at its capital, so it can be
typed with no key to end it, however many entities there are.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.document.common_words import common_words
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.session.choices import Guess
from corefmap.core.session.session import Session

COLOURS = 12
# Rare initials come first, so that the common ones stay free for names. There is no small raised q.
CAPITALS = "ZXYVUKWJOFNGHDTRPECBSMALI"
_WORD = re.compile(r"[^\W\d_]+|[,(:;]")
_NAMING_MENTIONS = 12  # of an imported chain, in which a name is looked for
_SAMPLED = 8  # mentions of a chain whose neighbours decide its colour
_NEAR = 100  # rows to either side in which chains are neighbours
_NEARNESS = 1 / (4 + np.abs(np.arange(-_NEAR, _NEAR + 1))) ** 2


class Letter(NamedTuple):
    """What stands for an entity in the text."""

    text: str
    colour: int


class SharedLetters(Protocol):
    """Letters that are decided outside the document, as those of a project's cast are."""

    @property
    def version(self) -> object:
        """Changes whenever the other two do."""

    @property
    def taken(self) -> Container[str]:
        """All of them, also those that this document does not use."""

    def letters(self) -> Mapping[int, Letter]:
        """By the id of a mention of each chain that has one."""


class LetterPool:
    """Gives out letters that are not taken, shortest first."""

    def __init__(self, *taken: Container[str]) -> None:
        self._taken = taken
        self._numbers = dict.fromkeys(CAPITALS, 1)  # below these, none is free
        self._free: dict[str, str] = {}

    def without(self, letters: Container[str]) -> "LetterPool":
        """A copy that does not give out these either."""
        for capital in CAPITALS:
            self._next(capital)
        pool = LetterPool(*self._taken, letters)
        pool._numbers = dict(self._numbers)
        return pool

    def take(self, initials: str) -> str:
        """The first of the initials that is as short as any free letter; else a rare capital."""
        if not self._free:
            self._free = {capital: self._next(capital) for capital in CAPITALS}
        text = min(map(self._free.__getitem__, initials + CAPITALS), key=len)
        self._numbers[text[-1]] += 1
        self._free[text[-1]] = self._next(text[-1])
        return text

    def _next(self, capital: str) -> str:
        while True:
            number = self._numbers[capital]
            text = f"{number}{capital}" if number > 1 else capital
            if not any(text in taken for taken in self._taken):
                return text
            self._numbers[capital] += 1


def free_letter(name: str, taken: Container[str]) -> str:
    return LetterPool(taken).take(initials_of([name], None))


def initials_of(wordings: Iterable[str], lang: str | None) -> str:
    """Those of names, and then that of each description's noun: "ALM" for Ada Lind, the miller."""
    names, nouns = "", ""
    common, titles = common_words(lang or "en", ""), lexicon(lang or "en").titles
    skipped = common.determiners, common.pronouns, common.participants
    for wording in wordings:
        words: list[str] = []
        for word in _WORD.findall(wording):
            if words and (word.lower() in common.connectors or not word.isalpha()):
                break
            if len(word) > 1 and not any(word.lower() in each for each in skipped):
                words.append(word)
        if words and words[-1][0].isupper():
            names += "".join(w[0] for w in words if w[0].isupper() and w.lower() not in titles)
        nouns += words[-1][0] if words else ""
    plain = unicodedata.normalize("NFD", names + nouns).upper()
    return "".join(filter(CAPITALS.__contains__, plain))


class EntityLetters:
    """The letters of a document's chains. A mention that is alone has none.

    A letter is stored with one mention that carries it, and is never given to another entity. When
    a chain falls apart, its largest part keeps the letter; when chains merge, the largest one's
    holds. The other letter rests on its mention, and comes back if the merge is undone.
    """

    def __init__(self, session: Session, cast: SharedLetters | None = None) -> None:
        self.cast = cast
        self._session, self._annotation = session, session.annotation
        self._stored = dict(self._annotation.facts.letters)
        self._carried = {id: text for text, (id, _) in self._stored.items()}
        self._unrecorded: dict[str, None] = {}
        self._opened = self._history()
        self._own: dict[int, Letter] = {}  # by chain number
        self._shared: dict[int, Letter] = {}
        self._foreseen: dict[int, Letter] = {}  # by the id of a mention that is still alone
        self._promised: dict[int, Letter] = {}  # the new ones of those; they outlast an edit
        self._numbers: IntArray | None = None  # each mention id's chain at the last sync
        self._version: object = None
        self._pool_version: object = ()
        self._pool = LetterPool()

    @property
    def version(self) -> object:
        """Changes with each edit, and whenever a mention's letter does."""
        self.sync()
        return self._version, tuple(self._foreseen.items())

    def letter(self, row: int) -> Letter | None:
        self.sync()
        id, chains = self._session.id(row), self._annotation.chains
        chain = chains.of[id]
        if chain in self._shared:
            return self._shared[chain]
        return self._own[chain] if len(chains.members[chain]) > 1 else self._foreseen.get(id)

    def of(self, row: int) -> str:
        letter = self.letter(row)
        return letter.text if letter else ""

    def colour(self, row: int) -> int | None:
        letter = self.letter(row)
        return letter.colour if letter else None

    def row_of(self, text: str) -> int | None:
        """The first mention of the entity with a letter, in either case."""
        self.sync()
        text, chains = text.upper(), self._annotation.chains
        ids = [id for id, letter in self._foreseen.items() if letter.text == text]
        ids += [
            next(iter(chains.members[chain]))
            for chain, letter in (self._own | self._shared).items()
            if letter.text == text
        ]
        row = self._session.row(ids[0]) if ids else None
        if row is None or self.of(row) != text:
            return None
        return max(int(self._annotation.rows.chain[row]), 0) if self._size(row) > 1 else row

    def foresee(self, guesses: Mapping[int, Guess]) -> None:
        """Lone mentions get the letters that they will have if these guesses, by row, are accepted.

        It holds until the next call or edit. While a letter is foreseen, no other entity gets it.
        """
        self.sync()
        self._foreseen, pool, colours = {}, None, None
        if guesses:
            ids = {self._session.id(e.entity) for e in guesses.values() if e.entity is not None}
            self._promised = {id: each for id, each in self._promised.items() if id in ids}
        for row, guess in guesses.items():
            entity, offer = guess.entity, guess.choice.offer
            if offer and offer.colour is not None:
                self._foreseen[self._session.id(row)] = Letter(offer.letters, offer.colour)
            elif entity is not None and not self.letter(entity):
                id = self._session.id(entity)
                letter = self.letter(row) or self._resting([entity, row]) or self._promised.get(id)
                if letter is None:
                    if pool is None or colours is None:
                        pool, colours = self._unpromised(), self._colours(guesses)
                    letter = self._promised[id] = self._new([entity, row], 2, pool, colours)
                self._foreseen[id] = letter

    def sync(self) -> None:
        """Follow the edits since the last call, and record what that changed."""
        annotation, cast = self._annotation, self.cast
        version = annotation.version, cast and cast.version
        if version == self._version:
            return
        self._version = version
        chains, before = annotation.chains, self._numbers
        self._numbers = chains.columns()[2].copy()
        shared = cast.letters().items() if cast else ()
        self._shared = {chains.of[id]: letter for id, letter in shared if id in chains.of}
        if before is None:
            changed: Collection[int] = chains.members
            for text, (id, colour) in self._stored.items():
                if id in chains.of:
                    self._own[chains.of[id]] = Letter(text, colour)
        else:
            changed = self._follow(before, self._numbers)
        if self._pool_version != version[1]:
            self._pool_version, changed = version[1], chains.members
            self._pool = LetterPool(self._stored, cast.taken if cast else ())
            self._promised = {id: each for id, each in self._promised.items() if self._usable(each)}
            self._own = {chain: each for chain, each in self._own.items() if self._usable(each)}
        needy = (c for c in changed if len(chains.members.get(c, ())) > 1 and c not in self._own)
        self._give([chain for chain in needy if chain not in self._shared], before is None)
        self._foreseen = {}
        # Merely reading a document writes nothing: the same letters come out again next time.
        if self._unrecorded and self._history() != self._opened:
            self._opened = None
            annotation.give_letters([(text, *self._stored[text]) for text in self._unrecorded])
            self._unrecorded = {}

    def _history(self) -> tuple[int, int] | None:
        history = self._annotation.history
        return history.last_number, len(history.done)

    def _size(self, row: int) -> int:
        return len(self._annotation.chains.chain(self._session.id(row)))

    def _usable(self, letter: Letter) -> bool:
        return not (self.cast and letter.text in self.cast.taken)

    def _follow(self, before: IntArray, now: IntArray) -> set[int]:
        """Hand each letter to the chain with most of its mentions. Returns the changed chains."""
        chains = self._annotation.chains
        before = np.pad(before, (0, len(now) - len(before)), constant_values=-1)
        moved = np.flatnonzero(before != now)
        olds, news = before[moved].tolist(), now[moved].tolist()
        arrived = Counter(news)
        flows: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for (old, new), count in Counter(zip(olds, news, strict=True)).items():
            flows[old][new] = count
        changed = {*olds, *news} - {-1}
        claims: defaultdict[int, list[tuple[int, int, Letter]]] = defaultdict(list)
        for old in changed & self._own.keys():
            letter, parts = self._own.pop(old), flows[old]
            parts[old] = len(chains.members.get(old, ())) - arrived[old]
            del parts[-1]
            carrier = self._stored[letter.text][0]
            home = max(parts, key=lambda part: (parts[part], part == chains.of.get(carrier)))
            if parts[home]:
                claims[home].append((parts[home], -carrier, letter))
        # Of several letters on one chain, the one that was recorded last holds in the next sitting.
        contested = {chains.of.get(id) for id in self._carried.keys() & moved.tolist()}
        for chain, rivals in claims.items():
            self._own[chain] = letter = max(rivals)[2]
            carried = self._stored[letter.text][0] in chains.members[chain]
            if len(rivals) > 1 or chain in contested or not carried:
                self._keep(chain, letter)
        return changed

    def _give(self, chains: list[int], opening: bool) -> None:
        """When a file is opened its largest chains choose first; later, the order is the text's."""
        if not chains:
            return
        members, row_of = self._annotation.chains.members, self._annotation.order.row_of
        rows = {chain: sorted(row_of[list(members[chain])].tolist()) for chain in chains}
        pool, colours = self._unpromised(), self._colours({})
        for chain in sorted(chains, key=lambda c: (-len(rows[c]) * opening, rows[c][1])):
            own = rows[chain]
            promised = self._promised.pop(self._session.id(own[0]), None)
            letter = self._resting(own) or promised
            letter = letter or self._new(own, _NAMING_MENTIONS if opening else 2, pool, colours)
            colours[np.add(own, _NEAR)] = letter.colour
            self._keep(chain, letter)

    def _unpromised(self) -> LetterPool:
        return self._pool.without({letter.text for letter in self._promised.values()})

    def _resting(self, rows: Sequence[int]) -> Letter | None:
        """A letter that one of the mentions still carries from an earlier chain."""
        chains = self._annotation.chains
        for id in map(self._session.id, rows if self._carried else ()):
            if text := self._carried.get(id):
                letter = Letter(text, self._stored[text][1])
                elsewhere = (c for c, each in self._own.items() if each == letter)
                if self._usable(letter) and all(c == chains.of[id] for c in elsewhere):
                    return letter
        return None

    def _new(self, rows: list[int], naming: int, pool: LetterPool, colours: IntArray) -> Letter:
        """Its colour is the one that is furthest away from its mentions."""
        wordings = map(self._session.wording, rows[:naming])
        text = pool.take(initials_of(wordings, self._session.document.lang))
        closeness = np.zeros(COLOURS + 1)
        for row in rows[:: -(-len(rows) // _SAMPLED)]:
            closeness += np.bincount(colours[row : row + len(_NEARNESS)], _NEARNESS, COLOURS + 1)
        colour = int(closeness[:COLOURS].argmin())
        colours[np.add(rows, _NEAR)] = colour
        return Letter(text, colour)

    def _colours(self, guesses: Mapping[int, Guess]) -> IntArray:
        """Of each row, `COLOURS` for none, with a margin of `_NEAR` rows at both ends."""
        numbers, letters = self._annotation.rows.number, self._own | self._shared
        by_chain = np.full(numbers.max() + 1, COLOURS, np.int32)
        by_chain[list(letters)] = [letter.colour % COLOURS for letter in letters.values()]
        colours = np.pad(by_chain[numbers], _NEAR, constant_values=COLOURS)
        for row, guess in guesses.items():
            if guess.entity is not None:
                letter = self.letter(guess.entity) or self._promised.get(
                    self._session.id(guess.entity)
                )
                colours[row + _NEAR] = letter.colour % COLOURS if letter else COLOURS
        return colours

    def _keep(self, chain: int, letter: Letter) -> None:
        members, order = self._annotation.chains.members[chain], self._annotation.order
        carrier = self._stored.get(letter.text, (-1,))[0]
        if carrier not in members:
            if self._carried.get(carrier) == letter.text:
                del self._carried[carrier]
            carrier = int(order.ids[order.row_of[list(members)].min()])
        self._own[chain], self._carried[carrier] = letter, letter.text
        self._stored[letter.text] = carrier, letter.colour
        self._unrecorded.pop(letter.text, None)
        self._unrecorded[letter.text] = None
