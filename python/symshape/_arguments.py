"""Checks what callers give, and puts it in the native module's terms."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from symshape import _native
from symshape._errors import ArgumentError, LimitError

if TYPE_CHECKING:
    from onnx import ModelProto

Path: TypeAlias = "str | os.PathLike[str] | os.PathLike[bytes]"
Model: TypeAlias = "Path | bytes | bytearray | memoryview | ModelProto"
Shapes: TypeAlias = Mapping[str, str | Sequence[int | str | None]]
Contents: TypeAlias = Mapping[str, str | float | Sequence[float | str | None]]


def integer(number: SupportsIndex, what: str, low: int = -(2**63), high: int = 2**63 - 1) -> int:
    value = operator.index(number)
    if not low <= value <= high:
        raise ArgumentError(f"{what} must be from {low} to {high}")
    return value


def text(given: object, what: str) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{what} must be a str, not {type(given).__name__}")
    try:
        given.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        raise ArgumentError(f"{what} has a surrogate that stands for no byte") from None
    return given


def choice(word: str, what: str, words: tuple[str, ...]) -> int:
    """The number of the library's enumerator."""
    if word not in words:
        raise ArgumentError(f"{what} must be one of {', '.join(map(repr, words))}, not {word!r}")
    return words.index(word)


def several(given: Any, single: type | tuple[type, ...]) -> tuple[Any, ...]:
    return (given,) if isinstance(given, single) else tuple(given)


def path_bytes(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError("a path has a zero byte")
    # To the library, "-" is a standard stream.
    return b"./-" if encoded == b"-" else encoded


def size_pairs(sizes: Mapping[str, int] | None) -> tuple[tuple[str, int], ...]:
    return tuple((text(name, "a symbol's name"), integer(size, "a size")) for name, size in (sizes or {}).items())


def list_pairs(lists: Shapes | Contents | None) -> tuple[tuple[str, str], ...]:
    return tuple((text(name, "an input's name"), _joined(items)) for name, items in (lists or {}).items())


def _joined(items: Any) -> str:
    if isinstance(items, str):
        return text(items, "a list of sizes")
    if hasattr(items, "tolist"):
        items = items.tolist()
    if isinstance(items, Iterable):
        return ",".join(_word(item) if isinstance(item, str) else _joined(item) for item in items)
    if isinstance(items, bool):
        return str(items).lower()
    return "?" if items is None else repr(items if isinstance(items, float) else operator.index(items))


def _word(name: str) -> str:
    if not name or "," in name:
        raise ArgumentError(f"{name!r} cannot be the name of a size")
    return text(name, "a name")


def is_proto(model: object) -> bool:
    """Without importing onnx or protobuf."""
    return getattr(getattr(model, "DESCRIPTOR", None), "name", None) == "ModelProto" and not isinstance(model, type)


def serialized(model: ModelProto) -> bytes:
    from google.protobuf.message import EncodeError

    try:
        return bytes(model.SerializeToString())
    except (EncodeError, ValueError) as error:
        raise LimitError(f"{error}; past 2 GB, save the model with external data and pass its path") from error


def load(model: Any, data_folders: Path | Iterable[Path], memory_limit: int) -> _native.Source:
    limit = integer(memory_limit, "memory_limit", 0)
    folders = [path_bytes(folder) for folder in several(data_folders, (str, os.PathLike))]
    if isinstance(model, str | os.PathLike):
        return _native.open(path_bytes(model), folders, limit)
    if folders:
        raise ArgumentError("data_folders needs a model that is given by its path")
    if isinstance(model, bytes | bytearray | memoryview):
        # This copies all but `bytes` itself, which cannot change.
        return _native.load(bytes(model), limit)
    if is_proto(model):
        return _native.load(serialized(model), limit)
    raise TypeError(f"the model must be a path, bytes or a ModelProto, not {type(model).__name__}")
