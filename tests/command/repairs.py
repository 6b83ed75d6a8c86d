#!/usr/bin/env python3
"""Makes each model static, repairs it, and runs the result at other sizes in ONNX Runtime.

A model with a batch symbol is folded at batch 1, repaired, and compared with the original. With --fixed its other
symbols are set too, and with --free-sizes those are freed instead of the batch. A model whose inputs all start with 1
is repaired as it is, and a batch is compared with its samples, run one by one.

Needs numpy, onnx, onnxruntime, and the script `folds` of the corpus, which invents the weights.
Exit status: 1 if a repair exits 0 and is wrong, or if --least is missed.
"""

from __future__ import annotations

import argparse
import json
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx

Feed = dict[str, np.ndarray]
Sizes = dict[str, int]
BATCH_NAMES = ("batch", "batch_size", "rows", "texts", "images", "N", "B")


@dataclass
class Input:
    name: str
    dtype: np.dtype
    dims: list[int | str]

    def shape(self, sizes: Sizes) -> list[int | str]:
        return [sizes.get(dim, dim) if isinstance(dim, str) else dim for dim in self.dims]

    def invent(self, sizes: Sizes, rng: np.random.Generator) -> np.ndarray:
        """Every sample differs, and so does the length of its mask."""
        shape = [int(size) for size in self.shape(sizes)]
        if "mask" in self.name and len(shape) == 2:
            lengths = np.maximum(shape[1] - np.arange(shape[0]), 1)
            return (np.arange(shape[1]) < lengths[:, None]).astype(self.dtype)
        if self.dtype.kind == "f":
            return np.asarray(rng.standard_normal(shape)).astype(self.dtype)
        most = 2 if "type" in self.name or self.dtype.kind == "b" else 8
        return np.asarray(rng.integers("length" in self.name, most, shape)).astype(self.dtype)


def inputs_of(model: onnx.ModelProto) -> Iterator[Input]:
    weights = {tensor.name for tensor in model.graph.initializer}
    for info in model.graph.input:
        tensor = info.type.tensor_type
        if info.name not in weights:
            dims = [dim.dim_param or dim.dim_value or f"{info.name}:{i}" for i, dim in enumerate(tensor.shape.dim)]
            yield Input(info.name, onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type), dims)


class Trial:
    def __init__(self, args: argparse.Namespace, case: Path, scratch: Path) -> None:
        self.args, self.folds = args, args.folds
        self.truth = json.loads(case.with_suffix(".json").read_text())
        self.source, self.static, self.repaired = (
            scratch / f"{name}.onnx" for name in ("source", "static", "repaired")
        )
        model = self.folds["with_weights"](case)
        onnx.save(model, self.source)
        self.inputs = list(inputs_of(model))
        self.rng = np.random.default_rng(0)

    def feed(self, sizes: Sizes) -> Feed:
        return {each.name: each.invent(sizes, self.rng) for each in self.inputs}

    def fold(self, source: Path, out: Path, sizes: Sizes, *words: str) -> subprocess.CompletedProcess[str]:
        shapes = [f"--input-shape={each.name}={','.join(map(str, each.shape(sizes)))}" for each in self.inputs]
        command = [self.args.tool, "fold", source, "-o", out, *shapes, *words]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)

    def plan_dynamic(self, batches: list[str]) -> tuple[Sizes, list[tuple[Feed, list[Any]]]]:
        bindings: list[Sizes] = self.truth["bindings"]
        # Sizes of 1 are the hard case for a batch, and an empty cache leaves nothing to free.
        first = max(bindings, key=lambda sizes: min(sizes.values())) if self.args.free_sizes else bindings[0]
        one = dict.fromkeys(batches, 1)
        if self.args.free_sizes:
            old, kept, others = first | one, one, [sizes | one for sizes in bindings]
        else:
            kept = {name: size for name, size in first.items() if self.args.fixed and name not in batches}
            old = kept | dict.fromkeys(batches, self.args.batch)
            others = [
                sizes | kept | {name: count + i for i, name in enumerate(batches)}
                for sizes, count in zip(bindings, (2, 3, 1, 5), strict=False)
            ]
        original, runs = self.folds["session"](self.source), []
        for feed in map(self.feed, others):
            try:
                runs.append((feed, original.run(None, feed)))
            except Exception:  # noqa: S112 - the original refuses these sizes
                continue
        is_steady = all(self.folds["same"](expected, original.run(None, feed)) for feed, expected in runs[:1])
        if not is_steady or self.fold(self.source, self.static, old).returncode:
            runs.clear()
        return kept, runs

    def plan_static(self) -> tuple[Sizes, list[tuple[Feed, list[Any]]]]:
        self.static = self.source
        for each in self.inputs:
            each.dims[0] = "batch"
        sizes = self.truth["bindings"][0] | {"batch": 3}
        original, feed = self.folds["session"](self.source), self.feed(sizes)
        samples = [original.run(None, {name: array[i : i + 1] for name, array in feed.items()}) for i in range(3)]
        return {}, [(feed, [np.concatenate(parts) for parts in zip(*samples, strict=True)])]

    def judge(self) -> tuple[str, str]:
        batches = [name for name in BATCH_NAMES if any(name in each.dims for each in self.inputs)]
        if not batches and (self.args.free_sizes or any(each.dims[:1] != [1] for each in self.inputs)):
            return "skipped", "it has no batch"
        try:
            kept, runs = self.plan_dynamic(batches) if batches else self.plan_static()
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            return "skipped", str(error)
        if not runs:
            return "skipped", "it does not run, or gives other results each time"
        done = self.fold(self.static, self.repaired, kept, "--repair")
        if "nothing to repair" in done.stderr:
            return "skipped", "no dim is freed"
        if done.returncode:
            return "refused" if done.returncode == 1 else "wrong", done.stderr
        return self.compare(runs)

    def compare(self, runs: list[tuple[Feed, list[Any]]]) -> tuple[str, str]:
        verdict = "right"
        for feed, expected in runs:
            shapes = {name: ",".join(map(str, array.shape)) for name, array in feed.items()}
            try:
                if not self.folds["same"](expected, self.folds["session"](self.repaired).run(None, feed)):
                    return "wrong", f"other results at {shapes}"
            except Exception as error:  # as above
                words = [f"--input-shape={name}={dims}" for name, dims in shapes.items()]
                check = subprocess.run(
                    [self.args.tool, "check", self.repaired, *words], capture_output=True, check=False
                )
                if not self.args.free_sizes or check.returncode != 1:
                    return "wrong", str(error)
                verdict = "restricted"
        return verdict, ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tool", required=True)
    parser.add_argument("--folds", default="../shared/tools/folds", type=runpy.run_path)
    parser.add_argument("--batch", type=int, default=1, help="of the static model")
    parser.add_argument("--fixed", action="store_true")
    parser.add_argument("--free-sizes", action="store_true")
    parser.add_argument("--show", action="store_true", help="print why a model is refused or skipped")
    parser.add_argument("--least", type=float, default=0, metavar="PERCENT", help="that must be right")
    parser.add_argument("cases", nargs="+", type=Path)
    args = parser.parse_args()

    counts: Counter[str] = Counter()
    for case in (case for path in args.cases for case in (sorted(path.rglob("*.onnx")) if path.is_dir() else [path])):
        with tempfile.TemporaryDirectory() as scratch:
            verdict, why = Trial(args, case, Path(scratch)).judge()
        counts[verdict] += 1
        if verdict == "wrong" or (args.show and verdict != "right"):
            print(f"{case.name}: {verdict}: {' '.join(why.split())[:400]}", flush=True)
    tried = counts.total() - counts["skipped"]
    share = 100 * counts["right"] / max(tried, 1)
    rest = ", ".join(f"{counts[verdict]} {verdict}" for verdict in ("restricted", "refused", "wrong", "skipped"))
    print(f"repairs: {counts['right']} of {tried} right ({share:.1f}%), {rest}")
    return int(counts["wrong"] > 0 or not tried or share < args.least)


if __name__ == "__main__":
    sys.exit(main())
