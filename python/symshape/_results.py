"""What an inference and a folding both offer."""

from __future__ import annotations

import operator
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from symshape import _native
from symshape._arguments import Path, path_bytes
from symshape._errors import ArgumentError, ShapeWarning
from symshape._formula import Handle, from_native, if_known
from symshape._records import (
    Assumption,
    Diagnostic,
    Leftover,
    Node,
    NodeCounts,
    Note,
    Requirement,
    Step,
    Symbol,
    Type,
    Unknown,
    Value,
)
from symshape._text import printable, table

if TYPE_CHECKING:
    from onnx import ModelProto


def warn(message: str, depth: int) -> None:
    """`depth` counts symshape's own functions that are running, without this one."""
    warnings.warn(printable(message), ShapeWarning, stacklevel=depth + 2)


def _type_fields(row: _native._Type) -> dict[str, Any]:
    text, kind, dtype, elem_type, dims, is_exact, element = row
    return {
        "text": text,
        "kind": kind,
        "dtype": dtype,
        "elem_type": elem_type,
        "shape": None if dims is None else tuple(map(from_native, dims)),
        "is_exact": is_exact,
        "element": None if element is None else Type(**_type_fields(element)),
    }


class Result(Handle, Mapping[str, Value]):
    _outcome: _native.Outcome

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getitem__(self, name: str) -> Value:
        return self._value(self._indices[name])

    def __contains__(self, name: object) -> bool:
        return name in self._indices

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    @cached_property
    def inputs(self) -> tuple[Value, ...]:
        """The main graph's inputs. One that has an initializer is listed only if it has a symbolic dim."""
        return tuple(map(self._value, self._outcome.inputs()))

    @cached_property
    def outputs(self) -> tuple[Value, ...]:
        """The main graph's outputs."""
        return tuple(map(self._value, self._outcome.outputs()))

    @cached_property
    def symbols(self) -> Mapping[str, Symbol]:
        """By name: the inputs' symbols in order of appearance, then the opaque ones."""
        symbols = (
            Symbol(
                name=name,
                formula=from_native(formula),
                low=if_known(low),
                high=if_known(high),
                cause=self._cause(cause),
                node=self._node(node),
            )
            for name, formula, low, high, cause, node in self._outcome.symbols()
        )
        return MappingProxyType({symbol.name: symbol for symbol in symbols})

    @cached_property
    def requirements(self) -> tuple[Requirement, ...]:
        """What the inputs' sizes must meet."""
        return tuple(
            Requirement(text=text, nodes=tuple(filter(None, map(self._node, nodes))), is_conditional=is_conditional)
            for text, nodes, is_conditional in self._outcome.requirements()
        )

    @cached_property
    def assumptions(self) -> tuple[Assumption, ...]:
        """What the results rest on."""
        return tuple(
            Assumption(text=text, kind=kind, node=self._node(node), is_conditional=is_conditional)
            for text, kind, node, is_conditional in self._outcome.assumptions()
        )

    @cached_property
    def unknowns(self) -> tuple[Unknown, ...]:
        """The root causes of all that is not exact."""
        return tuple(
            Unknown(
                text=text,
                reason=reason,
                node=self._node(node),
                first_value=first_value,
                value_count=value_count,
                deciding_condition=condition or None,
            )
            for text, reason, node, first_value, value_count, condition in self._outcome.unknowns()
        )

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Errors, then warnings; at most 100 of each."""
        return tuple(
            Diagnostic(text=text, severity=severity, node=self._node(node))
            for text, severity, node in self._outcome.diagnostics()
        )

    def explain(self, name: str, axis: int) -> tuple[Step, ...]:
        """Traces a value's dim back to the inputs, and gives the few places where its formula changed."""
        value, axis = self[name], operator.index(axis)
        rank = len(value.shape or ())
        if not -rank <= axis < rank:
            raise ArgumentError(f"'{name}' is {value}, which has no axis {axis}")
        return tuple(
            Step(
                kind=kind,
                formula=from_native(formula),
                node=self._node(node),
                value=holder,
                position=None if holder is None else position,
            )
            for kind, formula, node, holder, position in self._outcome.explain(self._indices[name], axis % rank)
        )

    def save(self, path: Path) -> None:
        """Writes the annotated model, whole or not at all. The path may be the model's own.

        External data stays where it is, with a warning if the new file would not find it.
        """
        if stranded := self._outcome.save(path_bytes(path)):
            warn(f"{path} refers to the external data '{stranded}', which is not in its folder; copy that there", 1)

    def to_bytes(self) -> bytes:
        """The annotated model, serialized."""
        return self._outcome.to_bytes()

    def to_proto(self) -> ModelProto:
        """The annotated model, as a new ModelProto. This needs the package onnx."""
        from onnx import ModelProto

        model: ModelProto = ModelProto.FromString(self.to_bytes())
        return model

    def __repr__(self) -> str:
        return table(self._sections())

    def _sections(self) -> dict[str, list[str]]:
        exact, count = self._outcome.counts()
        return {
            "inputs": [f"{value.name}: {value}" for value in self.inputs],
            "outputs": [f"{value.name}: {value}" for value in self.outputs],
            "requires": list(map(str, self.requirements)),
            "assumes": list(map(str, self.assumptions)),
            "unknown": [f"{unknown.first_value}: {unknown}" for unknown in self.unknowns],
            "errors": [item.text for item in self.diagnostics if item.severity == "error"],
            "values": [f"{exact} of {count} exact"],
        }

    @cached_property
    def _indices(self) -> dict[str, int]:
        rows = self._outcome.names()
        uses = Counter(row[0] for row in rows)
        return {name: index for name, index, is_in_main_graph in rows if is_in_main_graph or uses[name] == 1}

    def _value(self, index: int) -> Value:
        name, type_row, node, cause, elements = self._outcome.value(index)
        return Value(
            name=name,
            node=self._node(node),
            cause=self._cause(cause),
            elements=None if elements is None else tuple(map(if_known, elements)),
            **_type_fields(type_row),
        )

    def _node(self, index: int | None) -> Node | None:
        return None if index is None else self._node_at(index)

    def _node_at(self, index: int) -> Node:
        name, op, domain, module, file, line = self._outcome.node(index)
        return Node(
            index=index, name=name, op=op, domain=domain, module=module or None, file=file or None, line=line or None
        )

    def _cause(self, index: int | None) -> Unknown | None:
        return None if index is None else self.unknowns[index]


class Folding(Result):
    """A model without its arithmetic on sizes, from `Inference.fold`.

    Like an Inference it maps names to values, and all that it says and writes is of the folded model.
    """

    @property
    def before(self) -> NodeCounts:
        """The original's nodes."""
        nodes, size_nodes = self._outcome.folding()[0]
        return NodeCounts(nodes=nodes, size_nodes=size_nodes)

    @property
    def after(self) -> NodeCounts:
        """The folded model's nodes."""
        nodes, size_nodes = self._outcome.folding()[1]
        return NodeCounts(nodes=nodes, size_nodes=size_nodes)

    @cached_property
    def leftovers(self) -> tuple[Leftover, ...]:
        """The nodes that still compute sizes, the branches and the calls, by the reason why they are left."""
        return tuple(
            Leftover(text=text, kind=kind, node=self._node(node), node_count=node_count, cause=self._cause(cause))
            for text, kind, node, node_count, cause in self._outcome.folding()[2]
        )

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What the folded model rests on, and what a repair guessed."""
        return tuple(Note(text=text, kind=kind) for text, kind in self._outcome.folding()[3])

    def _sections(self) -> dict[str, list[str]]:
        before, after = self.before, self.after
        sizes = f"{before.size_nodes} -> {after.size_nodes} that only compute sizes"
        return {
            "nodes": [f"{before.nodes} -> {after.nodes} in all", sizes],
            "left": [f"{leftover.node_count} from {leftover.node}: {leftover}" for leftover in self.leftovers],
            "notes": [f"{note.kind}: {note}" for note in self.notes],
            **super()._sections(),
        }
