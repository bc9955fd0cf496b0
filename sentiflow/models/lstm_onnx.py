"""The trained LSTM as an ONNX graph. Keras's own export makes a loop that is 30 times slower."""

from typing import Any

import numpy as np
from onnx import numpy_helper, parser

from sentiflow.arrays import Floats

_GRAPH = """
<ir_version: 9, opset_import: ["" : 17]>
lstm (int32[batch, time] words) => (float[batch, classes] scores)
<int64[1] time_axis = {0}, int64[1] direction_axis = {1}, int64[1] unit_axis = {2}, float one = {1}>
{
    steps = Transpose(words)
    embedded = Gather(embedding, steps)
    directions = LSTM<hidden_size = UNITS>(embedded, kernel, recurrent_kernel, gate_bias)
    states = Squeeze(directions, direction_axis)

    numbers = Cast<to = 1>(steps)
    is_word = Min(numbers, one)
    real = Unsqueeze(is_word, unit_axis)
    raised = Add(states, one)
    masked = Mul(raised, real)

    peak = ReduceMax<axes = [0], keepdims = 0>(masked)
    total = ReduceSum<keepdims = 0>(masked, time_axis)
    length = ReduceSum<keepdims = 0>(real, time_axis)
    mean = Div(total, length)
    both = Concat<axis = 1>(peak, mean)
    pooled = Sub(both, one)
    scores = Gemm(pooled, class_weights, class_bias)
}
"""


def to_onnx(network: Any) -> bytes:
    (embedding,) = network.get_layer("embedding").get_weights()
    kernel, recurrent_kernel, bias = network.get_layer("lstm").get_weights()
    class_weights, class_bias = network.get_layer("classes").get_weights()
    weights = {
        "embedding": embedding * network.get_layer("pace").scale,
        "kernel": _gates(kernel.T),
        "recurrent_kernel": _gates(recurrent_kernel.T),
        "gate_bias": np.hstack([_gates(bias), np.zeros_like(bias)[None]]),
        "class_weights": class_weights,
        "class_bias": class_bias,
    }
    model = parser.parse_model(_GRAPH.replace("UNITS", str(len(recurrent_kernel))))
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in weights.items())
    return bytes(model.SerializeToString())


def _gates(stacked: Floats) -> Floats:
    """From Keras's order of gates to ONNX's, for a single direction."""
    enter, forget, cell, leave = np.split(stacked, 4)
    return np.concatenate([enter, leave, forget, cell])[None]
