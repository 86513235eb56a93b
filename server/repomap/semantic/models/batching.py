"""Rewrite a compiled graph so that it takes many texts of one length, and each text's vector ignores the others.

A run costs about as much as a dozen tokens, so words are several times quicker in a batch. But the compiled graph
scales a layer's whole input to 8 bits at once, which would tie a word's vector to its neighbours in the batch.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx.helper import make_node

_CONSTANTS = {"step": np.float32(1 / 127), "zero": np.uint8(128), "tiny": np.float32(1e-6)}


def batched_graph(file: Path) -> bytes:
    model = onnx.load(file)
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[0].dim_param = "texts"
    graph.output[0].type.tensor_type.ClearField("shape")
    graph.ClearField("value_info")
    graph.initializer.extend(onnx.numpy_helper.from_array(np.array(value), name) for name, value in _CONSTANTS.items())
    nodes = [new for node in graph.node for new in _scaling_each_token(node)]
    graph.ClearField("node")
    graph.node.extend(nodes)
    return bytes(model.SerializeToString())


def _scaling_each_token(node: Any) -> list[Any]:
    if node.op_type != "DynamicQuantizeMatMul":
        return [node]
    values, weights, scales, zeros, bias = node.input
    sizes, largest, peaks, scaled, rounded, product, restored = (f"{node.output[0]}/{step}" for step in range(7))
    return [
        make_node("Abs", [values], [sizes]),
        make_node("ReduceMax", [sizes], [largest], axes=[-1]),
        make_node("Add", [largest, "tiny"], [peaks]),
        make_node("Div", [values, peaks], [scaled]),
        make_node("QuantizeLinear", [scaled, "step", "zero"], [rounded]),
        make_node(
            "MatMulIntegerToFloat", [rounded, weights, "step", scales, "zero", zeros], [product], domain=node.domain
        ),
        make_node("Mul", [product, peaks], [restored]),
        make_node("Add", [restored, bias], node.output),
    ]
