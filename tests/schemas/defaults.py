#!/usr/bin/env python3
"""defaults.py PROGRAM SCHEMAS: fails on each attribute of ai.onnx whose default is missing, differs or is made up."""

import json
import struct
import subprocess
import sys
from pathlib import Path

# The first schema of GRU has a slip of the pen.
MISSPELT = {"foward": "forward"}


def exact(items):
    """An integer never equals a float, and floats count as float32."""
    return [struct.pack("f", item) if isinstance(item, float) else item for item in items]


def declared_defaults(schema):
    defaults = {}
    for attribute in schema["attributes"]:
        default = attribute.get("default", [])
        items = default if isinstance(default, list) else [MISSPELT.get(default, default)]
        defaults[attribute["name"]] = [float(item) for item in items] if "float" in attribute["type"] else items
    return defaults


def cases(schemas):
    """Each operator at each opset, with the names of all its versions; at the first, with every operator's names."""
    every_name = {attribute["name"] for schema in schemas for attribute in schema["attributes"]}
    newest = max(schema["since_version"] for schema in schemas)
    for schema in schemas:
        versions = [other for other in schemas if other["op"] == schema["op"]]
        own_names = {attribute["name"] for version in versions for attribute in version["attributes"]}
        first = schema["since_version"]
        end = min((v["since_version"] for v in versions if v["since_version"] > first), default=newest + 1)
        for opset in range(first, end):
            yield schema, opset, sorted(every_name if opset == first else own_names)


def main(program, file):
    schemas = [json.loads(line) for line in Path(file).read_text().splitlines()]
    asked = list(cases([schema for schema in schemas if not schema["domain"]]))
    questions = "".join(f"{schema['op']} {opset} {' '.join(names)}\n" for schema, opset, names in asked)
    answers = subprocess.check_output([program], input=questions, text=True).splitlines()
    faults = matches = 0
    for (schema, opset, _), answer in zip(asked, answers, strict=True):
        declared = declared_defaults(schema)
        for name, *ours in json.loads(answer):
            theirs = declared.get(name, [])
            if exact(ours) != exact(theirs):
                faults += 1
                print(f"{schema['op']} at opset {opset}: the default of {name} is {ours}, not {theirs}")
            elif ours:
                matches += 1
    print(f"defaults: {matches} match and {faults} differ, in {len(asked)} pairs of an operator and an opset")
    return int(faults > 0 or not matches)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
