"""In the text pane's title: who speaks at the cursor, and to whom."""

from collections.abc import Mapping

from corefmap.core.session import entities
from corefmap.core.session.choices import Guess
from corefmap.core.session.speech import ROLES
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


def speaker_names(
    state: DocumentState, offset: int, guesses: Mapping[int, Guess], width: int
) -> Line:
    """Empty in narration. A name that is only suggested has a question mark."""
    speech, names = state.steps.speech, []
    if (utterance := speech.at(offset)) is None:
        return Line()
    participants = speech.participants(utterance, guesses)
    for role in ROLES:
        if found := participants.get(role):
            words = f"{state.letters.of(found.row)} {entities.title(state.session, found.row)}"
            name = Line(words.lstrip(), state.style(found.row)).clip(max(4, (width - 8) // 2))
            names.append(name.add("?" * (not found.settled), "dim"))
        else:
            names.append(Line("?", "dim"))
    line = Line(f"{state.ui.keymap.label('text.speakers')} ", "key")
    return line.extend(names[0]).add(" → ", "dim").extend(names[1])
