"""installed.py CHECKOUT: checks an install, in an environment that has no other package."""

import importlib.metadata
import importlib.util
import subprocess
import sys
from pathlib import Path

import symshape

model = Path(sys.argv[1], "examples/unet.onnxtxt")
assert Path(symshape.__file__).is_relative_to(sys.prefix)
assert not any(map(importlib.util.find_spec, ["onnx", "google", "numpy", "sympy"]))
assert str(symshape.infer(symshape.infer(model).fold().to_bytes())["level3"].shape[2]) == "height // 8"

version = subprocess.check_output([Path(sys.prefix, "bin/symshape"), "--version"], text=True).split()[-1]
assert version == symshape.__version__ == importlib.metadata.version("symshape")
names = {file.name for file in importlib.metadata.files("symshape")}
assert {"py.typed", "_native.pyi", "LICENSE"} <= names
assert not [name for name in names if name.endswith((".a", ".hpp", ".pc", ".cmake"))]
