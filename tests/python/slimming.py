"""Slims the corpus's models with onnxslim, with its own inference and then with ours, and runs them in ONNX Runtime.

Needs the script `folds` of the corpus, which invents the weights.
Exit status: 1 if a model that onnxslim slimmed to the same results no longer is.
"""

import argparse
import json
import runpy
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import onnx
import onnxslim
import onnxslim.core
import symshape


def slimmed_nodes(folds, inference, source, runs, tally):
    """How many nodes are left, or why the result is of no use."""

    class Counted:
        @staticmethod
        def infer_shapes(*arguments, **options):
            # onnxslim hides a failure, and turns to ONNX's inference.
            tally["calls"] += 1
            model = inference.infer_shapes(*arguments, **options)
            tally["complete calls"] += 1
            return model

    onnxslim.core.SymbolicShapeInference = Counted
    try:
        model = onnxslim.slim(onnx.load(source))
        onnx.save(model, source.with_name("out.onnx"))
        session = folds["session"](source.with_name("out.onnx"))
        if not all(folds["same"](expected, session.run(None, feed)) for feed, expected in runs):
            return "other results"
    except Exception as error:  # the peers' errors share no narrower base
        return " ".join(str(error).split())[:200]
    return folds["count_nodes"](model)["nodes"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth model")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    folds = runpy.run_path(str(arguments.folder.parents[1] / "tools/folds"))
    warnings.simplefilter("ignore", symshape.ShapeWarning)
    inferences = {"theirs": onnxslim.core.SymbolicShapeInference, "ours": symshape.SymbolicShapeInference}
    tallies, totals = {name: Counter() for name in inferences}, Counter()
    for case in sorted(arguments.folder.glob("*.onnx"))[:: arguments.every]:
        truth, model = json.loads(case.with_suffix(".json").read_text()), folds["with_weights"](case)
        # The corpus leaves out the outputs' types, which onnxslim needs.
        for output in model.graph.output:
            if not output.type.WhichOneof("value") and "shapes" in truth["values"].get(output.name, {}):
                output.type.tensor_type.elem_type = truth["values"][output.name]["dtype"]
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "in.onnx")
            onnx.save(model, source)
            runs = folds["references"](source, truth)
            totals["models" if runs else "that do not run"] += 1
            if not runs:
                continue
            left = {name: slimmed_nodes(folds, each, source, runs, tallies[name]) for name, each in inferences.items()}
        good = [name for name in left if isinstance(left[name], int)]
        for name in good:
            tallies[name].update({"slimmed": 1, "nodes where both did": left[name] if len(good) == 2 else 0})
        totals["lost"] += good == ["theirs"]
        if len(good) < 2:
            print(f"{case.name}: {left}", flush=True)
    print(f"slimming: {dict(totals)}", *(f"{name}: {dict(tally)}" for name, tally in tallies.items()), sep="\n  ")
    return int(totals["lost"] > 0 or not tallies["ours"]["complete calls"])


if __name__ == "__main__":
    sys.exit(main())
