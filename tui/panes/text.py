"""The text pane: the words around the cursor, and those around the other end of its link."""

from typing import TYPE_CHECKING

from corefmap.core.document import Span
from corefmap.core.formats.losses import counted
from corefmap.core.session import entities, words
from corefmap.core.session.reading_pass import Choice
from corefmap.tui.panes.jump import WordJump
from corefmap.tui.panes.marked_text import MentionStyle, Overlay, marked
from corefmap.tui.panes.wrapping import LineWrapper, Position, WrappedLine
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed

if TYPE_CHECKING:
    from corefmap.tui.screens.document import DocumentScreen

_LONGEST_LINE = 140  # columns; longer ones are hard to read


class TextPane:
    def __init__(self, screen: "DocumentScreen") -> None:
        self._screen, self._session = screen, screen.session
        self.jump = WordJump(screen.session.document.text)
        self._wrapper = LineWrapper(screen.session.document)
        self._wrapper.prepare(screen.session.annotation.order, 76)
        self._top: Position = 0, 0
        self._size = 80, 12
        self._shown: list[WrappedLine] = []
        self._state: object = None
        self._appearances: dict[int, MentionStyle] = {}
        self._rows: dict[WrappedLine, list[int]] = {}
        self._drawn: dict[object, Line] = {}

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
        word = self.word_below(self._screen.cursor.word, lines)
        self._top = self._wrapper.moved(self._top, lines).position
        return word

    def paint(self, width: int, height: int) -> list[Line]:
        screen, self._size = self._screen, (width, height)
        inner, room = min(width - MARGIN, _LONGEST_LINE), height - 2
        self._prepare(inner)
        row, partner, plan = self._subject()
        special = {each: self._provisional(each, choice) for each, choice in plan.items()}
        for each, role in ((partner, "partner"), (row, "cursor")):
            if each is not None and not screen.selection:
                special[each] = (special.get(each) or self._appearance(each))._replace(
                    highlight=role
                )
        overlays = self._overlays()
        below = self._preview(plan, inner)[: room // 3]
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
        focused = screen.focus == "text" and not screen.dialogs
        where = Line(f"{screen.cursor.place.offset / len(self._session.document.text):.0%}", "dim")
        return boxed(lines, width, height, "Text", self._detail(), focused, where)

    def _prepare(self, width: int) -> None:
        screen, annotation = self._screen, self._session.annotation
        self._wrapper.prepare(annotation.order, width)
        state = annotation.version, frozenset(screen.spotlight), width
        if state != self._state or len(self._appearances) > 2000:
            self._state, self._appearances, self._rows = state, {}, {}
            self._lit = screen.in_spotlight()
            self._in_conflict = {id for pair in annotation.chains.conflicts for id in pair}
        if len(self._drawn) > 500:
            self._drawn = {}

    def _subject(self) -> tuple[int | None, int | None, dict[int, Choice]]:
        """The current mention, the other end of its link, and what Space would accept."""
        screen, cursor = self._screen, self._screen.cursor
        row, partner = cursor.row, cursor.partner
        if screen.focus != "text" and not screen.dialogs and cursor.link:
            return cursor.link[1], cursor.link[0], {}
        if row is None or screen.selection or cursor.place.caret:
            return row, None, {}
        if screen.dialogs or not screen.reading.ready(row) or self._session.locked:
            return row, partner, {}
        return row, partner, screen.reading.provisional(row)

    def _page(
        self, row: int | None, partner: int | None, last: int | None, room: int
    ) -> tuple[list[WrappedLine], list[WrappedLine], bool]:
        """The lines around the cursor; those around the partner, if it is off the page; and whether
        those come first. They cover the page's edge, so that it need not move for them.
        """
        screen, wrapping, order = self._screen, self._wrapper, self._session.annotation.order
        if screen.selection:
            spot = screen.selection.free[0]
        else:
            spot = (
                screen.cursor.word[0]
                if row is None or screen.cursor.place.caret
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
        if line not in self._rows:
            order = self._session.annotation.order
            self._rows[line] = order.overlapping(line.start, line.end).tolist()
        appearances = tuple([special.get(row) or self._appearance(row) for row in self._rows[line]])
        own = tuple([p for p in overlays if p.span[0] < line.end and line.start < p.span[1]])
        plain = "" if self._lit is None else "faint"
        key = line, appearances, own, plain, width
        if key not in self._drawn:
            self._drawn[key] = marked(
                self._session.document.text, line, appearances, own, plain, width
            )
        return self._drawn[key]

    def _appearance(self, row: int) -> MentionStyle:
        if row not in self._appearances:
            screen, annotation = self._screen, self._session.annotation
            mention, rows = annotation.order.mentions[row], annotation.rows
            appearance = MentionStyle(
                mention.spans, "[]", screen.style(row), screen.letters.of(row)
            )
            if rows.chain[row] < 0:
                appearance = MentionStyle(mention.spans, "{}", "dim")
            elif not rows.settled[row]:
                appearance = appearance._replace(
                    brackets="‹›", style=appearance.style if appearance.label else "unsettled"
                )
            if mention.id in self._in_conflict:
                appearance = appearance._replace(
                    label=f"{appearance.label}≠", label_style="conflict"
                )
            elif mention.id in annotation.facts.notes["unsure"]:
                appearance = appearance._replace(
                    label=f"{appearance.label}~", label_style="warning"
                )
            if self._lit is not None and not self._lit[row]:
                appearance = MentionStyle(mention.spans, appearance.brackets, "faint")
            self._appearances[row] = appearance
        return self._appearances[row]

    def _provisional(self, row: int, choice: Choice) -> MentionStyle:
        appearance, doubt = self._appearance(row), "?" * choice.doubtful
        if choice.row is None:
            return appearance._replace(label=f"+{doubt}", label_style="warning" if doubt else "dim")
        letters, style = self._screen.letters.of(choice.row), self._screen.style(choice.row)
        label = (letters or "←") + doubt
        return appearance._replace(
            style=style if letters else appearance.style,
            label=label,
            label_style="warning" if doubt else "",
        )

    def _overlays(self) -> list[Overlay]:
        screen = self._screen
        overlays = self.jump.overlays()
        if screen.selection:
            overlays[:0] = [Overlay(span, "selection") for span in screen.selection.spans]
        elif caret := screen.cursor.place.caret:
            overlays.insert(0, Overlay(caret, "caret"))
        return overlays

    def _preview(self, plan: dict[int, Choice], width: int) -> list[Line]:
        """What Space would do, in words, since an entity's other mentions may be off the page."""
        if len(plan) < 2:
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
                Line(entities.title(session, entity), self._screen.style(entity)).clip(longest)
            )
            parts.append(part.add("?" * choice.doubtful, "warning"))
        if new := len(plan) - len(links):
            parts.append(Line(f"{new} new", "dim"))
        return flowed(
            [Line(self._screen.app.keymap.label("text.accept"), "key"), *parts], width, "  "
        )

    def _detail(self) -> str:
        screen = self._screen
        if self.jump.prompt:
            return self.jump.prompt
        if screen.selection:
            return "selecting by character" if screen.selection.by_character else "selecting"
        return "" if self._lit is None else "chosen chains"
