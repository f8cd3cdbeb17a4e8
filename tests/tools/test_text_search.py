import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.packages import diagnostics, package
from tests.support.statements import statement_problems

MUSIC = """
nodes:
  Artist:
    key: name
    properties:
      name: {type: string, fulltext: true}
      tags: {type: list<string>, fulltext: true}
  Singer:
    extends: Artist
    properties:
      "voice: range": {type: string, fulltext: true}
  Drummer:
    extends: Artist
    properties:
      "voice: range": {type: string, fulltext: true}
  Song:
    properties:
      title: {type: string, fulltext: true}
      year: integer
  Venue:
    key: code
    properties:
      code: string
      town: {type: string, fulltext: places}
      notes: {type: string, hidden: true}
  Studio:
    key: code
    properties:
      code: string
      notes: {type: string, fulltext: places}
  Chart:
    key: week
    properties: {week: integer}
relationships:
  PLAYED:
    from: Artist
    to: Venue
    properties:
      review: {type: string, fulltext: true}
generate: [text_search, bulk_create_nodes, update_node, delete_node]
tools:
  - name: songs
    parameters:
      properties:
        words: {type: string, format: lucene}
    cypher: |
      CALL db.index.fulltext.queryNodes('Song_title_fulltext', $words) YIELD node, score
      RETURN node.title AS title ORDER BY score DESC
  - name: songs_for_each
    parameters:
      properties:
        queries: {type: array, items: {type: string, format: lucene}, default: [a/b]}
    cypher: |
      UNWIND $queries AS words
      CALL db.index.fulltext.queryNodes('Song_title_fulltext', words) YIELD node
      RETURN node.title AS title ORDER BY title
"""
TITLES = [
    *("AC/DC Live", "Covid-19 Blues", "Salt AND Pepper", "The Who", "C++ (remix)"),
    *("Amélie", "Dvořák Suite", "Ocean's Eleven", "Tom Hanks", "Tim Banks", "1999"),
    *("Schwarzenegger", "Достоевский", "東京タワー", "O'Brien", "Pepper"),
]
ALL_ENGINES = pytest.mark.parametrize(
    "address", ["kglite", "neo4j", "cypher25"], indirect=True
)


def create(graph, label, *items):
    graph.bulk_create_nodes(label, list(items))


def found(graph, label, query, column="title", **more):
    result = graph.call("text_search", {"label": label, "query": query, **more})
    assert result.ok, result.text
    return [row[column] for row in result.rows]


@pytest.fixture
def graph(connect):
    graph = connect(package(MUSIC))
    create(graph, "Song", *({"title": title} for title in TITLES))
    return graph


@ALL_ENGINES
def test_what_is_typed_or_misspelt_finds_its_node_first(graph):
    wanted = {
        "AC/DC": "AC/DC Live",
        "covid-19": "Covid-19 Blues",
        "AND": "Salt AND Pepper",
        "NOT blues": "Covid-19 Blues",
        "-blues": "Covid-19 Blues",
        '"the who': "The Who",
        "c++ (": "C++ (remix)",
        "year:pepper": "Pepper",
        "pepper": "Pepper",
        "tom hnaks": "Tom Hanks",
        "banks": "Tim Banks",
        "amelie": "Amélie",
        "dvorak": "Dvořák Suite",
        "ocean": "Ocean's Eleven",
        "Shwarzeneger": "Schwarzenegger",
        "достаевский": "Достоевский",
        "東京": "東京タワー",
        "obrien": "O'Brien",
    }
    assert {q: found(graph, "Song", q)[:1] for q in wanted} == {
        q: [title] for q, title in wanted.items()
    }
    for query in ['"', "*", "*:*", "\\", "/.*/", "[a TO z]", "1998", "xylophone"]:
        assert found(graph, "Song", query) == [], query


def test_no_text_is_a_syntax_error(graph):
    pieces = [
        *"+-&|!(){}[]^\"~*?:\\/<>=' \t\u3000\0é東",
        "AND",
        "OR",
        "NOT",
        "TO",
        "abc",
    ]

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
    def check(text):
        assert graph.call("songs", {"words": text}).ok
        result = graph.call("text_search", {"label": "Song", "query": text})
        assert result.ok == bool(text.strip()), result.text

    check()
    for longest in ["東" * 500, "abcdefg " * 62, "a " * 250, "x" * 500]:
        found(graph, "Artist", longest)
    too_long = graph.call("text_search", {"label": "Song", "query": "a " * 251})
    assert "at most 500" in too_long.text


def test_the_typed_word_outranks_a_rarer_near_spelling(connect):
    graph = connect(package(MUSIC))
    create(graph, "Song", *({"title": f"John {n}"} for n in range(30)))
    create(graph, "Song", {"title": "Joan 30"}, {"title": "Other"})
    assert found(graph, "Song", "john", limit=100)[30:] == ["Joan 30"]
    page = graph.call("text_search", {"label": "Song", "query": "john", "limit": 3})
    assert page.has_more
    assert [list(row) for row in page.rows] == [["_id", "title", "year", "_score"]] * 3
    assert len(graph.text_search("Song", "john")) == 25


def test_properties_add_up_and_labels_include_their_descendants(connect):
    graph = connect(package(MUSIC))
    create(graph, "Artist", {"name": "Ann Blue"}, {"name": "Cy", "tags": ["jazz"]})
    create(graph, "Singer", {"name": "Bo Blue", "tags": ["free jazz", "soul"]})
    create(graph, "Drummer", {"name": "Di", "voice: range": "tenor"})
    graph.execute(
        "CREATE (n:Singer:Artist {name: 'Ed'}) SET n.`voice: range` = 'tenor'"
    )
    assert found(graph, "Artist", "blue jazz", "name")[0] == "Bo Blue"
    assert found(graph, "Singer", "blue", "name") == ["Bo Blue"]
    assert found(graph, "Singer", "tenor", "name") == ["Ed"]
    assert found(graph, "Drummer", "tenor", "name") == ["Di"]
    assert found(graph, "Artist", "ed", "name") == ["Ed"]
    assert found(graph, "Artist", "tenor", "name") == []


def test_a_shared_index_shows_no_other_label_or_hidden_text(connect):
    graph = connect(package(MUSIC))
    graph.execute(
        "CREATE (n:Venue {code: 'v'}) SET n.town = 'Oslo', n.notes = 'secret'"
    )
    create(graph, "Studio", {"code": "s", "notes": "Oslo"})
    assert found(graph, "Venue", "oslo", "code") == ["v"]
    assert found(graph, "Studio", "oslo", "code") == ["s"]
    for query in ["secret", "secrit", "x) OR notes:(secret", "notes:secret"]:
        assert found(graph, "Venue", query, "code") == []


def test_writes_are_followed_however_many(graph):
    create(graph, "Song", *({"title": f"take {n}"} for n in range(1500)))
    assert found(graph, "Song", "1234") == ["take 1234"]
    graph.update_node("Song", {"title": "take 1234"}, {"title": "final"})
    graph.delete_node("Song", {"title": "take 7"})
    assert found(graph, "Song", "1234 7 final") == ["final"]


def test_a_file_is_current_for_a_later_reader_which_takes_no_lease(tmp_path):
    music, path = package(MUSIC), tmp_path / "music.kgl"
    with music.connect(path) as graph:
        create(graph, "Song", {"year": 1999})
        graph.setup()
        assert graph.setup() == []
        assert graph.execute("MATCH (n) RETURN count(n) AS n") == [{"n": 1}]
        create(graph, "Song", *({"title": f"take {n}"} for n in range(1500)))
    with music.connect(path) as reader, music.connect(path) as writer:
        assert [row.title for row in reader.songs("1234")] == ["take 1234"]
        create(writer, "Song", {"title": "encore"})
        writer.close()
        assert found(reader, "Song", "encore") == ["encore"]


def test_hand_written_tools_get_the_escaping(graph):
    assert [row.title for row in graph.songs("AC/DC")] == ["AC/DC Live"]
    assert [row.title for row in graph.songs("AND")] == ["Salt AND Pepper"]
    assert graph.songs("*") == graph.songs("") == []
    both = graph.songs_for_each(queries=["covid-19", "(live"])
    assert [row.title for row in both] == ["AC/DC Live", "Covid-19 Blues"]
    for _ in range(2):
        _, params = package(MUSIC).handle_tool_call("songs_for_each", {})
        assert params == {"queries": ["a\\/b"]}


def test_the_statement_runs_on_a_bare_driver_and_async(neo4j_uri, driver):
    music, arguments = package(MUSIC), {"label": "Song", "query": "AC/DC", "limit": 1}

    async def search():
        async with music.connect_async(neo4j_uri) as graph:
            await graph.setup()
            await graph.bulk_create_nodes("Song", [{"title": "AC/DC"}, {"title": "AC"}])
            return (await graph.call("text_search", arguments)).rows

    rows = asyncio.run(search())
    records = driver.execute_query(*music.handle_tool_call("text_search", arguments))[0]
    assert [record.data() for record in records] == rows
    assert [row["title"] for row in rows] == ["AC/DC"]


@ALL_ENGINES
def test_a_missing_or_wrong_index_is_named_with_its_fix(address):
    music = package(MUSIC)
    with music.connect(address) as graph:
        for result in (
            graph.call("text_search", {"label": "Song", "query": "x"}),
            graph.call("songs", {"words": "x"}),
        ):
            assert '"Song_title_fulltext". The program must run setup()' in result.text
        graph.execute("CREATE FULLTEXT INDEX mine FOR (n:Song) ON EACH [n.title]")
        taken = "CREATE FULLTEXT INDEX Artist_name_fulltext FOR (n:Chart) ON EACH [n.x]"
        graph.execute(taken)
        with pytest.raises(music.ToolError) as failure:
            graph.setup()
    assert "write `fulltext: mine`" in failure.value.message
    assert "is not a fulltext index on Artist.name" in failure.value.message


def test_an_index_that_exists_is_used_as_it_is(neo4j_uri, driver):
    driver.execute_query(
        "CREATE FULLTEXT INDEX places FOR (n:Venue|Studio|Diary) ON EACH [n.town, n.notes]"
        " OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}"
    )
    driver.execute_query(
        "CREATE (:Studio {code: 's', notes: 'recording'}), (:Diary {notes: 'records'})"
    )
    with package(MUSIC).connect(neo4j_uri) as graph:
        assert not any("places" in statement for statement in graph.setup())
        assert found(graph, "Studio", "recorded", "code") == ["s"]


def test_the_model_learns_what_can_be_searched():
    music = package(MUSIC)
    listing = "Song (title), Venue (town), Studio (notes)."
    spec = music.tool_spec("text_search", format="anthropic")
    assert listing in music.schema_context_for_prompt()
    assert listing in spec["description"]
    assert "Chart" not in spec["input_schema"]["properties"]["label"]["enum"]


def test_the_checker_finds_no_fault_in_the_statements():
    assert statement_problems(package(MUSIC)) == []


def test_index_names_that_meet_are_refused(tmp_path):
    text = """
    nodes:
      A_b: {properties: {c: {type: string, fulltext: true}}}
      A: {properties: {b_c: {type: string, fulltext: true}}}
    """
    assert [d.code for d in diagnostics(tmp_path, text)] == ["duplicate-name"]
