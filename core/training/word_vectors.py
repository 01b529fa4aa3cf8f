"""Distil the vector table from a multilingual sentence encoder, one word at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text
from corefmap.core.language.lexicon import word_vectors
from corefmap.core.language.lexicon.word_vectors import Vectors, key, unit

BATCH = 256
_COMMONEST = {"en": 42_000, "de": 52_000, "nl": 42_000}
_FORM_DEPTH = 5 / 12  # of the teacher's layers; the upper ones forget inflection
_LEVELS = 23  # a coarse scale, so that the wheel can compress the rows


class EncodedWords(NamedTuple):
    """Some words with the encoder's vectors for them."""

    places: list[int]  # in the vocabulary
    meanings: Vectors
    forms: Vectors


def vocabulary(listed: Path | None) -> list[str]:
    """Sorted keys: of the words in a file, or else of the commonest in each language."""
    if listed is None:
        from wordfreq import top_n_list

        words = [word for lang, size in _COMMONEST.items() for word in top_n_list(lang, size)]
    else:
        words = read_text(listed).split()
    keys = sorted({key(word) for word in words if any(map(str.isalpha, word))})
    if len(keys) <= word_vectors.DIMENSIONS:
        cause = f"{len(keys)} words are too few for {word_vectors.DIMENSIONS} dimensions"
        raise CorefmapError(cause, "list thousands, apart by white space", listed)
    return keys


def encode(words: Sequence[str], teacher: str) -> Iterator[EncodedWords]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(teacher)
        model = AutoModel.from_pretrained(teacher, dtype=torch.bfloat16).eval()
    except (OSError, ValueError) as error:
        raise CorefmapError(
            f"cannot load the teacher {teacher}",
            "check its name and the network, or name its folder",
        ) from error
    # Frequency lists have no capitals, but the teacher reads "Hund" better than "hund". The
    # spelling with fewer pieces, then with commoner ones, is the one that it has seen more often.
    lower, capital = (
        tokenizer(list(map(spell, words)), truncation=True)["input_ids"]
        for spell in (str, str.capitalize)
    )
    pieces = [
        min(pair, key=lambda ids: (len(ids), sum(ids))) for pair in zip(lower, capital, strict=True)
    ]
    by_length = sorted(range(len(words)), key=lambda place: len(pieces[place]))
    for _, group in groupby(by_length, lambda place: len(pieces[place])):
        alike = list(group)
        for start in range(0, len(alike), BATCH):
            places = alike[start : start + BATCH]
            with torch.inference_mode():
                ids = torch.tensor([pieces[place] for place in places])
                layers = model(ids, output_hidden_states=True).hidden_states
            last_piece = layers[round(_FORM_DEPTH * (len(layers) - 1))][:, -2]
            yield EncodedWords(
                places, layers[-1].float().mean(1).numpy(), last_piece.float().numpy()
            )


def _compressed(rows: Vectors, dimensions: int) -> NDArray[np.int8]:
    """The principal components, half whitened so that no few of them rule every cosine."""
    centred = unit(rows) - unit(rows).mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ (axes[:, ::-1] / variances[::-1].clip(1e-9) ** 0.25)[:, :dimensions]
    return np.rint(reduced * _LEVELS / np.abs(reduced).max(1, keepdims=True)).astype(np.int8)


def save(words: Sequence[str], batches: Iterable[EncodedWords], folder: Path) -> None:
    places, meanings, forms = map(np.concatenate, zip(*batches, strict=True))
    order = places.argsort()
    folder.mkdir()
    (folder / word_vectors.WORDS_FILE).write_text("\n".join(words) + "\n", encoding="utf-8")
    np.save(folder / word_vectors.ROWS_FILE, _compressed(meanings[order], word_vectors.DIMENSIONS))
    np.save(
        folder / word_vectors.FORMS_FILE, _compressed(forms[order], word_vectors.FORM_DIMENSIONS)
    )
