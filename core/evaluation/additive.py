"""Counts of one document, which `+` and `sum` turn into those of a corpus."""

from operator import add
from typing import Self


class Additive:
    """For a dataclass whose fields all add up."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(other).values()))
