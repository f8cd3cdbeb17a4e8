"""200,000 people, 20,000 films and 400,000 relationships, made from a fixed seed."""

import atexit
import random
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from benchmarks.support import built
from tests.support.neo4j_server import Neo4jServer

PEOPLE = 200_000
FILMS = 20_000

MANIFEST = """
nodes:
  Person:
    key: name
    properties:
      name: string
      born: {type: integer, index: true}
      city: string
      job: string
      height: float
      active: boolean
  Movie:
    key: title
    properties:
      title: string
      released: {type: integer, index: true}
relationships:
  ACTED_IN: {from: Person, to: Movie, properties: {fee: integer}}
generate: [read, write, delete]
limits: {max_bytes: 100000}
"""

_LINK = """
UNWIND $rows AS row
MATCH (p:Person {name: row.person}) MATCH (m:Movie {title: row.film})
CREATE (p)-[:ACTED_IN {fee: row.fee}]->(m)
"""


def person(number: int) -> dict[str, Any]:
    chance = random.Random(number)
    return {
        "name": f"Person {number}",
        "born": chance.randrange(1900, 2010),
        "city": f"City {chance.randrange(500)}",
        "job": chance.choice(["actor", "director", "writer", "producer"]),
        "height": round(chance.uniform(1.5, 2), 2),
        "active": chance.random() < 0.5,
    }


def fill(graph: Any, people: int = PEOPLE) -> None:
    """Fill the open graph of a package whose manifest holds MANIFEST's labels."""
    chance, films = random.Random(0), people * FILMS // PEOPLE
    graph.setup()
    movies = ({"title": f"Film {n}", "released": 1950 + n % 75} for n in range(films))
    links = (
        {
            "person": f"Person {n // 2}",
            "film": f"Film {chance.randrange(films)}",
            "fee": n % 1000,
        }
        for n in range(2 * people)
    )
    create = "UNWIND $rows AS row CREATE (n:{}) SET n += row"
    _send(graph, create.format("Person"), map(person, range(people)))
    _send(graph, create.format("Movie"), movies)
    _send(graph, _LINK, links)


def _send(graph: Any, cypher: str, rows: Iterator[dict[str, Any]]) -> None:
    while batch := list(islice(rows, 20_000)):
        graph.execute(cypher, {"rows": batch})


@cache
def package() -> Any:
    return built("big_graph_tools", MANIFEST)


@cache
def filled_neo4j() -> str:
    """The address of a server with the graph, which lasts as long as the process."""
    server = Neo4jServer(memory_mb=2048).__enter__()
    atexit.register(server.__exit__)
    with package().connect(server.uri) as graph:
        fill(graph)
    return server.uri
