"""Sizes that are no constants."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeAlias

from symshape._errors import ArgumentError, UndecidedError
from symshape._text import printable

if TYPE_CHECKING:
    from symshape._native import Term, _Dim

_ON_INTEGERS: dict[str, Callable[..., Any]] = {
    "negate": operator.neg,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_div": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
}


class Handle:
    """An immutable view of something in the library's memory."""

    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError(f"only symshape makes a {type(self).__name__}")

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle a {type(self).__name__}; keep a formula's str(), or a result's to_bytes()")


def _arithmetic(name: str, is_reflected: bool = False) -> Callable[[Formula, Dim], Dim]:
    def method(self: Formula, other: Dim) -> Dim:
        if not isinstance(other, Formula | SupportsIndex):
            return NotImplemented
        return self._apply(name, other, is_reflected)

    return method


class Formula(Handle):
    """An integer formula over a model's symbols. It keeps its result alive.

    `+`, `-`, `*`, `//` and `%` work with integers and with formulas of the same result, and give an `int` where the
    outcome is a constant. `==` tells whether two are the same formula of the same result; two that are not may still
    agree at some sizes. `<`, `<=`, `>`, `>=` and `bool()` give the answer that holds in every run, or raise
    UndecidedError.

    In a rule, and past the limits on a formula's size, one may be unknown. It prints as `?` and equals no other.
    """

    __slots__ = ("_term",)
    _term: Term | None

    @property
    def is_closed(self) -> bool:
        """Whether it is a formula over the inputs' sizes alone, with no opaque symbol."""
        return self._term is not None and self._term.is_closed()

    @property
    def symbols(self) -> frozenset[str]:
        """The names of its symbols."""
        return frozenset(item for item in self._term.postfix() if isinstance(item, str)) if self._term else frozenset()

    def evaluate(self, sizes: Mapping[str, int] | None = None, /, **named: int) -> int:
        """Its value at these sizes, of any magnitude. `Inference.check` says whether the model accepts them."""
        given = {**(sizes or {}), **named}
        if missing := self.symbols - given.keys():
            raise ArgumentError(f"{self} needs a size for {', '.join(sorted(missing))}")
        return int(self._walk(lambda name: operator.index(given[name]), int, _ON_INTEGERS))

    def to_sympy(self) -> Any:
        """The same as a SymPy expression, whose symbols are `Symbol(name, integer=True, nonnegative=True)`."""
        import sympy

        operations = _ON_INTEGERS | {"min": sympy.Min, "max": sympy.Max}
        return self._walk(lambda name: sympy.Symbol(name, integer=True, nonnegative=True), sympy.Integer, operations)

    def _walk(
        self, symbol: Callable[[str], Any], constant: Callable[[int], Any], operations: dict[str, Callable[..., Any]]
    ) -> Any:
        if self._term is None:
            raise ArgumentError("the formula is unknown")
        stack: list[Any] = []
        for item in self._term.postfix():
            if isinstance(item, tuple):
                name, count = item
                stack[-count:] = [operations[name](*stack[-count:])]
            else:
                stack.append(symbol(item) if isinstance(item, str) else constant(item))
        return stack[0]

    def _apply(self, name: str, other: Dim, is_reflected: bool = False) -> Dim:
        operand = to_native(other)
        if operand == 0 and name in ("floor_div", "mod") and not is_reflected:
            raise ZeroDivisionError("a formula is divided by zero")
        return from_native(getattr(self._term, name)(operand, is_reflected) if self._term else None)

    __add__, __radd__ = _arithmetic("add"), _arithmetic("add", True)
    __sub__, __rsub__ = _arithmetic("subtract"), _arithmetic("subtract", True)
    __mul__, __rmul__ = _arithmetic("multiply"), _arithmetic("multiply", True)
    __floordiv__, __rfloordiv__ = _arithmetic("floor_div"), _arithmetic("floor_div", True)
    __mod__, __rmod__ = _arithmetic("mod"), _arithmetic("mod", True)

    def __neg__(self) -> Dim:
        return self * -1

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Formula) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> object:
        return self._term.identity() if self._term else id(self)

    def __lt__(self, other: Dim) -> bool:
        return _decided(_is_nonnegative(other - self - 1), self, "<", other)

    def __le__(self, other: Dim) -> bool:
        return _decided(_is_nonnegative(other - self), self, "<=", other)

    def __gt__(self, other: Dim) -> bool:
        return _decided(_is_nonnegative(self - other - 1), self, ">", other)

    def __ge__(self, other: Dim) -> bool:
        return _decided(_is_nonnegative(self - other), self, ">=", other)

    def __bool__(self) -> bool:
        return _decided(_is_nonnegative(self - 1) or _is_nonnegative(-self - 1) or None, self, "!=", 0)

    def __str__(self) -> str:
        return self._term.text() if self._term else "?"

    def __repr__(self) -> str:
        try:
            return printable(str(self))
        except ArgumentError:
            return "<a formula outside its rule's call>"


Dim: TypeAlias = int | Formula


def minimum(a: Dim, b: Dim, /) -> Dim:
    """The smaller of two sizes, as a formula if that depends on the run."""
    return _extremum("min", a, b)


def maximum(a: Dim, b: Dim, /) -> Dim:
    """The larger of two sizes, as a formula if that depends on the run."""
    return _extremum("max", a, b)


def _extremum(name: str, a: Dim, b: Dim) -> Dim:
    if isinstance(a, Formula):
        return a._apply(name, b)
    if isinstance(b, Formula):
        return b._apply(name, a)
    return int(_ON_INTEGERS[name](operator.index(a), operator.index(b)))


def _is_nonnegative(size: Dim) -> bool | None:
    if minimum(size, 0) == 0:
        return True
    return False if maximum(size, -1) == -1 else None


def _decided(answer: bool | None, left: Dim, sign: str, right: Dim) -> bool:
    if answer is None:
        raise UndecidedError(f"{left} {sign} {right} is not known to be true in every run, nor false")
    return answer


def to_native(dim: Dim) -> _Dim:
    return dim._term if isinstance(dim, Formula) else operator.index(dim)


def from_native(dim: _Dim) -> Dim:
    if isinstance(dim, int):
        return dim
    formula = object.__new__(Formula)
    formula._term = dim
    return formula


def if_known(dim: _Dim) -> Dim | None:
    return None if dim is None else from_native(dim)
