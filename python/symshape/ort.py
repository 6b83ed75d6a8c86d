"""Gives symshape's shapes to ONNX Runtime's transformer optimiser, which ignores a model's annotations."""

from __future__ import annotations

import contextlib
import functools
import importlib
import inspect
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import onnx

from symshape import _drop_in, _errors, _formula, _inference, _protos

__all__ = ["transformer_shapes"]


@contextlib.contextmanager
def transformer_shapes(**options: Any) -> Iterator[None]:
    """Within the block, and in all threads, `onnxruntime.transformers` takes its shapes from `infer(model, **options)`.

    Where that fails or leaves a rank unknown, there is a ShapeWarning, and the optimiser goes on as it does when its
    own inference fails.
    """
    inspect.signature(_inference.infer).bind(b"", **options)
    # The package puts its own folder on sys.path, and so each of its modules exists under two names.
    modules: list[Any] = [
        importlib.import_module(name) for name in ("onnxruntime.transformers.onnx_model", "onnx_model")
    ]
    originals = [module.SymbolicShapeInferenceHelper for module in modules]
    try:
        for module in modules:
            module.SymbolicShapeInferenceHelper = functools.partial(_Helper, options)
        yield
    finally:
        for module, original in zip(modules, originals, strict=True):
            module.SymbolicShapeInferenceHelper = original


class _ValueInfos(Mapping[str, onnx.ValueInfoProto]):
    def __init__(self, result: _inference.Inference) -> None:
        self._result = result

    def __getitem__(self, name: str) -> onnx.ValueInfoProto:
        value = self._result[name]
        shape = None if value.shape is None else [dim if isinstance(dim, int) else str(dim) for dim in value.shape]
        return onnx.helper.make_tensor_value_info(name, value.elem_type, shape)

    def __iter__(self) -> Iterator[str]:
        return iter(self._result)

    def __len__(self) -> int:
        return len(self._result)


class _Helper:
    """What the optimiser's fusions call."""

    infer_shapes = staticmethod(_drop_in.infer_shapes)

    def __init__(self, options: dict[str, Any], model: onnx.ModelProto) -> None:
        self._options, self._model = options, model
        self._sizes: Mapping[str, int] = {}

    def infer(self, dynamic_axis_mapping: Mapping[str, int]) -> bool:
        self._sizes = dynamic_axis_mapping
        try:
            # Between two fusions, a model has stale annotations and lacks the imports of its new operators.
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", _errors.ShapeWarning)
                self._result = _inference.infer(_protos.bytes_and_reader(self._model)[0], **self._options)
        except _errors.Error as error:
            warnings.warn(f"the optimiser gets no shapes: {error}", _errors.ShapeWarning, stacklevel=2)
            return False
        self.known_vi_ = _ValueInfos(self._result)
        if (index := self._result._outcome.first_incomplete()) is not None:
            value = self._result._value(index)
            warnings.warn(
                f"the optimiser gets no shapes: {value!r}, {value.cause!r}", _errors.ShapeWarning, stacklevel=2
            )
        return index is None

    def get_edge_shape(self, edge: str) -> list[int | str] | None:
        shape = self._result[edge].shape if edge in self._result else None
        return None if shape is None else [self._plain(dim) for dim in shape]

    def compare_shape(self, edge: str, edge_other: str) -> bool:
        shape = self.get_edge_shape(edge)
        return shape is not None and shape == self.get_edge_shape(edge_other)

    def _plain(self, dim: _formula.Dim) -> int | str:
        # Only a lone symbol takes its sample size: formulas that differ may agree at one size.
        return dim if isinstance(dim, int) else self._sizes.get(str(dim), str(dim))
