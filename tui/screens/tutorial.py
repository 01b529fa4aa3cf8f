"""A short text that teaches the three panes by doing. It has no journal, and leaves no file."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from corefmap.core.annotation import Annotation, cells
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention, Span
from corefmap.core.session import Session, SessionOptions, entities
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.screens.document import DocumentScreen
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.ui import UiState

# A digit names the entity. "the morning" is left for the learner to mark.
_TEXT = """\
[Ada Lind]1 bought [an old mill]2 in 1921. [She]1 loved [the mill]2 at once. \
[Tom Reed]3 heard of [it]2, and [he]3 wrote to [her]1.

[It]0 rained all night. In the morning [Tom Reed]3 brought [a new wheel]4, \
and [Ada Lind]1 paid for [the wheel]4. [Tom Reed]3 fitted [it]4, and [the mill]2 ran again.
"""


def _exercise() -> tuple[Snapshot, list[str]]:
    """The text with its mentions unsettled, and the right entity for each."""
    text, mentions, answers = "", list[Mention](), []
    for plain, words, entity in re.findall(r"([^[]*)(?:\[(.*?)\](\d))?", _TEXT):
        text += plain + words
        if words:
            mentions.append(Mention(len(mentions), ((len(text) - len(words), len(text)),)))
            answers.append(entity)
    alone = [Entity((mention.id,), settled=False) for mention in mentions]
    return Snapshot(Document("tutorial", text, lang="en"), mentions, alone), answers


@dataclass(frozen=True)
class TutorialLesson:
    """One step of the tutorial: what it says, and how to tell that it is done."""

    title: str
    words: str  # {command.id} stands for that command's key
    done: Callable[["TutorialScreen"], object]
    link: tuple[int, int] | None = None  # where it puts the cursor, by mention id
    mention: int | None = None
    focus: str | None = None  # the pane whose keys it names, unless it says how to get there


LESSONS = [
    TutorialLesson(
        "New entities",
        "The highlighted words are a mention. Who is it? “Ada Lind” is new to the text, so press "
        "{text.new}. The cursor goes on to “an old mill”, which is new too.",
        lambda t: t.right_up_to(1),
    ),
    TutorialLesson(
        "Pick an entity",
        "The list on the right ranks who “She” may be. {text.take_first} takes the first choice, "
        "and a digit any other. Settle “She” and “the mill”.",
        lambda t: t.right_up_to(3),
    ),
    TutorialLesson(
        "A sentence at a time",
        "The bottom of the text pane shows the guesses for this sentence. If they are right, "
        "{text.accept} takes them all. If not, go one by one. {document.undo} undoes anything.",
        lambda t: t.right_up_to(7),
    ),
    TutorialLesson(
        "Nobody",
        "The “It” of “It rained” refers to nothing. Say so with {text.non_referring}.",
        lambda t: 8 in t.session.annotation.facts.flags["non_referring"],
        mention=8,
        focus="text",
    ),
    TutorialLesson(
        "Mark a mention",
        "“the morning” is not marked. Press {text.jump}, t and the label on its “the”, then "
        "{text.select} to select, {selection.right} for one more word, and {selection.finish}. "
        "Settle it with {text.new}.",
        lambda t: t.settled_words("the morning"),
        focus="text",
    ),
    TutorialLesson(
        "The matrix",
        "Press {document.matrix}. Each cell is a link: its row’s mention with its column’s. This "
        "one links “Tom Reed” with “Tom Reed”: press {matrix.same}, and see the rest of that "
        "column follow by deduction.",
        lambda t: t.session.annotation.chains.of.get(9) == t.session.annotation.chains.of.get(4),
        link=(4, 9),
    ),
    TutorialLesson(
        "Make a conflict",
        "This cell says that “he” is the second “Tom Reed”, since both are the first. Contradict "
        "that with {matrix.different}.",
        lambda t: cells.conflicts(t.session.annotation),
        link=(6, 9),
        focus="matrix",
    ),
    TutorialLesson(
        "Mend it",
        "The judgements that cannot all hold are marked ≠ and ◆. {matrix.why} lists them, and "
        "{matrix.retract} retracts one. Retract the one that you just made.",
        lambda t: not cells.conflicts(t.session.annotation),
        focus="matrix",
    ),
    TutorialLesson(
        "The map",
        "Press {document.map}. Links that look alike share a node, and the line below says what a "
        "node holds. Move to one with open links, and select it with {map.select}: they "
        "turn blue in the matrix.",
        lambda t: t.state.selected_links,
    ),
    TutorialLesson(
        "Sweep",
        "On a node with open links, press {map.same} to label them same, or {map.different} to "
        "label them different. A preview opens, in which {sweep.leave_out} leaves a link out and "
        "{list.choose} labels the rest.",
        lambda t: any(s.action.stamp.how == "sweep" for s in t.session.annotation.history.done),
        focus="map",
    ),
    TutorialLesson(
        "On your own",
        "Press {document.text}, and settle what is left. {text.next_unsettled} goes to the next "
        "unsettled mention, and {everywhere.help} lists the keys of any pane.",
        lambda t: t.right_up_to(len(t.answers) - 1),
    ),
    TutorialLesson(
        "Done",
        "All correct. {everywhere.quit} quits. Open a text of your own with: corefmap story.txt. "
        "There, each key is saved as you press it.",
        lambda t: False,
    ),
]


class TutorialScreen(DocumentScreen):
    """The practice text, under the current lesson."""

    answers: list[str]  # the right entity for each mention

    def __init__(self) -> None:
        snapshot, self.answers = _exercise()
        options = SessionOptions(learns=False)  # the lessons name what is suggested
        session = Session(snapshot.document, Annotation.imported(snapshot), options)
        session.proposes = False
        super().__init__(DocumentState(session, UiState()))
        self.lesson = 0

    def right_up_to(self, last: int) -> bool:
        annotation = self.session.annotation
        ids = [id for id in range(last + 1) if id in annotation.facts.mentions]
        return all(map(annotation.chains.settled, ids)) and self._mistake() is None

    def settled_words(self, words: str) -> bool:
        start = self.session.document.text.index(words)
        span: Span = start, start + len(words)
        annotation = self.session.annotation
        marked = (m.id for m in annotation.order.mentions if m.spans == (span,))
        return any(map(annotation.chains.settled, marked))

    def next_lesson(self) -> None:
        """Whatever the last lesson left open is closed, so that the keys of this one work."""
        while self.dialog:
            self.dialog.dismiss()
        self.state.selection = None
        self.lesson = min(self.lesson + 1, len(LESSONS) - 1)
        lesson = LESSONS[self.lesson]
        self.state.focus = lesson.focus or self.state.focus
        a, b = map(self.session.row, lesson.link or (None, lesson.mention))
        if b is not None:
            self.state.cursor.go(b, a)

    def sync(self) -> None:
        super().sync()
        while LESSONS[self.lesson].done(self):
            self.next_lesson()

    def own_contexts(self) -> list[str]:
        return [*super().own_contexts(), "tutorial"]

    def body(self, width: int, height: int) -> list[Line]:
        lesson, inner = LESSONS[self.lesson], width - MARGIN
        mistake = self._mistake()
        lines = flowed(self._words(mistake or lesson.words, "warning" if mistake else ""), inner)
        size = min(max(len(lines), 3 if inner < 120 else 2) + 2, height // 2)
        skip = Line(self.ui.keymap.label("tutorial.skip"), "key").add(" skips", "dim")
        title = f"Lesson {self.lesson + 1} of {len(LESSONS)}"
        box = boxed(lines, width, size, title, lesson.title, note=skip)
        return [*box, *super().body(width, height - size)]

    def _words(self, text: str, style: str) -> list[Line]:
        words = []
        for word in text.split():
            before, id, after = re.split(r"\{(.*)\}|$", word, maxsplit=1)
            key = self.ui.keymap.label(id) if id else ""
            words.append(Line(before, style).add(key, "key").add(after, style))
        return words

    def _mistake(self) -> str | None:
        """The first link that the learner has settled against the answers, in words."""
        session, chains = self.session, self.session.annotation.chains
        rows = {id: row for id in range(len(self.answers)) if (row := session.row(id)) is not None}
        for b, row in rows.items():
            for a in (id for id in rows if id < b):
                verdict, right = chains.verdict(a, b), self.answers[a] == self.answers[b]
                if verdict is not None and verdict != right:
                    who = entities.quoted(session, rows[a])
                    wrong = f"{session.quoted(row)} is {'' if right else 'not '}{who}"
                    return f"Not quite: {wrong}. Undo with {{document.undo}}, and try again."
        return None
