"""Uses that could crash the interpreter."""

import copy
import gc
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import onnx
import pytest
import symshape
from support import chain, example, proto, text_model

UNET = example("unet")
CUSTOM = text_model("float[n] x", "y = v.Op(x)")


def churn():
    gc.collect()
    return [symshape.infer(example("decoder")) for _ in range(5)]


def use_all(result, folder):
    repr([result, dict(result), result.symbols, result.fold(), result.memory(), result.plan(), result.check()])
    result.save(folder / "saved.onnx")
    return result.to_bytes()


def run_python(code, *words):
    prelude = f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
    return subprocess.run([sys.executable, "-c", prelude + code, *words], capture_output=True, text=True, timeout=120)


def test_a_result_outlives_its_source(tmp_path):
    model = proto(UNET)
    buffer = bytearray(model.SerializeToString())
    expected = symshape.infer(model).to_bytes()
    with memoryview(buffer) as view:
        results = [symshape.infer(given) for given in (model, buffer, view, bytes(buffer))]
    buffer[:] = bytes(len(buffer))
    buffer.clear()
    model.Clear()
    churn()
    assert [use_all(result, tmp_path) for result in results] == [expected] * 4


def test_parts_outlive_their_result():
    dim, folding = symshape.infer(UNET)["level3"].shape[2], symshape.infer(UNET).fold()
    arena = symshape.infer(UNET).plan({"batch": (1, 2), "height": (8, 16), "width": (8, 16)}).arena_formula
    churn()
    assert str(dim + 1) == "height // 8 + 1" and "mask" in symshape.infer(folding.to_bytes()) and str(arena)


def test_a_cycle_through_a_rule_is_collected():
    holder = []
    holder.append(symshape.infer(CUSTOM, rules=symshape.rule("v", "Op")(lambda node, holder=holder: None)))
    reference = weakref.ref(holder[0])
    del holder
    gc.collect()
    assert reference() is None


def test_a_file_may_be_replaced_or_removed(tmp_path):
    path = tmp_path / "m.onnx"
    onnx.save(proto(UNET), path)
    result = symshape.infer(path)
    expected = result.to_bytes()
    result.fold().save(path)
    path.unlink()
    assert use_all(result, tmp_path) == expected


@pytest.mark.parametrize("contents", [b"", b"\xff" * 10**6])
def test_a_file_that_is_changed_in_place_is_an_error(tmp_path, contents):
    path = tmp_path / "m.onnx"
    onnx.save(chain(500), path)
    result = symshape.infer(path)
    dim, folding = result["x"].shape[0], result.fold()
    path.write_bytes(contents)
    for use in [lambda: result["y"], lambda: str(dim), result.to_bytes, result.fold, result.plan, folding.to_bytes]:
        with pytest.raises(symshape.FileError, match="was changed"):
            use()
    with pytest.raises(symshape.FileError):
        result.save(tmp_path / "out.onnx")
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_is_cut_during_inference_is_an_error(tmp_path):
    path, model = tmp_path / "m.onnx", chain(500)
    model.graph.node[0].op_type = "Cut"
    model.graph.node[-1].op_type = "Concat"
    onnx.save(model, path)
    with pytest.raises(symshape.FileError, match="was changed"):
        symshape.infer(path, rules=symshape.rule("", "Cut")(lambda node: os.truncate(path, 0)))


def test_a_file_that_another_thread_keeps_saving(tmp_path):
    path, done = tmp_path / "m.onnx", threading.Event()
    models = [chain(length, 10**5).SerializeToString() for length in (2000, 1500)]
    path.write_bytes(models[0])

    def keep_saving():
        rng = random.Random(0)
        while not done.wait(rng.random() / 50):
            path.write_bytes(rng.choice(models))

    errors = 0
    with ThreadPoolExecutor() as pool:
        pool.submit(keep_saving)
        try:
            while errors < 100:
                try:
                    result = symshape.infer(path)
                    result.to_bytes(), result.fold().to_bytes()
                except (symshape.FileError, symshape.ModelError):
                    errors += 1
        finally:
            done.set()


def test_a_bus_error_of_the_program_stays_one(tmp_path):
    onnx.save(proto(CUSTOM), tmp_path / "m.onnx")
    code = """
import mmap, os, resource, symshape
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
with open(sys.argv[1] + "/own", "w+b") as file:
    file.truncate(10**5)
    own = mmap.mmap(file.fileno(), 0)
    file.truncate(0)
symshape.infer(sys.argv[1] + "/m.onnx", rules=symshape.rule("v", "Op")(lambda node: print(own[-1])))
"""
    assert run_python(code, tmp_path).returncode == -signal.SIGBUS


def test_results_close_their_files(tmp_path):
    onnx.save(proto(UNET), tmp_path / "m.onnx")
    gc.collect()
    before = len(os.listdir("/dev/fd"))
    repr(symshape.infer(tmp_path / "m.onnx").fold())
    assert len(os.listdir("/dev/fd")) == before


def test_copying_and_pickling():
    result = symshape.infer(UNET)
    for handle in [result, result.fold(), result["mask"].shape[0]]:
        assert copy.copy(handle) is copy.deepcopy(handle) is handle
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError, match="cannot pickle"):
                pickle.dumps(handle, protocol)
    assert copy.deepcopy(result["mask"]) == result["mask"]
    assert pickle.loads(pickle.dumps(result.requirements)) == result.requirements
    with pytest.raises(symshape.IncompleteError) as caught:
        symshape.infer_shapes(proto(CUSTOM))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "kind",
    [symshape.Inference, symshape.Folding, symshape.Formula, symshape.RuleContext]
    + [value for value in vars(symshape._native).values() if isinstance(value, type)],
)
def test_objects_that_were_never_initialised(kind):
    with pytest.raises(TypeError):
        kind()
    empty = kind.__new__(kind)
    for name in (name for name in dir(kind) if name[0] != "_"):
        with pytest.raises((TypeError, AttributeError)):
            list(getattr(empty, name)())


def test_formulas_of_two_results_do_not_mix():
    one, other = (symshape.infer(UNET)["mask"].shape[0] for _ in "12")
    assert one != other
    for mix in [lambda: one + other, lambda: one < other, lambda: symshape.minimum(one, other)]:
        with pytest.raises(symshape.ArgumentError, match="do not mix"):
            mix()
    with pytest.raises(symshape.ArgumentError, match="do not mix"):
        symshape.infer(CUSTOM, rules=symshape.rule("v", "Op")(lambda node: node.set_output(0, "float", [one])))


def test_a_context_serves_only_its_call_and_its_thread():
    kept = []

    @symshape.rule("v", "Op")
    def keep(node):
        with ThreadPoolExecutor() as pool:
            assert isinstance(pool.submit(node.shape, 0).exception(), symshape.ArgumentError)
        if kept:
            with pytest.raises(symshape.ArgumentError, match="do not mix"):
                node.set_output(0, "float", kept[1])
        kept[:] = node, node.shape(0)

    for _ in "12":
        symshape.infer(CUSTOM, rules=keep)
    churn()
    node, (dim,) = kept
    for use in [lambda: node.name, lambda: node.set_output(0, "float", []), lambda: str(dim), lambda: dim + 1]:
        with pytest.raises(symshape.ArgumentError, match="only during its call"):
            use()
    assert "outside" in repr(dim)


def test_a_rule_may_use_symshape():
    results = []

    @symshape.rule("v", "Op")
    def inner(node):
        width = symshape.infer(UNET).fold()["level3"].shape[2].evaluate(height=64)
        node.set_output(0, "float", [width])
        repr(results)

    results.append(symshape.infer(CUSTOM, rules=inner))
    assert results[0].fold()["y"].shape == (8,)

    @symshape.rule("v", "Op")
    def endless(node):
        symshape.infer(CUSTOM, rules=endless)

    with pytest.raises(RecursionError):
        symshape.infer(CUSTOM, rules=endless)


def test_threads_share_a_result():
    def work(result, seed):
        dim = result["level3"].shape[2]
        texts = [str((dim + i) * (dim + seed % 3) // 7) for i in range(50)]
        return texts, result.to_bytes(), result.generate(), repr(result.plan()), result.check(height=100).nearest

    expected = [work(symshape.infer(UNET), seed) for seed in range(3)]
    with ThreadPoolExecutor(6) as pool:
        for _ in range(10):
            assert list(pool.map(work, [symshape.infer(UNET)] * 6, range(6))) == expected * 2


def test_inference_releases_the_gil():
    source, settings = (result := symshape.infer(chain(20000)))._source, result._settings
    ticks, done, interval = [], threading.Event(), sys.getswitchinterval()

    def tick():
        while not done.is_set():
            ticks.append(time.sleep(0.0001))

    # No thread is then made to give way.
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=tick)
    thread.start()
    before = len(ticks)
    for _ in range(20):
        source.infer(settings)
    during = len(ticks) - before
    done.set()
    thread.join()
    sys.setswitchinterval(interval)
    assert during > 0


def test_the_interpreter_exits_while_daemon_threads_infer():
    code = f"""
import threading, time, symshape
def work(rules):
    while True:
        symshape.infer({CUSTOM!r}, rules=rules)
for rules in [(), symshape.rule("v", "Op")(lambda node: time.sleep(0.001))] * 3:
    threading.Thread(target=work, args=[rules], daemon=True).start()
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)
sys.slow = Slow()
time.sleep(0.1)
"""
    for _ in range(3):
        done = run_python(code)
        assert (done.returncode, done.stderr) == (0, "")


def test_names_are_any_bytes(tmp_path):
    model = proto(text_model("float[QQQQ] x", "[NNNN] VVVV = Relu(x) y = Concat<axis=0>(VVVV, x)", "float[1, 1] y"))
    data = model.SerializeToString()
    for old, new in [(b"QQQQ", b"\xff`\x1b\0"), (b"VVVV", b"\xc3\x1b[m"), (b"NNNN", b"\n\xfe\0a")]:
        data = data.replace(old, new)
    with pytest.warns(symshape.ShapeWarning) as caught:
        result = symshape.infer(data)
    symbol, value = "\udcff`\x1b\0", result["\udcc3\x1b[m"]
    assert value.node.name == "\n\udcfe\0a" and result["y"].shape[0].evaluate({symbol: 2}) == 4
    assert result.check({symbol: 0}) and result.plan({symbol: (1, 4)}).arena_bytes
    with pytest.raises(symshape.ArgumentError) as error:
        result.check(other=1)
    shown = repr([result, value, value.shape, value.node, result.symbols, result.explain("y", 0), result.plan()])
    assert f"{shown}{error.value}{caught[0].message}".replace("\n", "").isprintable()


def test_damaged_models_and_every_shortage_of_memory(tmp_path):
    data, rng, outcomes = proto(example("heads")).SerializeToString(), random.Random(0), set()
    cases = [(data, limit) for limit in range(0, 300_000, 1500)]
    for _ in range(1000):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.randrange(256)
        cases.append((damaged, 2**31))
    warnings.simplefilter("ignore", symshape.ShapeWarning)
    for model, limit in cases:
        try:
            result = symshape.infer(model, memory_limit=limit)
            repr([result, dict(result), result.symbols, result.memory(), result.plan(), result.fold()])
            outcomes.add(None)
        except symshape.Error as error:
            outcomes.add(type(error))
    assert {None, symshape.LimitError, symshape.ModelError, symshape.ContradictionError} <= outcomes
