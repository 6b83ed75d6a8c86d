#!/usr/bin/env python3
"""compare.py ROWS_PROGRAM SCHEMAS...: fails on each operator version that has no row, or whose row differs from it."""

import json
import subprocess
import sys
from pathlib import Path

# They wrap a compiled graph, so only their declared types say anything.
OPAQUE = {("com.microsoft", "EPContext"), ("com.microsoft", "Snpe")}
# What ONNX Runtime added after the release that the schemas are from.
NEWER_ATTRIBUTES = {
    ("com.microsoft", "GroupQueryAttention"): {"sliding_window_cache": ["int", 0]},
    ("com.microsoft", "LinearAttention"): {"state_window": ["int", 0]},
    ("com.microsoft", "CausalConvWithState"): {
        "channels_last": ["int", 0],
        "dilation": ["int", 1],
        "state_window": ["int", 0],
    },
    # ONNX Runtime reads those of opset 12 at every opset.
    ("", "Constant"): {
        "sparse_value": ["sparse_tensor", None],
        **{f"value_{kind}": [kind, None] for kind in ("int", "ints", "float", "floats", "string", "strings")},
    },
}


def fewest(schema, side):
    """Optional inputs need no placeholder before an empty variadic one, though the schema counts them."""
    needed = [
        i + max(item.get("min_arity", 1), 1) if item["option"] != "optional" and item.get("min_arity", 1) else 0
        for i, item in enumerate(schema[side])
    ]
    return max(needed, default=0)


def differences(schema, row):
    for side in ("inputs", "outputs"):
        expected = {"fewest": fewest(schema, side), "options": [item["option"] for item in schema[side]]}
        if row[side] != expected:
            yield f"{side} are {row[side]}, not {expected}"
    declared = {a["name"]: [a["type"].replace("type_proto", "type"), a.get("default")] for a in schema["attributes"]}
    declared = NEWER_ATTRIBUTES.get((schema["domain"], schema["op"]), {}) | declared
    for name, ours in row["attributes"].items():
        theirs = declared.get(name)
        # Rows hold no float defaults, because no shape depends on one.
        if theirs and theirs[0] in ("float", "floats", "ints", "strings"):
            theirs = [theirs[0], None]
        if ours != theirs:
            yield f"attribute {name} is {ours}, not {theirs}"


def main(program, *files):
    rows = [json.loads(line) for line in subprocess.check_output([program], text=True).splitlines()]
    schemas = [json.loads(line) for file in files for line in Path(file).read_text().splitlines()]
    schemas = [schema for schema in schemas if (schema["domain"], schema["op"]) not in OPAQUE]
    faults = 0
    for schema in schemas:
        key = (schema["domain"], schema["op"])
        version = schema["since_version"]
        later = [s["since_version"] for s in schemas if (s["domain"], s["op"]) == key and s["since_version"] > version]
        for opset in range(version, min(later, default=version + 30)):
            serving = [r for r in rows if (r["domain"], r["op"]) == key and r["first"] <= opset <= r["last"]]
            found = list(differences(schema, serving[0])) if serving else ["there is no rule"]
            if found:
                faults += 1
                print(f"{key[0] or 'ai.onnx'} {key[1]} at opset {opset}: {'; '.join(found)}")
                break
    print(f"schemas: {len(schemas) - faults} of {len(schemas)} operator versions match their rows")
    return int(faults > 0 or not schemas)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
