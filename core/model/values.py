"""Entity types and a project's attributes: what a learned layer sees of a mention, and suggests."""

from collections.abc import Sequence

import numpy as np

from corefmap.core.annotation.snapshot import OF_MENTION
from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Gender, Kind, Number
from corefmap.core.language.features.table import MentionTable
from corefmap.core.model.conventions import TYPES, conventions_for, model_type
from corefmap.core.model.graphs import load_model
from corefmap.core.model.layer import TYPE, LayerPart, LearnedLayer, Vector, word_signs
from corefmap.core.model.mentions import MENTION_WIDTH, encoded_mentions, type_shares

_CATEGORIES = {"kind": 4, "person": 4, "number": 4, "definiteness": 6, "role": 12}
_SENTENCES_BACK = (1, 2, 3, 6)  # the distances at which an entity's last mention counts as older
_SIGNS = 96
_CHAIN_FEATURES = len(_SENTENCES_BACK) + 5
_WIDTH = len(TYPES) + MENTION_WIDTH + _SIGNS + sum(_CATEGORIES.values()) + _CHAIN_FEATURES
# The scale of a feature says how far its weight may move.
_VECTOR, _WORD, _CATEGORY, _CHAIN = 0.06, 0.7 / _SIGNS**0.5, 0.5, 1.1
_POOLED = 12  # mentions of an entity that speak for its type
_SURE = 0.6  # a likelier type than this is named; otherwise the type is unknown
_BLOCK = 256  # entities at a time


def is_of_entities(part: str) -> bool:
    return not part.startswith(OF_MENTION)


def value_features(
    table: MentionTable, rows: IntArray, chains: IntArray, of_entities: bool
) -> Vector:
    """One row a mention. For an entity, `rows` holds its first mention, and `chains` the rest."""
    assert table.document.vectors
    model = load_model(table.document.vectors.model)
    encoded = encoded_mentions(model, table, rows, conventions_for("gum", "en"))
    types = _pooled_types(table, rows, chains) if of_entities else type_shares(encoded.types)
    heads = (table.strings[code] for code in table.lemma[rows].tolist())
    kinds = [np.eye(count)[getattr(table, name)[rows]] for name, count in _CATEGORIES.items()]
    history = np.zeros((len(rows), _CHAIN_FEATURES))
    history[:, 0] = 0.5  # for how common each value is
    for place, row in enumerate(rows.tolist()):
        history[place, 1:] = (_whole_chain if of_entities else _history)(table, row, chains)
    columns = [
        types,
        encoded.vectors * _VECTOR,
        word_signs(heads, _SIGNS) * _WORD,
        np.hstack(kinds) * _CATEGORY,
        history * (_CATEGORY if of_entities else _CHAIN),
    ]
    return np.hstack(columns, dtype=np.float32)


def with_model_types(layer: LearnedLayer | None, types: Sequence[str]) -> LearnedLayer:
    """A project's type that has no weights yet follows the model's type of the same meaning."""
    parts = dict(layer.parts if layer else {})
    units = dict(zip(TYPES, np.eye(len(TYPES), _WIDTH, dtype=np.float32), strict=True))
    weights = {name: units[known] for name in types or TYPES if (known := model_type(name))}
    parts[TYPE] = LayerPart({**weights, **(parts[TYPE].weights if TYPE in parts else {})})
    return LearnedLayer(parts)


def entity_types(
    table: MentionTable,
    chains: IntArray,
    layer: LearnedLayer | None = None,
    types: Sequence[str] = (),
) -> dict[int, str]:
    """The type of each chain where it is sure enough. With `types`, it is one of those."""
    part = with_model_types(layer, types).parts[TYPE]
    names = list(types or part.weights)
    found: dict[int, str] = {}
    firsts = np.unique(chains, return_index=True)[1].astype(np.int32)
    for start in range(0, len(firsts) if table.document.vectors else 0, _BLOCK):
        rows = firsts[start : start + _BLOCK]
        confidences = part.confidences(value_features(table, rows, chains, True), names)
        sure = confidences.max(1) > _SURE
        best = (names[place] for place in confidences.argmax(1)[sure])
        found.update(zip(chains[rows[sure]].tolist(), best, strict=True))
    return found


def _pooled_types(table: MentionTable, firsts: IntArray, chains: IntArray) -> Vector:
    """The model's confidences for whole entities. The surest mentions count most."""
    assert table.document.vectors
    place_of = {chain: place for place, chain in enumerate(chains[firsts].tolist()) if chain >= 0}
    members = [[row] for row in firsts.tolist()]
    others = np.flatnonzero(np.isin(chains[: len(table)], list(place_of)))
    for row, chain in zip(others.tolist(), chains[others].tolist(), strict=True):
        if len(own := members[place_of[chain]]) < _POOLED and row != own[0]:
            own.append(row)
    model, rows = load_model(table.document.vectors.model), np.concatenate(members, dtype=np.int32)
    shares = type_shares(encoded_mentions(model, table, rows, conventions_for("gum", "en")).types)
    starts = np.cumsum([0, *map(len, members[:-1])])
    totals = np.add.reduceat(shares * shares.max(1, keepdims=True) ** 4, starts)
    return totals / totals.sum(1, keepdims=True)


def _whole_chain(table: MentionTable, first: int, chains: IntArray) -> list[bool]:
    """Which genders an entity's words show, whether it speaks, and how large it is."""
    later = np.flatnonzero(chains[first : len(table)] == chains[first])
    own = first + later[: _POOLED if chains[first] >= 0 else 1]
    genders = table.gender[own]
    return [
        *(each in genders for each in (Gender.MASCULINE, Gender.FEMININE, Gender.NEUTER)),
        1 in table.person[own],
        Number.PLURAL in table.number[own],
        Kind.NAME in table.kind[own],
        len(own) > 1,
        len(own) == _POOLED,
    ]


def _history(table: MentionTable, row: int, chains: IntArray) -> list[bool]:
    """Whether its entity is new, or else how recent; and whether its head has come up before."""
    earlier = np.flatnonzero(chains[:row] == chains[row]) if chains[row] >= 0 else np.arange(0)
    back = table.sentence[row] - table.sentence[earlier[-1]] if len(earlier) else -1
    return [
        not len(earlier),
        len(earlier) > 1,
        not len(earlier) and bool((table.lemma[:row] == table.lemma[row]).any()),
        not len(earlier) and table.enclosing[min(row + 1, len(table) - 1)] == row,
        *(back >= least for least in _SENTENCES_BACK),
    ]
