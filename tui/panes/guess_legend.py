"""Under the text: who the letters of the current sentence's guesses stand for."""

from corefmap.core.session import entities
from corefmap.core.session.reading_pass import Choice
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.state.document import DocumentState


def guess_legend(
    state: DocumentState, plan: dict[int, Choice], width: int, height: int
) -> list[Line]:
    """What accepting would do, since an entity's other mentions may be off the page."""
    if len(plan) < 2 or not height:
        return []
    links = [choice.row for choice in plan.values() if choice.row is not None]
    known = {state.letters.of(row): row for row in links if row not in plan}
    longest = max(10, min(28, 3 * width // (2 * len(known) + 1) - 2))
    parts = [
        Line(f"{letter} {entities.title(state.session, row)}", state.style(row)).clip(longest)
        for letter, row in known.items()
    ]
    if new := len(plan) - len(links):
        parts.append(Line(f"{new} new", "dim"))
    key = Line(state.ui.keymap.label("text.accept"), "key")
    for shown in range(len(parts), -1, -1):  # as many as fit
        more = [Line("…", "dim")] * (shown < len(parts))
        if len(lines := flowed([key, *parts[:shown], *more], width, "  ")) <= height:
            break
    return lines[:height]
