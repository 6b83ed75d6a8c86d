#!/usr/bin/env python3
"""Holds the evaluator, inference with fixed sizes and the memory peak against the corpus's recorded shapes.

    corpus.py BUILD_FOLDER CASES...

Only a dim that depends on contents may lack a size, and then its bound must hold.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

# By TensorProto.DataType. Strings have no size.
BITS = {1: 32, 2: 8, 3: 8, 4: 16, 5: 16, 6: 32, 7: 64, 9: 8, 10: 16, 11: 64, 12: 32, 13: 64, 16: 16, 21: 4, 22: 4}
LEAST_PEAKS = 50

Message = dict[int, list[Any]]


def parse(data: bytes) -> Message:
    """A protobuf message's fields by number, read without any of the project's code."""
    at = 0

    def varint() -> int:
        nonlocal at
        value = shift = 0
        while data[at] & 0x80:
            value |= (data[at] & 0x7F) << shift
            at, shift = at + 1, shift + 7
        at += 1
        return value | data[at - 1] << shift

    fields: Message = {}
    while at < len(data):
        number, wire_type = divmod(varint(), 8)
        if wire_type == 0:
            fields.setdefault(number, []).append(varint())
        else:
            size = varint() if wire_type == 2 else {1: 8, 5: 4}[wire_type]
            fields.setdefault(number, []).append(data[at : at + size])
            at += size
    return fields


def names(message: Message, field: int) -> list[str]:
    return [name.decode() for name in message.get(field, []) if name]


class Case:
    def __init__(self, build: Path, path: Path) -> None:
        self.build, self.path = build, path
        self.truth = json.loads(path.with_suffix(".json").read_text())
        self.counts: Counter[str] = Counter()
        graph = parse(parse(path.read_bytes())[7][0])
        self.nodes = [parse(node) for node in graph.get(1, [])]
        self.outputs = {names(parse(output), 1)[0] for output in graph[12]}
        self.inputs = self.symshape("infer", {})["inputs"]

    def fail(self, text: str) -> None:
        self.counts["failures"] += 1
        if self.counts["failures"] <= 3:
            print(f"{self.path.name}: {text}", flush=True)

    def symshape(self, subcommand: str, sizes: dict[str, int]) -> Any:
        words = [f"--set={name}={size}" for name, size in sizes.items()]
        command = [str(self.build / "tools/symshape"), subcommand, str(self.path), "--json", *words]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    def runs(self) -> Iterator[tuple[dict[str, int], dict[str, list[int]]]]:
        """Each run's sizes of symbols and shapes of inputs."""
        for run, binding in enumerate(self.truth["bindings"]):
            sizes = dict(binding)
            for value in self.inputs:
                if recorded := self.truth.get("inputs", {}).get(value["name"]):
                    pairs = zip(value["shape"], recorded[run], strict=True)
                    sizes |= {dim: size for dim, size in pairs if isinstance(dim, str)}
            yield sizes, {value["name"]: [sizes.get(dim, dim) for dim in value["shape"] or []] for value in self.inputs}

    def compare(self, method: str, run: int, shapes: dict[str, Any]) -> None:
        for name, value in self.truth["values"].items():
            if "shapes" not in value or value.get("open") == "rank":
                continue
            real, got = value["shapes"][run], shapes.get(name)
            if got == real:
                self.counts[f"{method} exact"] += 1
            elif got is not None and (len(got) != len(real) or not all(map(allows, got, real))):
                self.fail(f"{method} gives {name} the shape {got} in run {run}, but it was {real}")
            elif "open" not in value:
                self.counts[f"{method} gaps"] += 1

    def check(self) -> Counter[str]:
        runs = list(self.runs())
        assumptions = [f"`{name}` >= 0" for name in self.truth.get("may_be_zero", [])]
        lines = [" ".join(str(n) for shape in shapes.values() for n in (len(shape), *shape)) for _, shapes in runs]
        command = [str(self.build / "tests/bench/symshape-evaluate"), str(self.path), *assumptions]
        answers = subprocess.check_output(command, input="\n".join(lines) + "\n", text=True).splitlines()
        for run, ((sizes, shapes), line) in enumerate(zip(runs, answers, strict=True)):
            answer, fixed = json.loads(line), self.symshape("show", sizes)
            if isinstance(answer, str) or fixed["error"]:
                self.fail(f"run {run} is refused: {fixed['error'] or answer}")
                continue
            self.compare("evaluator", run, answer)
            self.compare("--set", run, {v["name"]: v["shape"] for v in fixed["values"] if not v["inside"]})
            if run == 0:
                self.check_peak(sizes, shapes)
        return self.counts

    def recorded_peak(self, input_shapes: dict[str, list[int]], run: int = 0) -> int | None:
        """None where the recorded shapes do not tell it: with subgraphs, strings, containers or open dims."""
        has_subgraphs = any(6 in parse(attribute) for node in self.nodes for attribute in node.get(5, []))
        values = self.truth["values"]
        bits = {"float": 32, "int64": 64, "int32": 32, "bool": 8, "float16": 16, "double": 64, "uint8": 8}
        if has_subgraphs or any("open" in v or "shapes" not in v or v["dtype"] not in BITS for v in values.values()):
            return None
        size = {name: (math.prod(v["shapes"][run]) * BITS[v["dtype"]] + 7) // 8 for name, v in values.items()}
        live = {v["name"]: math.prod(input_shapes[v["name"]]) * bits[v["dtype"]] // 8 for v in self.inputs}
        uses = Counter(name for node in self.nodes for name in names(node, 1))
        peak = 0
        for node in self.nodes:
            if names(node, 4) != ["Constant"]:
                live |= {name: size[name] for name in names(node, 2)}
            peak = max(peak, sum(live.values()))
            uses.subtract(names(node, 1))
            live = {name: count for name, count in live.items() if uses[name] or name in self.outputs}
        return peak

    def check_peak(self, sizes: dict[str, int], input_shapes: dict[str, list[int]]) -> None:
        if (recorded := self.recorded_peak(input_shapes)) is None:
            return
        peak = self.symshape("memory", sizes)["peak"]
        if peak["unsized_count"] or peak["is_bound"]:
            return
        self.counts["peaks"] += 1
        if peak["bytes"] != recorded:
            self.fail(f"the peak is {peak['bytes']}, but the recorded shapes give {recorded}")


def allows(dim: Any, real: int) -> bool:
    return real <= dim[0] if isinstance(dim, list) else not isinstance(dim, int) or dim == real


def check_case(path: Path) -> Counter[str]:
    return Case(Path(sys.argv[1]), path).check()


def main() -> int:
    paths = [case for word in sys.argv[2:] for case in sorted(Path(word).rglob("*.onnx")) or [Path(word)]]
    with ProcessPoolExecutor() as pool:
        counts = sum(pool.map(check_case, paths), Counter())
    is_complete = counts["peaks"] >= LEAST_PEAKS
    for method in ("evaluator", "--set"):
        exact, gaps = counts[f"{method} exact"], counts[f"{method} gaps"]
        print(f"{method}: {exact} shapes as recorded, {gaps} with a gap")
        is_complete &= gaps == 0
    print(f"memory: {counts['peaks']} peaks compared; {counts['failures']} failures in all")
    return int(counts["failures"] > 0 or not is_complete)


if __name__ == "__main__":
    sys.exit(main())
