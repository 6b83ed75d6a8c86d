"""speed.py MODEL: the processor time of infer_shapes, from ModelProto to ModelProto, beside onnxslim's.

MODEL is a case of the corpus, whose script `folds` invents the weights. The quickest round of each counts.
"""

import copy
import json
import runpy
import sys
import time
from pathlib import Path

import onnx
import symshape
from onnxslim.core import SymbolicShapeInference


def seconds(inference, model):
    # onnxslim annotates its argument.
    model = copy.deepcopy(model)
    start = time.process_time()
    inference.infer_shapes(model, auto_merge=True)
    return time.process_time() - start


def main(case):
    model = runpy.run_path(str(case.parents[2] / "tools/folds"))["with_weights"](case)
    values = json.loads(case.with_suffix(".json").read_text())["values"]
    # The corpus leaves out the outputs' types and ranks, which onnxslim needs.
    for output in model.graph.output:
        recorded = values[output.name]
        output.type.CopyFrom(onnx.helper.make_tensor_type_proto(recorded["dtype"], [None] * len(recorded["shapes"][0])))
    theirs = min(seconds(SymbolicShapeInference, model) for _ in range(3))
    ours = min(seconds(symshape, model) for _ in range(3))
    print(f"{len(model.graph.node)} nodes: onnxslim {theirs:.2f} s, symshape {ours:.4f} s, {theirs / ours:.0f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
