"""A model's encoder and heads, run by ONNX Runtime. Each is loaded when it is first used."""

import os
from functools import cache, cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from corefmap.core.document.vectors import Quantised, quantised
from corefmap.core.errors import CorefmapError
from corefmap.core.model.catalogue import GET_LARGE
from corefmap.core.model.folder import (
    LAYERS_FILE,
    PIECES_FILE,
    TOKENIZER_FILE,
    graph_file,
    read_info,
)
from corefmap.core.model.weights import FIRST_POSITION, PIECE_SCALES, Arrays
from corefmap.core.model.windows import Window

# ONNX Runtime would report its use to its maker. It reads this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


class Graph:
    """One ONNX graph, as a function of arrays. It runs on the caller's thread, and any may call."""

    def __init__(self, path: Path, weights: Arrays | None = None) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for each length of input
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # The session copies them, but they must live until it has.
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(a) for a in (weights or {}).values()]
        if weights:
            options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(
            path.read_bytes(), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: np.ndarray) -> list[NDArray[np.float32]]:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))


class Encoder:
    """Turns a window of word pieces into one vector a word."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._pieces = np.load(folder / PIECES_FILE, mmap_mode="r")
        weights = load_file(folder / LAYERS_FILE)
        self._scales = weights.pop(PIECE_SCALES)[:, None]
        self._positions = weights.pop("positions")[FIRST_POSITION:]
        self._graph = Graph(folder / graph_file("encoder"), weights)

    def words(self, window: Window) -> Quantised:
        ids = window.ids
        embeddings = self._pieces[ids] * self._scales[ids] + self._positions[: len(ids)]
        states = self._graph(embeddings[None])[0][0]
        words = states[window.first_pieces] + states[window.last_pieces]
        words -= words.mean(1, keepdims=True)
        return quantised(words / (words.std(1, keepdims=True) + np.float32(1e-5)))


class Model:
    """The parts of one model's folder. `core.training.model.heads` defines the heads."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.info = folder, read_info(folder)
        self._lock = Lock()
        self._encoder: Encoder | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return load_model, (self.folder,)

    @property
    def encoder(self) -> Encoder:
        """A thread that asks while another is loading it waits for that one."""
        with self._lock:
            if self._encoder is None:
                self._encoder = self._loaded(Encoder, self.folder)
        return self._encoder

    @cached_property
    def spans(self) -> Graph:
        return self._head("spans")

    @cached_property
    def mentions(self) -> Graph:
        return self._head("mentions")

    @cached_property
    def links(self) -> Graph:
        return self._head("links")

    @cached_property
    def entities(self) -> Graph:
        return self._head("entities")

    def _head(self, name: str) -> Graph:
        return self._loaded(Graph, self.folder / graph_file(name))

    def _loaded(self, kind: type[Any], path: Path) -> Any:
        try:
            return kind(path)
        except Exception as error:  # these libraries have no narrower class in common
            remedy = f"install corefmap again, or for the large model run {GET_LARGE} --force"
            raise CorefmapError("this model cannot be loaded", remedy, path) from error


@cache
def load_model(folder: Path) -> Model:
    return Model(folder)
