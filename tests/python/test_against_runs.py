"""Shapes against those of real runs: the onnx package's node cases, and our own models in ONNX Runtime."""

import itertools
import warnings
from collections import Counter

import numpy as np
import onnx
import pytest
import symshape
from onnx.backend.test.case.node import collect_testcases
from support import at, example, feed_for, proto, run, text_model


def stripped(case, is_symbolic):
    """Without its outputs' types. Small inputs are constants, since they may be shapes; the others may get symbols."""
    model, sizes = onnx.ModelProto.FromString(case.model.SerializeToString()), {}
    for output in model.graph.output:
        output.ClearField("type")
    del model.graph.value_info[:]
    for i, (info, data) in enumerate(zip(model.graph.input, case.data_sets[0][0], strict=False)):
        if not isinstance(data, np.ndarray | np.generic):
            continue
        if data.ndim <= 1 and data.size <= 16 and data.dtype.kind in "ifb" and info.type.HasField("tensor_type"):
            model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(data), info.name))
        elif is_symbolic:
            for axis, dim in enumerate(info.type.tensor_type.shape.dim):
                if dim.dim_value > 0:
                    sizes[f"d{i}_{axis}"] = dim.dim_value
                    dim.dim_param = f"d{i}_{axis}"
    return model, sizes


def judge(sizes, value, data):
    if isinstance(data, onnx.TensorProto):
        elem_type, shape = data.data_type, tuple(data.dims)
    elif isinstance(data, np.ndarray | np.generic) and value.kind != "optional":
        elem_type, shape = onnx.helper.np_dtype_to_tensor_dtype(data.dtype), data.shape
    else:
        return "exact" if value.is_exact else value.cause.reason
    if value.elem_type not in (0, elem_type) or (value.shape is not None and len(value.shape) != len(shape)):
        return "wrong"
    for dim, real in zip(value.shape or (), shape, strict=False):
        if (isinstance(dim, int) or dim.is_closed) and at(dim, sizes) != real:
            return "wrong"
    return "exact" if value.is_exact else value.cause.reason


@pytest.fixture(scope="module")
def node_cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return collect_testcases(None)


@pytest.mark.filterwarnings("ignore::symshape.ShapeWarning")
@pytest.mark.parametrize("is_symbolic", [False, True])
def test_node_cases(node_cases, is_symbolic):
    verdicts, wrong = Counter(), []
    for case in node_cases:
        model, sizes = stripped(case, is_symbolic)
        try:
            result = symshape.infer(model, semantics="specification")
        except symshape.Error as error:
            wrong.append(f"{case.name}: {error}")
            continue
        if not (verdict := result.check(sizes)):
            wrong.append(f"{case.name}: {verdict}")
        for value, data in zip(result.outputs, case.data_sets[0][1], strict=True):
            verdicts[outcome := judge(sizes, value, data)] += 1
            if outcome == "wrong":
                wrong.append(f"{case.name}: {value!r}")
    assert not wrong, "\n".join(wrong)
    # With a symbol for every dim, GatherND has no rank, and some loops have no closed form.
    assert verdicts["exact"] >= (2100 if is_symbolic else 2132)
    assert is_symbolic or set(verdicts) == {"exact", "contents"}


WINDOWS = """
    one = Constant<value_ints=[1]>() two = Constant<value_ints=[2]>() rest = Constant<value_ints=[-1]>()
    n = Shape<start=1>(x) odd = Mod(n, two) zeros = Constant<value_ints=[0, 0, 0]>()
    pads = Concat<axis=0>(zeros, odd) padded = Pad(x, pads)
    rows = Shape<end=1>(padded) target = Concat<axis=0>(rows, rest, two) pairs = Reshape(padded, target)
    half = Div(n, two) y = Slice(pairs, half, n, one)
"""
MODELS = {
    "unet": (example("unet"), {"batch": [1, 2], "height": [8, 12, 24], "width": [7, 16]}),
    "heads": (example("heads"), {"batch": [1, 3], "seq": [1, 5]}),
    "decoder": (example("decoder"), {"batch": [2], "seq": [1, 3], "past": [0, 4], "total": [1, 3, 5, 7]}),
    "windows": (text_model("float[rows_, n_] x", WINDOWS, "float[?, ?, ?] y"), {"rows_": [1, 2], "n_": [1, 2, 5, 8]}),
}


@pytest.mark.parametrize("name", MODELS)
def test_our_models_before_and_after_folding(name):
    source, choices = MODELS[name]
    original, result, runs = proto(source), symshape.infer(source), 0
    folding = result.fold()
    assert folding.after.nodes <= folding.before.nodes
    for sizes in (dict(zip(choices, each, strict=True)) for each in itertools.product(*choices.values())):
        feed = feed_for(result, sizes)
        if not result.check(sizes):
            with pytest.raises(Exception, match="ONNXRuntimeError"):
                run(original, feed)
            continue
        runs += 1
        expected = run(original, feed)
        for shapes in (result, folding):
            model = shapes.to_proto()
            for output, array in run(model, feed).items():
                np.testing.assert_array_equal(array, expected[output])
            model.graph.output.extend(model.graph.value_info)
            for value, array in run(model, feed).items():
                assert tuple(at(dim, sizes) for dim in shapes[value].shape) == array.shape, value
    assert runs >= 4


def test_a_repaired_model_runs_at_another_batch():
    result = symshape.infer(example("classifier"))
    repaired = result.fold(repair={"x": ["batch", 4, 6]})
    x = feed_for(repaired, {"batch": 3})["x"]
    one_by_one = [run(proto(example("classifier")), {"x": x[i : i + 1]})["y"] for i in range(3)]
    np.testing.assert_allclose(run(repaired.to_proto(), {"x": x})["y"], np.concatenate(one_by_one), rtol=1e-6)
    assert "guess" in {note.kind for note in repaired.notes}


def test_a_repair_that_fails_names_the_pin():
    model = text_model("float[1, 2] x", "w = Constant<value=float[2, 1]{1, 2}>() y = MatMul(x, w)")
    with pytest.raises(symshape.RejectedError) as caught:
        symshape.infer(model).fold(repair={"x": [1, "k"]})
    assert "pin" in {note.kind for note in caught.value.result.notes}
