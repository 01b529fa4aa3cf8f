"""Distil the vector table from a multilingual sentence encoder, one word at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.language.vectors import DIMENSIONS, ROWS_FILE, WORDS_FILE, Vectors, key, unit

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS_PER_LANGUAGE = {"en": 42_000, "de": 52_000, "nl": 42_000}
BATCH = 256
_LEVELS = 23  # a coarse scale loses 0.2% of the cosine, and lets the wheel compress the rows


def vocabulary(sizes: Mapping[str, int]) -> list[str]:
    """The keys of the commonest words of each language, sorted."""
    from wordfreq import top_n_list

    words = (word for lang, size in sizes.items() for word in top_n_list(lang, size))
    return sorted({key(word) for word in words if any(map(str.isalpha, word))})


def encode(words: Sequence[str], teacher: str) -> Iterator[tuple[list[int], Vectors]]:
    """Batches of positions in `words`, with the teacher's vectors for them."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(teacher)
    model = AutoModel.from_pretrained(teacher, dtype=torch.bfloat16).eval()
    # Frequency lists have no capitals, but the teacher reads "Hund" better than "hund". The
    # spelling with fewer pieces, then with commoner ones, is the one that it has seen more often.
    lower = tokenizer(list(words))["input_ids"]
    capital = tokenizer([word.capitalize() for word in words])["input_ids"]
    pieces = [
        min(pair, key=lambda ids: (len(ids), sum(ids))) for pair in zip(lower, capital, strict=True)
    ]
    by_length = sorted(range(len(words)), key=lambda place: len(pieces[place]))
    for _, group in groupby(by_length, lambda place: len(pieces[place])):
        places = list(group)
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            with torch.inference_mode():
                states = model(torch.tensor([pieces[place] for place in batch])).last_hidden_state
            yield batch, states.float().mean(1).numpy()


def compress(vectors: Vectors) -> NDArray[np.int8]:
    """The principal components, half whitened so that no few of them rule every cosine."""
    centred = unit(vectors) - unit(vectors).mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ (axes[:, ::-1] / variances[::-1].clip(1e-9) ** 0.25)[:, :DIMENSIONS]
    return np.rint(reduced * _LEVELS / np.abs(reduced).max(1, keepdims=True)).astype(np.int8)


def save(words: Sequence[str], rows: NDArray[np.int8], folder: Path) -> None:
    (folder / WORDS_FILE).write_text("\n".join(words) + "\n", encoding="utf-8")
    np.save(folder / ROWS_FILE, rows)
