"""A graph with one of everything that introspection must find."""

SCHEMA = [
    "CREATE CONSTRAINT person_name FOR (n:Person) REQUIRE n.name IS UNIQUE",
    "CREATE CONSTRAINT person_email FOR (n:Person) REQUIRE n.email IS UNIQUE",
    "CREATE CONSTRAINT seat FOR (n:Seat) REQUIRE (n.row, n.place) IS UNIQUE",
    "CREATE INDEX by_birth FOR (n:Person) ON (n.born)",
    "CREATE FULLTEXT INDEX plots FOR (n:Film) ON EACH [n.plot]",
    (
        "CREATE VECTOR INDEX similar FOR (n:Film) ON n.e OPTIONS {indexConfig: "
        "{`vector.dimensions`: 3, `vector.similarity_function`: 'cosine'}}"
    ),
]
DATA = """
CREATE (ann:Person {name: 'Secret Ann', born: 1950, email: 'a@x', tags: ['a'], mixed: 1})
CREATE (:Person {name: 'Bo', born: 1960, tags: [], mixed: 'one'})
CREATE (cy:Person:Director {name: 'Cy', prizes: 2, tags: []})
CREATE (film:Film {title: 'Up', plot: 'A house flies.', e: [0.1, 0.2, 0.3], score: 7,
    out: date('2009-05-29'), seen: datetime('2020-01-01T10:00:00Z'), good: true,
    length: duration({minutes: 96}), type: 'cartoon'})
CREATE (:Film {title: 'Down', score: 6.5})
CREATE (:Seat {row: 1, place: 2})
CREATE (club:`Film Club` {`opening day`: 'Monday', id: 'c1'})
CREATE (ann)-[:SAW {stars: 5}]->(film), (cy)-[:SAW]->(film), (cy)-[:DIRECTED]->(film)
CREATE (ann)-[:JOINED {valid_from: '2001-01-01', valid_to: '2002-01-01'}]->(club)
CREATE (film)-[:JOINED {valid_from: '2003-01-01'}]->(club)
"""
