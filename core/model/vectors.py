"""The encoder's vector for each word of a document, kept in 8 bits."""

import numpy as np
from numpy.typing import NDArray

_STEPS = 24  # to one standard deviation


def quantised(words: NDArray[np.float32]) -> NDArray[np.int8]:
    return np.rint(words * _STEPS).clip(-127, 127).astype(np.int8)


def dequantised(words: NDArray[np.int8]) -> NDArray[np.float32]:
    return words * np.float32(1 / _STEPS)
