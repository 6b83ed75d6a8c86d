"""The entry points that the SymPy-based tools have."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from symshape._arguments import is_proto
from symshape._errors import IncompleteError
from symshape._inference import infer
from symshape._protos import bytes_and_reader

if TYPE_CHECKING:
    from onnx import ModelProto


def infer_shapes(
    in_mp: ModelProto,
    int_max: int = 2**31 - 1,
    auto_merge: bool = False,
    guess_output_rank: bool = False,
    verbose: int = 0,
) -> ModelProto:
    """Returns a new ModelProto with every value's type and shape, and leaves `in_mp` as it is.

    The options are those of `infer`. With `verbose`, a summary goes to the logger "symshape", at level INFO.

    Raises:
        IncompleteError: An element type or a rank stays unknown in the main graph. It has the partial result.
        Error: As from `infer`.
    """
    if not is_proto(in_mp):
        raise TypeError(f"in_mp must be a ModelProto, not {type(in_mp).__name__}; symshape.infer takes paths and bytes")
    model, read = bytes_and_reader(in_mp)
    result = infer(model, int_max=int_max, auto_merge=auto_merge, guess_output_rank=guess_output_rank)
    if verbose:
        logging.getLogger("symshape").info("inferred:\n%r", result)
    annotated = result.to_bytes()
    index = result._outcome.first_incomplete()
    if index is None:
        # One copy of the weights less at the peak.
        del model, result
        return read(annotated)
    value = result._value(index)
    node = value.cause.node if value.cause else value.node
    reason = (f" at {node}" if node else "") + (f": {value.cause}" if value.cause else "")
    error = IncompleteError(f"Incomplete symbolic shape inference{reason}; '{value.name}' is {value}")
    error.node, error.result, error.model = node, result, read(annotated)
    raise error


class SymbolicShapeInference:
    """Holds `infer_shapes`, for code that calls it through a class."""

    infer_shapes = staticmethod(infer_shapes)


class ShapeInferencer(SymbolicShapeInference):
    """The same, under onnxslim's newer name."""
