"""Word alignment inside passages, from meaning, spelling, co-occurrence, order and the trees."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corefmap.core.document import Document, IntArray
from corefmap.core.projection.sentence_alignment import Passage
from corefmap.core.projection.vocabulary import Vocabulary

Matrix = NDArray[np.float32]
"""A row for each source token of a passage and a column for each target token."""

# Parts of speech that translate each other; the rest only match themselves.
_WORD_CLASSES = {"PROPN": "NOUN", "DET": "PRON", "AUX": "VERB", "ADV": "ADJ", "SCONJ": "ADP"}
_CLASS_BONUS, _ROLE_BONUS = 0.3, 0.08
_DISTANCE_COST, _NEIGHBOUR_BONUS, _TREE_BONUS = 0.35, 0.1, 0.15
_UNALIGNED = 0.4  # the score of leaving a word without a partner
_SHARPNESS = 12.0
_ROUNDS = 3
_DICE_PRIOR = 4  # two rare words that meet once are no evidence
_SURE, _SURE_OF_PART = 0.35, 0.55


class _Syntax:
    """Tags as arrays. Without trees every word is a root and has one class, which favours none."""

    def __init__(self, document: Document) -> None:
        trees, blank = document.trees, [""] * (len(document.tokens) - len(document.trees))
        self.classes = np.array([hash(_WORD_CLASSES.get(tag, tag)) for tag in trees.pos + blank])
        self.roles = np.array([hash(role.partition(":")[0]) for role in trees.deps + blank])
        self.heads = np.array(trees.heads + [0] * len(blank))

    def arcs(self, tokens: range) -> Matrix:
        """1 from each token to its head."""
        offsets = self.heads[tokens.start : tokens.stop]
        places = np.arange(len(tokens))
        return ((places + offsets)[:, None] == places).astype(np.float32) * (offsets != 0)[:, None]


def _dice(source: Vocabulary, target: Vocabulary, passages: list[Passage]) -> sparse.csr_array:
    """How regularly two words occur in the same passage: all there is for unknown languages."""
    ours = source.occurrences([passage.source for passage in passages])
    theirs = target.occurrences([passage.target for passage in passages])
    together = (ours.T @ theirs).tocoo()
    apart = ours.sum(axis=0)[together.row] + theirs.sum(axis=0)[together.col]
    together.data *= 2 / (apart + _DICE_PRIOR)
    together.data[together.data < _UNALIGNED / 2] = 0
    together.eliminate_zeros()
    return together.tocsr()


def _shares(scores: Matrix) -> Matrix:
    """Scale rows and columns in turn until each word has one partner in all, or none."""
    weights = np.exp(_SHARPNESS * (scores - _UNALIGNED))
    columns: np.ndarray = np.ones(weights.shape[1], np.float32)
    for _ in range(6):
        rows = 1 / (weights @ columns + 1)
        columns = 1 / (rows @ weights + 1)
    return rows[:, None] * weights * columns


def _links(likeness: Matrix, source_arcs: Matrix, target_arcs: Matrix) -> NDArray[np.bool_]:
    """Words are drawn together by their likeness, and by the partners of the words around them."""
    ours, theirs = ((np.arange(size, dtype=np.float32) + 0.5) / size for size in likeness.shape)
    scores = alone = likeness - _DISTANCE_COST * np.abs(ours[:, None] - theirs)
    for _ in range(_ROUNDS):
        shares = _shares(scores)
        related = source_arcs @ shares @ target_arcs.T + source_arcs.T @ shares @ target_arcs
        scores = alone + _TREE_BONUS * np.minimum(related, 1.5)
        scores[1:, 1:] += _NEIGHBOUR_BONUS * shares[:-1, :-1]
        scores[:-1, :-1] += _NEIGHBOUR_BONUS * shares[1:, 1:]
    linked = _shares(scores) > _SURE
    # "Prize money" is one word in German: a word left over may share its neighbour's partner.
    beside = np.zeros_like(linked)
    beside[1:] |= linked[:-1]
    beside[:-1] |= linked[1:]
    beside[:, 1:] |= linked[:, :-1]
    beside[:, :-1] |= linked[:, 1:]
    left_over = ~linked.any(axis=1, keepdims=True) ^ ~linked.any(axis=0)
    return linked | (beside & left_over & (likeness > _SURE_OF_PART))


def align_words(source: Vocabulary, target: Vocabulary, passages: list[Passage]) -> IntArray:
    """Rows of a source token and a target token."""
    dice = _dice(source, target, passages)
    ours, theirs = _Syntax(source.document), _Syntax(target.document)
    found = []
    for passage in passages:
        rows = slice(passage.source.start, passage.source.stop)
        columns = slice(passage.target.start, passage.target.stop)
        left, right = source.entries[rows], target.entries[columns]
        meaning = source.meaning[left] @ target.meaning[right].T
        spelling = source.spelling[left] @ target.spelling[right].T
        likeness = np.maximum.reduce([meaning, spelling, dice[left][:, right].toarray()])
        likeness += _CLASS_BONUS * ((ours.classes[rows, None] == theirs.classes[columns]) - 0.5)
        likeness += _ROLE_BONUS * (ours.roles[rows, None] == theirs.roles[columns])
        links = _links(likeness, ours.arcs(passage.source), theirs.arcs(passage.target))
        found.append(np.argwhere(links) + np.array([rows.start, columns.start]))
    return np.concatenate(found).astype(np.int32)
