"""Symbolic shape inference for ONNX models.

Start with `infer`, or with `infer_shapes` in place of the function of that name in onnxslim or ONNX Runtime.
"""

from symshape import _native
from symshape._drop_in import ShapeInferencer, SymbolicShapeInference, infer_shapes
from symshape._errors import (
    ArgumentError,
    ContradictionError,
    Error,
    FileError,
    IncompleteError,
    LimitError,
    ModelError,
    RejectedError,
    ShapeWarning,
    UndecidedError,
)
from symshape._formula import Dim, Formula, maximum, minimum
from symshape._inference import Inference, infer
from symshape._records import (
    Assumption,
    ByteCount,
    Cost,
    Diagnostic,
    Leftover,
    Memory,
    Node,
    NodeCost,
    NodeCounts,
    Note,
    Peak,
    Place,
    Plan,
    Requirement,
    Step,
    Symbol,
    Type,
    Unknown,
    Value,
    Verdict,
)
from symshape._report import Report
from symshape._results import Folding
from symshape._rules import Rule, RuleContext, rule

__version__: str = _native.version

__all__ = [
    "ArgumentError",
    "Assumption",
    "ByteCount",
    "ContradictionError",
    "Cost",
    "Diagnostic",
    "Dim",
    "Error",
    "FileError",
    "Folding",
    "Formula",
    "IncompleteError",
    "Inference",
    "Leftover",
    "LimitError",
    "Memory",
    "ModelError",
    "Node",
    "NodeCost",
    "NodeCounts",
    "Note",
    "Peak",
    "Place",
    "Plan",
    "RejectedError",
    "Report",
    "Requirement",
    "Rule",
    "RuleContext",
    "ShapeInferencer",
    "ShapeWarning",
    "Step",
    "Symbol",
    "SymbolicShapeInference",
    "Type",
    "UndecidedError",
    "Unknown",
    "Value",
    "Verdict",
    "infer",
    "infer_shapes",
    "maximum",
    "minimum",
    "rule",
]

# So that tracebacks and pickles name no private module.
for _name in __all__:
    if _name != "Dim":
        globals()[_name].__module__ = __name__
