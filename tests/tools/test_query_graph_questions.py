"""How many real questions `query_graph` can express, from the outside test data.

`question_calls.jsonl` is model-labelled. For each of 100 rows drawn at random from
Neo4j's text2cypher set it has one call, or what the arguments lack. Where a question is
vague, the row's own Cypher decides what it means.
"""

import csv
import json
import random
import re
from functools import cache
from pathlib import Path

import yaml

from kggen.importers.sources import import_sources
from tests.support.needs import corpus
from tests.support.packages import package
from tests.tools.test_movie_graph import load

LINES = Path(__file__).with_name("question_calls.jsonl").read_text().splitlines()
CALLS = {case["row"]: case.get("call") for case in map(json.loads, LINES)}

# The set has no schema for this database. These are the names that its Cypher uses.
SLACK = """
nodes:
  User: {properties: {name: string, real_name: string}}
  Bot: {extends: User}
  PrimaryOwner: {extends: User}
  Message: {properties: {text: string, createdAt: datetime}}
  Channel: {properties: {createdAt: datetime}}
  Reaction: {}
  Emoji: {properties: {name: string}}
relationships:
  POSTED: {from: User, to: Message}
  CREATED: {from: User, to: Channel}
  IN_CHANNEL: {from: Message, to: Channel}
  TO_MESSAGE: {from: Reaction, to: Message}
  REACTION_TYPE: {from: Reaction, to: Emoji}
"""


@cache
def questions():
    path = corpus("corpus/queries/text2cypher_gpt4turbo.csv")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def package_for(database):
    schema = corpus(f"corpus/schemas/langchain/{database}.json")
    text = SLACK if database == "slack" else import_sources([str(schema)]).text
    return package(yaml.safe_dump(yaml.safe_load(text) | {"generate": ["query_graph"]}))


def test_the_rows_are_a_random_draw():
    drawn = random.Random(2027).sample(range(len(questions())), 100)
    assert sorted(drawn) == list(CALLS)


def test_at_least_ninety_are_valid_calls():
    calls = {row: call for row, call in CALLS.items() if call}
    for row, call in calls.items():
        with package_for(questions()[row]["database"]).connect(":memory:") as graph:
            result = graph.call("query_graph", call)
        assert result.ok, (row, result.text)
    assert len(calls) >= 90


def test_movie_questions_give_the_rows_of_their_own_cypher(connect):
    graph = load(connect(package_for("movies")))
    # The questions' own copy of this graph has votes, which the published script lacks.
    graph.execute("MATCH (m:Movie) SET m.votes = m.released * size(m.title) % 997")
    answered = 0
    for row, call in CALLS.items():
        if not call or questions()[row]["database"] != "movies":
            continue
        # A limit may cut a tie either way, so all rows are compared.
        cypher = re.sub(r"LIMIT \d+\s*$", "", questions()[row]["cypher"])
        expected = [list(found.values()) for found in graph.execute(cypher)]
        rows = [
            [_given(value) for value in found.values()]
            for found in graph.call("query_graph", call | {"limit": 200}).rows
        ]
        assert len(rows) == len(expected) and all(r in rows for r in expected), row
        if "order_by" in call:
            assert list(map(_rank, rows)) == list(map(_rank, expected)), row
        answered += bool(rows)
    assert answered == 5  # the answer to the other two is nobody


def _given(value):
    is_node = isinstance(value, dict)
    return (
        {k: v for k, v in value.items() if v is not None and k != "_id"}
        if is_node
        else value
    )


def _rank(row):
    return row[-1]["votes"] if isinstance(row[-1], dict) else row[-1]
