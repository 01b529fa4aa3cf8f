"""The encoder as a graph of ONNX Runtime's fused operators. The weights are stored apart."""

from typing import Any

import onnx
from onnx import TensorProto, helper

from corefmap.core.model.weights import ATTENTION_WIDTH, Arrays

OPSET = 20
_FUSED = "com.microsoft"


def encoder_graph(weights: Arrays) -> onnx.ModelProto:
    """From [1, piece, width] embeddings to projected states, for weights of these shapes."""
    nodes: list[onnx.NodeProto] = []
    width = len(weights["norm.bias"])

    def node(kind: str, *inputs: str, count: int = 1, **attributes: Any) -> str:
        outputs = [f"{kind} {len(nodes)}{'+' * n}" for n in range(count)]
        domain = "" if onnx.defs.has(kind) else _FUSED
        nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs[0]

    def linear(values: str, name: str) -> str:
        balanced = node("Mul", values, f"{name}.balance")
        parameters = f"{name}.weight", f"{name}.scale", "", f"{name}.bias"
        return node("DynamicQuantizeMatMul", balanced, *parameters)

    def normalised(values: str, skipped: str, name: str) -> str:
        total = node("Add", values, skipped)  # the fused operator takes nine times as long
        return node("LayerNormalization", total, f"{name}.weight", f"{name}.bias")

    states = node("LayerNormalization", "embeddings", "norm.weight", "norm.bias")
    for layer in range(sum(name.endswith("qkv.weight") for name in weights)):
        queries = node("Split", linear(states, f"{layer}.qkv"), count=3, axis=2, num_outputs=3)
        attended = node(
            "MultiHeadAttention",
            queries,
            f"{queries}+",
            f"{queries}++",
            num_heads=width // ATTENTION_WIDTH,
        )
        states = normalised(
            linear(attended, f"{layer}.attention"), states, f"{layer}.attention_norm"
        )
        inner = node("Gelu", linear(states, f"{layer}.intermediate"))
        states = normalised(linear(inner, f"{layer}.output"), states, f"{layer}.output_norm")
    projected = linear(states, "projection")

    used = {name for each in nodes for name in each.input}
    graph = helper.make_graph(
        nodes,
        "encoder",
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [1, "pieces", width])],
        [helper.make_tensor_value_info(projected, TensorProto.FLOAT, None)],
        [_placeholder(name, weights) for name in weights if name in used],
    )
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9)


def _placeholder(name: str, weights: Arrays) -> TensorProto:
    return TensorProto(
        name=name,
        dims=weights[name].shape,
        data_type=helper.np_dtype_to_tensor_dtype(weights[name].dtype),
        data_location=TensorProto.EXTERNAL,
        external_data=[onnx.StringStringEntryProto(key="location", value="apart")],
    )
