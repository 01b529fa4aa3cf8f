"""The view of one open document: three panes around one cursor."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.cells import RowArray
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import SUFFIX
from corefmap.core.session import Session
from corefmap.core.session.entities import Letters
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.reading_pass import ReadingPass
from corefmap.core.session.words import Selection
from corefmap.tui import crash
from corefmap.tui.analysis_worker import AnalysisWorker
from corefmap.tui.commands import Command, NotReady
from corefmap.tui.panes.choices import ChoicesPane
from corefmap.tui.panes.document_map import DocumentMapPane
from corefmap.tui.panes.matrix import MatrixPane
from corefmap.tui.panes.status import status_line
from corefmap.tui.panes.text import TextPane
from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.render.theme import chain_style
from corefmap.tui.screens.base import BaseScreen
from corefmap.tui.screens.layout import arrange, text_and_choices
from corefmap.tui.state.cursor import Cursor

PANES = ("text", "matrix", "map")


class DocumentScreen(BaseScreen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.analysis_worker = AnalysisWorker(session)
        self.reading, self.letters = ReadingPass(session), Letters(session)
        self.cursor = Cursor(session, self.reading)
        self.focus = "text"
        self.maximised = False
        self.selection: Selection | None = None  # words that are being made a mention
        self.spotlight: set[int] = set()  # ids of mentions whose chains alone are shown
        self.selected: LinkSet | None = None  # by the map: blue in the matrix
        self.disputed: Callable[[RowArray, RowArray], NDArray[np.bool_]] | None = None
        self.last_search = ""
        if session.options.blind:
            self.switched_off.add("text.accept")
        self._awaiting_after: int | None = None  # the next unsettled mention is not analysed yet
        self._warned_unsaved = False
        self.text, self.choices = TextPane(self), ChoicesPane(self)
        self.matrix, self.map = MatrixPane(self), DocumentMapPane(self)
        self.go_on(-1)
        self.cursor.sync()
        if session.notices:
            self.say(". ".join(session.notices), "warning")

    @property
    def row(self) -> int:
        """The current mention, for a command that needs one."""
        if (row := self.cursor.row) is None:
            key = self.app.keymap.label("text.select")
            raise CorefmapError("there is no mention yet", f"select one in the text with {key}")
        return row

    @property
    def link(self) -> Link:
        """The current cell, for a command that needs one."""
        if not self.cursor.link_known:
            raise NotReady
        if (link := self.cursor.link) is None:
            raise CorefmapError("a link needs two mentions", "mark some in the text")
        return link

    def ranked_row(self) -> int:
        """The current mention, once its choices are known."""
        if not self.reading.ready(self.row):
            raise NotReady
        return self.row

    @contextmanager
    def act(self, what: str, row: int | None = None) -> Iterator[Annotation]:
        """One undo step, which is announced once it is done."""
        with self.session.act(what, row) as annotation:
            yield annotation
        self.say(what)

    def go_on(self, after: int) -> None:
        """To the next unsettled mention."""
        row = self.reading.next_unsettled(after)
        self._awaiting_after = after if row is None and self.reading.more_to_come else None
        if row is not None:
            self.cursor.go(row)

    def style(self, row: int) -> StyleName:
        return chain_style(self.letters.number(row))

    def in_spotlight(self) -> NDArray[np.bool_] | None:
        """For each mention, whether its chain is among the chosen ones; None if none is chosen."""
        rows = [row for id in self.spotlight if (row := self.session.row(id)) is not None]
        number = self.session.annotation.rows.number
        return np.isin(number, number[rows]) if rows else None

    def start(self) -> None:
        self.analysis_worker.start(self.app)

    def changed_outside(self) -> bool:
        journal = self.session.journal
        if journal is None:
            return False
        before = journal.trouble
        journal.flush()
        return before != journal.trouble

    def sync(self) -> None:
        if self._awaiting_after is not None and not self.cursor.place.caret:
            self.go_on(self._awaiting_after)
        self.cursor.sync()
        if self.selected and self.selected.order is not self.session.annotation.order:
            self.selected = None
        self.analysis_worker.sync(self.cursor.row)
        self.map.sync()
        super().sync()

    def quit(self) -> None:
        self.confirm_leaving()
        super().quit()

    def confirm_leaving(self) -> None:
        """Refuses once while work is unsaved."""
        if self.unsaved() and not self._warned_unsaved:
            self._warned_unsaved = True
            key = self.app.keymap.label("document.save_as")
            raise CorefmapError(
                "your work is NOT SAVED", f"save it elsewhere with {key}, or quit again"
            )

    def unsaved(self) -> bool:
        self.changed_outside()
        journal, history = self.session.journal, self.session.annotation.history
        return bool(journal and journal.trouble and history.last_number)

    def look_ahead(self) -> None:
        if (row := self.cursor.row) is not None:
            self.matrix.grid.look_ahead(self.reading.look_ahead(row))

    def close(self) -> list[str]:
        self.analysis_worker.close()
        journal, told = self.session.journal, []
        if journal:
            journal.sync()
        if journal and self.unsaved():
            trouble = f"{journal.path}: {journal.trouble}"
            try:
                name = f"{time.strftime('%Y%m%d-%H%M%S')}-{journal.path.name.removesuffix(SUFFIX)}"
                journal.save_as(crash.state_folder() / f"{name}{SUFFIX}")
                told.append(f"{trouble}: your work is saved in {journal.path}")
            except (OSError, CorefmapError):
                told.append(f"{trouble}: your latest work is NOT SAVED")
        self.session.close()
        return told

    def own_contexts(self) -> list[str]:
        return ["selection"] if self.selection else [self.focus, "entity", "document"]

    def press(self, key: str) -> None:
        if not self.text.jump.takes(key):
            super().press(key)

    def run(self, command: Command, place: int = 0) -> None:
        if self._awaiting_after is not None and command.context != "everywhere":
            raise NotReady
        super().run(command, place)

    def status(self, width: int) -> Line:
        return status_line(self, width)

    def body(self, width: int, height: int) -> list[Line]:
        return self.map.within(width, height, lambda: arrange(self, width, height))

    def reading_panes(self, width: int, height: int) -> list[Line]:
        return text_and_choices(self, width, height)
