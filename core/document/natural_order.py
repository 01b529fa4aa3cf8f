"""The order in which people expect names with numbers: chapter 9 before chapter 10."""

import re
from functools import lru_cache

_NUMBER = re.compile(r"[0-9]+")


@lru_cache(1 << 15)
def natural_key(name: str) -> tuple[str, str]:
    return _NUMBER.sub(lambda number: number[0].zfill(12), name), name
