import pytest
import symshape
from support import text_model


def infer_with(function, inputs="float[n, w] x", nodes="y = v.Op(x)", **opsets):
    return symshape.infer(text_model(inputs, nodes), rules=symshape.rule("v", "Op", **opsets)(function))


def test_a_rule_sees_its_node():
    seen = []

    def look(node):
        seen.extend([node.name, node.opset, node.has_input, node.has_output, node.dtype(0), node.dtype(1)])
        seen.extend(node.attribute(name, "none") for name in ["i", "f", "s", "is", "fs", "ss", "absent"])
        n, w = node.shape(0)
        seen.extend([node.is_equal(n, n), node.is_equal(n, w), node.is_at_least(0, n), node.elements(2) == (n, w)])

    attributes = 'i=0, f=0.5, s="a", is=[1, 2], fs=[1.5], ss=["b"]'
    infer_with(look, nodes=f"s = Shape(x) [me] y = v.Op<{attributes}>(x, , s)")
    assert seen[:6] == ["me", 2, (True, False, True), (True,), "float", None]
    assert seen[6:17] == [0, 0.5, "a", (1, 2), (1.5,), ("b",), "none", True, None, False, True]


@pytest.mark.parametrize("first, last, applies", [(1, None, True), (2, 2, True), (3, None, False), (1, 1, False)])
def test_opsets(first, last, applies):
    result = infer_with(lambda node: node.set_output_like(0, 0), first_opset=first, last_opset=last)
    assert result["y"].is_exact == applies


def test_a_later_rule_overrides_an_earlier_one():
    function, text = symshape.rule("v", "Op")(lambda node: node.set_output(0, "bool", [])), "v::Op(T[a]) -> T[2*a]"
    model = text_model("float[n] x", "y = v.Op(x)")
    assert str(symshape.infer(model, rules=[function, text])["y"]) == "float[2*n]"
    assert symshape.infer(model, rules=iter([text, function])).fold()["y"].dtype == "bool"


@pytest.mark.parametrize("sign", ["==", "!=", "<", "<=", ">", ">="])
def test_requirements(sign):
    result = infer_with(lambda node: node.require((node.shape(0)[1], sign, 5)))
    assert [bool(result.check(w=w)) for w in (4, 5, 6)] == [eval(f"{w} {sign} 5") for w in (4, 5, 6)]


def test_merging_and_elements():
    def merge(node):
        n, w, k = node.shape(0, 3)
        node.set_output(0, "int64", [2], [node.require_equal(n, 4), node.broadcast(w, k)])

    result = infer_with(merge, "float[n, w, k] x", "s = v.Op(x) y = ConstantOfShape(s)")
    assert result["y"].shape[0] == 4 and result["y"].shape[1].evaluate(w=1, k=3) == 3 and not result.check(w=2, k=3)


def test_opaque_sizes_get_their_names_though_a_rule_printed_them():
    def search(node):
        count = node.opaque(0, node.shape(0)[0])
        assert not count.is_closed and str(count + 1) and len((count + 1).symbols) == 1
        node.set_output(0, "int64", [count + 1, None])

    result = infer_with(search)
    first, second = list(result.symbols)[2:]
    assert str(result["y"]) == f"int64[{first} + 1, {second}]" and result["y"].shape[0].evaluate({first: 2}) == 3
    assert result.symbols[first].high == result["x"].shape[0]


def test_a_rule_need_not_handle_what_is_unknown():
    def unpack(node):
        n, w = node.shape(0)
        node.set_output(0, "float", [n, w])

    def compute(node):
        n, w = node.shape(0, 2)
        node.set_output(0, "float", [1 + n * w // 2, symshape.minimum(3, w)])

    def read(node):
        (size,) = node.elements(0)
        node.set_output(0, "float", [size])

    for function in [unpack, compute, read]:
        assert not infer_with(function, nodes="u = v.Other(x) y = v.Op(u)")["y"].is_exact


@pytest.mark.parametrize(
    "function, words",
    [
        (lambda node: node.fail("too wide") or 1 / 0, "too wide"),
        (lambda node: node.set_output(0, "float", node.shape(0, 3)), "rank"),
        (lambda node: node.require((1, ">", 2), (3, "==", 4), message="never"), "never"),
        (lambda node: node.set_output(0, "int64", [2], [1]), "elements"),
        (lambda node: node.set_output(0, "float", [-1]), "-1"),
    ],
)
def test_errors_in_the_model(function, words):
    with pytest.raises(symshape.ContradictionError, match=words):
        infer_with(function)


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt(), SystemExit(3)])
def test_an_exception_comes_back_and_ends_the_calls(error):
    calls = []

    def fault(node):
        calls.append(node.name)
        raise error

    with pytest.raises(type(error)) as caught:
        infer_with(fault, nodes="a = v.Op(x) y = v.Op(a)")
    assert caught.value is error and caught.traceback[-1].name == "fault" and len(calls) == 1


def test_an_exception_comes_back_from_folding():
    faults = []
    result = infer_with(lambda node: faults and 1 / 0 or None)
    faults.append(True)
    with pytest.raises(ZeroDivisionError):
        result.fold()


@pytest.mark.parametrize(
    "function, error",
    [
        (lambda node: [1, 2], TypeError),
        (lambda node: node.shape(-1), symshape.ArgumentError),
        (lambda node: node.shape(0, 2**40), symshape.ArgumentError),
        (lambda node: node.set_output(0, "float32", []), symshape.ArgumentError),
        (lambda node: node.set_output(0, "float", [2**64]), symshape.ArgumentError),
        (lambda node: node.set_output(0, "float", ["n"]), TypeError),
        (lambda node: node.require((1, "=", 1)), symshape.ArgumentError),
    ],
)
def test_mistakes_in_a_rule(function, error):
    with pytest.raises(error):
        infer_with(function)


def test_odd_outputs_are_harmless():
    assert infer_with(lambda node: node.set_output(9, "float", [1]))["y"].shape is None
    assert infer_with(lambda node: node.set_output(0, "float", [1] * 1000))["y"].shape is None
    assert infer_with(lambda node: node.set_output_like(0, 9))["y"].kind == "unknown"
    assert infer_with(lambda node: node.set_output(0, None, [2**63 - 1] * 3))["y"].dtype is None
