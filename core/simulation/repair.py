"""Mend detected mentions as the reading pass reaches them: delete, resize or add."""

from collections import deque

from corefmap.core.annotation import marking
from corefmap.core.document import Mention, Span
from corefmap.core.document.alignment import Spans
from corefmap.core.document.heads import head_word
from corefmap.core.evaluation.assignment import best_matching
from corefmap.core.language.schemes import scheme_named
from corefmap.core.session import Session, words
from corefmap.core.simulation.effort import Effort
from corefmap.core.simulation.oracle import Oracle

_DELETE = 1  # d
_JUMP = 3  # f and a label of two letters
_SELECTING = 2  # v or r, and Enter at the end
_PHRASE_KEYS = 3  # presses of + or - that a person tries


class SpanRepair:
    """A wrong mention is resized where that takes fewer keys than deleting it and adding one."""

    def __init__(self, session: Session, oracle: Oracle, effort: Effort) -> None:
        self._session, self._keys = session, effort.keys
        order = session.annotation.order
        found = {mention.spans for mention in order.mentions}
        missing = [mention for mention in oracle.mentions if mention.spans not in found]
        wrong = {m.id: m for m in order.mentions if m.spans not in oracle.entities}
        # A scheme without singletons drops a stray mention that is simply left alone.
        self._harmless = not scheme_named(session.options.resolver.scheme).singletons
        savings = {
            (id, number): self._keys_to_add(m.spans) + _DELETE - self._keys_to_resize(wrong[id], m)
            for number, m in enumerate(missing)
            for id in order.ids[order.overlapping(m.start, m.end)].tolist()
            if id in wrong and len(m.spans) == 1
        }
        pairs = best_matching({pair: saved for pair, saved in savings.items() if saved > 0})
        self._resized = {id: missing[number] for id, number in pairs.items()}
        self._deleted = set() if self._harmless else wrong.keys() - pairs.keys()
        taken = set(pairs.values())
        self._added = deque(m for number, m in enumerate(missing) if number not in taken)

    def sound(self, rows: list[int]) -> bool:
        """Whether there is nothing to mend at these rows, or before the last of them."""
        ids = map(self._session.id, rows)
        faulty = any(id in self._resized or id in self._deleted for id in ids)
        return not faulty and not self._missing_before(rows[-1])

    def mend(self, row: int | None) -> bool:
        """Make one repair at or before a row (None: the end of the text), if there is any."""
        session = self._session
        if self._missing_before(row):
            spans = self._added.popleft().spans
            with session.act("add a mention") as annotation:
                marking.add(annotation, spans)
            self._keys["add"] += self._keys_to_add(spans)
        elif row is not None and (right := self._resized.pop(session.id(row), None)):
            self._keys["resize"] += self._keys_to_resize(
                session.annotation.order.mentions[row], right
            )
            with session.act("resize a mention", row) as annotation:
                marking.resize(annotation, session.id(row), right.spans)
        elif row is not None and session.id(row) in self._deleted:
            with session.act("delete a mention", row) as annotation:
                marking.delete(annotation, session.id(row))
            self._keys["delete"] += _DELETE
        else:
            return False
        return True

    def _missing_before(self, row: int | None) -> bool:
        if not self._added or row is None:
            return bool(self._added)
        return self._added[0].order < self._session.annotation.order.mentions[row].order

    def _keys_to_add(self, spans: Spans) -> int:
        return sum(_JUMP + _SELECTING + self._keys_to_extend(span) for span in spans)

    def _keys_to_extend(self, span: Span) -> int:
        """From its first word, by a jump or word by word; or from its head, first by phrase."""
        document = self._session.document
        grown = self._phrases(head_word(document, Mention(0, (span,))), larger=True)
        by_phrase = (
            keys + self._words_between(phrase, span)
            for keys, phrase in enumerate(grown)
            if phrase[0] == span[0]
        )
        return min([_JUMP, len(document.tokens.covering(span)) - 1, *by_phrase])

    def _keys_to_resize(self, mention: Mention, right: Mention) -> int:
        """By phrase and then word by word, or by selecting anew and jumping with each edge."""
        jumps = _JUMP * (mention.end != right.end) + (1 + _JUMP) * (mention.start != right.start)
        by_steps = min(
            max(keys + self._words_between(phrase, right.spans[0]), 1)
            for larger in (True, False)
            for keys, phrase in enumerate(self._phrases((mention.start, mention.end), larger))
        )
        return min(by_steps, _SELECTING + jumps)

    def _phrases(self, span: Span, larger: bool) -> list[Span]:
        """A span, and what it becomes with each of the first few presses of + or -."""
        document, found = self._session.document, [span]
        while len(document.trees) and len(found) <= _PHRASE_KEYS:
            found.append(words.phrase(document, found[-1], larger))
        return found

    def _words_between(self, one: Span, other: Span) -> int:
        old, new = map(self._session.document.tokens.covering, (one, other))
        return abs(old.start - new.start) + abs(old.stop - new.stop)
