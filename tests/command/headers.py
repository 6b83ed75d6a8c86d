#!/usr/bin/env python3
"""Holds generated headers against the recorded shapes, against `check`, and against the planner's own offsets.

    headers.py BUILD_FOLDER CASES...

Each header must compile without a warning under gcc and clang, and runs under UBSan.
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from corpus import Case

STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Wshadow", "-Werror"]
DRIVER = Path(__file__).with_name("header_driver.c")


class HeaderCase(Case):
    def symshape(self, subcommand, sizes, *words):
        words = [*words, *self.truth.get("options", []), *(f"--set={name}={size}" for name, size in sizes.items())]
        words += [f"--assume=`{name}` >= 0" for name in self.truth.get("may_be_zero", [])]
        command = [self.build / "tools/symshape", subcommand, self.path, "--json", *words]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    def answers(self, folder, words, requests):
        """For each request: the fault's text, or the arena's bytes and each value's row. None without a header."""
        if error := self.symshape("generate", {}, "-o", folder / "model.h", *words)["error"]:
            self.counts["without a bound"] += 1
            if not words or "has no bound" not in error["message"]:
                self.fail(error["message"])
            return None
        (folder / "use.c").write_text('#include "model.h"\n')
        for compiler in ("gcc", "clang-19"):
            subprocess.run([compiler, *STRICT, "-ffreestanding", "-fsyntax-only", folder / "use.c"], check=True)
        sanitized = ["-fsanitize=undefined,bounds-strict", "-fno-sanitize-recover=all"]
        subprocess.run(["gcc", *STRICT, *sanitized, "-I", folder, DRIVER, "-o", folder / "run"], check=True)
        lines = "".join(" ".join(str(sizes[name]) for name in self.symbols) + "\n" for sizes in requests)
        answers = []
        for block in subprocess.check_output([folder / "run"], input=lines, text=True).split("\n\n")[:-1]:
            first, *rows = (line.split("\t") for line in block.split("\n"))
            # Values of different subgraphs may have one name. The recorded ones are the main graph's.
            counts = Counter(row[0] for row in rows)
            values = {row[0]: [json.loads(cell) for cell in row[1:]] for row in rows if counts[row[0]] == 1}
            answers.append((int(first[0]), values) if first[0].isdigit() else first[0])
        self.counts["headers"] += 1
        return answers

    def compare_runs(self, runs, answers):
        for run, answer in enumerate(answers[: len(runs)]):
            if isinstance(answer, str):
                self.fail(f"run {run} is refused: {answer}")
                continue
            known = {name: row[0] for name, row in answer[1].items() if row[0] is not None}
            self.compare("header", run, {name: [None if n < 0 else n for n in dims] for name, dims in known.items()})

    def compare_plan(self, answer, plan):
        arena_bytes, values = answer
        places = [(values[v["name"]][2:], [v["offset"], v["bytes"]]) for v in plan["values"] if v["name"] in values]
        self.counts["offsets"] += len(places)
        if arena_bytes != plan["arena_bytes"] or any(ours != theirs for ours, theirs in places):
            self.fail("the offsets are not those of the plan")

    def compare_elements(self, answer, sizes):
        for value in self.symshape("show", sizes)["values"]:
            elements = answer[1].get(value["name"], [None] * 2)[1]
            if elements and not value["inside"] and all(isinstance(n, int) for n in value["elements"] or [None]):
                self.counts["size tensors"] += 1
                if elements != value["elements"]:
                    self.fail(f"{value['name']} holds {elements}, but {value['elements']} with the sizes set")

    def compare_verdicts(self, requests, answers):
        for sizes, answer in zip(requests, answers, strict=True):
            is_accepted = self.symshape("check", sizes)["error"] is None
            self.counts["accepted" if is_accepted else "refused"] += 1
            # With numbers, `check` can follow rounding that no formula follows, and so refuse more.
            if self.has_inexact_floats and not is_accepted and not isinstance(answer, str):
                self.counts["refused by check alone"] += 1
            elif is_accepted == isinstance(answer, str):
                self.fail(f"check {'accepts' if is_accepted else 'refuses'} {sizes}, unlike the header")

    def check(self):
        # A value whose rank differs from run to run has no list of dims.
        values = self.truth["values"].items()
        self.truth["values"] = {name: v for name, v in values if len(set(map(len, v.get("shapes", [])))) == 1}
        report = self.symshape("infer", {})
        self.symbols = [s["name"] for s in report["symbols"] if not s["opaque"]]
        self.has_inexact_floats = any(unknown["reason"] == "inexact_float" for unknown in report["unknowns"])
        runs = [{name: sizes[name] for name in self.symbols} for sizes, _ in self.runs()]
        dice = random.Random(self.path.name)
        others = self.truth.get("accepted", [])[:3] + self.truth.get("rejected", [])[:5]
        others = [runs[0] | sizes for sizes in others if 0 not in sizes.values()]
        others += [{name: size + dice.choice([0, 0, 1, 8, 600]) for name, size in runs[0].items()} for _ in range(4)]
        ranges = [f"--range={name}={min(r[name] for r in runs)}:{max(r[name] for r in runs)}" for name in self.symbols]
        with tempfile.TemporaryDirectory() as folder:
            if answers := self.answers(Path(folder), [], runs + others):
                self.compare_runs(runs, answers)
                self.compare_verdicts(others, answers[len(runs) :])
                self.compare_elements(answers[0], runs[0])
                if not self.truth.get("options") and not self.truth.get("may_be_zero"):
                    words = [f"{name}={size}" for name, size in runs[0].items()]
                    layout = [self.build / "tests/bench/symshape-layout", "plan", self.path, *words]
                    self.compare_plan(answers[0], json.loads(subprocess.check_output(layout)))
            if ranges and (answers := self.answers(Path(folder), ranges, runs)):
                self.compare_runs(runs, answers)
                self.compare_plan(answers[0], self.symshape("plan", {}, *ranges))
        if self.counts["header gaps"]:
            self.fail("the header lacks recorded shapes")
        return self.counts


def check_case(path):
    return HeaderCase(Path(sys.argv[1]), path).check()


def main():
    paths = [case for word in sys.argv[2:] for case in sorted(Path(word).rglob("*.onnx")) or [Path(word)]]
    with ProcessPoolExecutor() as pool:
        counts = sum(pool.map(check_case, paths), Counter())
    print("headers:", ", ".join(f"{name} {count}" for name, count in sorted(counts.items())))
    is_thorough = all(counts[name] for name in ("header exact", "offsets", "size tensors", "accepted", "refused"))
    return int(counts["failures"] > 0 or not is_thorough)


if __name__ == "__main__":
    sys.exit(main())
