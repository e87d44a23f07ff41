"""Writes a trained model for the product: 8 bits throughout, with bytes in and bytes out."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization
from torch import nn

from training.sources import MODELS


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, samples: Iterable[np.ndarray]) -> None:
        self._left = iter(samples)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"x": sample} for sample in self._left), None)


def export(name: str, model: nn.Module, samples: Sequence[np.ndarray], step: float, zero: int, **facts: str) -> None:
    """`samples` are batches of bytes with the channels last; the model takes (byte - zero) * step.

    Each output comes as bytes with the channels last too, and its step and zero go into the file's metadata.
    """
    inputs = [(sample.transpose(0, 3, 1, 2).astype(np.float32) - zero) * np.float32(step) for sample in samples]
    with tempfile.TemporaryDirectory() as folder:
        plain, small = Path(folder, "plain.onnx"), Path(folder, "small.onnx")
        example = (torch.from_numpy(inputs[0]),)
        torch.onnx.export(model, example, plain, input_names=["x"], dynamic_axes={"x": [0, 2, 3]}, dynamo=False)
        quantization.quantize_static(
            plain,
            small,
            _Samples(inputs),
            quantization.QuantFormat.QOperator,
            per_channel=True,
            reduce_range=True,  # without VNNI, sums of 8-bit products overflow
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"ForceQuantizeNoInputCheck": True},
        )
        packed = onnx.load(small)
    _take_bytes(packed.graph, step, zero)
    _resize_bytes(packed.graph)
    helper.set_model_props(packed, facts | _give_bytes(packed.graph))
    MODELS.mkdir(exist_ok=True)
    onnx.save(packed, MODELS / f"{name}.onnx")


def _take_bytes(graph: onnx.GraphProto, step: float, zero: int) -> None:
    first = next(node for node in graph.node if "x" in node.input)
    constants = {constant.name: constant for constant in graph.initializer}
    # The first layer's bias is stored in units of the step that calibration saw.
    seen = numpy_helper.to_array(constants[first.input[1]])
    bias = constants[next(node for node in graph.node if first.output[0] in node.input).input[8]]
    values = np.float32(step), np.uint8(zero), np.round(numpy_helper.to_array(bias) * seen / step).astype(np.int32)
    for name, value in zip([*first.input[1:], bias.name], values, strict=True):
        constants[name].CopyFrom(numpy_helper.from_array(np.asarray(value), name))
    first.CopyFrom(helper.make_node("Transpose", ["x"], first.output, perm=(0, 3, 1, 2)))
    graph.input[0].CopyFrom(helper.make_tensor_value_info("x", TensorProto.UINT8, [None] * 4))
    del graph.value_info[:]


def _resize_bytes(graph: onnx.GraphProto) -> None:
    """The quantiser leaves a resize in floats, though repeating pixels needs none."""
    for resize in [node for node in graph.node if node.op_type == "Resize"]:
        before = next(node for node in graph.node if resize.input[0] in node.output)
        after = next(node for node in graph.node if resize.output[0] in node.input)
        for node in graph.node:
            if node is not after and after.output[0] in node.input:
                place = list(node.input).index(after.output[0])
                node.input[place + 1 : place + 3] = before.input[1:]
        resize.input[0], resize.output[0] = before.input[0], after.output[0]
        graph.node.remove(before)
        graph.node.remove(after)


def _give_bytes(graph: onnx.GraphProto) -> dict[str, str]:
    constants = {constant.name: constant for constant in graph.initializer}
    facts = {}
    for number, output in enumerate(graph.output):
        last = next(node for node in graph.node if output.name in node.output)
        step, zero = (numpy_helper.to_array(constants[name]).item() for name in last.input[1:])
        facts |= {f"step {number}": repr(step), f"zero {number}": repr(zero)}
        last.CopyFrom(helper.make_node("Transpose", last.input[:1], last.output, perm=(0, 2, 3, 1)))
        output.CopyFrom(helper.make_tensor_value_info(output.name, TensorProto.UINT8, [None] * 4))
    return facts
