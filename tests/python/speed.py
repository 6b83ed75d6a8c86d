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


def compare(title, model, values):
    # The corpus leaves out the outputs' types and ranks, which onnxslim needs.
    for output in model.graph.output:
        recorded = values[output.name]
        output.type.CopyFrom(onnx.helper.make_tensor_type_proto(recorded["dtype"], [None] * len(recorded["shapes"][0])))
    theirs, ours = (min(seconds(each, model) for _ in range(5)) for each in (SymbolicShapeInference, symshape))
    print(f"{title}, {model.ByteSize()} bytes: onnxslim {theirs:.2f} s, ours {ours:.4f} s, {theirs / ours:.0f} times")


def main(case):
    values = json.loads(case.with_suffix(".json").read_text())["values"]
    compare("as it is", onnx.load(case, load_external_data=False), values)
    compare("with weights", runpy.run_path(str(case.parents[2] / "tools/folds"))["with_weights"](case), values)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
