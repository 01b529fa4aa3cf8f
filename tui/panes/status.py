"""The top line: how far the work is, and whether it is safe."""

import numpy as np

from corefmap.core.document.messages import counted
from corefmap.core.session import Session
from corefmap.tui.render.line import Line, joined
from corefmap.tui.state.document import DocumentState


def status_line(state: DocumentState, width: int) -> Line:
    """On a narrow screen the least urgent parts go first. Progress and saving always stay."""
    session = state.session
    annotation, document = session.annotation, session.document
    rows = annotation.rows
    settled = np.count_nonzero(rows.settled)
    progress = Line(f"{settled:,} of {len(session):,} mentions settled")
    parts: list[tuple[int, Line]] = [(0, progress)]  # urgency, from 0
    parts.append((4, Line(counted(rows.entities, "entity"))))
    if conflicts := len(annotation.chains.conflicts):
        parts.append((1, Line(f" {counted(conflicts, 'conflict')} ", "conflict")))
    if annotation.facts.finished:
        parts.append((3, Line("finished", "good")))
    if not document.fully_analysed and not session.suggestions_failed:
        parts.append(
            (2, Line(f"analysing {document.analysed / len(document.text):.0%}", "warning"))
        )
    if session.downloading:
        parts.append((2, Line("downloading the model", "warning")))
    elif session.lacks_model:
        parts.append(
            (2, Line(f"no model: {state.ui.keymap.label('document.get_model')}", "warning"))
        )
    if lang := document.lang or (session.suggestions and session.suggestions.table.document.lang):
        parts.append((3, Line(lang)))
    parts += [
        (5, Line(word)) for word in (session.options.annotator, "blind" * state.blind) if word
    ]
    parts.append((0, _saving(session)))
    title = Line(session.title, "strong")
    while len(parts) > 2 and min(len(title), 12) + sum(len(part) + 3 for _, part in parts) > width:
        parts.remove(max(parts, key=lambda part: part[0]))
    rest = joined((part for _, part in parts), " · ")
    if len(rest) + 4 > width:
        return Line(f"{len(session):,} mentions · ").extend(parts[-1][1])
    return joined([title.clip(width - len(rest) - 3), rest], " · ")


def _saving(session: Session) -> Line:
    journal = session.journal
    if session.locked:
        return Line("read-only", "warning")
    if journal is None:
        return Line("practice", "dim")
    if journal.trouble:
        return Line(f"NOT SAVED: {journal.trouble}", "error")
    return Line("saved", "good") if journal.wanted else Line("unchanged")
