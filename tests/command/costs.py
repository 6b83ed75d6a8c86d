#!/usr/bin/env python3
"""Holds `cost` against a count from the recorded shapes, and `memory --range` against the recorded peaks.

    costs.py BUILD_FOLDER CASES...

The shapes inside subgraphs and functions are not recorded, so there only the main graph's own nodes are compared.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from math import prod
from pathlib import Path

from corpus import Case, names, parse


def einsum(equation, shapes):
    sizes = {}
    for term, shape in zip(equation.split("->")[0].replace(" ", "").split(","), shapes, strict=True):
        front, _, back = term.partition("...")
        hidden = range(len(shape) - len(front) - len(back), 0, -1)
        for label, size in zip([*front, *hidden, *back], shape, strict=True):
            sizes[label] = max(size, sizes.get(label, 0))
    return prod(sizes.values()) if len(shapes) == 2 else 0


def count(op, ins, outs, attribute):
    """Written from the operators' definitions, where it can be by another route than the library's."""
    if op in ("Conv", "FusedConv", "ConvInteger", "QLinearConv"):
        return outs[0][0] * prod(outs[0][2:]) * prod(ins[3 if op == "QLinearConv" else 1])
    if op == "ConvTranspose":
        return ins[0][0] * prod(ins[0][2:]) * prod(ins[1])
    if op in ("Gemm", "QGemm"):
        return prod(ins[0]) * outs[0][1]
    if op == "MatMulNBits":
        return prod(ins[0]) * attribute("N")
    if "MatMul" in op:
        return prod(outs[0]) * ins[1][-1 if attribute("transB") or len(ins[1]) == 1 else -2]
    if op == "Einsum":
        return einsum(attribute("equation").decode(), ins)
    if op in ("LSTM", "GRU", "RNN"):
        gates, hidden = {"LSTM": 4, "GRU": 3, "RNN": 1}[op], attribute("hidden_size")
        return ins[0][0] * ins[0][1] * ins[1][0] * gates * hidden * (ins[0][2] + hidden)
    if op in ("Attention", "QAttention") and len(ins[1]) == 2:
        batch, length, width = outs[0]
        return batch * length * (prod(ins[1]) + 2 * length * width)
    if op in ("Attention", "MultiHeadAttention", "GroupQueryAttention"):
        return 2 * prod(outs[0]) * (outs[1][2] if len(outs) > 1 else ins[1][-2])
    return 0


def dims_of(tensor):
    dims = []
    for item in tensor.get(1, []):
        # A packed list reads as fields if each number gets a key.
        keyed = b"\x08" + b"".join(bytes([b]) + b"\x08" * (b < 128) for b in item)[:-1] if type(item) is bytes else b""
        dims += parse(keyed)[1] if keyed else [item]
    return dims


class CostCase(Case):
    def ask(self, subcommand, *words):
        command = [self.build / "tools/symshape", subcommand, self.path, "--json", *words]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    def recorded_counts(self, run, shapes):
        graph = parse(parse(self.path.read_bytes())[7][0])
        shapes = {names(t, 8)[0]: dims_of(t) for t in map(parse, graph.get(5, []))} | shapes
        shapes |= {name: value["shapes"][run] for name, value in self.truth["values"].items() if "shapes" in value}
        for index, node in enumerate(self.nodes):
            attributes = {names(a, 1)[0]: (a.get(3) or a.get(4) or [0])[0] for a in map(parse, node.get(5, []))}
            ins, outs = ([shapes.get(name.decode()) for name in node.get(field, [])] for field in (1, 2))
            if node.get(7, [b""])[0] in (b"", b"com.microsoft"):
                yield index, count(names(node, 4)[0], ins, outs, attributes.get)

    def check_cost(self):
        model = parse(self.path.read_bytes())
        if 25 in model:
            return
        is_flat = not any(6 in parse(attribute) for node in self.nodes for attribute in node.get(5, []))
        report = self.ask("cost", *(f"--assume=`{name}` >= 0" for name in self.truth.get("may_be_zero", [])))
        formulas = {entry["node"]["index"]: entry for entry in report["nodes"]}
        left_out = {entry["node"]["index"] for entry in report["uncounted"]}
        for run, (sizes, shapes) in enumerate(self.runs()):
            recorded = {name: n for name, n in self.recorded_counts(run, shapes) if name not in left_out}
            pairs = [
                (name, formulas.get(name, {"multiply_adds": 0, "is_bound": False}), n) for name, n in recorded.items()
            ]
            for name, entry, real in pairs + [("the total", report, sum(recorded.values()))] * is_flat:
                ours = eval(str(entry["multiply_adds"]), {}, sizes)
                self.counts["bounds" if entry["is_bound"] else "totals" if entry is report else "nodes"] += real > 0
                if ours < real or (ours > real and not entry["is_bound"]):
                    self.fail(f"{name} costs {real} in run {run}, but cost gives {ours}")

    def check_range(self):
        runs = list(self.runs())
        ends = {name: [sizes[name] for sizes, _ in runs] for name in runs[0][0]}
        peak = self.ask("memory", *(f"--range={name}={min(n)}:{max(n)}" for name, n in ends.items())).get("peak")
        for run, (_, shapes) in enumerate(runs):
            if (real := self.recorded_peak(shapes, run)) is not None and not peak["unsized_count"]:
                self.counts["peaks"] += 1
                if peak["bytes"] < real:
                    self.fail(f"the bound is {peak['bytes']}, but run {run} needs {real}")


def check_case(path):
    case = CostCase(Path(sys.argv[1]), path)
    case.check_cost()
    case.check_range()
    return case.counts


def main():
    paths = [case for word in sys.argv[2:] for case in sorted(Path(word).rglob("*.onnx")) or [Path(word)]]
    with ProcessPoolExecutor() as pool:
        counts = sum(pool.map(check_case, paths), Counter())
    print("costs:", ", ".join(f"{name} {count}" for name, count in sorted(counts.items())))
    return int(counts["failures"] > 0 or not all(counts[name] for name in ("nodes", "totals", "peaks")))


if __name__ == "__main__":
    sys.exit(main())
