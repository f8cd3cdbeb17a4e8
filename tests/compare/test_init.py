"""`init` on live databases, and as a command."""

import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from kggen.compiler import compile_manifest
from kggen.runtime.engines import open_engine
from kggen.runtime.errors import ToolError
from kggen.runtime.plan import Query
from tests.compare.graphs import DATA, SCHEMA
from tests.support.needs import corpus
from tests.support.neo4j_server import free_port
from tests.support.packages import package
from tests.tools.test_text_search import MUSIC

only_neo4j = pytest.mark.parametrize("site", ["neo4j"], indirect=True)
only_kglite = pytest.mark.parametrize("site", ["kglite"], indirect=True)

EXPECTED = """
nodes:
  Film:
    properties:
      title: string
      score: float
      e: {type: vector, index: similar, dimensions: 3}
      good: boolean
      length: duration
      out: date
      plot: {type: string, fulltext: plots}
      seen: datetime
      type: string
  Film Club: {properties: {id: string, opening day: string}}
  Person:
    key: name
    properties:
      name: string
      born: {type: integer, index: by_birth}
      mixed: any
      tags: list<string>
      email: {type: string, unique: true}
  Director: {extends: Person, properties: {prizes: integer}}
  Seat: {key: [row, place], properties: {row: integer, place: integer}}
relationships:
  DIRECTED: {from: Director, to: Film}
  JOINED:
    pairs: [[Film, Film Club], [Person, Film Club]]
    properties: {valid_from: string, valid_to: string}
  SAW: {from: Person, to: Film, properties: {stars: integer}}
"""


def test_every_engine_gives_the_same_manifest(site):
    site.run(DATA, *SCHEMA)
    text = site.init()
    assert yaml.safe_load(text) == yaml.safe_load(EXPECTED)
    assert "Secret" not in text and site.address not in text
    assert "Person.mixed" in site.err and "sample" not in text

    body, heading, suggestion = text.partition("# temporal:")
    site.manifest.write_text(body + (heading + suggestion).replace("# ", ""))
    compilation = compile_manifest(site.manifest)
    assert compilation.ok and compilation.manifest.temporal.valid_to == "valid_to"


def test_a_sample_spans_the_graph_and_says_so(site):
    site.run(
        "UNWIND range(1, 9000) AS i CREATE (:A {k: i})-[:R]->(:B)",
        "MATCH (a:A {k: 2000}) REMOVE a.k SET a.rare = true WITH a "
        "CREATE (a)-[:R]->(:C) WITH a MATCH (last:A {k: 9000}) SET last.late = 1",
        "MATCH (a:A {k: 1}) UNWIND range(1, 3000) AS i CREATE (a)-[:R]->(a)",
        "CREATE CONSTRAINT FOR (a:A) REQUIRE a.k IS UNIQUE",
    )
    text = site.init("--sample", "40")
    data = yaml.safe_load(text)
    assert data["nodes"]["A"] == {
        "properties": {"k": {"type": "integer", "unique": True}, "late": "integer"}
    }
    assert ["A", "C"] in data["relationships"]["R"]["pairs"]
    assert "A:  # sampled: 40 of 9,000" in text
    # A server remembers the names of other tests' properties too.
    assert f"not sampled: {'' if site.kind == 'neo4j' else 'rare'}" in site.err
    assert "Reading 40 of 9,000 A nodes" in site.err
    site.keep_one_tool()
    assert site.verify() == 1 and "rare is stored in 1 A node" in site.out
    assert site.verify("--sample", "40") == 0 and "a sample of A, B, R" in site.out


def test_embeddings_without_an_index(site):
    site.run(
        "CREATE (:Chunk {v: [i IN range(1, 64) | i * 0.5], place: [1.5, 2.5], "
        "embedding: [0.5]}), (:Chunk {embedding: [0.5, 0.5]})"
    )
    assert yaml.safe_load(site.init())["nodes"]["Chunk"]["properties"] == {
        "v": {"type": "vector", "dimensions": 64},
        "place": "list<float>",
        "embedding": {"type": "list<float>", "hidden": True},
    }


@only_neo4j
def test_what_a_manifest_cannot_hold_is_named_and_is_no_drift(site):
    site.run(
        "CREATE (a:`A``) x` {p: 'a', q: 1, _score: 1})-[:`R]` {w: 1}]->(a), (a)-[:LOOSE]->()"
        "CREATE (:_Bloom_Scene_ {id: 1}), (:B {p: 'b'})",
        "CREATE INDEX both FOR (n:`A``) x`) ON (n.p, n.q)",
        "CREATE FULLTEXT INDEX ours FOR (n:B) ON EACH [n.p, n._kggen_names]",
        "CREATE TEXT INDEX words FOR (n:B) ON (n.p)",
        "CREATE FULLTEXT INDEX everything FOR (n:`A``) x`|B) ON EACH [n.p]",
        "CREATE CONSTRAINT once FOR ()-[r:`R]`]-() REQUIRE r.w IS UNIQUE",
        "CREATE CONSTRAINT FOR (n:Planned) REQUIRE n.code IS UNIQUE",
    )
    data = yaml.safe_load(site.init())
    assert list(data["nodes"]) == ["A`) x", "B", "Planned"]
    assert data["nodes"]["B"]["properties"] == {
        "p": {"type": "string", "fulltext": "everything"}
    }
    for lost in ("both", "words", "once", "_score", "LOOSE", "_Bloom_Scene_"):
        assert lost in site.err
    site.keep_one_tool()
    assert site.verify() == 0, site.out


@only_neo4j
def test_from_the_movie_graph_to_a_call_without_an_edit(site, tmp_path):
    script = corpus("corpus/graphs/movies/movies.cypher").read_text()
    site.run(*filter(str.strip, script.split(";\n")))
    site.init()
    assert site.kggen("build", site.manifest, "-o", tmp_path / "films") == 0
    arguments = {"label": "Movie", "filters": {"title": "Top Gun"}}
    command = ["call", "search_nodes", json.dumps(arguments), "--db", site.address]
    called = subprocess.run(
        [sys.executable, "-m", "films", *command],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "1986" in called.stdout
    assert site.verify() == 0 and site.out.startswith("No drift")
    site.run("MATCH (m:Movie {title: 'Top Gun'}) SET m.released = '1986'")
    assert site.verify() == 1 and "Movie.released" in site.out


@only_kglite
def test_a_store_is_left_as_it_is_even_while_a_writer_has_it(site):
    def files():
        return {p: p.read_bytes() for p in Path(site.address).parent.glob("g.kgl*")}

    with closing(open_engine(site.address)) as writer:
        writer.run(Query("CREATE (:Unsaved {name: 'x'})", {}, writes=True))
        before = files()
        assert "Unsaved" in site.init()
        assert site.verify() == 0 and files() == before
    before = files()
    assert site.verify() == 0 and files() == before


@only_kglite
def test_it_replaces_no_work_without_force(site):
    site.run("CREATE (:A)")
    first = site.init()
    assert site.init() == first
    site.manifest.write_text("# mine")
    assert site.kggen("init", "--from", site.address, "-o", site.manifest) == 1
    assert "--force" in site.err and site.manifest.read_text() == "# mine"
    assert site.init("--force") == first
    assert (
        site.kggen("init", "--from", site.address, "-o", site.address, "--force") == 1
    )


@only_kglite
def test_it_ends_by_checking(site, tmp_path):
    site.run("CREATE (:Movie {title: 'Up'})")
    tools = tmp_path / "tools.yaml"
    tool = {"kind": "neo4j-cypher", "statement": "MATCH (m:Moive) RETURN m"}
    tools.write_text(yaml.dump({"tools": {"all": tool}}))
    sources = ["--from", site.address, "--from", tools]
    assert site.kggen("init", *sources, "-o", site.manifest) == 1
    assert "unknown-label" in site.err and "Moive" in site.manifest.read_text()


@only_kglite
@pytest.mark.parametrize(
    "source, says",
    [
        ("bolt://neo4j:hunter2@127.0.0.1:{port}", "cannot be reached"),
        ("neo4j://neo4j:hunter2@127.0.0.1:{port}", "cannot be reached"),
        ("http://neo4j:hunter2@127.0.0.1:{port}", "must look like"),
        ("{folder}/absent.kgl", "does not exist"),
        ("{folder}/junk.kgl", "cannot be used"),
    ],
)
def test_a_wrong_address_is_one_line(site, tmp_path, source, says):
    (tmp_path / "junk.kgl").write_text("junk")
    source = source.format(port=free_port(), folder=tmp_path)
    assert site.kggen("init", "--from", source, "-o", site.manifest) == 1
    assert says in site.err and site.err.count("\n") == 1 and "hunter2" not in site.err
    assert not site.manifest.exists() and not (tmp_path / "absent.kgl").exists()


@only_kglite
def test_search_indexes_come_back_as_they_were_declared(site):
    with package(MUSIC).connect(site.address) as graph:
        graph.setup()
    site.run(
        "CREATE (:Artist {name: 'a'}), (:Artist:Singer {name: 'b', `voice: range`: 'x'}),"
        "(:Artist:Drummer {name: 'c'}), (:Venue {code: 'v', town: 't'}),"
        "(:Studio {code: 's', notes: 'n'}), (:Song {title: 't', year: 1})",
        "CREATE INDEX FOR (n:Song) ON (n.year)",
    )
    text = site.init()
    nodes = yaml.safe_load(text)["nodes"]
    assert "_part" not in text + site.err
    assert set(nodes["Artist"]["properties"]) == {"name", "tags"}
    assert nodes["Singer"]["properties"]["voice: range"]["fulltext"]
    assert nodes["Venue"]["properties"]["town"]["fulltext"]
    assert nodes["Song"]["properties"]["year"]["index"] is True
    assert site.verify() == 0, site.out


@pytest.mark.parametrize("site", ["foreign"], indirect=True)
def test_what_kglite_makes_up_is_told_from_what_is_stored(site):
    site.run(
        "CREATE (:A {id: 0, type: 'x'}), (:A {id: 1})",
        "CREATE CONSTRAINT FOR (a:A) REQUIRE a.id IS UNIQUE",
    )
    text = site.init()
    assert yaml.safe_load(text)["nodes"]["A"] == {
        "key": "id",
        "properties": {"id": "integer", "type": "string"},
    }
    for member, status in (("x", 0), ("z", 1)):
        declared = f"type: {{type: string, enum: [{member}]}}"
        site.manifest.write_text(text.replace("type: string", declared))
        assert site.verify() == status, site.out


@pytest.mark.parametrize("mark", "/?#")
def test_no_part_of_a_password_is_taken_for_the_host(mark):
    with pytest.raises(ToolError, match="The address must look like"):
        open_engine(f"bolt://neo4j:a@127.0.0.1{mark}b@127.0.0.1")
