"""What results are made of. Later releases may add fields, and words to each `kind` and `reason`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from symshape._formula import Dim
from symshape._text import printable, table


@dataclass(frozen=True, kw_only=True, repr=False)
class Node:
    """One use of an operator."""

    index: int
    """Its number among the nodes of all graphs."""
    name: str
    op: str
    domain: str
    """Empty for ai.onnx."""
    module: str | None
    """With `file` and `line`, its place in the exported program, if the exporter stored that."""
    file: str | None
    line: int | None

    def __str__(self) -> str:
        return printable(f"node {repr(self.name) if self.name else self.index} ({self.op})")

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class _Worded:
    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {printable(self.text)}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class Unknown(_Worded):
    """One root cause of sizes, ranks or element types that have no closed form."""

    reason: str
    """Such as "contents" or "no_rule"."""
    node: Node | None
    first_value: str
    """The first of the `value_count` values that it leaves inexact."""
    value_count: int
    deciding_condition: str | None
    """A condition for `assume` that would decide it."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Type(_Worded):
    """A type that holds in every successful run. Its text is like `float[batch, 3]`."""

    kind: str
    """One of "tensor", "sparse_tensor", "sequence", "optional", "map" and "unknown"."""
    dtype: str | None
    """As ONNX's text syntax spells it, where "float" has 32 bits. A map's is that of its keys."""
    elem_type: int
    """The same as a TensorProto.DataType; 0 if it is unknown."""
    shape: tuple[Dim, ...] | None
    """None unless it is a tensor of known rank."""
    is_exact: bool
    """Whether the element type and the rank are known, and every dim is a closed form."""
    element: Type | None
    """What a sequence, an optional or a map holds."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Value(Type):
    """An input, an initializer or a node's output, with its type."""

    name: str
    node: Node | None
    """The node that makes it."""
    cause: Unknown | None
    """Why it is not exact."""
    elements: tuple[Dim | None, ...] | None
    """Those of a small integer or boolean tensor, in row-major order, if any is known."""

    def __repr__(self) -> str:
        return printable(f"<Value {self.name}: {self.text}>")


@dataclass(frozen=True, kw_only=True)
class Symbol:
    """A name that formulas use: an input's size, or an opaque one, which has a `cause` and a `node`."""

    name: str
    formula: Dim
    low: Dim | None
    """With `high`, its bounds over the inputs' symbols."""
    high: Dim | None
    cause: Unknown | None
    node: Node | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Requirement(_Worded):
    """A condition on the inputs' sizes, without which the model fails. Its text is a Python expression."""

    nodes: tuple[Node, ...]
    """Those that demand it, the decisive one first."""
    is_conditional: bool
    """It binds only if the tensors' contents make its node run, and so is not checked."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Assumption(_Worded):
    """Something that the results rest on, and that the model does not guarantee."""

    kind: str
    node: Node | None
    is_conditional: bool


@dataclass(frozen=True, kw_only=True, repr=False)
class Diagnostic(_Worded):
    """Something that is wrong with the model."""

    severity: str
    """Either "error" or "warning"."""
    node: Node | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict:
    """What `Inference.check` found. It is true if the sizes are accepted."""

    accepted: bool
    reason: str | None
    broken: Requirement | None
    """The requirement that the sizes break, if that is the reason."""
    nearest: tuple[Mapping[str, int], ...]
    """Up to two ways to be accepted, each with only the sizes to change."""
    requirements: tuple[Requirement, ...]
    """What accepted sizes leave to be met by the symbols that are unset."""

    def __bool__(self) -> bool:
        return self.accepted

    def __repr__(self) -> str:
        return f"<Verdict {'accepted' if self.accepted else printable(f'refused: {self.reason}')}>"


@dataclass(frozen=True, kw_only=True)
class Step:
    """A place where a dim's formula starts or changes."""

    kind: str
    """The formula is the "dim" or the "element" of `value` at `position`, or is "opaque". In a "pinned" step, `node`
    requires that input's dim to be the formula."""
    formula: Dim
    node: Node | None
    value: str | None
    position: int | None


@dataclass(frozen=True, kw_only=True)
class ByteCount:
    """A value's bytes when it is dense and packed."""

    bytes: Dim | None
    """None if not even a bound is known."""
    is_bound: bool
    """A size depends on contents, so this is the most that it can be."""


@dataclass(frozen=True, kw_only=True)
class Peak:
    """The most bytes of activations that are live at once, when nodes run in order and no values share memory."""

    bytes: int
    is_bound: bool
    node: Node | None
    live: tuple[tuple[str, ByteCount], ...] = field(repr=False)
    """The values that make it up, with their names, the largest first."""
    unsized_count: int
    """Activations that have no size, and are left out."""


@dataclass(frozen=True, kw_only=True)
class Memory:
    """What a model's tensors take."""

    weight_bytes: int
    weight_count: int
    unsized_weight_count: int = field(repr=False)
    """Weights that `weight_bytes` leaves out, such as strings."""
    peak: Peak | None
    """None while it depends on a symbol that has no size."""
    activations: tuple[tuple[str, ByteCount], ...] = field(repr=False)
    """With their names, in the order in which they come to life."""


@dataclass(frozen=True, kw_only=True)
class NodeCost:
    """One node's work. In a loop's body, it is that of all trips."""

    node: Node
    multiply_adds: Dim | None
    is_bound: bool


@dataclass(frozen=True, kw_only=True)
class Cost:
    """The work of one run, without elementwise work, pooling and normalisation."""

    multiply_adds: Dim | None
    """None if its formula is past the limits."""
    is_bound: bool
    """Contents decide a size, a branch or a number of trips, so this is the most."""
    parameters: int
    nodes: tuple[NodeCost, ...] = field(repr=False)
    """The costliest first."""
    uncounted: tuple[tuple[Node, str], ...]
    """The nodes that may be heavy but are not in the total, each with the reason."""


@dataclass(frozen=True, kw_only=True)
class Place:
    """A value's room in an arena."""

    name: str
    offset: int | None
    """None unless the plan's offsets are fixed."""
    bytes: Dim | None
    first_step: int
    """It is live from this one of the plan's steps to `last_step`, both included."""
    last_step: int
    shares_with: str | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan:
    """Room in one arena for each value that a runtime must store."""

    arena_bytes: int | None
    """None unless the offsets are fixed, by sizes or by ranges."""
    arena_formula: Dim | None
    """The arena's bytes in any request, or a bound on them if `is_bound`."""
    is_bound: bool
    places: tuple[Place, ...]
    steps: tuple[Node | None, ...]
    """None ends a subgraph."""
    unsized: tuple[str, ...]
    """The values that get no room, since their bytes have no bound."""

    def __repr__(self) -> str:
        size = self.arena_formula if self.arena_bytes is None else self.arena_bytes
        at_most = "at most " if self.is_bound and self.arena_bytes is None else ""
        arena = "unknown" if size is None else f"{at_most}{size} bytes"
        values = f"{len(self.places)} in {len(self.steps)} steps"
        return table({"arena": [arena], "values": [values], "no size": list(self.unsized)})


@dataclass(frozen=True, kw_only=True)
class NodeCounts:
    """Of the main graph and its subgraphs, without Constant nodes."""

    nodes: int
    size_nodes: int
    """Those that only compute sizes."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Leftover(_Worded):
    """Nodes that folding left, for one reason."""

    kind: str
    node: Node | None
    """The first of `node_count`."""
    node_count: int
    cause: Unknown | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Note(_Worded):
    """Something to know of a folded model."""

    kind: str
    """One of "condition", "assumption", "guess", "pin" and "unfinished"."""
