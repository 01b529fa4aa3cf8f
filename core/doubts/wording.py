"""A doubt and its better choice, in words."""

import numpy as np

from corefmap.core.document import Mention, Span
from corefmap.core.document.alignment import Spans
from corefmap.core.document.messages import counted, on_one_line, quote
from corefmap.core.doubts.doubt import Doubt, left_behind, rows_of
from corefmap.core.session import entities
from corefmap.core.session.session import Session

_NAMING = 12  # mentions of a chain among which its name is looked for


def better_choice(session: Session, doubt: Doubt, sure: bool = False) -> str:
    """What mending would make true, in words that follow the mention."""
    row, antecedent = rows_of(session, doubt)
    rows = session.annotation.rows
    later = int((rows.members(row) > row).sum()) if row is not None and doubt.with_later else 0
    be, refer = ("are", "refer") if later else ("is", "refers")
    be, refer = (be, refer) if sure else ("may be", "may refer")
    if doubt.kind == "extra":
        return f"{be} no mention"
    if doubt.better:
        return f"{be} marked {_other_words(session, doubt.spans, doubt.better)}"
    entity = None if antecedent is None else entities.quoted(session, antecedent)
    if row is None:
        return f"{be} a mention" + f" of {entity}" * bool(entity)
    if antecedent is not None and entity == session.quoted(row):
        entity = f"the {'earlier' if antecedent < row else 'later'} {entity}"
    said = f"and {counted(later, 'later mention')} " * bool(later)
    said += f"{refer} to {entity}" if entity else f"{be} a new entity"
    if not len(staying := left_behind(session, doubt)):
        return said
    return f"{said}, not {'to ' * bool(entity)}{_present_entity(session, row, staying)}"


def statement(session: Session, doubt: Doubt, sure: bool = False) -> str:
    return f"{quoted(session, doubt)} {better_choice(session, doubt, sure)}"


def _present_entity(session: Session, row: int, staying: np.ndarray) -> str:
    """It is never called after the very mention that may not belong to it."""
    title = entities.title(session, row)
    if title == session.wording(row):
        title = entities.best_wording(session, staying[:_NAMING].tolist())
    return quote(title)


def quoted(session: Session, doubt: Doubt) -> str:
    return quote(session.document.wording(Mention(0, doubt.spans)))


def _other_words(session: Session, spans: Spans, better: Span) -> str:
    """Long spans differ at their edges, so it says what changes there."""
    text, (start, end) = session.document.text, spans[0]
    if better[1] - better[0] <= 32:
        return f"as {quote(on_one_line(text[slice(*better)]))}"
    changes = []
    for side, a, b in (("start", better[0], start), ("end", end, better[1])):
        if words := on_one_line(text[min(a, b) : max(a, b)]).strip():
            changes.append(f"{'with' if a < b else 'without'} {quote(words)} at its {side}")
    return ", and ".join(changes)
