"""The examples and links of the README and the docs."""

import importlib
import re
import sys

import pytest

from tests.support.packages import ROOT, diagnostics

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = r"(?ms)^(<!-- not run -->\n+)?```(\w+)\n(.*?)^```$"


def blocks(page, language):
    found = re.findall(BLOCK, page.read_text(encoding="utf-8"))
    return [text for skipped, kind, text in found if kind == language and not skipped]


def manifests(page):
    return [
        text for text in blocks(page, "yaml") if re.search(r"(?m)^(nodes|tools):", text)
    ]


def pages(having):
    return pytest.mark.parametrize(
        "page", list(filter(having, PAGES)), ids=lambda p: p.name
    )


@pages(lambda page: blocks(page, "python"))
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples/movies")
    demo, mytools = map(importlib.import_module, ("demo", "movies_tools"))
    monkeypatch.setitem(sys.modules, "mytools", mytools)
    with mytools.connect(":memory:") as graph:
        demo.fill(graph)
        names = {"mytools": mytools, "graph": graph}
        for text in blocks(page, "python"):
            exec(compile(text, page.name, "exec"), names)  # noqa: S102


@pages(manifests)
def test_manifests_have_no_errors(page, tmp_path):
    for text in manifests(page):
        assert [d for d in diagnostics(tmp_path, text) if d.severity == "error"] == []


@pages(bool)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
