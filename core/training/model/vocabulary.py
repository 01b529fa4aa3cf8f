"""Cutting a multilingual vocabulary down to the word pieces of a few languages."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
from tokenizers import Tokenizer

from corefmap.core.model.spans import Indices

_SPECIAL = 4  # <s>, <pad>, </s> and <unk> keep their ids


def cut_vocabulary(
    tokenizer: Tokenizer, words: Iterable[str], size: int
) -> tuple[Tokenizer, Indices]:
    """The pieces that most of the words use, and the former id of each.

    Every Latin letter, digit and punctuation mark stays, so that any word can still be spelt.
    """
    counts = Counter(words)
    description = json.loads(tokenizer.to_str())
    vocabulary = description["model"]["vocab"]
    uses = np.zeros(len(vocabulary))
    encodings = tokenizer.encode_batch_fast(list(counts), add_special_tokens=False)
    for count, encoding in zip(counts.values(), encodings, strict=True):
        uses[encoding.ids] += count**0.5
    uses[[id for id, (piece, _) in enumerate(vocabulary) if _is_basic(piece)]] = np.inf
    uses[:_SPECIAL] = np.inf
    kept = np.sort(np.argsort(-uses, kind="stable")[: min(size, np.count_nonzero(uses))])
    description["model"]["vocab"] = [vocabulary[id] for id in kept.tolist()]
    description["added_tokens"] = description["added_tokens"][:_SPECIAL]
    return Tokenizer.from_str(json.dumps(description)), kept


def _is_basic(piece: str) -> bool:
    if len(piece) > 1:
        return False
    latin = unicodedata.name(piece, "").startswith(("LATIN", "DIGIT", "GREEK SMALL"))
    return latin or piece == "▁" or (ord(piece) < 0x2200 and unicodedata.category(piece)[0] in "PS")
