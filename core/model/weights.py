"""An encoder's weights as arrays: read from a hub's file, merged with adapters, and quantised."""

from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import Unigram

from corefmap.core.model.folder import LAYERS_FILE, PIECES_FILE, TOKENIZER_FILE

Arrays = dict[str, np.ndarray]

ATTENTION_WIDTH = 64  # of an attention head
FIRST_POSITION = 2
PIECE_SCALES = "pieces.scale"
_LARGEST_WEIGHT = 63  # 7 bits: with 8, sums overflow on processors that lack VNNI instructions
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


def quantised_layers(weights: Arrays) -> Arrays:
    """What the encoder's graph takes: each linear layer in 8 bits, with a scale for each output.

    Activations are quantised as they come, with one scale for all. A few of their columns are far
    larger than the rest, so each is first multiplied by its `balance`, which the weights undo.
    """
    found = {name: array for name, array in weights.items() if name != "pieces"}
    for name in weights:
        layer, _, part = name.rpartition(".")
        if part == "balance":
            values, found[f"{layer}.scale"] = quantised_rows(
                weights[f"{layer}.weight"] / weights[name], _LARGEST_WEIGHT
            )
            found[f"{layer}.weight"] = np.ascontiguousarray(values.T)
    return found


def quantised_rows(matrix: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the scale of each row."""
    scales = np.maximum(np.maximum(matrix.max(1), -matrix.min(1)), 1e-8) / largest
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales.astype(np.float32)


def write_encoder(folder: Path, weights: Arrays, tokenizer: Tokenizer, levels: int = 127) -> None:
    """`levels` is the largest value in the embeddings. With fewer, they compress better."""
    pieces = weights["pieces"]
    parts = [quantised_rows(part, levels) for part in np.array_split(pieces, 32)]  # saves memory
    values, scales = map(np.concatenate, zip(*parts, strict=True))
    np.save(folder / PIECES_FILE, values)
    (folder / LAYERS_FILE).write_bytes(save(quantised_layers(weights) | {PIECE_SCALES: scales}))
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
