"""The reading pass, played from what the screen shows and from knowing the right answer."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from corefmap.core.annotation import marking
from corefmap.core.document import Mention
from corefmap.core.evaluation.assignment import best_matching
from corefmap.core.language.schemes import scheme_named
from corefmap.core.session import Session, entities
from corefmap.core.session.choices import Choice, Guess, other_entities
from corefmap.core.session.learning import Learning
from corefmap.core.session.prompts import GuessPrompt, LetterPrompt
from corefmap.core.session.span_choices import overlap
from corefmap.core.simulation.effort import Effort
from corefmap.core.simulation.keyboard import Keyboard
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.repair import SpanRepair

_WORTH_ARROWS = 1  # rows down the filtered list; to an entity further down, type on
_IN_VIEW = 150  # code points before the cursor in which an entity's letter can be read
_MAIN_ENTITIES = 5  # the largest ones, whose letters a person knows by heart


class SimulatedReader:
    """A perfect annotator: reads a sentence, touches what is wrong, and accepts the rest."""

    def __init__(
        self, session: Session, oracle: Oracle, effort: Effort, learning: Learning | None = None
    ) -> None:
        self._session, self._oracle, self._effort = session, oracle, effort
        self._keyboard = Keyboard(session, effort, learning)
        self._press, self._steps = self._keyboard.press, self._keyboard.steps
        self._reading, self._repair = self._steps.reading, SpanRepair(self._keyboard)
        self._known: dict[Hashable, list[int]] = {}  # ids of the settled mentions of each entity
        self._passed = 0  # how many of the right mentions are marked and settled
        # A scheme without singletons drops a stray mention that is simply left alone.
        self._deletes = scheme_named(session.options.resolver.scheme).singletons

    def read(self) -> None:
        session, rows = self._session, self._session.annotation.rows
        for row in rows.firsts[rows.settled[rows.firsts]].tolist():
            self._note(row)
        while True:
            self._detach_followers()
            row = self._reading.next_unsettled()
            if row is not None:
                self._read_at(row)
            elif missing := self._missing(len(session.document.text)):
                self._repair.add(missing[0].spans)
            else:
                return

    def _note(self, row: int) -> None:
        own = self._oracle.entity(self._session, row)
        self._known.setdefault(own, []).append(self._session.id(row))

    def _detach_followers(self) -> None:
        """A quotation's "I" follows its speaker. Where that is wrong, go back and decide again."""
        session, steps = self._session, self._steps
        followers, steps.speech.followed = steps.speech.followed, []
        for id in reversed(session.annotation.in_text_order(followers)):
            row = int(session.annotation.order.row_of[id])
            while steps.row != row:
                step = 1 if steps.row < row else -1
                self._press("move", "kj"[step > 0], partial(steps.cursor.go, steps.row + step))
            self._press("detach", "x", partial(steps.detach, row))
            own = self._oracle.entity(session, row)
            self._known[own] = [each for each in self._known.get(own, ()) if each != id]
            if not self._known[own]:
                del self._known[own]

    def _read_at(self, row: int) -> None:
        """One step towards the end of the sentence of the first unsettled mention."""
        steps, order = self._steps, self._session.annotation.order
        if steps.row != row:  # other words have put the current mention after this one
            self._press("move", "k", partial(steps.cursor.go, steps.row - 1))
            return
        missing = self._missing(self._reading.shown_end(row))
        corrections = self._corrections(row, missing)
        guesses = self._reading.guesses(row)
        fault = self._first_fault(guesses, corrections)
        last = order.mentions[max(guesses) if fault is None else fault]
        due = [each for each in missing if each not in corrections.values()]
        due += [m for each, m in corrections.items() if each != fault and m.order < last.order]
        if due:
            self._repair.add(due[0].spans)
        elif fault is None:
            self._accept(guesses, None)
        elif fault == row:
            self._mend(row, corrections.get(row))
        elif fault in corrections and not self._one_key_each(guesses, fault, corrections[fault]):
            self._repair.add(corrections[fault].spans)
        else:
            self._accept(guesses, fault)

    def _missing(self, end: int) -> list[Mention]:
        """The right mentions that start before an offset and are not marked."""
        annotation, right, found = self._session.annotation, self._oracle.mentions, []
        for place in range(self._passed, len(right)):
            if right[place].start >= end:
                break
            row = self._session.row(marking.mention_at(annotation, right[place].spans))
            if row is None:
                found.append(right[place])
            elif place == self._passed and annotation.rows.settled[row]:
                self._passed += 1
        return found

    def _corrections(self, row: int, missing: list[Mention]) -> dict[int, Mention]:
        """For wrong mentions from a row on, the missing one that shares most of their words."""
        order, shares = self._session.annotation.order, {}
        for number, right in enumerate(missing):
            for each in order.overlapping(right.start, right.end).tolist():
                wrong = order.mentions[each]
                if each >= row and wrong.spans not in self._oracle.entities:
                    shares[each, number] = overlap(wrong, right)
        return {each: missing[number] for each, number in sorted(best_matching(shares).items())}

    def _first_fault(
        self, guesses: dict[int, Guess], corrections: dict[int, Mention]
    ) -> int | None:
        met: set[Hashable] = set()
        for row, guess in guesses.items():
            own = self._oracle.entity(self._session, row)
            is_new = own not in self._known and own not in met
            if (
                row in corrections
                or self._is_stray(row)
                or not self._fits(guess.choice, own, is_new)
            ):
                return row
            met.add(own)
        return None

    def _is_stray(self, row: int) -> bool:
        spans = self._session.annotation.order.mentions[row].spans
        return self._deletes and spans not in self._oracle.entities

    def _fits(self, choice: Choice, own: Hashable, is_new: bool) -> bool:
        if own is None or choice.offer or choice.is_new != is_new:
            return False
        return choice.row is None or self._oracle.entity(self._session, choice.row) == own

    def _one_key_each(self, guesses: dict[int, Guess], row: int, right: Mention) -> bool:
        """Whether one key reaches a mention, and one more corrects its words."""
        near = row in (list(guesses)[1], self._steps.next_doubt())
        return near and len(self._repair.edge_moves(row, right.spans) or ()) == 1

    def _accept(self, guesses: dict[int, Guess], until: int | None) -> None:
        steps = self._steps
        accepted = [row for row in guesses if until is None or row < until]
        for row in accepted:
            self._effort.saw(0, guesses[row].choice.confidence)
            self._note(row)
        if len(accepted) == 1:
            self._press("Enter", "enter", partial(steps.take, 0))
        elif until is None:
            self._press("Space", "space", steps.accept)
        elif until == steps.next_doubt():
            self._press("to doubt", ".", partial(steps.accept, until))
        else:
            prompt = GuessPrompt(steps)
            self._press("to label", "y")
            self._keyboard.answer("to label", prompt, prompt.label_of(until))

    def _mend(self, row: int, right: Mention | None) -> None:
        own, id = self._oracle.entity(self._session, row), self._session.id(row)
        if right:
            self._repair.resize(right.spans)
        elif self._is_stray(row):
            self._press("delete", "d", self._steps.delete)
        elif own is None:
            self._press("non-referring", "0", partial(self._steps.set_non_referring, True))
        else:
            self._choose(row, own)
            self._note(self._session.annotation.order.row_of[id])

    def _choose(self, row: int, own: Hashable) -> None:
        choices, is_new = self._reading.choices(row), own not in self._known
        place = next((n for n, c in enumerate(choices) if self._fits(c, own, is_new)), None)
        self._effort.saw(place, choices[0].confidence)
        if is_new:
            self._press("n", "n", partial(self._steps.pick, Choice(None)))
        elif place is not None:
            self._press("digit", str(place + 1), partial(self._steps.take, place))
        else:
            entity = int(self._session.annotation.order.row_of[self._known[own][0]])
            (self._by_letter if self._knows_letter(row, entity) else self._by_words)(row, entity)

    def _knows_letter(self, row: int, entity: int) -> bool:
        order, rows = self._session.annotation.order, self._session.annotation.rows
        if not self._keyboard.letters.of(entity):
            return False
        near = rows.chain[order.starting_from(order.starts[row] - _IN_VIEW) : row]
        larger = np.count_nonzero(rows.size[rows.firsts] >= rows.size[entity])
        return bool(rows.chain[entity] in near or larger <= _MAIN_ENTITIES)

    def _by_letter(self, row: int, entity: int) -> None:
        prompt = LetterPrompt(self._steps, self._keyboard.letters)
        self._press("letter", "'")
        for key in self._keyboard.letters.of(entity).lower():
            self._keyboard.answer("letter", prompt, key)

    def _by_words(self, row: int, entity: int) -> None:
        """`e`, the entity's main word until it nears the top of the list, arrows down, Enter."""
        session = self._session
        search = entities.EntitySearch(session, self._keyboard.letters)
        chain = session.annotation.rows.chain
        head, title = session.head_word(entity), entities.title(session, entity)
        words = sorted(title.casefold().split(), key=lambda w: (w != head.casefold(), -len(w)))
        name, query = " ".join(words), ""
        self._press("filter", "e")
        while True:
            listed = other_entities(session, search.matching(query, row), row)
            place = chain[listed].tolist().index(chain[entity])
            if place <= _WORTH_ARROWS or query == name:
                break
            query = name[: len(query) + 1]
            self._press("filter", "space" if query[-1] == " " else query[-1])
        for _ in range(place):
            self._press("filter", "down")
        self._press("filter", "enter", partial(self._steps.pick, Choice(listed[place])))
