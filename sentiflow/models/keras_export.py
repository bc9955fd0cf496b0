"""Keras's own ONNX export, made to give the same bytes for the same network."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
from onnx import GraphProto, NodeProto, TensorProto, helper

from sentiflow.models.exported_network import INPUT, ExportedNetwork


def exported(network: Any) -> ExportedNetwork:
    # It warns that "freezing failed" when it drops the unused random state of an LSTM's dropout.
    logging.getLogger("tf2onnx.tf_loader").setLevel(logging.ERROR)
    with TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        network.export(str(path), format="onnx", verbose=False)
        model = onnx.load(path)
    fresh = (f"v{number}" for number in count())
    names = defaultdict(fresh.__next__, {"": "", model.graph.input[0].name: INPUT})
    graph = _canonical(model.graph, names)
    opsets = sorted(model.opset_import, key=lambda opset: opset.domain)
    model = helper.make_model(graph, ir_version=model.ir_version, opset_imports=opsets)
    return ExportedNetwork(model.SerializeToString())


def _canonical(graph: GraphProto, names: dict[str, str]) -> GraphProto:
    """The exporter's names, order and Identity nodes vary by run. Redo them from the outputs."""
    makers = {output: node for node in graph.node for output in node.output if output}
    constants = {constant.name: constant for constant in graph.initializer}
    nodes: list[NodeProto] = []
    used: list[TensorProto] = []

    def visit(value: str) -> None:
        if value in constants:
            used.append(constants.pop(value))
            used[-1].name = names[value]
        if (node := makers.get(value)) is None:
            return
        for output in node.output:
            makers.pop(output, None)
        for needed in _needs(node):
            visit(needed)
        if node.op_type == "Identity":
            names[value] = names[node.input[0]]
            return
        for body in _bodies(node):
            body.CopyFrom(_canonical(body, names))
        node.name = ""
        node.input[:] = [names[name] for name in node.input]
        node.output[:] = [names[name] for name in node.output]
        nodes.append(node)

    for position, port in enumerate(graph.output):
        visit(port.name)
        source, port.name = port.name, f"{graph.name} output {position}"
        nodes.append(helper.make_node("Identity", [names[source]], [names[port.name]]))
    for port in [*graph.input, *graph.output]:
        port.name = names[port.name]
        for dimension in port.type.tensor_type.shape.dim:
            if dimension.HasField("dim_param"):
                dimension.Clear()
    return helper.make_graph(nodes, "network", graph.input, graph.output, used)


def _needs(node: NodeProto) -> Iterator[str]:
    """A loop's body may use values from outside that are not among the loop's inputs."""
    yield from node.input
    for body in _bodies(node):
        yield from (needed for inner in body.node for needed in _needs(inner))


def _bodies(node: NodeProto) -> list[GraphProto]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]
