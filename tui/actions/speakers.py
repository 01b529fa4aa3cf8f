"""Saying who speaks."""

from corefmap.core.errors import CorefmapError
from corefmap.tui.commands import NotReady, command
from corefmap.tui.dialogs.speakers import SpeakerPicker
from corefmap.tui.state.document import DocumentState


@command("text.speakers", '"', "say who speaks here and to whom: “I” and “you” follow")
def set_speakers(state: DocumentState) -> None:
    session, row = state.session, state.row
    if session.suggestions_failed:
        raise CorefmapError("the text could not be analysed", "link “I” and “you” one by one")
    suggestions, order = session.suggestions, session.annotation.order
    if not suggestions or suggestions.document.analysed < order.ends[row]:
        raise NotReady
    if order.mentions[: len(suggestions.order)] != suggestions.order.mentions:
        raise NotReady
    if (utterance := state.steps.speech.at(state.cursor.word[0])) is None:
        raise CorefmapError("nobody speaks here", "go into a quotation, a turn or a letter")
    SpeakerPicker(state, utterance).open()
