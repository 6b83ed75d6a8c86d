"""Rules for custom operators, as Python functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

from symshape import _native
from symshape._arguments import choice, integer, text
from symshape._formula import Dim, Handle, from_native, to_native

_EVERY_LATER_OPSET = 2**31 - 1


class _Finished(BaseException):
    """Leaves a rule that has nothing more to say."""


def _index(index: int) -> int:
    return integer(index, "an index", 0, 2**31 - 1)


def _natives(dims: Iterable[Dim | None]) -> tuple[_native._Dim, ...]:
    return tuple(None if dim is None else to_native(dim) for dim in dims)


class RuleContext(Handle):
    """What a rule sees of its node. It and its formulas serve only during the call, and on its thread.

    A rule need not handle what is unknown. An unknown formula may go anywhere, and in an output's shape it becomes an
    opaque symbol, as None does. A method that needs an unknown rank ends the rule, and what is unset stays unknown.
    """

    __slots__ = ("_call",)
    _call: _native.RuleCall

    @property
    def name(self) -> str:
        """The node's name."""
        return self._call.describe()[0]

    @property
    def opset(self) -> int:
        """The version of the node's domain."""
        return self._call.describe()[1]

    @property
    def has_input(self) -> tuple[bool, ...]:
        """For each of the node's inputs, whether it is present."""
        return self._call.describe()[2]

    @property
    def has_output(self) -> tuple[bool, ...]:
        """For each of the node's outputs, whether it is present."""
        return self._call.describe()[3]

    def attribute(self, name: str, default: Any = None) -> Any:
        """An int, a float, a str, or a tuple of them."""
        value = self._call.attribute(text(name, "the name"))
        return default if value is None else value

    def dtype(self, index: int) -> str | None:
        """An input's element type, if it is known."""
        return self._call.input(_index(index))[0]

    def shape(self, index: int, rank: int | None = None) -> tuple[Dim, ...]:
        """An input's dims. With `rank`, any other rank is the node's error."""
        dims = self._call.dims(_index(index), None if rank is None else integer(rank, "the rank", 0, 64))
        if rank is None and self._call.input(index)[1] is None:
            raise _Finished
        return tuple(map(from_native, dims))

    def elements(self, index: int) -> tuple[Dim, ...]:
        """Those of a small integer input, in row-major order. It ends the rule if their count is unknown."""
        elements = self._call.elements(_index(index))
        if not elements and 0 not in (self._call.input(index)[1] or ()):
            raise _Finished
        return tuple(map(from_native, elements))

    def opaque(self, low: Dim = 0, high: Dim | None = None) -> Dim:
        """A new size that depends on contents."""
        return from_native(self._call.opaque(_natives((low, high))))

    def is_equal(self, a: Dim, b: Dim) -> bool | None:
        """Whether `a == b` in every run (True) or in none (False)."""
        return self._call.is_equal(_natives((a, b)))

    def is_at_least(self, a: Dim, b: Dim) -> bool | None:
        """Whether `a >= b` in every run (True) or in none (False)."""
        return self._call.is_at_least(_natives((a, b)))

    def require(self, *alternatives: tuple[Dim, str, Dim], message: str = "its rule's requirement is not met") -> None:
        """Records that the node runs only if one of the comparisons holds, such as `(w % 2, "==", 0)`.

        If none can, `message` is the node's error. It becomes a fact, so require only what every run needs.
        """
        comparisons = []
        for left, sign, right in alternatives:
            choice(sign, "a comparison", ("==", "!=", "<", "<=", ">", ">="))
            if sign[0] == ">":
                left, right = right, left
            comparisons.append((to_native(left + 1 if len(sign) == 1 else left), sign, to_native(right)))
        self._call.require_any(tuple(comparisons), text(message, "the message"))

    def require_equal(self, a: Dim, b: Dim) -> Dim:
        """Records that the node runs only if the sizes are equal, and returns that size."""
        return from_native(self._call.require_equal(_natives((a, b))))

    def broadcast(self, a: Dim, b: Dim) -> Dim:
        """Records that the node runs only if the sizes broadcast, and returns the result."""
        return from_native(self._call.broadcast(_natives((a, b))))

    def set_output(
        self,
        index: int,
        dtype: str | None,
        shape: Iterable[Dim | None] | None,
        elements: Iterable[Dim | None] | None = None,
    ) -> None:
        """Makes an output a tensor. `elements` are those of a small integer or boolean one, for a later Reshape."""
        self._call.set_output(
            _index(index),
            None if dtype is None else text(dtype, "the element type"),
            None if shape is None else _natives(shape),
            None if elements is None else _natives(elements),
        )

    def set_output_like(self, index: int, input: int) -> None:
        """Gives an output the type of an input, of whatever kind."""
        self._call.copy_type(_index(index), _index(input))

    def fail(self, message: str) -> NoReturn:
        """Ends the rule with an error in the model. The node's name and its inputs' shapes are added."""
        self._call.fail(text(message, "the message"))
        raise _Finished


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A function that infers an operator's outputs; see `rule`. Calling it calls the function."""

    domain: str
    op: str
    function: Callable[[RuleContext], None]
    first_opset: int = 1
    last_opset: int | None = None

    def __call__(self, node: RuleContext) -> None:
        self.function(node)

    def _for_native(self) -> tuple[object, ...]:
        last = _EVERY_LATER_OPSET if self.last_opset is None else self.last_opset
        opsets = integer(self.first_opset, "first_opset"), integer(last, "last_opset")
        return text(self.domain, "the domain"), text(self.op, "the operator"), *opsets, self._run

    def _run(self, call: _native.RuleCall) -> None:
        node = object.__new__(RuleContext)
        node._call = call
        try:
            returned: object = self.function(node)  # type: ignore[func-returns-value]
        except _Finished:
            return
        if returned is not None:
            raise TypeError(f"the rule for {self.op} must call set_output(), and return None")


def rule(
    domain: str, op: str, *, first_opset: int = 1, last_opset: int | None = None
) -> Callable[[Callable[[RuleContext], None]], Rule]:
    """A decorator that makes a function a Rule, for the `rules` of `infer`. The domain of ai.onnx is "".

    The function may be called several times for a node, or once for equal nodes, so it must depend on nothing but its
    context. What it raises comes out of the call that ran it.
    """
    return lambda function: Rule(
        domain=domain, op=op, function=function, first_opset=first_opset, last_opset=last_opset
    )
