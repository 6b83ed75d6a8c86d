import doctest
import inspect
import re

import pytest
import symshape
from support import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_print_what_they_show(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^```.*$", "", (ROOT / page).read_text())
    test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted > 0 and failed == 0


def test_all_that_is_public_is_listed_and_described():
    assert {name for name in vars(symshape) if name[0] != "_"} - {"ort"} == set(symshape.__all__)
    page = (ROOT / "docs/python.md").read_text()
    for name in [*symshape.__all__, *list(inspect.signature(symshape.infer).parameters)[1:]]:
        assert re.search(rf"`(symshape\.)?{name}\b", page), name


def test_the_stub_has_the_native_modules_names():
    stub, text = {}, (ROOT / "python/symshape/_native.pyi").read_text()
    exec("from __future__ import annotations\n" + text.replace("int | Term | None", "int"), stub)
    for name in ["Source", "Term", "Outcome", "RuleCall"]:
        ours, theirs = ({m for m in vars(type) if m[0] != "_"} for type in (stub[name], vars(symshape._native)[name]))
        assert ours == theirs
