"""Labels to type, for words and guesses on the screen. No label begins with another."""

import math
from itertools import product
from string import ascii_uppercase, digits

LETTERS = "asdfghjklqwertyuiopzxcvbnm" + ascii_uppercase
CHARACTERS = LETTERS[:26] + digits + ascii_uppercase


def labels(count: int, characters: str = CHARACTERS) -> list[str]:
    """As many of one character as can be; the rest have two."""
    size = len(characters)
    singles = max(0, size - math.ceil(max(0, count - size) / (size - 1)))
    return [*characters[:singles], *map("".join, product(characters[singles:], characters))][:count]
