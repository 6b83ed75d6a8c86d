"""speed.py MODEL: the processor time of infer_shapes, from ModelProto to ModelProto, beside onnxslim's.

MODEL is a case of the corpus, whose script `folds` invents the weights. The quickest round of each counts.
"""

import json
import runpy
import sys
import time
from pathlib import Path

import symshape
from onnxslim.core import SymbolicShapeInference


def seconds(inference, model):
    start = time.process_time()
    inference.infer_shapes(model, auto_merge=True)
    return time.process_time() - start


def main(case):
    model = runpy.run_path(str(case.parents[2] / "tools/folds"))["with_weights"](case)
    values = json.loads(case.with_suffix(".json").read_text())["values"]
    for output in model.graph.output:
        output.type.tensor_type.elem_type = values[output.name]["dtype"]
    theirs = min(seconds(SymbolicShapeInference, model) for _ in range(3))
    ours = min(seconds(symshape, model) for _ in range(3))
    print(f"{len(model.graph.node)} nodes: onnxslim {theirs:.2f} s, symshape {ours:.4f} s, {theirs / ours:.0f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
