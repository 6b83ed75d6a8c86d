"""The interface, against the command's JSON where that says the same."""

import os
import warnings

import numpy as np
import onnx
import pytest
import sympy
import symshape
from support import at, command, example, plain, proto, text_model

EXAMPLES = ["canvas", "classifier", "decoder", "detector", "heads", "unet"]
UNET = example("unet")


def plains(dims):
    return None if dims is None else [plain(dim) for dim in dims]


def index(node):
    return node and (node["index"] if isinstance(node, dict) else node.index)


@pytest.mark.parametrize("name", EXAMPLES)
def test_values_and_reports_are_the_commands(name):
    result, shown = symshape.infer(example(name)), command("show", example(name))
    assert shown["values"]
    for row in shown["values"]:
        value = result[row["name"]]
        assert [str(value), value.kind, value.dtype, plains(value.shape), value.is_exact, plains(value.elements)] == [
            row[key] for key in ["type", "kind", "dtype", "shape", "exact", "elements"]
        ]
        assert index(value.node) == index(row["node"])
        assert value.cause == (None if row["cause"] is None else result.unknowns[row["cause"]])
    assert [(s.name, plain(s.low), plain(s.high)) for s in result.symbols.values()] == [
        (s["name"], s["low"], s["high"]) for s in shown["symbols"]
    ]
    assert [(r.text, list(map(index, r.nodes))) for r in result.requirements] == [
        (r["text"], list(map(index, r["nodes"]))) for r in shown["requirements"]
    ]
    assert [(a.kind, a.text) for a in result.assumptions] == [(a["kind"], a["text"]) for a in shown["assumptions"]]
    assert [(u.reason, u.text, u.first_value) for u in result.unknowns] == [
        (u["reason"], u["text"], u["first_value"]) for u in shown["unknowns"]
    ]


def test_analyses_are_the_commands(tmp_path):
    result = symshape.infer(UNET)
    ranges = {"batch": (1, 2), "height": (8, 64), "width": (8, 32)}
    flags = [word for name, (low, high) in ranges.items() for word in ("--range", f"{name}={low}:{high}")]
    plan, planned = result.plan(ranges), command("plan", UNET, *flags)
    assert plan.arena_bytes == planned["arena_bytes"]
    assert [(p.name, p.offset, p.bytes, p.first_step, p.last_step) for p in plan.places] == [
        (p["name"], p["offset"], p["bytes"], p["first_step"], p["last_step"]) for p in planned["values"]
    ]
    assert result.plan().arena_bytes is None
    assert str(result.plan().arena_formula) == command("plan", UNET)["arena_formula"]

    command("generate", UNET, *flags, "-o", tmp_path / "out.h")
    assert result.generate(ranges) == (tmp_path / "out.h").read_text()

    peak = result.memory(batch=2, height=16, width=8).peak
    measured = command("memory", UNET, "--set", "batch=2", "--set", "height=16", "--set", "width=8")["peak"]
    assert (peak.bytes, peak.node.index, peak.live[0][0]) == (
        measured["bytes"],
        measured["node"]["index"],
        measured["largest"][0]["name"],
    )
    assert result.memory(batch=2).peak is None

    command("fold", example("heads"), "-o", tmp_path / "out.onnx")
    assert symshape.infer(example("heads")).fold().to_bytes() == (tmp_path / "out.onnx").read_bytes()


def test_plans_share_and_align():
    result = symshape.infer(example("heads"), sizes={"batch": 1, "seq": 3})
    assert not any(place.shares_with for place in result.plan().places)
    assert {place.name: place.shares_with for place in result.plan(sharing="views").places}["heads"] == "tokens"
    assert all(place.offset % 256 == 0 for place in result.plan(alignment=256).places)
    with pytest.warns(symshape.ShapeWarning, match="no room for 'refined'"):
        assert symshape.infer(example("detector")).plan().unsized == ("refined",)


@pytest.mark.parametrize("height", [0, 3, 8, 100, 2**31, 2**31 + 1])
def test_verdicts_are_the_commands(height):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", symshape.ShapeWarning)
        verdict = symshape.infer(UNET).check(height=height)
    checked = command("check", UNET, "--set", f"height={height}")
    assert bool(verdict) == checked["accepted"] == (verdict.reason is None)
    assert (verdict.broken and verdict.broken.text) == (checked["broken"] and checked["broken"]["text"])
    assert list(verdict.nearest) == checked["nearest"]


def test_sizes_add_to_those_of_the_result():
    result = symshape.infer(UNET, sizes={"width": 8})
    assert result.check(width=8, height=16) and not result.check({"height": np.int64(9)})
    with pytest.raises(symshape.ArgumentError, match="width=8"):
        result.check(width=16)
    with pytest.raises(symshape.RejectedError, match="height % 8"):
        result.memory(height=9)
    with pytest.raises(symshape.RejectedError):
        result.plan({"height": (9, 10)})


def test_every_kind_of_input(tmp_path):
    model = proto(UNET)
    data = model.SerializeToString()
    onnx.save(model, tmp_path / "m.onnx")
    strided = memoryview(bytes(byte for byte in data for _ in "12"))[::2]
    given = [model, data, bytearray(data), strided, tmp_path / "m.onnx", str(tmp_path / "m.onnx")]
    assert len({symshape.infer(each).to_bytes() for each in given}) == 1
    assert str(symshape.infer(UNET.read_bytes())["mask"]) == "float[batch, 1, height, width]"


def test_a_path_is_only_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["-", os.fsdecode(b"\xff.onnx")]:
        symshape.infer(UNET).save(name)
        assert os.path.isfile(name) and "mask" in symshape.infer(name)


def test_a_file_past_2_gb_is_not_read(tmp_path):
    def field(number, size):
        groups = [size >> shift & 127 for shift in range(0, 35, 7)]
        return bytes([number << 3 | 2, *(group | 128 for group in groups[:-1]), groups[-1]])

    count, path = 2**30, tmp_path / "big.onnx"
    tensor = onnx.TensorProto(name="w", data_type=1, dims=[count]).SerializeToString() + field(9, 4 * count)
    model = proto(text_model("float[n, 1] x", "y = Mul(x, w)"))
    graph = model.graph.SerializeToString() + field(5, len(tensor) + 4 * count) + tensor
    model.ClearField("graph")
    path.write_bytes(model.SerializeToString() + field(7, len(graph) + 4 * count) + graph)
    os.truncate(path, path.stat().st_size + 4 * count)
    result = symshape.infer(path, memory_limit=2**20)
    assert str(result["y"]) == f"float[n, {count}]" and result.memory().weight_bytes == 4 * count
    with pytest.raises(symshape.LimitError):
        result.to_bytes()


def test_external_data_is_read_and_not_stranded(tmp_path):
    model = proto(text_model("float[n, 6] x", "y = Reshape(x, shape)"))
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array([0, 2, 3]), "shape"))
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True, location="data", size_threshold=0)
    result = symshape.infer(tmp_path / "m.onnx")
    assert str(result["y"]) == "float[n, 2, 3]"
    result.save(tmp_path / "beside.onnx")
    with pytest.raises(symshape.ArgumentError):
        result.save(tmp_path / "data")
    (tmp_path / "other").mkdir()
    with pytest.warns(symshape.ShapeWarning, match="external data 'data'"):
        result.save(tmp_path / "other/m.onnx")
    (tmp_path / "other/data").symlink_to(tmp_path / "data")
    assert symshape.infer(tmp_path / "other/m.onnx").unknowns[0].reason == "external_data"
    assert not symshape.infer(tmp_path / "other/m.onnx", data_folders=tmp_path).unknowns


@pytest.mark.parametrize(
    "nodes, options, expected",
    [
        ("y = Add(a, b)", {"auto_merge": True}, "float[n]"),
        ("y = Add(a, b)", {"assume": "m == 1"}, "float[n]"),
        ("y = Add(a, b)", {"assume": ["m == 3", "n == 1"]}, "float[3]"),
        ("y = Relu(a)", {"sizes": {"n": 4}}, "float[4]"),
        ("y = Relu(a)", {"input_shapes": {"a": ["q"]}}, "float[q]"),
        ("y = Relu(a)", {"input_shapes": {"a": "7"}}, "float[7]"),
        ("y = ConstantOfShape(s)", {"input_values": {"s": ["h", 2]}}, "float[h, 2]"),
        ("y = ConstantOfShape(s)", {"input_values": {"s": np.array([3, 2])}}, "float[3, 2]"),
        ("y = v.Op(a)", {"guess_output_rank": True, "symbol_prefix": "u"}, "float[u0]"),
    ],
)
def test_options(nodes, options, expected):
    model = text_model("float[n] a, float[m] b, int64[2] s", nodes)
    assert str(symshape.infer(model, **options)["y"]) == expected != str(symshape.infer(model)["y"])


def test_options_that_are_written_or_bound_symbols():
    model = text_model("float[n] x", "y = Concat<axis=0>(x, x)", "float[total] y")
    symbol = symshape.infer(model, allow_empty=True, int_max=99).symbols["n"]
    assert (symbol.low, symbol.high) == (0, 99)
    assert "float[total] y" in onnx.printer.to_text(symshape.infer(model, keep_output_names=True).to_proto())
    assert "specification" in str(symshape.infer(model, semantics="specification").to_proto().metadata_props)


def test_a_false_declaration_warns_the_caller():
    model = text_model("float[3] x", "y = Relu(x)", "float[4] y")
    with pytest.warns(symshape.ShapeWarning) as caught:
        assert symshape.infer(model)["y"].shape == (3,)
    assert caught[0].filename == __file__
    assert not symshape.infer(model, declared="ignore").diagnostics
    with pytest.raises(symshape.ContradictionError):
        symshape.infer(model, declared="strict")


@pytest.mark.parametrize(
    "model, options, error",
    [
        ("missing.onnx", {}, symshape.FileError),
        ("a\0b", {}, symshape.ArgumentError),
        (b"", {}, symshape.ModelError),
        (b"\x3a\x7f", {}, symshape.ModelError),
        (3, {}, TypeError),
        (onnx.ModelProto, {}, TypeError),
        (onnx.GraphProto(), {}, TypeError),
        (UNET, {"memory_limit": 1000}, symshape.LimitError),
        (UNET, {"memory_limit": -1}, symshape.ArgumentError),
        (UNET, {"sizes": {"nobody": 1}}, symshape.ArgumentError),
        (UNET, {"sizes": {"height": 2**63}}, symshape.ArgumentError),
        (UNET, {"sizes": {"height": 8.0}}, TypeError),
        (UNET, {"sizes": {"\ud800": 8}}, symshape.ArgumentError),
        (UNET, {"int_max": 10**5000}, symshape.ArgumentError),
        (UNET, {"input_shapes": {"image": ["a,1", 8, 8]}}, symshape.ArgumentError),
        (UNET, {"assume": "height >"}, symshape.ArgumentError),
        (UNET, {"declared": "maybe"}, symshape.ArgumentError),
        (UNET, {"rules": "v::Op(("}, symshape.ArgumentError),
        (UNET, {"rules": [print]}, TypeError),
        (UNET, {"rules": UNET}, TypeError),
    ],
    ids=lambda given: getattr(given, "__name__", ""),
)
def test_errors(model, options, error):
    with pytest.raises(error):
        symshape.infer(model, **options)


def test_a_contradiction_has_the_partial_result(tmp_path):
    with pytest.raises(symshape.ContradictionError, match="Add") as caught:
        symshape.infer(text_model("float[2] a, float[3] b", "z = Relu(a) y = Add(a, b)"))
    result = caught.value.result
    assert result["z"].shape == (2,) and "errors" in repr(result) and not result.check()
    for use in [result.to_bytes, result.memory, result.plan, result.generate, result.fold]:
        with pytest.raises(symshape.ContradictionError):
            use()
    with pytest.raises(symshape.ContradictionError):
        result.save(tmp_path / "out.onnx")
    assert not list(tmp_path.iterdir())


def test_subgraphs_and_containers():
    branch = "{0}_branch = {0} () => (t) {{ only_{0} = Relu(x) t = Neg(only_{0}) }}"
    nodes = f"y = If(c) <{branch.format('then')}, {branch.format('else')}> s = SequenceConstruct(x)"
    result = symshape.infer(text_model("float[n] x, bool c", nodes))
    assert set(result) == {"x", "c", "y", "s", "only_then", "only_else"} and len(result) == 6
    assert result["only_then"].shape == result["x"].shape and result.get("t") is None
    assert (result["s"].kind, result["s"].shape, str(result["s"].element)) == ("sequence", None, "float[n]")


def test_explaining_a_long_history():
    nodes = " ".join(f"v{i + 1} = Concat<axis=0>(v{i}, one)" for i in range(100))
    result = symshape.infer(text_model("float[n] v0, float[1] one", nodes, "v100"))
    formulas = [step.formula for step in result.explain("v100", -1) if step.value != "one"]
    assert formulas == [result["v0"].shape[0] + i for i in range(101)]
    with pytest.raises(symshape.ArgumentError):
        result.explain("v100", 1)


def test_formulas_compute_as_integers_do():
    a, b = symshape.infer(text_model("float[a, b] x", "y = Relu(x)"))["y"].shape
    low, high = symshape.minimum, symshape.maximum
    for compute in [
        lambda a, b: (a + 1) // 2 - 3 * b,
        lambda a, b: 7 - a % 3 * -b,
        lambda a, b: 100 // a + 100 % b + a // -2,
        lambda a, b: low(a, 5) * high(2, b) + low(3, high(a, b)),
        lambda a, b: a * 2**62 * 2**62 + b,
        lambda a, b: a - a,
    ]:
        formula = compute(a, b)
        for sizes in [{"a": 1, "b": 9}, {"a": 8, "b": 3}, {"a": 2**31 - 1, "b": 7}]:
            assert at(formula, sizes) == compute(**sizes) == eval(str(formula), dict(sizes))
            converted = sympy.Integer(formula) if isinstance(formula, int) else formula.to_sympy()
            assert converted.subs({s: sizes[s.name] for s in converted.free_symbols}) == compute(**sizes)
    assert (a * b).evaluate(a=10**30, b=np.int64(2)) == 2 * 10**30 and (a * b).symbols == {"a", "b"}


def test_formulas_compare():
    a, b = symshape.infer(text_model("float[a, b] x", "y = Relu(x)"))["y"].shape
    assert a + b == b + a != a and len({a + a, 2 * a}) == 1 and a != "a" and a != 1
    assert a < a + b and a <= a and a >= 1 and 0 < a and not a > a and not a < 1 and a and -a
    for undecided in [lambda: a < b, lambda: a > 1, lambda: bool(a % 2), lambda: min(a, b)]:
        with pytest.raises(symshape.UndecidedError):
            undecided()
    for wrong, error in [
        (lambda: a / 2, TypeError),
        (lambda: a + 0.5, TypeError),
        (lambda: a // 0, ZeroDivisionError),
        (lambda: a + 2**64, symshape.ArgumentError),
        (lambda: (a + b).evaluate(a=1), symshape.ArgumentError),
    ]:
        with pytest.raises(error):
            wrong()
