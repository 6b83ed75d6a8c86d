#!/usr/bin/env python3
"""Runs the shapes that `check --range` prints for trtexec in ONNX Runtime.

    profiles.py TOOL FOLDS CASES...

FOLDS is the corpus's script, which invents the weights. Each range is a little wider than the recorded sizes.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import onnx


def ranges_for(tool, case, bindings):
    """A symbol that follows from the others gets none."""
    symbols = json.loads(subprocess.run([tool, "infer", case, "--json"], capture_output=True, check=True).stdout)
    for name in (s["name"] for s in symbols["symbols"] if s["determined"] == s["name"] and s["name"] in bindings[0]):
        sizes = sorted(binding[name] for binding in bindings)
        yield f"--range={name}={max(sizes[0] - 3, 1)}:{sizes[1] + 1}:{sizes[-1] + 3}"


def main():
    tool, folds, counts = sys.argv[1], runpy.run_path(sys.argv[2]), Counter()
    for case in (case for word in sys.argv[3:] for case in sorted(Path(word).rglob("*.onnx")) or [Path(word)]):
        truth = json.loads(case.with_suffix(".json").read_text())
        ranges = list(ranges_for(tool, case, truth["bindings"]))
        report = json.loads(subprocess.run([tool, "check", case, "--json", *ranges], capture_output=True).stdout)
        if not ranges or not report["minimum"]["trtexec"]:
            counts["without flags"] += 1
            continue
        model = folds["with_weights"](case)
        with tempfile.TemporaryDirectory() as folder:
            onnx.save(model, path := Path(folder) / "model.onnx")
            session = folds["session"](path)
            # Invented contents do not suit every model, whatever the sizes.
            try:
                session.run(None, next(folds["feeds"](model, truth)))
            except Exception:
                counts["without inputs"] += 1
                continue
            for corner in ("minimum", "usual", "maximum"):
                sizes = ", ".join(f"{name}={size}" for name, size in report[corner]["nearest"].items())
                is_warned = any(message["text"].startswith(f"at {sizes}: ") for message in report["diagnostics"])
                items = (item.rsplit(":", 1) for item in report[corner]["trtexec"].split("=", 1)[1].split(","))
                shapes = {name.strip("'"): [[int(size) for size in dims.split("x")]] for name, dims in items}
                try:
                    session.run(None, next(folds["feeds"](model, {"bindings": [{}], "inputs": shapes})))
                    counts["ran as given" if report[corner]["accepted"] else "ran as mended"] += 1
                except Exception as error:
                    counts["failed as warned" if is_warned else "failed"] += 1
                    print(f"{case.name}: {sizes}: {str(error)[-100:]}")
    print("profiles:", dict(counts))
    return int(counts["failed"] > 0 or not counts["ran as given"] or not counts["ran as mended"])


if __name__ == "__main__":
    sys.exit(main())
