"""ONNX Runtime, set up so that a text's result does not depend on how work is shared out."""

from typing import Any


def single_thread_session(graph: bytes) -> Any:
    """Callers get their parallelism by running it from several threads."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
