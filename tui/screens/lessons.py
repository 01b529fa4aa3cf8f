"""The tutorial's texts and lessons."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from corefmap.core.annotation import cells
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention, Span
from corefmap.tui.state.document import DocumentState

NON_REFERRING, NO_MENTION = "0", "x"
_MARKED = re.compile(
    r"(?P<plain>[^[]*)(?:\[(?P<words>.*?)\](?P<entity>\w)(?:(?P<sign>[!?])(?P<guess>\w))?)?"
)


class Answer(NamedTuple):
    """What is right for one mention, and what the tutorial suggests for it."""

    span: Span
    entity: str
    guess: str
    doubtful: bool


@dataclass(frozen=True)
class TutorialLesson:
    """One step of the tutorial: what it says, and how to tell that it is done."""

    title: str
    words: str  # {command.id} stands for that command's key
    until: str = ""  # it is done once all is settled up to the end of these words
    done: Callable[[DocumentState], object] | None = None
    shows: Literal["text", "export", "matrix", "all"] = "text"
    link: tuple[int, int] | None = None  # where it puts the cursor, by mention id
    focus: str | None = None  # the pane whose keys it names, unless it says how to get there


@dataclass(frozen=True)
class Exercise:
    """A text with its lessons.

    `[she]1` is a mention of entity 1. `[she]1!2` is wrongly guessed to be 2, and `[she]1?2` with
    doubt. In `[a |mill]2` only "mill" is marked at first, and in `[the mill|]2` nothing.
    """

    marked: str
    lessons: list[TutorialLesson]
    settled: int = 0  # mentions, from the first

    @cached_property
    def _parsed(self) -> tuple[str, list[Answer], list[Span]]:
        text, answers, given = "", [], []
        for part in _MARKED.finditer(self.marked):
            text += part["plain"]
            if part["words"]:
                unmarked, _, words = part["words"].rpartition("|")
                start, text = len(text), text + unmarked + words
                guess = part["guess"] or part["entity"]
                answers.append(
                    Answer((start, len(text)), part["entity"], guess, part["sign"] == "?")
                )
                given += [(len(text) - len(words), len(text))] * bool(words)
        return text, answers, given

    @property
    def answers(self) -> list[Answer]:
        return self._parsed[1]

    def snapshot(self) -> Snapshot:
        text, answers, given = self._parsed
        chains: dict[str | int, list[int]] = {}
        for id in range(len(given)):
            chains.setdefault(answers[id].entity if id < self.settled else id, []).append(id)
        entities = [Entity(tuple(ids), ids[0] < self.settled) for ids in chains.values()]
        mentions = [Mention(id, (span,)) for id, span in enumerate(given)]
        return Snapshot(Document("tutorial", text, lang="en"), mentions, entities)


READING = Exercise(
    """\
[Ada Lind]1 bought [an old mill]2. [She]1 loved [it]2 at once. \
[Tom Reed]3 heard of [the mill]2, and [he]3 wrote to [her]1. \
[Ada]1 led [him]3 along [the river]4 to [the mill]2, and [he]3 climbed onto [it]2?4. \
[She]1 gave [him]3 [a key]5, and [he]3 opened [the building]2!9.

[It]0 rained. Of [course]x, [Tom]3 stayed. [He]3 fitted [a new |wheel]6. \
Then [the owner|]1 thanked [him]3.

“[I]1!3 could not do without [you]3!1.”
""",
    [
        TutorialLesson(
            "New entities",
            "The highlighted words are a mention. Who is it? “Ada Lind” is new to the text, so "
            "press {text.new}. The cursor goes on to “an old mill”, which is new too.",
            "an old mill",
        ),
        TutorialLesson(
            "Pick an entity",
            "The list on the right ranks who “She” may be. {text.take_first} takes the first "
            "choice, and a digit any other. Settle “She” and “it”. {document.undo} undoes "
            "anything.",
            "loved it",
        ),
        TutorialLesson(
            "A sentence at a time",
            "Each entity has a letter and a colour. A letter after a mention is a guess, and + or "
            "no letter guesses a new entity. Read the sentence. All its guesses are right, so "
            "press {text.accept}.",
            "wrote to her",
        ),
        TutorialLesson(
            "Up to a doubt",
            "A guess with a ? is doubtful. Press {text.accept_to_doubt} to accept the guesses "
            "before it. Tom climbs onto the mill, not the river: press the mill's number in the "
            "list.",
            "onto it",
        ),
        TutorialLesson(
            "Up to any mistake",
            "“the building” is not new: it is the mill. Press {text.accept_to_label} and the label "
            "before “the building”. Then press {text.by_letter} and m, the letter of the mill.",
            "the building",
        ),
        TutorialLesson(
            "Nobody",
            "The “It” of “It rained” refers to nothing. Say so with {text.non_referring}.",
            "It rained",
        ),
        TutorialLesson(
            "Delete a mention",
            "“course” should not be a mention at all. Delete it with {text.delete}. Then accept "
            "the rest of the sentence with {text.accept}.",
            "Tom stayed",
        ),
        TutorialLesson(
            "Mend a mention",
            "“wheel” should be “a new wheel”. Accept “He” with {text.take_first}. Press "
            "{text.other_span} for other words, or {text.start_left} for one more word on the "
            "left. When the words are right, press {text.new}.",
            "a new wheel",
        ),
        TutorialLesson(
            "Add a mention",
            "“the owner” is not marked. Press {text.add_other}, and then its number in the list, "
            "or the labels of its first and last word. The guesses are right, so press "
            "{text.accept}.",
            "thanked him",
        ),
        TutorialLesson(
            "Speakers",
            "The title of the text says who speaks, and to whom. Here it is the wrong way round. "
            "Press {text.speakers}, the number of Ada, and that of Tom. “I” and “you” follow.",
            "without you",
        ),
        TutorialLesson(
            "Finish",
            "Every mention is settled. Press {document.finish} to see whether anything is open, "
            "and {finishing.confirm} to mark the document finished.",
            done=lambda state: state.session.annotation.facts.finished,
        ),
        TutorialLesson(
            "Export",
            "That is all you need. Open your own text with: corefmap story.txt. Each key is saved "
            "at once. Export the work with: corefmap convert story.coref.jsonl story.conll. "
            "{everywhere.quit} quits, and {tutorial.skip} goes on to the matrix and the map.",
            shows="export",
        ),
    ],
)

LINKS = Exercise(
    """\
[Ada Lind]1 bought [an old mill]2. [She]1 loved [the mill]2 at once. \
[Tom Reed]3 heard of [it]2, and [he]3 wrote to [her]1.

In May [Tom Reed]3 brought [a new wheel]4, and [Ada Lind]1 paid for [the wheel]4. \
[Tom Reed]3 fitted [it]4, and [the mill]2 ran again.
""",
    [
        TutorialLesson(
            "The matrix",
            "Press {document.matrix} for the matrix. Each cell is a link between two mentions. "
            "This one links “Tom Reed” with “Tom Reed”: press {matrix.same}, "
            "and see other cells follow by deduction.",
            done=lambda state: (
                state.session.annotation.chains.of.get(8)
                == state.session.annotation.chains.of.get(4)
            ),
            shows="matrix",
            link=(4, 8),
        ),
        TutorialLesson(
            "Make a conflict",
            "This cell says that “he” is the second “Tom Reed”, since both are the first. "
            "Contradict that with {matrix.different}.",
            done=lambda state: cells.conflicts(state.session.annotation),
            shows="matrix",
            link=(6, 8),
            focus="matrix",
        ),
        TutorialLesson(
            "Mend the conflict",
            "The judgements that cannot all hold are marked ≠ and ◆. {matrix.why} lists them, and "
            "{matrix.retract} retracts one. Retract the one that you just made.",
            done=lambda state: not cells.conflicts(state.session.annotation),
            shows="matrix",
            focus="matrix",
        ),
        TutorialLesson(
            "The map",
            "Press {document.map} for the map. It puts links that look alike together, in named "
            "regions. Press {map.next_sweep} to select the surest links of a row of regions: "
            "first those between names.",
            done=lambda state: state.selected_links,
            shows="all",
        ),
        TutorialLesson(
            "Sweep",
            "Press {map.same} to label the selected links same. A preview shows the groups that "
            "they make. Read them: {sweep.leave_out} leaves out a wrong one, and {list.choose} "
            "settles the rest.",
            done=lambda state: any(
                step.action.stamp.how == "sweep" for step in state.session.annotation.history.done
            ),
            shows="all",
            focus="map",
        ),
        TutorialLesson(
            "On your own",
            "Press {document.text}, and settle what is left. {text.next_unsettled} goes to the "
            "next unsettled mention, and {everywhere.help} lists the keys of any pane.",
            "ran again",
            shows="all",
        ),
        TutorialLesson(
            "Done",
            "All correct. {everywhere.quit} quits. In your own texts, {document.maximise} hides "
            "the panes that you are not using, or brings them back.",
            shows="all",
        ),
    ],
    settled=8,
)

EXERCISES = READING, LINKS
