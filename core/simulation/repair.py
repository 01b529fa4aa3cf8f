"""The keys that add a missing mention, or give a proposal the right words."""

from functools import partial

from corefmap.core.annotation import marking
from corefmap.core.document import Span
from corefmap.core.document.alignment import Spans
from corefmap.core.session import words
from corefmap.core.session.prompts import SpanPrompt
from corefmap.core.session.span_choices import is_pause
from corefmap.core.session.words import Selection
from corefmap.core.simulation.keyboard import Keyboard

_EDGE_KEYS = {(False, -1): "<", (False, 1): ">", (True, -1): "H", (True, 1): "L"}


class SpanRepair:
    """It never tries `+` or `-`, since the screen does not say what they would select."""

    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard, self._steps, self._session = keyboard, keyboard.steps, keyboard.session

    def edge_moves(self, row: int, right: Spans) -> list[tuple[str, Spans]] | None:
        """The one or two keys that give a mention the right words, with the words after each."""
        document, annotation = self._session.document, self._session.annotation
        spans, moves = annotation.order.mentions[row].spans, list[tuple[str, Spans]]()
        if len(spans) > 1 or len(right) > 1:
            return None
        while spans != right:
            end = spans[0][0] == right[0][0]
            step = 1 if spans[0][end] < right[0][end] else -1
            shrinks = step == (-1 if end else 1)
            if len(moves) == 2 or (shrinks and len(document.words_within(*spans[0])) < 2):
                return None
            spans = words.with_edge_moved(document, spans, end, step)
            if marking.mention_at(annotation, spans) is not None:
                return None
            moves.append((_EDGE_KEYS[end, step], spans))
        return moves

    def resize(self, right: Spans) -> None:
        """The current mention: by the other words that are shown for it, by its edges, or anew."""
        steps, press = self._steps, self._keyboard.press
        shown = [(each.span,) for each in steps.shown_other_spans()]
        moves = self.edge_moves(steps.row, right)
        if right in shown[: len(moves or shown)]:
            for _ in range(shown.index(right) + 1):
                press("other span", ",", steps.take_other_span)
        elif moves:
            for key, spans in moves:
                press("edges", key, partial(steps.resize, steps.row, spans))
        else:
            self.add(right)

    def add(self, spans: Spans) -> None:
        """It sees the runners-up only once it has asked for them."""
        document, keyboard = self._session.document, self._keyboard
        (start, end), tokens = spans[0], document.tokens.covering(spans[0])
        edges = [document.tokens.word(token) for token in (*tokens[:1], *tokens[-1:])]
        whole_words = len(spans) == 1 and edges and (edges[0][0], edges[1][1]) == (start, end)
        if not whole_words or is_pause(document, edges[0]):
            self._select(spans)
            return
        prompt = SpanPrompt(self._steps)
        keyboard.press("mark", "o")
        self._turn_to(prompt, tokens[0])
        listed = [each.span for each in prompt.runners_up]
        if (start, end) in listed:
            keyboard.answer("runner-up", prompt, str(listed.index((start, end)) + 1))
            return
        for token, word in zip((tokens[0], tokens[-1]), edges, strict=True):
            self._turn_to(prompt, token)
            for key in next(label for label, each in prompt.targets.items() if each == word):
                keyboard.answer("word labels", prompt, key)

    def _turn_to(self, prompt: SpanPrompt, token: int) -> None:
        while token not in prompt.sentence:
            key = "left" if token < prompt.sentence.start else "right"
            self._keyboard.answer("other sentence", prompt, key)

    def _select(self, spans: Spans) -> None:
        """Word by word from the cursor: for a mention with gaps, or an edge inside a token."""
        document, word = self._session.document, self._steps.cursor.word
        press = partial(self._keyboard.press, "selection")
        selection = Selection(word, word)
        press("v")

        def move(edge: int, end: bool) -> None:
            nonlocal selection
            while not selection.free[0] <= edge - end < selection.free[1]:
                step = 1 if edge - end >= selection.free[1] else -1
                press("l" if step > 0 else "h")
                selection = selection.stepped(document, step)

        def both_ends(span: Span) -> None:
            nonlocal selection
            move(span[1], end=True)
            press("o")
            selection = selection.turned()
            move(span[0], end=False)

        for number, span in enumerate(spans):
            if number:
                press("space")
                selection = selection.with_gap()
                move(span[0], end=False)
                press("space")
                selection = selection.with_gap()
            both_ends(span)
            if selection.span != span:
                press("c")
                selection = selection.in_other_unit(document)
                both_ends(span)
        press("enter", partial(self._steps.mark, spans))
