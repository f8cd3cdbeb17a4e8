import asyncio
import re
from collections import Counter

import pytest

from tests.tools.fact_graphs import fill_typed, typed

QUESTION = {
    "question": "What changed?",
    "start_date_range": "",
    "end_date_range": "2030",
}


def trends(graph, companies, topics):
    arguments = QUESTION | {"companies": companies, "topic_filter": topics}
    return graph.call("trend_analysis", arguments)


def embedded(**hooks):
    graph = typed().connect(":memory:", **hooks)
    fill_typed(graph)
    return graph


def add_launches(graph, company, count, statement="Out now."):
    graph.execute(
        """MATCH (p:Product {sku: 1}) MERGE (c:Company {name: $company})
        WITH c, p UNWIND range(1, $count) AS i
        CREATE (c)-[:LAUNCHED {value: toFloat(i), statement: $statement}]->(p)""",
        {"company": company, "count": count, "statement": statement},
    )


def test_a_section_for_each_company_and_predicate(connect):
    graph = connect(typed())
    fill_typed(graph)
    companies = ["acr", "Acme Robotics", "Zeta", "birch bank"]
    result = trends(graph, companies, ["launched", "shipped", "invests in", "sells"])
    parts = re.split(r"=== (.*) ===\n", result.text)[1:]
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert list(sections) == [
        f"{company} · {topic}"
        for company in ("Acme Robotics", "Zeta", "Birch Bank")
        for topic in ("LAUNCHED", "INVESTS_IN", "sells")
    ]
    assert "Found 3 relationships" in sections["Acme Robotics · LAUNCHED"]
    assert "Valid: LAUNCHED" in sections["Acme Robotics · sells"]
    assert sections["Zeta · LAUNCHED"].startswith("Error (not-found)")
    assert "INVESTS_IN (1)" in sections["Birch Bank · LAUNCHED"]
    assert len(result.rows) == 5 and not result.has_more
    assert '"Zeta"' in result.note and '"sells" is not a predicate' in result.note
    rows = graph.trend_analysis("?", ["acr"], "2000", "2030", ["launched"])
    assert rows == graph.factual_qa("acr", predicate="launched")
    with pytest.raises(typed().ToolError, match="Zeta"):
        graph.trend_analysis("?", companies, "2000", "2030", ["launched"])


def test_round_trips_do_not_grow(connect, monkeypatch):
    graph = connect(typed())
    fill_typed(graph)
    names = [f"Firm {letter}" for letter in "abcdef"]
    for name in names:
        add_launches(graph, name, 1)
    sent, run = [], graph._blocking.run
    monkeypatch.setattr(graph._blocking, "run", lambda q: sent.append(q) or run(q))
    trends(graph, [f"{names[0]} Ltd", "Nobody"], ["launched"])
    few = len(sent)
    sent.clear()
    many = [*(f"{name} Ltd" for name in names), "Nobody", "No one"]
    assert len(trends(graph, many, ["launched", "leads", "invests_in"]).rows) == 6
    assert len(sent) == few


def test_room_is_shared_fairly():
    graph = embedded()
    for company, count, length in (("Big", 500, 190), ("Mid", 90, 9), ("Small", 2, 9)):
        add_launches(graph, company, count, "é" * length)
    result = trends(graph, ["Big", "Mid", "Small"], ["launched", "leads"])
    shown = Counter(row["subject"] for row in result.rows)
    assert 2500 < len(result.text.encode()) <= 3000
    assert shown["Small"] == 2 and shown["Mid"] > shown["Big"] >= 2
    assert f"{500 - shown['Big']} more not shown (offset={shown['Big']})" in result.text
    assert result.text.count("Statement:") == len(result.rows)
    assert result.has_more and result.next_offset is None


def test_too_many_or_none_is_an_error():
    graph, names = embedded(), [f"Firm {n} {'x' * 60}" for n in range(26)]
    for name in names:
        add_launches(graph, name, 1)
    for companies, topics, said in [
        (names, ["launched"], "at most 25"),
        (names[:25], list("abcde"), "at most 100"),
        (names[:25], ["launched", "leads"], "do not fit in 3000 bytes"),
        ([], ["launched"], "at least 1"),
        (["acr", ""], ["launched"], "companies[1]: cannot be empty"),
        (["acr"], ["sells"], "Valid: LAUNCHED"),
    ]:
        result = trends(graph, companies, topics)
        assert result.error.code == "invalid-arguments" and said in result.text
    arguments = QUESTION | {"companies": ["acr"], "topic_filter": ["launched"]}
    with pytest.raises(typed().ToolError) as raised:
        typed().handle_tool_call("trend_analysis", arguments)
    assert raised.value.code == "needs-connection"


def fail(*_):
    raise RuntimeError("key sk-123")


def test_match_predicate_is_asked_only_about_unknown_words():
    asked = []
    graph = embedded(match_predicate=lambda *given: asked.append(given) or "launched")
    for word in ("released", "unveiled"):
        assert len(graph.factual_qa("acr", predicate=word)) == 3
    [(word, definitions)] = asked
    assert (word, definitions["LAUNCHED"]) == ("unveiled", "First put on sale.")
    fact = {"subject": "acr", "predicate": "unveiled", "object": "Orbit"}
    assert graph.call("end_fact", fact).error.code == "invalid-arguments"


@pytest.mark.parametrize("hook", [fail, lambda *_: "MADE_UP", lambda *_: 7])
def test_a_bad_match_gives_no_rows(hook):
    arguments = {"entity": "acr", "predicate": "unveiled"}
    result = embedded(match_predicate=hook).call("factual_qa", arguments)
    assert not result.ok and "Valid: LAUNCHED" in result.text
    assert "sk-123" not in result.text


@pytest.mark.parametrize("hook", [fail, lambda *_: " ", lambda *_: None])
def test_a_bad_summary_gives_the_plain_facts(hook):
    plain = trends(embedded(), ["acr"], ["launched"])
    result = trends(embedded(summarize=hook), ["acr"], ["launched"])
    note, _, rest = result.text.partition("\n\n")
    assert "summarize hook" in note and "sk-123" not in note
    assert (rest, result.rows) == (plain.text, plain.rows)


def test_a_summary_keeps_to_the_limit_and_says_what_it_lacks():
    asked = []
    graph = embedded(summarize=lambda *given: asked.append(given) or "é" * 9000)
    add_launches(graph, "Big", 100)
    result = trends(graph, ["Big", "Zeta"], ["launched"])
    [(question, text)] = asked
    assert question == "What changed?" and "\n60. Big – LAUNCHED" in text
    assert result.text.startswith("éé") and len(result.text.encode()) <= 3000
    assert '"Zeta"' in result.text and "first 60 of 100" in result.text


def test_hooks_may_be_coroutines(tmp_path):
    with typed().connect(tmp_path / "facts.kgl") as graph:
        fill_typed(graph)

    async def summarize(question, text):
        return f"{text.count('– LAUNCHED –')} launches"

    async def run():
        async with typed().connect_async(
            tmp_path / "facts.kgl", summarize=summarize
        ) as graph:
            return await trends(graph, ["acme robotics"], ["launched"])

    assert asyncio.run(run()).text == "3 launches"
