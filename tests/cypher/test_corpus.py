"""The checker's figures on other people's queries."""

from benchmarks import checker
from tests.support.needs import corpus


def shares(measure):
    return {name: each.share for name, each in measure(corpus("corpus")).items()}


def test_llm_written_queries():
    share = shares(checker.llm_figures)
    assert share["accepted by Neo4j, syntax error"] == 0
    assert share["returned rows, error besides arrows"] < 0.01
    assert share["rejected by Neo4j, missed"] <= 0.02
    assert share["unknown names, missed"] == 0


def test_tck():
    share = shares(checker.tck_figures)
    assert share["TCK valid, refused"] < 0.01
    assert share["TCK valid, read or write misjudged"] == 0
    assert share["TCK invalid, missed"] <= 0.1


def test_direction_examples():
    assert shares(checker.direction_figures) == {"direction examples, misjudged": 0}


def test_published_tools():
    figures = checker.tool_figures(corpus("corpus"))
    faults = figures["published faults, missed"]
    assert (faults.total, faults.failures) == (4, [])
    assert figures["tool parameters, untyped"].share <= 0.1
