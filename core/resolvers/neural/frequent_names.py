"""Who bears the frequent names of a text.

A resolver takes a name to the entity that last had it. So in a long text, one wrong link would join
two people for good, and one missed link would part a person in two.
"""

from collections import Counter

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Gender, Kind
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.names import likeness, name_in, parsed

_FREQUENT = 15  # mentions


def name_bearers(table: MentionTable) -> IntArray:
    """For a mention with a frequent name, the first row of its bearer; NONE for any other."""
    rows = np.flatnonzero((table.kind == Kind.NAME) & (table.coordinated == 0))
    _, firsts, places = np.unique(table.string[rows], True, True)
    worded = [name_in(table.document, table.mentions[row]).lower() for row in rows[firsts].tolist()]
    names = [worded[place] for place in places.tolist()]
    counts = Counter(filter(None, names))
    fullest = _fullest([name for name, count in counts.most_common() if count >= _FREQUENT])
    bearers, first_rows = np.full(len(table), NONE, np.int32), dict[str, int]()
    for row, name in zip(rows.tolist(), names, strict=True):
        if name in fullest:
            bearers[row] = first_rows.setdefault(fullest[name], row)
    return bearers


def _fullest(names: list[str]) -> dict[str, str]:
    """For each name, the longest that its bearer has. The commonest names come first."""
    found: dict[str, str] = {}
    for name in sorted(names, key=lambda name: -len(name.split())):
        words = set(parsed(name).words)
        fitting = [
            full
            for full in dict.fromkeys(found.values())
            if words <= set(parsed(full).words) and likeness(name, full)
        ]
        # A bare "Darcy" is Mr. Darcy, and not his sister.
        men = [full for full in fitting if parsed(full).gender == Gender.MASCULINE]
        found[name] = next(iter(men or fitting), name)
    return found
