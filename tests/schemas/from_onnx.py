"""from_onnx.py FOLDER: writes the installed onnx package's schemas, a file a domain, for compare.py and defaults.py."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import onnx


def parameter(formal):
    return {"option": formal.option.name.lower(), "min_arity": formal.min_arity}


def attribute(declared):
    entry = {"name": declared.name, "type": declared.type.name.lower()}
    if declared.default_value.type:
        entry["default"] = onnx.helper.get_attribute_value(declared.default_value)
    return entry


def main(folder):
    lines = defaultdict(list)
    for schema in onnx.defs.get_all_schemas_with_history():
        entry = {
            "domain": schema.domain,
            "op": schema.name,
            "since_version": schema.since_version,
            "inputs": [parameter(formal) for formal in schema.inputs],
            "outputs": [parameter(formal) for formal in schema.outputs],
            "attributes": [attribute(declared) for declared in schema.attributes.values()],
        }
        lines[schema.domain or "ai.onnx"].append(json.dumps(entry, default=bytes.decode) + "\n")
    for domain, entries in lines.items():
        Path(folder, f"{domain}.jsonl").write_text("".join(entries))


if __name__ == "__main__":
    main(*sys.argv[1:])
