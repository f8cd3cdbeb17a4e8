import asyncio
import importlib
import json
import math
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openai
import pytest

from tests.support.needs import missing
from tests.support.packages import diagnostics, folder_of, package
from tests.support.statements import statement_problems

LIBRARY = """
nodes:
  Book:
    key: title
    properties:
      title: string
      plot: string
      meaning: {type: vector, dimensions: 3, embeds: plot}
      private: {type: vector, dimensions: 3, hidden: true}
  Comic:
    extends: Book
    properties:
      name: {type: vector, dimensions: 3, embeds: title, index: comics}
  Film:
    properties:
      plot: string
      gist: {type: vector, dimensions: 384, embeds: plot}
  Shelf:
    key: code
    properties: {code: string}
generate: [vector_search, create_node, bulk_create_nodes, update_node, delete_node]
tools:
  - name: nearest
    parameters:
      properties:
        topic: {type: string, format: embedding}
    cypher: |
      CALL db.index.vector.queryNodes('Book_meaning_vector', 1, $topic) YIELD node
      MATCH (node:Book)
      RETURN node, node {.title, .meaning} AS part, node.meaning
  - name: likeness
    parameters:
      properties:
        topic: {format: embedding}
    cypher: |
      MATCH (b:Book) WHERE b.meaning IS NOT NULL
      RETURN vector.similarity.cosine(b.meaning, $topic) AS score ORDER BY score
  - name: retell
    writes: true
    parameters:
      properties:
        rows:
          type: array
          items: {type: object, properties: {text: {type: string, format: embedding}}}
    cypher: |
      UNWIND $rows AS row MATCH (b:Book {title: row.title}) SET b.meaning = row.text
  - name: whole_films
    cypher: "MATCH (f:Film) RETURN properties(f) AS film, [f.gist] AS wrapped"
"""
ALL_ENGINES = pytest.mark.parametrize(
    "address", ["kglite", "neo4j", "cypher25"], indirect=True
)


def embed(text):
    """A number is an angle in degrees; other text points out of their plane."""
    if not text.isdigit():
        return [0.0, 0.125, float(len(text))]
    return [math.cos(math.radians(int(text))), math.sin(math.radians(int(text))), 0.0]


def embedders():
    return importlib.import_module(f"{package(LIBRARY).__name__}.embedders")


def books(*angles):
    return [{"title": f"book {angle}", "plot": str(angle)} for angle in angles]


def titles(graph, label, query, **more):
    return [row.title for row in graph.vector_search(label, query, **more)]


def stored(graph, name="meaning"):
    rows = graph.execute(f"MATCH (b:Book) RETURN b.title AS title, b.{name} AS vector")
    return {row["title"]: row["vector"] for row in rows}


@ALL_ENGINES
def test_nearest_first_on_one_scale_and_with_no_vector(connect):
    graph = connect(package(LIBRARY), embed=embed)
    assert titles(graph, "Book", "0") == []
    graph.bulk_create_nodes("Book", [*books(180, 0, 90), {"title": "blank"}])
    for limit in (3, 10):
        result = graph.call(
            "vector_search", {"label": "Book", "query": "0", "limit": limit}
        )
        assert [list(row) for row in result.rows] == [["title", "plot", "_score"]] * 3
        scores = {row["plot"]: row["_score"] for row in result.rows}
        assert list(scores) == ["0", "90", "180"]
        assert list(scores.values()) == pytest.approx([1, 0.5, 0], abs=0.02)
    graph.delete_node("Book", {"title": "book 0"})
    assert titles(graph, "Book", "0", limit=1) == ["book 90"]
    assert [r.score for r in graph.likeness("90")] == pytest.approx([0.5, 1], abs=1e-6)


@ALL_ENGINES
def test_a_rare_label_is_found_behind_many_nearer_nodes(connect):
    graph = connect(package(LIBRARY), embed=embed)
    graph.bulk_create_nodes("Book", books(*range(130)))
    graph.bulk_create_nodes("Comic", books(170))
    for title, vector in ("own", embed("160")), ("zero", [0.0] * 3), ("short", [1.0]):
        create = "CREATE (n:Comic:Book {title: $title}) SET n.meaning = $vector"
        graph.execute(create, {"title": title, "vector": vector})
    assert titles(graph, "Comic", "0", property="meaning") == ["own", "book 170"]
    assert titles(graph, "Book", "163", limit=2) == ["own", "book 170"]
    for wrong in ({}, {"property": "gist"}):
        result = graph.call("vector_search", {"label": "Comic", "query": "0", **wrong})
        assert "give one of: meaning, name." in result.text


@ALL_ENGINES
def test_writes_keep_vectors_current(connect):
    graph = connect(package(LIBRARY), embed=embed)
    graph.create_node("Book", {"title": "a", "plot": "10"})
    graph.create_node("Comic", {"title": "b", "plot": " "})
    assert stored(graph) == {"a": embed("10"), "b": None}
    graph.update_node("Book", {"title": "a"}, {"title": "aa"})
    graph.update_node("Book", {"title": "b"}, {"title": "bbb", "plot": "20"})
    assert stored(graph) == {"aa": embed("10"), "bbb": embed("20")}
    assert stored(graph, "name") == {"aa": None, "bbb": embed("bbb")}
    clash = {
        "match_properties": {"title": "aa"},
        "properties": books(0)[0] | {"title": "bbb"},
    }
    assert (
        graph.call("update_node", {"label": "Book", **clash}).error.code == "conflict"
    )
    graph.update_node("Comic", {"title": "bbb"}, {}, remove=["plot"])
    assert stored(graph) == {"aa": embed("10"), "bbb": None}
    assert titles(graph, "Book", "20") == ["aa"]
    graph.retell([{"title": "bbb", "text": "30"}])
    assert stored(graph)["bbb"] == embed("30")


def test_a_write_that_cannot_embed_changes_nothing(connect):
    graph = connect(package(LIBRARY))
    result = graph.call("bulk_create_nodes", {"label": "Book", "items": books(1)})
    assert "Book.meaning needs an embedding model" in result.text
    assert "embed=" in graph.call("vector_search", {"label": "Book", "query": "1"}).text
    graph.create_node("Book", {"title": "no plot"})
    graph.update_node("Book", {"title": "no plot"}, {}, remove=["plot"])
    assert stored(graph) == {"no plot": None}


@pytest.mark.parametrize(
    ("outcome", "said"),
    [
        ([0.5, 0.25], "gives 2 dimensions, and Book.meaning has 3"),
        ([0.0, 0.0, 0.0], "not all zero"),
        ([math.nan, 1, 1], "finite"),
        ([[1, 2, 3]], "list of finite numbers"),
        ("123", "list of finite numbers"),
        (None, "list of finite numbers"),
    ],
)
def test_one_bad_vector_stops_the_whole_write(outcome, said):
    def hook(text):
        return outcome if text == "2" else embed(text)

    with package(LIBRARY).connect(":memory:", embed=hook) as graph:
        result = graph.call(
            "bulk_create_nodes", {"label": "Book", "items": books(1, 2)}
        )
        assert said in result.text
        assert stored(graph) == {}


@ALL_ENGINES
def test_a_missing_or_other_index_is_named_with_its_fix(address):
    library, search = package(LIBRARY), {"label": "Book", "query": "0"}
    with library.connect(address, embed=embed) as graph:
        assert "must run setup()" in graph.call("vector_search", search).text
        graph.execute(
            "CREATE VECTOR INDEX Book_meaning_vector FOR (n:Book) ON (n.meaning) "
            "OPTIONS {indexConfig: {`vector.dimensions`: 5}}"
        )
        with pytest.raises(
            library.ToolError, match="has 5 dimensions, and the manifest"
        ):
            graph.setup()
        graph.execute(
            "CREATE (n:Book {title: 'a'}) SET n.meaning = [1.0, 0.0, 0.0, 0.0, 0.0]"
        )
        said = graph.call("vector_search", search).text
        assert "has 3 dimensions, and the index has 5" in said


def test_no_vector_reaches_the_model(connect):
    long = [random.Random(n).random() for n in range(384)]
    graph = connect(package(LIBRARY), embed=lambda t: long if t == "film" else embed(t))
    graph.create_node("Book", books(10)[0])
    graph.create_node("Film", {"plot": "film"})
    book = {"title": "book 10", "plot": "10"}
    assert graph.call("nearest", {"topic": "0"}).rows == [
        {"node": book, "part": {"title": "book 10"}, "node.meaning": "[vector]"}
    ]
    assert graph.nearest("0")[0]["node.meaning"] == embed("10")
    films = graph.call("whole_films").rows
    assert films == [{"film": {"plot": "film"}, "wrapped": ["[vector]"]}]
    graph.history.add("RETURN $v", {"v": long})
    assert graph.history.to_context().endswith('RETURN $v {"v":[vector] -> done')


def test_without_a_schema_a_vector_is_known_by_the_hooks_length(connect):
    tools = package("""
    tools:
      - name: echo
        parameters: {properties: {text: {format: embedding}}}
        cypher: "RETURN {kept: 1, vector: $text} AS made"
    """)
    graph = connect(tools, embed=lambda text: [0.5] * 32)
    assert graph.call("echo", {"text": "x"}).rows == [{"made": {"kept": 1}}]
    assert "cannot be empty" in graph.call("echo", {"text": " "}).text
    assert (folder_of(tools) / "embedders.py").exists()


def test_odd_names_stay_names(connect):
    odd = package("""
    nodes:
      "A b`c":
        key: name
        properties:
          name: {type: string, fulltext: true}
          "x:y": {type: string, fulltext: "it's"}
          OR: {type: string, fulltext: true}
          n: integer
          type: {type: vector, dimensions: 3, embeds: "x:y"}
      Größe:
        extends: "A b`c"
        properties:
          "é(": {type: vector, dimensions: 3, embeds: OR}
    generate: [text_search, vector_search, create_node, update_node, execute_cypher]
    """)
    graph = connect(odd, embed=embed)
    assert graph.setup() == []
    graph.create_node("Größe", {"name": "one", "x:y": "10"})
    graph.update_node("A b`c", {"name": "one"}, {"OR": "three"})
    for query in ("one", "10", "thre"):
        assert [row["name"] for row in graph.text_search("Größe", query)] == ["one"]
    for name, query in (("type", "10"), ("é(", "three")):
        (row,) = graph.vector_search("Größe", query, property=name, limit=1)
        assert row["_score"] == pytest.approx(1, abs=0.01)
    raw = {"query_type": "match", "cypher": "MATCH (a:Größe) RETURN a.type"}
    assert graph.call("execute_cypher", raw).rows == [{"a.type": "[vector]"}]
    fill = importlib.import_module(f"{odd.__name__}.embedders").fill_vectors
    assert fill(graph, refresh=True) == 2


def test_an_error_does_not_quote_a_vector(neo4j_uri):
    library = package(LIBRARY)
    with (
        library.connect(neo4j_uri) as graph,
        pytest.raises(library.ToolError) as failure,
    ):
        graph.execute("UNWIND [$v, 1] AS v RETURN v.x", {"v": [0.123456] * 384})
    assert "[vector]" in failure.value.message
    assert "123" not in failure.value.message


def test_without_a_connection_only_what_needs_no_hook_is_handed_out():
    library = package(LIBRARY)
    for name, arguments in (
        ("vector_search", {"label": "Book", "query": "0"}),
        ("nearest", {"topic": "0"}),
        ("create_node", {"label": "Book", "properties": books(0)[0]}),
    ):
        with pytest.raises(library.ToolError) as failure:
            library.handle_tool_call(name, arguments)
        assert failure.value.code == "needs-connection"
    erase = {"match_properties": {"title": "a"}, "properties": {}, "remove": ["plot"]}
    _, params = library.handle_tool_call("update_node", {"label": "Book", **erase})
    assert params["vectors"] == [{"meaning": None}, {}]


@ALL_ENGINES
def test_fill_gives_vectors_to_nodes_from_elsewhere(connect):
    graph, fill = connect(package(LIBRARY), embed=embed), embedders().fill_vectors
    graph.execute(
        "UNWIND $items AS item CREATE (b:Book {title: item.title}) SET b += item",
        {"items": [*books(1, 2), {"title": "gone", "meaning": embed("3")}]},
    )
    assert (fill(graph), fill(graph)) == (2, 0)
    graph.execute("MATCH (b:Book {title: 'book 1'}) SET b.plot = '4'")
    assert fill(graph, refresh=True) == 2
    assert stored(graph) == {"book 1": embed("4"), "book 2": embed("2"), "gone": None}


def test_a_file_keeps_its_vectors_and_an_async_hook_works(tmp_path):
    library, path = package(LIBRARY), tmp_path / "library.kgl"

    async def later(text):
        return embed(text)

    async def write():
        async with library.connect_async(path, embed=later) as graph:
            await graph.setup()
            await graph.bulk_create_nodes("Book", books(0, 50))
            await graph.execute("CREATE (b:Book {title: 'late'}) SET b.plot = '99'")
            return await embedders().fill_vectors(graph)

    assert asyncio.run(write()) == 1
    with library.connect(path, embed=embed) as graph:
        assert titles(graph, "Book", "90", limit=2) == ["late", "book 50"]


@pytest.fixture
def embeddings_api():
    """The OpenAI options for a server on loopback, and the requests that it has had."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            data = [
                {"object": "embedding", "index": index, "embedding": embed(text)}
                for index, text in enumerate(request["input"])
            ]
            body = json.dumps({"object": "list", "data": data[::-1]}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        yield {"base_url": url, "api_key": "none"}, requests
        server.shutdown()


def test_the_openai_hook_sends_batches(embeddings_api):
    options, requests = embeddings_api
    hook = embedders().openai_embedder(openai.OpenAI(**options), dimensions=3)
    with package(LIBRARY).connect(":memory:", embed=hook) as graph:
        again = {"title": "again", "plot": "7"}
        graph.bulk_create_nodes("Book", [*books(*range(600)), again])
        assert stored(graph)["again"] == embed("7")
        assert stored(graph)["book 599"] == embed("599")
    assert [len(request["input"]) for request in requests] == [512, 88]
    assert (requests[0]["model"], requests[0]["dimensions"]) == (
        "text-embedding-3-small",
        3,
    )
    assert hook("5") == embed("5")

    async def search():
        async with openai.AsyncOpenAI(**options) as client:
            hook = embedders().openai_embedder(client)
            async with package(LIBRARY).connect_async(":memory:", embed=hook) as graph:
                await graph.setup()
                await graph.bulk_create_nodes("Book", books(0, 50))
                return await graph.vector_search("Book", "40", limit=1)

    assert [row.title for row in asyncio.run(search())] == ["book 50"]


@pytest.fixture(scope="module")
def minilm():
    try:
        return embedders().local_embedder()
    except (ImportError, OSError) as error:
        missing(f"all-MiniLM-L6-v2 cannot be loaded: {error}")


def test_a_real_model_finds_by_meaning(connect, minilm):
    graph = connect(package(LIBRARY), embed=minilm)
    plots = {
        "sea monster": "A great white shark terrorises a beach town.",
        "organised crime": "The head of a mafia family hands his empire to his son.",
        "lost in space": "An astronaut is stranded on Mars and grows potatoes. " * 99,
        "cooking rodent": "A rat becomes a chef in a Paris restaurant.",
    }
    graph.bulk_create_nodes("Film", [{"plot": plot} for plot in plots.values()])
    assert {q: graph.vector_search("Film", q, limit=1)[0].plot for q in plots} == plots
    padded = minilm.embed_many(["a shark", plots["lost in space"]])[0]
    assert padded == pytest.approx(minilm("a shark"), abs=1e-5)


def test_the_model_learns_only_of_visible_vectors():
    library = package(LIBRARY)
    prompt = library.schema_context_for_prompt()
    assert "vector_search searches Book (meaning: made from plot), Comic (" in prompt
    assert "private" not in prompt + json.dumps(library.all_tool_specs())
    topic = library.tool_spec("nearest", format="mcp")["inputSchema"]["properties"]
    assert topic == {"topic": {"type": "string"}}


def test_the_package_is_clean():
    folder = str(folder_of(package(LIBRARY)))
    for check in ("black", "--check"), ("ruff", "check", "--isolated", "--no-cache"):
        subprocess.run([sys.executable, "-m", *check, folder], check=True)
    assert statement_problems(package(LIBRARY)) == []


def test_embedders_come_only_with_vectors_and_indexes_come_without_the_tool():
    plain = package(
        "nodes: {A: {properties: {b: {type: string, fulltext: true}}}}\ngenerate: [search_nodes]"
    )
    assert not list(folder_of(plain).rglob("embed*"))
    with plain.connect(":memory:") as graph:
        assert "A_b_fulltext" in graph.setup()[0]


@pytest.mark.parametrize(
    ("source", "cypher", "codes"),
    [
        ("plto", "RETURN 1 AS n", ["unknown-property"]),
        ("year", "RETURN 1 AS n", ["type-mismatch"]),
        ("secret", "RETURN 1 AS n", ["hidden-property"]),
        ("plot", "MATCH (a:A) SET a.plot = $p", ["stale-vector"]),
        ("plot", "MATCH (a:A) REMOVE a.plot", ["stale-vector"]),
        ("plot", "CREATE (:A {plot: $p})", ["stale-vector"]),
        ("plot", "MATCH (a:A) SET a += $changes", ["stale-vector"]),
        ("plot", "MATCH (a:A) REMOVE a.plot, a.v", []),
        ("plot", "MATCH (a:A {plot: $p}), (b:B) SET b.plot = $p, a.year = 1", []),
    ],
)
def test_what_would_break_embeds_is_reported(tmp_path, source, cypher, codes):
    text = f"""
    nodes:
      A:
        properties:
          plot: string
          year: integer
          secret: {{type: string, hidden: true}}
          v: {{type: vector, dimensions: 2, embeds: {source}}}
      B: {{properties: {{plot: string}}}}
    tools:
      - {{name: t, writes: true, cypher: "{cypher}"}}
    """
    assert [d.code for d in diagnostics(tmp_path, text)] == codes
