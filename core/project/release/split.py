"""Divide documents into train, dev and test by their names alone, so that none ever moves."""

import hashlib
import math
import re
from collections.abc import Mapping
from itertools import accumulate
from unicodedata import normalize

from corefmap.core.errors import CorefmapError

PARTS = ("train", "dev", "test")
_LAST_NUMBER = re.compile(r"\d{1,9}(?=\D*$)")
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


def parse_shares(text: str) -> dict[str, float]:
    """From `80/10/10`, or `0.8,0.1,0.1`. They add up to 1."""
    try:
        numbers = [float(each.strip().removesuffix("%")) for each in re.split("[/:,]", text)]
    except ValueError:
        numbers = []
    if len(numbers) != len(PARTS) or min(numbers) < 0 or not 0 < sum(numbers) < math.inf:
        remedy = "give the shares of train, dev and test, as in --split 80/10/10"
        raise CorefmapError(f"{text!r} is no split", remedy)
    return {
        part: number / sum(numbers) for part, number in zip(PARTS, numbers, strict=True) if number
    }


def part_for(name: str, shares: Mapping[str, float]) -> str:
    """A hash of the name gives a point between 0 and 1.

    Numbered names, such as chapters, step on from one point by the golden ratio. That spreads any
    run of them evenly, where chance would often leave a small corpus with no test document.
    """
    name = normalize("NFC", name)
    number = _LAST_NUMBER.search(name)
    digest = hashlib.sha256(_LAST_NUMBER.sub("#", name, 1).encode(errors="replace")).digest()
    point = (
        int.from_bytes(digest[:6]) / 2**48 + int(number[0] if number else 0) * _GOLDEN_RATIO
    ) % 1
    bounds = zip(shares, accumulate(shares.values()), strict=True)
    return next((part for part, bound in bounds if point < bound), [*shares][-1])
