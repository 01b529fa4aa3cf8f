"""From a trained network to a model's folder, and back from a folder to its heads."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from corefmap.core.document.vectors import WORD_WIDTH
from corefmap.core.model.conventions import CONVENTIONS
from corefmap.core.model.folder import HEADS, INFO_FILE, ModelInfo, graph_file
from corefmap.core.model.weights import LINEAR_LAYERS, Arrays, quantised_layers
from corefmap.core.model.windows import Window
from corefmap.core.resolvers.neural.comparisons import COMPARISONS
from corefmap.core.resolvers.neural.mention_features import MENTION_FEATURES
from corefmap.core.resolvers.neural.profiles import PROFILE_WIDTH
from corefmap.core.training.model.encoder import TrainableEncoder
from corefmap.core.training.model.encoder_graph import OPSET, encoder_graph
from corefmap.core.training.model.heads import Heads

_HALF = " in 16 bits"


@torch.no_grad()
def balances(encoder: TrainableEncoder, weights: Arrays, sample: Sequence[Window]) -> Arrays:
    """For each linear layer, what evens out its input's columns against its weights' columns."""
    largest: dict[str, np.ndarray] = {}
    layers = {
        module: name.removeprefix("layers.")
        for name, module in encoder.named_modules()
        if name.rpartition(".")[2] in (*LINEAR_LAYERS, "projection")
    }

    def note(module: nn.Module, inputs: tuple[Tensor]) -> None:
        name, values = layers[module], inputs[0].float().abs().amax(0).numpy()
        largest[name] = np.maximum(largest.get(name, np.float32(0.1)), values)

    hooks = [module.register_forward_pre_hook(note) for module in layers]
    encoder(sample)
    for hook in hooks:
        hook.remove()
    return {
        f"{name}.balance": np.sqrt(np.abs(weights[f"{name}.weight"]).max(0) / values)
        for name, values in largest.items()
    }


def write_graphs(folder: Path, weights: Arrays, heads: Heads) -> None:
    onnx.save(encoder_graph(quantised_layers(weights)), folder / graph_file("encoder"))
    heads.eval()
    conventions, places = torch.eye(len(CONVENTIONS))[0], torch.arange(3)
    with torch.no_grad():
        mentions = heads.mentions(torch.zeros(7, 3 * WORD_WIDTH), conventions).vectors
        earlier, comparisons = torch.zeros(3, 4).long(), torch.zeros(3, 4, COMPARISONS)
        linked = mentions, torch.zeros(7, MENTION_FEATURES), earlier, places, comparisons
        vectors, scores, _, context = heads.links(*linked)
    entities = torch.ones(3, 2, 4), torch.zeros(3, 2, PROFILE_WIDTH)
    # For each head: an input, and how many of the first axes of each of its arrays vary in size.
    examples: dict[str, tuple[tuple[Tensor, ...], tuple[int, ...]]] = {
        "spans": ((torch.zeros(7, WORD_WIDTH), places, places.clone(), conventions), (1, 1, 1, 0)),
        "mentions": ((torch.zeros(7, 3 * WORD_WIDTH), conventions), (1, 0)),
        "links": (linked, (1, 1, 2, 1, 2)),
        "entities": ((vectors, scores, context, *entities), (2, 2, 1, 3, 2)),
    }
    for name, (inputs, varying) in examples.items():
        graph = _traced(heads.get_submodule(name), inputs, varying)
        onnx.save(_halved(graph), folder / graph_file(name))


def _traced(head: nn.Module, inputs: tuple[Tensor, ...], varying: Sequence[int]) -> onnx.ModelProto:
    names, file = [f"input {n}" for n in range(len(inputs))], io.BytesIO()
    axes = {
        name: {axis: f"{name} {axis}" for axis in range(count)}
        for name, count in zip(names, varying, strict=True)
    }
    with warnings.catch_warnings(action="ignore"):  # PyTorch urges an exporter that needs more
        torch.onnx.export(
            head,
            inputs,
            file,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=False,  # keeps the weights' names
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """With its weights stored in 16 bits, and widened again when it is loaded."""
    for tensor in model.graph.initializer:
        name, half = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
        tensor.CopyFrom(numpy_helper.from_array(half, name + _HALF))
        cast = helper.make_node("Cast", [name + _HALF], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, cast)
    return model


def heads_in(folder: Path) -> Heads:
    """As they were exported. The one that only training uses is untrained."""
    heads = Heads()
    for name in HEADS:
        stored = onnx.load(folder / graph_file(name)).graph.initializer
        arrays = {each.name.removesuffix(_HALF): numpy_helper.to_array(each) for each in stored}
        heads.get_submodule(name).load_state_dict({k: torch.tensor(v) for k, v in arrays.items()})
    return heads


def write_info(folder: Path, info: ModelInfo) -> None:
    (folder / INFO_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(info)) + b"\n")
