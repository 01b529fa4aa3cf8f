"""A two-layer encoder with random weights, and a text for it to learn."""

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models

from corefmap.core.training.model import corpora
from tests.evaluation.bracketed import annotated
from tests.resolvers.stories import MILL

WIDTH = 64


def pretrained_folder(folder):
    """Laid out as on the hub."""
    words = sorted(set(annotated(MILL).document.words))
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *words, *(f"▁{word}" for word in words)]
    Tokenizer(models.Unigram([(each, -1) for each in pieces], 3)).save(
        str(folder / "tokenizer.json")
    )
    random, arrays = np.random.default_rng(0), {}

    def add(name, *shape):
        values = random.normal(0, 0.1, shape) if len(shape) > 1 else np.ones(shape)
        arrays[f"roberta.{name}.weight"] = values.astype(np.float32)
        arrays[f"roberta.{name}.bias"] = random.normal(0, 0.1, shape[0]).astype(np.float32)

    for name, count in (("word", len(pieces)), ("position", 514), ("token_type", 1)):
        add(f"embeddings.{name}_embeddings", count, WIDTH)
    add("embeddings.LayerNorm", WIDTH)
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            add(f"{layer}.attention.{name}", WIDTH, WIDTH)
        add(f"{layer}.intermediate.dense", 2 * WIDTH, WIDTH)
        add(f"{layer}.output.dense", WIDTH, 2 * WIDTH)
        add(f"{layer}.attention.output.LayerNorm", WIDTH)
        add(f"{layer}.output.LayerNorm", WIDTH)
    save_file(arrays, folder / "model.safetensors")
    return folder


def text(bracketed=MILL, corpus="litbank"):
    return corpora.annotated_text(annotated(bracketed), corpus)
