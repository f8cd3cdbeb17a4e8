"""The example programs, and those blocks of the docs that need a model or a server."""

import asyncio
import re
import runpy
import sys
from importlib import import_module

import agents
import pytest

from tests.support.packages import ROOT

ANSWER = "Here they are."


def blocks_not_run(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"(?ms)^<!-- not run -->\n```python\n(.*?)^```$", text)


@pytest.fixture
def movies(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/movies")
    return import_module("movies_tools")


@pytest.fixture
def corrects_itself(model, monkeypatch):
    """Points every SDK at a model that makes a bad call, and then a good one."""
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_BASE_URL", model.url)
        monkeypatch.setenv(f"{vendor}_API_KEY", "unused")
    agents.set_tracing_disabled(True)
    model.script += [[("movies_by_year", {key: 1999})] for key in ("yaer", "year")]
    model.script.append(ANSWER)

    def check(printed):
        bad, good = model.results()
        assert "Did you mean" in bad
        assert re.match(r"[1-9] row\(s\):\ntitle\tgenre", good)
        assert printed.splitlines()[-1] == ANSWER

    return check


@pytest.mark.parametrize("script", ["anthropic_loop.py", "openai_loop.py"])
def test_the_loops(script, movies, corrects_itself, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script, "scripted", "What came out in 1999?"])
    runpy.run_path(str(ROOT / "examples/agent_loops" / script), run_name="__main__")
    corrects_itself(capsys.readouterr().out)


@pytest.mark.parametrize(
    "block", blocks_not_run("agents.md"), ids=lambda b: b.split()[1]
)
def test_the_agents_page(block, movies, corrects_itself, capsys):
    # Frameworks' sync entry points leave a loop behind, unless they find one.
    with movies.connect(":memory:") as graph, asyncio.Runner():
        import_module("demo").fill(graph)
        exec(block, {"graph": graph, "MODEL": "scripted"})  # noqa: S102
    corrects_itself(capsys.readouterr().out)


def test_the_migrating_page(movies, neo4j_uri):
    [block] = blocks_not_run("migrating.md")
    with movies.connect(neo4j_uri) as graph:
        graph.execute("CREATE (:Movie {title: 'Low Tide', released: 1999})")
        exec(block, names := {"mytools": movies, "graph": graph})  # noqa: S102
    assert [row["title"] for row in names["rows"]] == ["Low Tide"]
