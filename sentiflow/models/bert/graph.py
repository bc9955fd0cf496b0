"""A BERT encoder as an 8-bit ONNX graph, from one text's token ids to its vector."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from sentiflow.arrays import Floats, Ints
from sentiflow.models.bert.checkpoint import Checkpoint

_FUSED = "com.microsoft"


def tapped_layers(layers: int) -> range:
    """The layers whose feed-forward units, averaged over the text, make its vector: 6-10 of 12.

    They tell sentiment better than the encoder's own output, which is specialised for its
    pretraining task. The layers above them are never run.
    """
    return range(layers * 5 // 12, max(layers * 5 // 6, 1))


def to_onnx(checkpoint: Checkpoint) -> bytes:
    graph, tapped = _Graph(checkpoint), tapped_layers(checkpoint.layers)
    states, means = graph.embed("ids"), []
    for index in range(tapped.stop):
        layer = f"encoder.layer.{index}"
        states = graph.attend(states, f"{layer}.attention")
        units = graph.expand(states, layer)
        if index in tapped:
            means.append(graph.add("ReduceMean", units, axes=[0, 1], keepdims=0))
        if index != tapped[-1]:
            states = graph.merge(units, states, f"{layer}.output")
    return graph.serialized("ids", graph.add("Concat", *means, axis=0))


def quantized(weights: Floats) -> tuple[Ints, Floats]:
    """8-bit weights and a scale per column.

    CPUs without VNNI add the products of two neighbouring weights in 16 bits. Keeping each such
    pair's sum within 128 rules out overflow, and loses less than 7-bit weights would.
    """
    peaks = np.abs(np.vstack([weights, weights[1:] + weights[:-1]])).max(axis=0)
    scales = np.maximum(peaks, 1e-12) / 127
    return np.round(weights / scales).astype(np.int8), scales


class _Graph:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def embed(self, ids: str) -> str:
        table = self.checkpoint.weights["embeddings.word_embeddings.weight"].astype(np.float16)
        words = self.add("Cast", self.add("Gather", table, ids), to=TensorProto.FLOAT)
        length = self.add("Shape", ids, start=1)
        places = self.add("Slice", self.checkpoint.positions, np.zeros(1, np.int64), length)
        return self._normalized_sum(words, places, "embeddings")

    def attend(self, states: str, name: str) -> str:
        parts = [self._dense(states, f"{name}.self.{part}") for part in ("query", "key", "value")]
        mixed = self.add(
            "MultiHeadAttention", *parts, domain=_FUSED, num_heads=self.checkpoint.heads
        )
        return self.merge(mixed, states, f"{name}.output")

    def expand(self, states: str, layer: str) -> str:
        # The norm before this blows a few channels up, which would leave the others few of the
        # 8 bits. Shrink those channels and grow their weights to match.
        gains = np.abs(self.checkpoint.weights[f"{layer}.attention.output.LayerNorm.weight"])
        excess = np.maximum(gains / np.median(gains), 1) ** 0.75
        evened = self.add("Mul", states, 1 / excess)
        units = self._dense(evened, f"{layer}.intermediate.dense", excess[:, None])
        return self.add("Gelu", units, domain=_FUSED)

    def merge(self, update: str, states: str, name: str) -> str:
        return self._normalized_sum(self._dense(update, f"{name}.dense"), states, name)

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def serialized(self, ids: str, vector: str) -> bytes:
        inputs = [helper.make_tensor_value_info(ids, TensorProto.INT32, [1, "tokens"])]
        outputs = [helper.make_tensor_value_info(vector, TensorProto.FLOAT, ["units"])]
        graph = helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )

    def _dense(self, inputs: str, name: str, gain: Floats | float = 1.0) -> str:
        weights, bias = self.checkpoint.weight_and_bias(name)
        integers, scales = quantized(weights * gain)
        return self.add("DynamicQuantizeMatMul", inputs, integers, scales, "", bias, domain=_FUSED)

    def _normalized_sum(self, first: str, second: str, name: str) -> str:
        # The runtime would fuse an Add into SkipLayerNormalization, which is several times slower.
        total = self.add("Sum", first, second)
        gain, shift = self.checkpoint.weight_and_bias(f"{name}.LayerNorm")
        return self.add("LayerNormalization", total, gain, shift, epsilon=self.checkpoint.epsilon)

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name
