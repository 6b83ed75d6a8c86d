"""ModelProtos past 2 GB, which protobuf holds in memory but cannot serialize."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from symshape._arguments import serialized
from symshape._errors import LimitError

if TYPE_CHECKING:
    from onnx import ModelProto

_SMALLEST_WEIGHT = 2**16  # elements


def _copy_without(source: Any, target: Any, left_out: str) -> None:
    for field, value in source.ListFields():
        if field.name == left_out:
            continue
        if isinstance(value, int | float | str | bytes):
            setattr(target, field.name, value)
        else:
            getattr(target, field.name).MergeFrom(value)


def bytes_and_reader(model: ModelProto) -> tuple[bytes, Callable[[bytes], ModelProto]]:
    """The model's bytes, if need be with its weights marked as external, and what makes a ModelProto of such bytes."""
    try:
        return serialized(model), type(model).FromString
    except LimitError:
        pass
    light, weights = type(model)(), {}
    _copy_without(model, light, "graph")
    _copy_without(model.graph, light.graph, "initializer")
    for index, tensor in enumerate(model.graph.initializer):
        if math.prod(tensor.dims) < _SMALLEST_WEIGHT:
            light.graph.initializer.append(tensor)
            continue
        weights[index] = tensor
        stand_in = light.graph.initializer.add(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
        stand_in.data_location = tensor.EXTERNAL
        stand_in.external_data.add(key="location", value="weights")

    def read(annotated: bytes) -> ModelProto:
        whole: ModelProto = type(model).FromString(annotated)
        for index, tensor in weights.items():
            whole.graph.initializer[index].CopyFrom(tensor)
        return whole

    return serialized(light), read
