"""What the panes, dialogs and actions of one open document share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.cells import RowArray
from corefmap.core.annotation.crossings import crossed_by
from corefmap.core.annotation.edits import Action, Judge, Place
from corefmap.core.cast.offers import CastOffers
from corefmap.core.document import IntArray
from corefmap.core.errors import CorefmapError
from corefmap.core.session import Session, entities
from corefmap.core.session.letters import EntityLetters
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.prompts import KeyPrompt
from corefmap.core.session.reading_steps import ReadingSteps
from corefmap.core.session.words import Selection
from corefmap.tui.commands import NotReady
from corefmap.tui.render.line import StyleName
from corefmap.tui.render.theme import chain_style
from corefmap.tui.state.ui import UiState

PANES = ("text", "matrix", "map")


class DocumentState:
    """A session, with the cursor, the focus and whatever is selected in it."""

    def __init__(self, session: Session, ui: UiState) -> None:
        self.session, self.ui = session, ui
        self.steps, self.letters = ReadingSteps(session), EntityLetters(session)
        self.reading, self.cursor = self.steps.reading, self.steps.cursor
        self.reading.types = lambda: session.options.resolver.types or ui.entity_types
        self.offers = CastOffers.joining(session, self.reading, self.letters)  # in a project
        self.prompt: KeyPrompt | None = None  # takes the next key
        self.focus = "text"
        self.selection: Selection | None = None  # words that are being made a mention
        self.chosen_chains: set[int] = set()  # a mention's id for each; the others are dimmed
        self.selected_links: LinkSet | None = None  # by the map: blue in the matrix
        self.disputed: Callable[[RowArray, RowArray], NDArray[np.bool_]] | None = None
        self.last_search = ""
        self.key_chains: IntArray | None = None  # by row: those that it is compared with

    @property
    def row(self) -> int:
        """The current mention, for a command that needs one."""
        if (row := self.cursor.row) is None:
            key = self.ui.keymap.label("text.select")
            raise CorefmapError("there is no mention yet", f"select one in the text with {key}")
        return row

    @property
    def referring_row(self) -> int:
        """The current mention, for a command that needs its entity."""
        if self.session.annotation.rows.chain[self.row] < 0:
            raise CorefmapError("a non-referring mention has no entity", "go to another")
        return self.row

    @property
    def link(self) -> Link:
        """The current cell, for a command that needs one."""
        if not self.cursor.link_known:
            raise NotReady
        if (link := self.cursor.link) is None:
            raise CorefmapError("a link needs two mentions", "mark some in the text")
        return link

    @property
    def awaits_analysis(self) -> bool:
        """Whether the cursor is to go to an unsettled mention that is not proposed yet."""
        return self.cursor.awaits_analysis

    @property
    def blind(self) -> bool:
        """Whether the person chose to work without suggestions."""
        return self.session.options.blind

    def require_mention(self) -> None:
        _ = self.row

    def ranked_row(self) -> int:
        """The current mention, once its choices are known."""
        if not self.reading.ready(self.row):
            raise NotReady
        return self.row

    def require_confidence(self) -> None:
        """Wait until the resolver can say how likely each link is."""
        if self.reading.by_recency:
            remedy = "this needs suggestions" + ", without --blind" * self.blind
            raise CorefmapError("there is no confidence to go by", remedy)
        if not self.reading.ready(self.row) or not self.session.suggestions_current:
            raise NotReady

    def say_last_action(self) -> None:
        self.ui.say(self.session.annotation.history.done[-1].action.what)

    @contextmanager
    def act(self, what: str, row: int | None = None) -> Iterator[Annotation]:
        """One undo step, which is announced once it is done."""
        with self.session.act(what, row) as annotation:
            yield annotation
        self.ui.say(what)

    @contextmanager
    def announcing_changes(self) -> Iterator[None]:
        """Make sure that the person is told if a command changes the current, settled mention."""
        annotation, row = self.session.annotation, self.cursor.row
        settled = row is not None and annotation.rows.settled[row]
        history, id = annotation.history, self.cursor.position.mention
        number, earlier_message = history.last_number, self.ui.message
        yield
        if not settled or history.last_number == number or not history.done:
            return
        action, message = history.done[-1].action, self.ui.message
        if action.mention != id:
            return
        if message is None or message is earlier_message or message[1] == "good":
            key = self.ui.keymap.label("document.undo")
            change = f"{action.what}{self._former_entity(action)}"
            self.ui.say(f"changed settled work: {change}; {key} undoes it", "warning")
        self.ui.keep_message()  # in vim's "5j", the 5 takes a choice and the j follows at once

    def go_on(self, after: int) -> None:
        """Move the cursor to the next unsettled mention."""
        self.cursor.go_on(after)

    def answer_prompt(self, key: str) -> None:
        """An error ends the prompt too."""
        prompt, self.prompt = self.prompt, None
        assert prompt
        with self.announcing_changes(), self.announcing_step():
            if prompt.answer(key):
                self.prompt = prompt

    @contextmanager
    def announcing_step(self) -> Iterator[None]:
        """Say if a step made two mentions cross, or settled the last one."""
        session, history = self.session, self.session.annotation.history
        number = history.last_number
        yield
        edits = history.done[-1].action.edits if history.last_number != number else []
        placed = [session.row(edit.mention.id) for edit in edits if isinstance(edit, Place)]
        for row in placed:
            if row is not None and (crossed := crossed_by(session.annotation.order, row)):
                other = session.quoted(crossed[0])
                self.ui.say(f"{session.quoted(row)} now crosses {other}", "warning")
        busy = placed or self.prompt or self.cursor.position.caret or self.reading.more_to_come
        if not (busy or self.cursor.pass_order) and self.reading.next_unsettled() is None:
            key = self.ui.keymap.label("document.finish")
            self.ui.say(f"every mention is settled; {key} marks the document finished", "good")

    def style(self, row: int) -> StyleName:
        """The colour of a mention's chain."""
        return chain_style(self.letters.colour(row))

    def in_chosen_chains(self) -> NDArray[np.bool_] | None:
        """For each mention, whether its chain is among the chosen ones; None if none is chosen."""
        rows = [row for id in self.chosen_chains if (row := self.session.row(id)) is not None]
        number = self.session.annotation.rows.number
        return np.isin(number, number[rows]) if rows else None

    def sync(self) -> None:
        """Follow the latest edit or analysis."""
        self.cursor.sync()
        if notice := self.offers and self.offers.document_cast.take_notice():
            self.ui.say(notice, "warning")
        if self.selected_links and self.selected_links.order is not self.session.annotation.order:
            self.selected_links = None

    def _former_entity(self, action: Action) -> str:
        """Names the entity that the action took its mention out of, if there is one."""
        session, chains = self.session, self.session.annotation.chains
        for edit in action.edits:
            if isinstance(edit, Judge) and edit.same is None and action.mention in (edit.a, edit.b):
                row = session.row(edit.b if edit.a == action.mention else edit.a)
                if row is not None and not chains.verdict(edit.a, edit.b):
                    return f", and no longer {entities.quoted(session, row)}"
        return ""
