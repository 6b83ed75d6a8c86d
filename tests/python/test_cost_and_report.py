"""Both against the command."""

import subprocess
from html.parser import HTMLParser

import pytest
import symshape
from support import command, example, plain, text_model

UNET = example("unet")
CALLS = """<ir_version: 8, opset_import: ["" : 17, "local" : 1]>
calls (float[n, 2] x) => (z) { y = local.Layer(x)  z = local.Layer(y) }
<domain: "local", opset_import: ["" : 17]>
Layer (a) => (b) { w = Constant<value = float[2, 2] {1, 2, 3, 4}>()  b = MatMul(a, w) }"""


def page_of(*words):
    return subprocess.run(["symshape", "report", *words, "-o", "-"], capture_output=True, check=True).stdout.decode()


def tags_in(html):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    return tags


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("unet", {}), ("unet", {"batch": 2, "height": 8, "width": 16}), ("decoder", {}), ("detector", {})],
)
def test_cost_is_the_commands(name, sizes):
    cost = symshape.infer(example(name)).cost(sizes)
    theirs = command("cost", example(name), *(f"--set={symbol}={size}" for symbol, size in sizes.items()))
    assert (plain(cost.multiply_adds), cost.is_bound) == (theirs["multiply_adds"], theirs["is_bound"])
    assert cost.parameters == theirs["parameters"]
    assert [(each.node.index, plain(each.multiply_adds), each.is_bound) for each in cost.nodes] == [
        (each["node"]["index"], each["multiply_adds"], each["is_bound"]) for each in theirs["nodes"]
    ]
    assert [(node.index, reason) for node, reason in cost.uncounted] == [
        (each["node"]["index"], each["reason"]) for each in theirs["uncounted"]
    ]


def test_cost_counts_inside_functions_and_their_weights_once():
    result = symshape.infer(CALLS.encode())
    cost = result.cost()
    assert (str(cost.multiply_adds), cost.parameters, cost.uncounted) == ("8*n", 4, ())
    assert [each.node.op for each in cost.nodes] == ["MatMul", "MatMul"]
    assert result.cost(n=5).multiply_adds == 40


def test_cost_refuses_what_the_model_refuses():
    with pytest.raises(symshape.RejectedError, match="height % 8"):
        symshape.infer(UNET).cost(height=100)


def test_report_is_the_commands(tmp_path):
    report = symshape.infer(UNET).report(
        {"batch": 0, "height": 100}, {"height": (8, 2**32)}, title=UNET.name, alignment=64, sharing="in_place"
    )
    options = ["--set=batch=0", f"--range=height=8:100:{2**32}", "--align=64", "--share=in-place"]
    assert report.html == page_of(UNET, *options)
    report.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_bytes() == report.html.encode()
    (tmp_path / "calls").write_text(CALLS)
    assert symshape.infer(tmp_path / "calls").report(title="calls").html == page_of(tmp_path / "calls")


def test_report_follows_the_rules_and_raises_what_they_raise():
    faults = []

    @symshape.rule("v", "Same", first_opset=1)
    def same(node):
        if faults:
            raise faults[0]
        node.set_output(0, "int8", node.shape(0))

    result = symshape.infer(text_model("float[n] x", "y = v.Same(x)"), rules=same)
    assert "int8[n]" in result.report().html
    faults.append(KeyError("later"))
    with pytest.raises(KeyError, match="later"):
        result.report()


@pytest.mark.parametrize(
    "arguments",
    [{"sizes": {"heigth": 8}}, {"sizes": {"height": -8}}, {"ranges": {"height": (16, 8)}}, {"alignment": 3}],
)
def test_report_refuses_wrong_arguments(arguments):
    with pytest.raises(symshape.ArgumentError):
        symshape.infer(UNET).report(**arguments)


def test_a_notebook_gets_one_sandboxed_frame():
    result = symshape.infer(text_model('float["\'></iframe><img>&amp;"] x', "y = Relu(x)"))
    [(tag, attributes)] = tags_in(result._repr_html_())
    assert (tag, attributes["sandbox"], attributes["srcdoc"]) == ("iframe", "allow-scripts", result.report().html)
    assert "img" not in dict(tags_in(attributes["srcdoc"]))


def test_a_notebook_shows_a_contradiction_as_text():
    with pytest.raises(symshape.ContradictionError) as raised:
        symshape.infer(text_model("float[2] a, float[3] b", "y = Add(a, b)"))
    assert raised.value.result._repr_html_() is None
