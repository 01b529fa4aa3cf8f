"""Which earlier mentions tell who an "I" or a "you" is, or a name that stands for one of them."""

from collections.abc import Iterator
from typing import NamedTuple

from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.utterances import Party, Utterance, Utterances


class ClueWeights(NamedTuple):
    """What each clue adds to an entity's score, in log odds."""

    same: float  # it holds another mention of this party
    opposite: float  # it holds one of the other party: a speaker does not call herself "you"
    answered: float  # it holds one of the other party of the utterance before


_LETTER = ClueWeights(6, -6, 0)
_LABELLED_TURN = ClueWeights(3, -5, 2)  # weaker, since a "you" may mean anybody
_QUOTATION = ClueWeights(1.5, -1.2, 1)  # fitted to LitBank, which has no paragraphs
_QUOTATION_IN_PARAGRAPHS = ClueWeights(3, -3, 2)


def speaker_clues(utterances: Utterances, row: int) -> Iterator[tuple[int, float]]:
    """Earlier rows, each with what it adds to the score of its entity."""
    utterance = utterances.of(row)
    parties = utterance and utterance.parties(row)
    if not (utterance and parties and (weights := _weights(utterances, utterance))):
        return
    own, other = parties

    def anchor(party: Party) -> int:
        """Its name if that came before, also in another place; else its last pronoun."""
        if NONE != party.named < row:
            return party.named
        if (earlier := utterances.same_name(party.named, row)) != NONE:
            return earlier
        return next((each for each in reversed(party.pronouns) if each < row), NONE)

    clues = [(anchor(own), weights.same), (anchor(other), weights.opposite)]
    before = utterances.before(utterance)
    if before and own is utterance.addressee and own.named == NONE:
        clues.append((anchor(before.speaker), weights.answered))
    elif before and own is utterance.speaker and before.addressee.rows:
        if own.named == NONE:
            clues.append((anchor(before.addressee), weights.answered))
            clues.append((anchor(before.speaker), -weights.answered))
        elif utterance.voice and anchor(own) == before.addressee.named == NONE:
            clues.append((anchor(before.addressee), weights.same))  # she was "you" until she spoke
    yield from (clue for clue in clues if clue[0] != NONE)


def _weights(utterances: Utterances, utterance: Utterance) -> ClueWeights | None:
    """None where the model does as well alone: it has learned from files that name speakers."""
    document = utterances.table.document
    if utterance.kind == "letter":
        return _LETTER
    if utterance.kind == "turn":
        return _LABELLED_TURN if document.turns else None
    if not utterance.whole:
        return None
    return _QUOTATION_IN_PARAGRAPHS if utterances.table.discourse.in_paragraphs else _QUOTATION
