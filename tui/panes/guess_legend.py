"""Under the text: what accepting the guesses would do, as far as the text itself cannot show it."""

from collections.abc import Iterator, Mapping

from corefmap.core.session import entities
from corefmap.core.session.choices import Guess
from corefmap.tui.render.line import Line, flowed, paragraph
from corefmap.tui.render.theme import chain_style
from corefmap.tui.state.document import DocumentState

_NAME_WIDTHS = (28, 16, 10)  # columns; the first at which everything fits is used


def guess_legend(
    state: DocumentState, guesses: Mapping[int, Guess], width: int, height: int
) -> list[Line]:
    """Who the letters stand for, and the types of the new entities. The list explains one guess."""
    if len(guesses) < 2 or not height:
        return []
    key = Line(state.ui.keymap.label("text.accept"), "key")
    known, new = _known(state, guesses), list(_new(state, guesses, width))
    for longest in _NAME_WIDTHS:
        names = [Line().extend(name).clip(longest) for name in known]
        if len(lines := flowed([key, *names, *new], width, "  ")) <= height:
            return lines
    return [*lines[: height - 1], lines[height - 1].clip(width - 2).add(" …", "dim")]


def _known(state: DocumentState, guesses: Mapping[int, Guess]) -> list[Line]:
    names = {}
    for row, guess in guesses.items():
        offer, entity = guess.choice.offer, guess.entity
        if offer or (entity is not None and entity not in guesses):
            letter = state.letters.letter(row if entity is None else entity)
            if letter and letter.text not in names:
                title = offer.title if offer else entities.title(state.session, entity or 0)
                names[letter.text] = Line(f"{letter.text} {title}", chain_style(letter.colour))
    return list(names.values())


def _new(state: DocumentState, guesses: Mapping[int, Guess], width: int) -> Iterator[Line]:
    by_type: dict[str, list[int]] = {}
    for row, guess in guesses.items():
        if guess.choice.is_new:
            by_type.setdefault(guess.type, []).append(row)
    untyped = by_type.pop("", [])
    for kind, rows in by_type.items():
        words = ", ".join(map(state.session.head_word, rows))
        yield from paragraph(f"{kind}: {words}", width, "dim")
    if untyped:
        yield Line(f"{len(untyped)} {'with no type' if by_type else 'new'}", "dim")
