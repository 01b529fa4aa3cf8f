"""The text pane: the words around the cursor, and those around the other end of its link."""

from functools import lru_cache, partial

from corefmap.core.document import Span
from corefmap.core.document.messages import counted
from corefmap.core.session import entities, words
from corefmap.core.session.reading_pass import Choice
from corefmap.tui.panes.jump import WordJump
from corefmap.tui.panes.marked_text import MentionStyle, Overlay, marked
from corefmap.tui.panes.wrapping import LineWrapper, Position, WrappedLine
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.state.document import DocumentState

_LONGEST_LINE = 140  # columns; longer ones are hard to read
_CROSSING = ("()", "«»")  # brackets of a mention that begins inside another and ends outside it


class TextPane:
    """The text around the cursor, with its mentions marked."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self.jump = WordJump(state.session.document.text)
        self._wrapper = LineWrapper(state.session.document)
        self._wrapper.prepare(state.session.annotation.order, 76)
        self._top: Position = 0, 0
        self._size = 80, 12
        self._shown: list[WrappedLine] = []
        self._inputs: object = None
        self._appearance = lru_cache(2000)(self._find_appearance)
        self._rows_on = lru_cache(500)(self._find_rows)
        self._marked = lru_cache(500)(partial(marked, state.session.document.text))

    def words_on_screen(self) -> list[Span]:
        self.paint(*self._size)  # keys may have come faster than frames
        document = self._session.document
        return [
            word for line in self._shown for word in document.words_within(line.start, line.end)
        ]

    def word_below(self, word: Span, lines: int) -> Span:
        """About as far along a line that is so many further down, or up."""
        wrapping = self._wrapper
        wrapping.prepare(self._session.annotation.order, min(self._size[0] - MARGIN, _LONGEST_LINE))
        line = wrapping.line_at(word[0])
        target = wrapping.moved(line.position, lines)
        offset = min(target.start + word[0] - line.start, max(target.start, target.end - 1))
        return words.at(self._session.document, offset)

    def turn_page(self, step: int) -> Span:
        """Scroll, and return a word for the cursor."""
        lines = step * max(1, self._size[1] - 4)
        word = self.word_below(self._state.cursor.word, lines)
        self._top = self._wrapper.moved(self._top, lines).position
        return word

    def paint(self, width: int, height: int) -> list[Line]:
        state, self._size = self._state, (width, height)
        inner, room = min(width - MARGIN, _LONGEST_LINE), height - 2
        self._prepare(inner)
        row, partner, plan = self._subject()
        special = {each: self._provisional(each, choice) for each, choice in plan.items()}
        for each, role in ((partner, "partner"), (row, "cursor")):
            if each is not None and not state.selection:
                special[each] = (special.get(each) or self._appearance(each))._replace(
                    highlight=role
                )
        overlays = self._overlays()
        below = self._preview(plan, inner, room // 3)
        page, context, context_first = self._page(
            row, partner, max(plan, default=row), room - len(below)
        )
        self._shown = context + page
        lines, quoted = (
            [self._line(w, special, overlays, inner) for w in part] for part in (page, context)
        )
        if context and partner is not None and row is not None:
            distance = counted(abs(row - partner), "mention")
            rule = Line(f"┄┄ {'↑' if context_first else '↓'} {distance} away ┄┄", "faint")
            lines = [*quoted, rule, *lines] if context_first else [*lines, rule, *quoted]
        lines += [Line()] * (room - len(lines) - len(below)) + below
        focused = state.focus == "text" and not state.ui.dialogs
        where = Line(
            f"{state.cursor.position.offset / len(self._session.document.text):.0%}", "dim"
        )
        return boxed(lines, width, height, "Text", self._detail(), focused, where)

    def _prepare(self, width: int) -> None:
        state, annotation = self._state, self._session.annotation
        self._wrapper.prepare(annotation.order, width)
        inputs = annotation.version, frozenset(state.chosen_chains), width
        if inputs != self._inputs:
            self._inputs = inputs
            self._appearance.cache_clear()
            self._rows_on.cache_clear()
            self._in_chosen = state.in_chosen_chains()
            self._in_conflict = {id for pair in annotation.chains.conflicts for id in pair}

    def _subject(self) -> tuple[int | None, int | None, dict[int, Choice]]:
        """The current mention, the other end of its link, and what Space would accept."""
        state, cursor = self._state, self._state.cursor
        row, partner = cursor.row, cursor.partner
        if state.focus != "text" and not state.ui.dialogs and cursor.link:
            return cursor.link[1], cursor.link[0], {}
        if row is None or state.selection or cursor.position.caret:
            return row, None, {}
        if state.ui.dialogs or not state.reading.ready(row) or self._session.locked:
            return row, partner, {}
        return row, partner, state.reading.provisional(row)

    def _page(
        self, row: int | None, partner: int | None, last: int | None, room: int
    ) -> tuple[list[WrappedLine], list[WrappedLine], bool]:
        """The lines around the cursor, the lines around the partner, and whether those come first.

        The partner gets lines only if it is off the page. They cover the page's top or bottom, so
        that the page need not scroll.
        """
        state, wrapping, order = self._state, self._wrapper, self._session.annotation.order
        if state.selection:
            spot = state.selection.free[0]
        else:
            spot = (
                state.cursor.word[0]
                if row is None or state.cursor.position.caret
                else order.starts[row]
            )
        here = wrapping.line_at(int(spot))
        ahead = here if last is None or last == row else wrapping.line_at(int(order.starts[last]))
        there = None if partner is None else wrapping.line_at(int(order.starts[partner]))
        quoted = 1 if room < 6 else 2 if room < 20 else 3
        first = there is not None and there.position < here.position

        def split() -> tuple[list[WrappedLine], bool]:
            page = wrapping.lines(self._top, room)
            if there is None or there in page or room < 3:
                return page, False
            return page[quoted + 1 :] if first else page[: room - quoted - 1], True

        page, covered = split()
        if here not in page or (ahead not in page and here not in page[:2]):
            forwards = here.position > self._top
            lead = min(room - 1, quoted + 1 + (room > 8)) if forwards or first else room // 2 - 1
            self._top = wrapping.moved(here.position, -lead if first or room > 8 else -1).position
            page, covered = split()
        if not covered or there is None:
            return page, [], first
        return (
            page,
            wrapping.lines(wrapping.moved(there.position, -(quoted // 3)).position, quoted),
            first,
        )

    def _line(
        self,
        line: WrappedLine,
        special: dict[int, MentionStyle],
        overlays: list[Overlay],
        width: int,
    ) -> Line:
        mentions = tuple([special.get(row) or self._appearance(row) for row in self._rows_on(line)])
        own = tuple([p for p in overlays if p.span[0] < line.end and line.start < p.span[1]])
        plain = "" if self._in_chosen is None else "faint"
        return self._marked(line, mentions, own, plain, width)

    def _find_rows(self, line: WrappedLine) -> list[int]:
        return self._session.annotation.order.overlapping(line.start, line.end).tolist()

    def _find_appearance(self, row: int) -> MentionStyle:
        annotation = self._session.annotation
        mention, rows = annotation.order.mentions[row], annotation.rows
        brackets, style, label = "[]", self._state.style(row), self._state.letters.of(row)
        label_style = ""
        if rows.chain[row] < 0:
            brackets, style, label = "{}", "dim", ""
        elif not rows.settled[row]:
            brackets, style = "‹›", style if label else "unsettled"
        if (kind := self._wrapper.bracket_kind(row)) is not None:
            brackets = _CROSSING[(kind - 1) % len(_CROSSING)] if kind else brackets
            label, label_style = f"{label}×", "warning"
        if mention.id in self._in_conflict:
            label, label_style = f"{label}≠", "conflict"
        elif mention.id in annotation.facts.notes["unsure"]:
            label, label_style = f"{label}~", "warning"
        if self._in_chosen is not None and not self._in_chosen[row]:
            return MentionStyle(mention.spans, brackets, "faint")
        return MentionStyle(mention.spans, brackets, style, label, label_style)

    def _provisional(self, row: int, choice: Choice) -> MentionStyle:
        appearance, doubt = self._appearance(row), "?" * choice.doubtful
        doubt += "×" * ("×" in appearance.label)
        if choice.row is None:
            return appearance._replace(label=f"+{doubt}", label_style="warning" if doubt else "dim")
        letters, style = self._state.letters.of(choice.row), self._state.style(choice.row)
        label = (letters or "←") + doubt
        return appearance._replace(
            style=style if letters else appearance.style,
            label=label,
            label_style="warning" if doubt else "",
        )

    def _overlays(self) -> list[Overlay]:
        state = self._state
        overlays = self.jump.overlays()
        if state.selection:
            overlays[:0] = [Overlay(span, "selection") for span in state.selection.spans]
        elif caret := state.cursor.position.caret:
            overlays.insert(0, Overlay(caret, "caret"))
        return overlays

    def _preview(self, plan: dict[int, Choice], width: int, height: int) -> list[Line]:
        """What Space would do, in words, since an entity's other mentions may be off the page."""
        if len(plan) < 2 or not height:
            return []
        session, parts = self._session, []
        links = {row: choice for row, choice in plan.items() if choice.row is not None}
        longest = max(8, min(24, 3 * width // (2 * len(links) + 3) - 2))
        for row, choice in links.items():
            entity = choice.row
            while entity in links:
                entity = links[entity].row
            assert entity is not None
            part = Line(session.wording(row), "dim").clip(longest).add("→", "dim")
            part.extend(
                Line(entities.title(session, entity), self._state.style(entity)).clip(longest)
            )
            parts.append(part.add("?" * choice.doubtful, "warning"))
        if new := len(plan) - len(links):
            parts.append(Line(f"{new} new", "dim"))
        key = Line(self._state.ui.keymap.label("text.accept"), "key")
        for shown in range(len(parts), -1, -1):  # as many as fit
            more = [Line("and more, marked above", "warning")] * (shown < len(parts))
            if len(lines := flowed([key, *parts[:shown], *more], width, "  ")) <= height:
                break
        return lines[:height]

    def _detail(self) -> str:
        state = self._state
        if self.jump.prompt:
            return self.jump.prompt
        if state.selection:
            return "selecting by character" if state.selection.by_character else "selecting"
        return "" if self._in_chosen is None else "chosen chains"
