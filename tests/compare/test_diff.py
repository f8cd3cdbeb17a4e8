import json

import pytest

from kggen.cli import main
from tests.tools.fact_graphs import TYPED

OLD = """
nodes:
  Person:
    key: name
    properties:
      name: string
      born: {type: integer, minimum: 1800}
      nick: string
  Director: {extends: Person}
  Movie:
    key: title
    properties:
      title: string
      year: {type: integer, required: true}
      rating: {type: string, enum: [G, PG, R]}
  Studio: {}
relationships:
  MADE: {pairs: [[Director, Movie], [Studio, Movie]]}
generate: [read, write]
limits: {max_rows: 100}
tools:
  - name: films
    description: Films of a year.
    cypher: |
      MATCH (m:Movie) WHERE m.year = $year AND $mode <> 'none'
      RETURN m.title AS title, m.year AS year
    parameters:
      properties:
        mode: {type: string, enum: [fast, exact], default: fast}
toolsets: {browse: [films, search_nodes]}
"""


@pytest.fixture
def diff(tmp_path, capsys):
    def run(new, *options, old=OLD):
        paths = [tmp_path / "old.yaml", tmp_path / "new.yaml"]
        for path, text in zip(paths, (old, new), strict=True):
            path.write_text(text)
        status = main(["diff", *map(str, paths), *options])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def edited(before, after):
    assert before in OLD
    return OLD.replace(before, after)


def test_the_same_manifest_written_otherwise(diff):
    status, text = diff(edited("name: string", "name: {type: STRING}"))
    assert status == 0 and text.startswith("Nothing changes")


@pytest.mark.parametrize(
    "before, after, says",
    [
        ("films", "movies", "tool films is gone"),
        ("[read, write]", "[read]", "tool create_node is gone"),
        ("m.year = $year AND", "", "tool films: argument year is gone"),
        ("$year AND", "$year AND m.title = $t AND", "argument t is new and required"),
        (", default: fast", "", "argument mode is now required"),
        ("[fast, exact]", "[fast]", 'argument mode no longer takes "exact"'),
        ("m.year = $year", "m.title = $year", "year was integer and is now string"),
        ("default: fast", "default: fast, maxLength: 5", "now has the maxLength 5"),
        (", m.year AS year", "", "tool films: column year is gone"),
        ("m.year AS year", "m.title AS year", "column year was integer and is now"),
        ("m.title AS title", "m.rating AS title", "column title may now be null"),
        ("[G, PG, R]", "[G, PG]", 'property Movie.rating no longer takes "R"'),
        ("minimum: 1800", "minimum: 1900", "now has the minimum 1900, not 1800"),
        ("      nick: string\n", "", "property Person.nick is gone"),
        ("nick: string", "nick: {type: string, hidden: true}", "nick is now hidden"),
        ("nick: string", "nick: integer", "nick was string and is now integer"),
        ("nick: string", "nick: {type: string, required: true}", "is now required"),
        ("Studio", "Label", "label Studio is gone"),
        ("{extends: Person}", "{}", "label Director no longer extends Person"),
        (", [Studio, Movie]", "", "MADE no longer joins Studio to Movie"),
        ("key: name", "key: nick", "was identified by name and is now by nick"),
        ("[films, search_nodes]", "[films]", "browse: tool search_nodes is gone"),
        ("max_rows: 100", "max_rows: 50", "limit max_rows was 100 and is now 50"),
        ("    parameters:", "    bound: year\n    parameters:", "host to bind year"),
    ],
)
def test_what_breaks_callers(diff, before, after, says):
    status, text = diff(edited(before, after), "--format", "json")
    assert status == 1 and any(says in line for line in json.loads(text)["breaking"])


@pytest.mark.parametrize(
    "before, after, kind, says",
    [
        ("[read, write]", "[read, write, delete]", "new", "tool delete_node is new"),
        ("[fast, exact]", "[fast, exact, odd]", "new", 'mode also takes "odd"'),
        ("AS year", "AS year, 1 AS one", "new", "column one is new"),
        ("nick: string", "nick: string\n      age: int", "new", "Person.age is new"),
        ("[G, PG, R]", "[G, PG, R, X]", "new", 'rating also takes "X"'),
        ("  Studio: {}", "  Studio: {}\n  Prize: {}", "new", "label Prize is new"),
        ("[Director, Movie]", "[Person, Movie]", "new", "also joins Person to Movie"),
        ("minimum: 1800", "minimum: 1700", "changed", "minimum 1700"),
        ("default: fast", "default: exact", "changed", 'and now "exact"'),
        ("'none'", "'never'", "changed", "films has another statement"),
        ("max_rows: 100", "max_rows: 500", "changed", "max_rows was 100"),
    ],
)
def test_what_does_not(diff, before, after, kind, says):
    status, text = diff(edited(before, after), "--format", "json")
    report = json.loads(text)
    assert (status, report["breaking"]) == (0, [])
    assert any(says in line for line in report[kind])


def test_the_schema_breaks_no_caller_who_cannot_see_it(diff):
    old = edited("[read, write]", "[]").replace(", search_nodes", "")
    assert diff(old.replace("      nick: string\n", ""), old=old)[0] == 0


def test_the_statements_that_the_database_needs(diff):
    indexed = edited("nick: string", "nick: {type: string, index: true}")
    status, text = diff(indexed)
    assert status == 0
    assert (
        "needs:\n  CREATE RANGE INDEX IF NOT EXISTS FOR (n:Person) ON (n.nick);" in text
    )
    assert "no longer needs:\n  range on Person(nick)\n" in diff(OLD, old=indexed)[1]
    _, text = diff(indexed.replace("index: true", "unique: true"), old=indexed)
    assert "Person(nick); drop it first" in text and "(n.nick) IS UNIQUE;" in text


def test_a_search_index_that_changes_is_made_again(diff):
    old = edited("nick: string", "nick: {type: vector, dimensions: 2, index: faces}")
    status, text = diff(old.replace("dimensions: 2", "dimensions: 3"), old=old)
    assert status == 1 and "had 2 dimensions and now has 3" in text
    assert "DROP INDEX faces IF EXISTS;\n  CREATE VECTOR INDEX faces" in text


def test_github_annotations(diff):
    status, text = diff(edited("films", "movies"), "--format", "github")
    assert status == 1 and "title=breaking::tool films is gone" in text


def test_a_faulty_manifest_is_reported_and_not_compared(diff):
    status, text = diff(edited("(m:Movie)", "(m:Moive)"))
    assert status == 1 and "new.yaml:" in text and "Breaks" not in text


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (", {label: Product, name: title}", "", "entity Product by title is gone"),
        (", aliases: also", "", "entity Bank by also is gone"),
        ("[released, shipped]", "[released]", 'LAUNCHED: alias "shipped" is gone'),
    ],
)
def test_a_lost_way_to_ask_for_facts_breaks_callers(diff, before, after, said):
    old = TYPED.replace("find_neighbors, find_path, factual_qa, trend_analysis, ", "")
    status, text = diff(old.replace(before, after), old=old)
    assert status == 1 and said in text
