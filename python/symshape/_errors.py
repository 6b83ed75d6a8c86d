"""The exceptions. The native module raises them by their names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from symshape._text import printable

if TYPE_CHECKING:
    from onnx import ModelProto

    from symshape._inference import Inference
    from symshape._records import Node
    from symshape._results import Folding


class Error(Exception):
    """The base of symshape's exceptions. Pickling one keeps its message alone."""

    def __str__(self) -> str:
        return printable(super().__str__())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args


class ArgumentError(Error, ValueError):
    """An option, a name or a size is wrong, or a formula is used where it does not belong."""


class ModelError(Error):
    """The input is not a valid model."""


class FileError(Error, OSError):
    """A file could not be read or written, or was changed while a result needed it."""


class LimitError(Error):
    """The model is past a limit, such as that on memory, or a size does not fit in 64 bits."""


class ContradictionError(Error):
    """The model's shapes contradict each other, so no run succeeds."""

    result: Inference | None = None
    """How far inference got. Its `diagnostics` has every error."""


class RejectedError(Error):
    """The model does not accept these sizes or ranges, or a repair left a dim pinned."""

    result: Folding | None = None
    """How far a repair got. Its `notes` has every pin."""


class IncompleteError(Error):
    """`infer_shapes` left an element type or a rank unknown."""

    node: Node | None = None
    """Where the gap arose. None for an input."""
    result: Inference | None = None
    """All that is known."""
    model: ModelProto | None = None
    """The model, annotated with that."""


class UndecidedError(Error):
    """A comparison of formulas is not known to have the same answer in every run."""


class ShapeWarning(UserWarning):
    """Something is amiss that did not stop the work, such as a declared shape that is false."""
