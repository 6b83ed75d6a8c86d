"""Inference, and the analyses that start from its result."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from symshape import _arguments, _native
from symshape._arguments import Contents, Model, Path, Shapes, choice, integer, list_pairs, several, size_pairs, text
from symshape._errors import ArgumentError, ContradictionError, Error, RejectedError
from symshape._formula import if_known
from symshape._records import ByteCount, Cost, Memory, NodeCost, Peak, Place, Plan, Verdict
from symshape._report import Report
from symshape._results import Folding, Result, warn
from symshape._rules import Rule
from symshape._text import in_backticks

Sizes: TypeAlias = Mapping[str, int]
Ranges: TypeAlias = Mapping[str, tuple[int, int]]
Sharing: TypeAlias = Literal["none", "views", "in_place"]


def infer(
    model: Model,
    /,
    *,
    sizes: Sizes | None = None,
    input_shapes: Shapes | None = None,
    input_values: Contents | None = None,
    assume: str | Iterable[str] = (),
    rules: str | Rule | Iterable[str | Rule] = (),
    declared: Literal["refine", "strict", "ignore", "trust"] = "refine",
    semantics: Literal["runtime", "specification"] = "runtime",
    allow_empty: bool = False,
    auto_merge: bool = False,
    guess_output_rank: bool = False,
    keep_output_names: bool = False,
    int_max: int = 2**31 - 1,
    symbol_prefix: str = "",
    data_folders: Path | Iterable[Path] = (),
    memory_limit: int = 2**31,
) -> Inference:
    """Infers the type and the shape of every value. Other threads run meanwhile.

    Args:
        model: A path, the bytes of a binary or a text model, or a ModelProto. A path reads no weights and works past
            2 GB; the file may be replaced while the result lives, but not changed in place.
        sizes: Fixes symbols, as in `{"batch": 1}`.
        input_shapes: Replaces inputs' shapes, as in `{"image": ["n", 3, None, 224]}`. None is a dim without a name.
        input_values: What small inputs hold, as in `{"size": ["h", "w"]}`.
        assume: Conditions on the symbols, such as `"height % 32 == 0"`.
        rules: For custom operators: texts in the syntax of a rules file, and functions made by `rule`.
        declared: What the model's own annotations count for.
        semantics: What counts as a run, where ONNX Runtime and the specification disagree.
        allow_empty: Every symbol may be 0.
        auto_merge: Assume that two symbolic sizes which meet in a broadcast are equal.
        guess_output_rank: Assume that an unknown operator's outputs have its first input's rank and element type.
        keep_output_names: Write the names that the outputs declare for their dims, in place of formulas.
        int_max: The largest size of a symbol.
        symbol_prefix: Starts the names of opaque symbols.
        data_folders: Folders besides the model's own into which links to external data may lead.
        memory_limit: The most bytes that the model and one inference of it may hold.

    Raises:
        ContradictionError: No run of the model can succeed. What is merely unknown is no error.
        Error: In its other kinds. What a rule raises comes out unchanged.
    """
    settings = {
        "sizes": size_pairs(sizes),
        "input_shapes": list_pairs(input_shapes),
        "input_values": list_pairs(input_values),
        "assume": tuple(text(condition, "a condition") for condition in several(assume, str)),
        "rules": tuple(
            item._for_native() if isinstance(item, Rule) else text(item, "a rule that is no symshape.Rule")
            for item in several(rules, (str, Rule, os.PathLike))
        ),
        "declared": choice(declared, "declared", ("refine", "strict", "ignore", "trust")),
        "semantics": choice(semantics, "semantics", ("runtime", "specification")),
        "allow_empty": bool(allow_empty),
        "auto_merge": bool(auto_merge),
        "guess_output_rank": bool(guess_output_rank),
        "keep_output_names": bool(keep_output_names),
        "int_max": integer(int_max, "int_max"),
        "symbol_prefix": text(symbol_prefix, "symbol_prefix"),
    }
    result = _inferred(_arguments.load(model, data_folders, memory_limit), settings)._if_sound()
    for diagnostic in result.diagnostics:
        warn(diagnostic.text, 1)
    return result


def _inferred(source: _native.Source, settings: dict[str, Any]) -> Inference:
    result = object.__new__(Inference)
    result._source, result._settings, result._outcome = source, settings, source.infer(settings)
    return result


def _listed(sizes: Sizes) -> str:
    return ", ".join(f"{name}={size}" for name, size in sizes.items())


def _byte_counts(rows: tuple[_native._Bytes, ...]) -> tuple[tuple[str, ByteCount], ...]:
    return tuple((name, ByteCount(bytes=if_known(count), is_bound=is_bound)) for name, count, is_bound in rows)


def _plan_options(ranges: Ranges | None, alignment: int, sharing: Sharing) -> tuple[_native._Ranges, int, int]:
    rows = tuple(
        (text(name, "a symbol's name"), integer(low, "a size"), integer(high, "a size"))
        for name, (low, high) in (ranges or {}).items()
    )
    return rows, integer(alignment, "alignment"), choice(sharing, "sharing", ("none", "views", "in_place"))


class Inference(Result):
    """What `infer` found. It is immutable, and threads may share it.

    It maps each name to its Value: those of the main graph, and those of subgraphs whose name no other value has.
    A method that takes sizes or ranges infers again with them, and the formulas in what it returns are of that result.
    """

    _source: _native.Source
    _settings: dict[str, Any]

    def check(self, sizes: Sizes | None = None, /, **named: int) -> Verdict:
        """Tells whether the model accepts these sizes, and if not why, and the nearest that it does.

        Symbols may stay unset. What nodes require of a size that is unknown or opaque is not checked.
        """
        verdict, fixed = self._judge({**(sizes or {}), **named})
        for diagnostic in fixed.diagnostics if verdict else ():
            if diagnostic not in self.diagnostics:
                warn(diagnostic.text, 1)
        return verdict

    def memory(self, sizes: Sizes | None = None, /, **named: int) -> Memory:
        """The bytes of the weights and of each activation, and with sizes their peak."""
        result = self._at({**(sizes or {}), **named})
        (weight_bytes, weight_count, unsized_weights), peak_row, activations = result._outcome.memory()
        peak = None
        if peak_row:
            count, is_bound, node, live, unsized = peak_row
            peak = Peak(
                bytes=count, is_bound=is_bound, node=self._node(node), live=_byte_counts(live), unsized_count=unsized
            )
        return Memory(
            weight_bytes=weight_bytes,
            weight_count=weight_count,
            unsized_weight_count=unsized_weights,
            peak=peak,
            activations=_byte_counts(activations),
        )

    def cost(self, sizes: Sizes | None = None, /, **named: int) -> Cost:
        """The multiply-adds, in total and for each node, and the parameters. With sizes they are numbers.

        If the model calls functions, the nodes and the formulas are those of `fold(inline_functions=True)`.
        """
        fixed = self._at({**(sizes or {}), **named})
        result: Result = fixed
        total, is_bound, parameters, nodes, uncounted = fixed._outcome.cost()
        if any(is_call for _, _, is_call in uncounted):
            result = fixed.fold(inline_functions=True)
            # Inlining would count a function's weights once for each call.
            total, is_bound, _, nodes, uncounted = result._outcome.cost()
        return Cost(
            multiply_adds=if_known(total),
            is_bound=is_bound,
            parameters=parameters,
            nodes=tuple(
                NodeCost(node=result._node_at(node), multiply_adds=if_known(count), is_bound=is_most)
                for node, count, is_most in nodes
            ),
            uncounted=tuple((result._node_at(node), reason) for node, reason, _ in uncounted),
        )

    def report(
        self,
        sizes: Sizes | None = None,
        ranges: Ranges | None = None,
        *,
        title: str = "",
        alignment: int = 16,
        sharing: Sharing = "none",
    ) -> Report:
        """A page on which to try sizes. A notebook shows it, and shows it for the Inference itself too.

        Args:
            sizes: Where the sliders start. The symbols stay free.
            ranges: The ends of the sliders.
            title: In place of the main graph's name.
            alignment: As for `plan`.
            sharing: As for `plan`.
        """
        starts, options = size_pairs(sizes), _plan_options(ranges, alignment, sharing)
        spans = [*((name, size, size) for name, size in starts), *options[0]]
        for name, low, high in spans:
            if name not in self.symbols or self.symbols[name].cause:
                raise ArgumentError(f"'{name}' is no free symbol of the inputs")
            if not 0 <= low <= high:
                raise ArgumentError(f"the sizes of '{name}' must not be negative, and the lowest comes first")
        empty = {name: 0 for name, low, _ in spans if low == 0}
        highest = {name: high for name, _, high in sorted(spans, key=lambda span: span[2]) if high > 0}
        covering = self._if_sound()._covering(empty)._covering(highest)
        return Report(html=self._source.report(covering._settings, text(title, "title"), starts, *options))

    def fold(self, *, inline_functions: bool = False, repair: Shapes | None = None) -> Folding:
        """Takes out the nodes that only compute sizes, under the options of this inference.

        Args:
            inline_functions: Replace the calls of the model's functions by their bodies.
            repair: New shapes for inputs, as for `input_shapes`. The constants that pin a dim which they free are
                rewritten, and each of these guesses is in `notes`. A pin that remains raises RejectedError.
        """
        shapes = dict(self._settings["input_shapes"]) | dict(list_pairs(repair))
        settings = self._settings | {"input_shapes": tuple(shapes.items())}
        folding = object.__new__(Folding)
        folding._outcome = self._source.fold(settings, bool(inline_functions), repair is not None)
        if failure := folding._outcome.failure():
            error = RejectedError("; ".join([failure, *(note.text for note in folding.notes if note.kind == "pin")]))
            error.result = folding
            raise error
        for note in folding.notes:
            if note.kind == "unfinished":
                warn(f"folding is unfinished: {note}", 1)
        return folding

    def plan(self, ranges: Ranges | None = None, *, alignment: int = 16, sharing: Sharing = "none") -> Plan:
        """Places the values in one arena.

        Args:
            ranges: The lowest and the highest size of symbols. With them the offsets are fixed, and hold for all
                accepted sizes in the ranges.
            alignment: Of every offset; a power of two.
            sharing: Whether a view may lie where its input does, and also an elementwise node's output.
        """
        outcome, options = self._planning(ranges, alignment, sharing)
        arena_bytes, formula, is_bound, places, steps, unsized = outcome.plan(*options)
        if unsized:
            warn(f"the plan has no room for '{unsized[0]}', whose size has no bound; `unsized` lists all such", 1)
        return Plan(
            arena_bytes=arena_bytes,
            arena_formula=if_known(formula),
            is_bound=is_bound,
            places=tuple(
                Place(name=name, offset=at, bytes=if_known(count), first_step=first, last_step=last, shares_with=owner)
                for name, at, count, first, last, owner in places
            ),
            steps=tuple(map(self._node, steps)),
            unsized=unsized,
        )

    def generate(
        self, ranges: Ranges | None = None, *, alignment: int = 16, sharing: Sharing = "none", prefix: str = "model"
    ) -> str:
        """A C header that checks sizes, and gives shapes and the offsets of `plan`. `prefix` starts each name in it."""
        outcome, options = self._planning(ranges, alignment, sharing)
        return outcome.generate(*options, text(prefix, "prefix"))

    def _repr_html_(self) -> str | None:
        try:
            return self.report()._repr_html_()
        except Error:
            # The notebook then shows repr(), which lists a contradiction.
            return None

    def _again(self, **changes: Any) -> Inference:
        return _inferred(self._source, self._settings | changes)

    def _if_sound(self) -> Inference:
        if failure := self._outcome.failure():
            error = ContradictionError(failure)
            error.result = self
            raise error
        return self

    def _with_sizes(self, sizes: Sizes) -> Inference:
        fixed = dict(self._settings["sizes"])
        if twice := {name: fixed[name] for name in sizes if fixed.get(name, sizes[name]) != sizes[name]}:
            raise ArgumentError(f"this result was inferred with {_listed(twice)}")
        return self._again(sizes=size_pairs(fixed | dict(sizes))) if sizes else self

    def _at(self, sizes: Sizes) -> Inference:
        verdict, fixed = self._if_sound()._judge(sizes)
        if not verdict:
            raise RejectedError(verdict.reason)
        return fixed

    def _judge(self, given: Sizes) -> tuple[Verdict, Inference]:
        # Fixed sizes show what no formula could state, and the formulas name the requirement and the nearest sizes.
        fixed = self._with_sizes(given)
        reason, broken, nearest = fixed._outcome.failure(), None, []
        sizes = {name: size for name, size in size_pairs(given) if name not in dict(self._settings["sizes"])}
        symbolic = self._covering(sizes)
        if not symbolic._outcome.failure() and (found := symbolic._outcome.judge(tuple(sizes.items()))):
            broken = symbolic.requirements[found[0]]
            reason = f"{broken.nodes[0]} requires {broken}, which fails at {_listed(sizes)}"
            for variant in dict.fromkeys(found[1]):
                near = dict(zip(sizes, variant, strict=True))
                if not self._with_sizes(near)._outcome.failure():
                    nearest.append({name: size for name, size in near.items() if size != sizes[name]})
        requirements = () if reason else fixed.requirements
        verdict = Verdict(
            accepted=not reason, reason=reason, broken=broken, nearest=tuple(nearest), requirements=requirements
        )
        return verdict, fixed

    def _covering(self, sizes: Sizes) -> Inference:
        """One whose symbols' ranges hold these sizes."""
        int_max = max([self._settings["int_max"], *sizes.values()])
        empty = tuple(f"{in_backticks(name)} >= 0" for name, size in sizes.items() if size == 0)
        if not empty and int_max == self._settings["int_max"]:
            return self
        return self._again(int_max=int_max, assume=self._settings["assume"] + empty)

    def _planning(
        self, ranges: Ranges | None, alignment: int, sharing: Sharing
    ) -> tuple[_native.Outcome, tuple[_native._Ranges, int, int]]:
        options = _plan_options(ranges, alignment, sharing)
        rows = options[0]
        if not rows:
            return self._outcome, options
        bounds = tuple(f"{low} <= {in_backticks(name)} <= {high}" for name, low, high in rows)
        bounded = self._if_sound()._again(assume=self._settings["assume"] + bounds)
        if failure := bounded._outcome.failure():
            raise RejectedError(failure)
        return bounded._outcome, options
