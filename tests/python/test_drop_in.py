import inspect
import logging

import numpy as np
import onnx
import pytest
import symshape
import symshape.ort
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
from onnxruntime.transformers import onnx_model, optimizer
from support import chain, example, proto, run, text_model


def test_the_signature_is_that_of_the_others():
    def parameters(function):
        return [(item.name, item.default) for item in inspect.signature(function).parameters.values()]

    for holder in [symshape, symshape.SymbolicShapeInference, symshape.ShapeInferencer]:
        assert parameters(holder.infer_shapes) == parameters(SymbolicShapeInference.infer_shapes)


def test_it_returns_a_new_model(caplog):
    model = proto(example("unet"))
    with caplog.at_level(logging.INFO, "symshape"):
        annotated = symshape.infer_shapes(model)
        assert not caplog.text
        symshape.infer_shapes(model, verbose=1)
    assert "13 of 13 exact" in caplog.text
    assert model == proto(example("unet")) and annotated.graph.node == model.graph.node
    assert len(annotated.graph.value_info) == 12
    onnx.checker.check_model(annotated, full_check=True)
    with pytest.raises(TypeError):
        symshape.infer_shapes(example("unet"))


def test_only_an_unknown_type_or_rank_is_incomplete():
    with pytest.raises(
        symshape.IncompleteError, match=r"^Incomplete symbolic shape inference at node 'refine'"
    ) as caught:
        symshape.infer_shapes(proto(example("detector")))
    error = caught.value
    assert error.node.op == "Refine" and error.result.unknowns[1].text in str(error)
    assert error.model.graph.value_info[0].name == "is_good"
    assert (
        symshape.infer_shapes(proto(example("detector")), guess_output_rank=True)
        .graph.output[1]
        .type.tensor_type.shape.dim
    )
    assert symshape.infer_shapes(proto(text_model("float[n] x", "s = SequenceConstruct(x) y = NonZero(x)")))


def test_a_model_that_protobuf_cannot_serialize(monkeypatch):
    def serialized(model):
        if model.ByteSize() > 10**5:
            raise symshape.LimitError("too large")
        return model.SerializeToString()

    model = chain(3, weight=10**5)
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array([1]), "small"))
    expected = symshape.infer_shapes(model)
    monkeypatch.setattr(symshape._protos, "serialized", serialized)
    assert symshape.infer_shapes(model) == expected


def test_the_transformer_optimiser_fuses_with_our_shapes():
    nodes = """
        front = Shape<end=2>(x)
        last = Constant<value_ints=[4]>()
        target = Concat<axis=0>(front, last)
        a = Reshape(x, target)
        b = Relu(x)
        sum = Add(a, b)
        y = LayerNormalization<epsilon=0.00001>(sum, scale, bias)
    """
    model = proto(text_model("float[batch, seq, 4] x", nodes, "float[batch, seq, 4] y"))
    for name in ["scale", "bias"]:
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.arange(4, dtype=np.float32), name))
    # Their inference fails on a Constant with value_ints.
    unaided = optimizer.optimize_by_fusion(onnx.ModelProto.FromString(model.SerializeToString()), "bert")
    assert unaided.get_fused_operator_statistics()["SkipLayerNormalization"] == 0
    original = onnx_model.SymbolicShapeInferenceHelper
    with symshape.ort.transformer_shapes():
        optimised = optimizer.optimize_by_fusion(onnx.ModelProto.FromString(model.SerializeToString()), "bert")
        helper = onnx_model.OnnxModel(model).infer_runtime_shape({"batch": 2})
    assert onnx_model.SymbolicShapeInferenceHelper is original
    assert optimised.enable_shape_infer
    assert optimised.get_fused_operator_statistics()["SkipLayerNormalization"] == 1
    feed = {"x": np.random.default_rng(0).random((2, 3, 4), np.float32)}
    np.testing.assert_allclose(run(optimised.model, feed)["y"], run(model, feed)["y"], atol=1e-4)

    assert helper.get_edge_shape("a") == [2, "seq", 4] and helper.get_edge_shape("none") is None
    assert helper.compare_shape("a", "b") and not helper.compare_shape("a", "scale")
    assert helper.known_vi_["a"] == onnx.helper.make_tensor_value_info("a", 1, ["batch", "seq", 4])


def test_the_transformer_optimiser_gets_options_or_a_warning():
    model = proto(example("detector"))
    with symshape.ort.transformer_shapes(), pytest.warns(symshape.ShapeWarning, match="Refine"):
        assert onnx_model.OnnxModel(model).infer_runtime_shape() is None
    with symshape.ort.transformer_shapes(rules="vendor::Refine(T[n, k]) -> T[n, k + 1]"):
        assert onnx_model.OnnxModel(model).infer_runtime_shape().get_edge_shape("refined")[1] == 5
    with pytest.raises(TypeError), symshape.ort.transformer_shapes(no_such_option=1):
        pass
