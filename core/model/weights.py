"""An encoder's weights as arrays: read from a hub's file, merged with adapters, and quantised."""

from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import Unigram

Arrays = dict[str, np.ndarray]

HEAD_WIDTH = 64  # of an attention head
FIRST_POSITION = 2
LINEAR_LAYERS = ("qkv", "attention", "intermediate", "output")
_IN_HUB = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention": ("attention.output.dense",),
    "attention_norm": ("attention.output.LayerNorm",),
    "intermediate": ("intermediate.dense",),
    "output": ("output.dense",),
    "output_norm": ("output.LayerNorm",),
}


def pretrained_weights(path: Path) -> Arrays:
    """From the `model.safetensors` of a RoBERTa or XLM-R, under our shorter names."""
    with safe_open(path, "numpy") as file:

        def read(name: str) -> np.ndarray:
            return file.get_tensor(f"roberta.{name}")

        found = {
            "pieces": read("embeddings.word_embeddings.weight"),
            "positions": read("embeddings.position_embeddings.weight")
            + read("embeddings.token_type_embeddings.weight")[0],
        }
        layers = sum(name.endswith("self.query.weight") for name in list(file.keys()))
        for part in ("weight", "bias"):
            found[f"norm.{part}"] = read(f"embeddings.LayerNorm.{part}")
            for layer in range(layers):
                for ours, theirs in _IN_HUB.items():
                    arrays = [read(f"encoder.layer.{layer}.{name}.{part}") for name in theirs]
                    found[f"{layer}.{ours}.{part}"] = np.concatenate(arrays)
    return found


def pretrained_tokenizer(path: Path) -> Tokenizer:
    """From a `tokenizer.json`. It tells a word after a space from one that is attached."""
    tokenizer = Tokenizer.from_file(str(path))
    if isinstance(tokenizer.model, Unigram):
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
    return tokenizer


def merged(pretrained: Arrays, trained: Arrays) -> Arrays:
    """With each adapter added to its layer. Other trained arrays replace the pretrained ones."""
    found = dict(pretrained)
    for name, array in trained.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            change = array.astype(np.float32) @ trained[f"{layer}.down"].astype(np.float32)
            found[f"{layer}.weight"] = pretrained[f"{layer}.weight"] + change
        elif part != "down":
            found[name] = array.astype(np.float32)
    return found
