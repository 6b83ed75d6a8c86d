import json
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import symshape

ROOT = Path(__file__).parents[2]


def example(name):
    return ROOT / "examples" / f"{name}.onnxtxt"


def command(*words):
    return json.loads(subprocess.run(["symshape", *map(str, words), "--json"], capture_output=True).stdout)


def plain(dim):
    return str(dim) if isinstance(dim, symshape.Formula) else dim


def text_model(inputs, nodes, outputs="y", opset=17):
    return f'<ir_version: 8, opset_import: ["" : {opset}, "v" : 2]> g ({inputs}) => ({outputs}) {{ {nodes} }}'.encode()


def proto(model):
    return onnx.parser.parse_model(model.read_text() if isinstance(model, Path) else model.decode())


def run(model, feed):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return dict(zip((output.name for output in session.get_outputs()), session.run(None, feed), strict=True))


def at(dim, sizes):
    return dim if isinstance(dim, int) else dim.evaluate(sizes)


def feed_for(result, sizes):
    rng = np.random.default_rng(0)
    return {value.name: rng.random([at(dim, sizes) for dim in value.shape], np.float32) for value in result.inputs}


def chain(length, weight=0):
    """A model of many nodes, whose long names spread over many pages."""
    names = ["x", *(f"value_{i}_{'n' * 40}" for i in range(length - 1)), "y"]
    nodes = [onnx.helper.make_node("Relu", [a], [b], b) for a, b in zip(names, names[1:], strict=False)]
    inputs = [onnx.helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["n", 3])]
    weights = [onnx.numpy_helper.from_array(np.arange(weight, dtype=np.float32), "w")] if weight else []
    return onnx.helper.make_model(onnx.helper.make_graph(nodes, "g", inputs, [onnx.ValueInfoProto(name="y")], weights))
