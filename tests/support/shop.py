"""One manifest with most features, shared so that it is built once."""

from tests.support.packages import package

MANIFEST = """
name: Shop
instructions: A shop's customers, items and notes.
nodes:
  Person:
    key: name
    properties:
      name: string
      born: {type: integer, minimum: 1800, index: true}
      nick: {type: string, unique: true}
      secret: {type: string, hidden: true}
  Clerk:
    extends: Person
    properties:
      badge: {type: integer, unique: true}
  Item:
    key: [maker, id]
    properties:
      maker: string
      id: integer
      name: string
      title: {type: string, index: true}
      type: {type: string, enum: [tool, toy], default: tool}
      price: {type: float, index: true}
      tags: list<string>
      sizes: list<integer>
      added: date
      seen: {type: datetime, index: true}
      sold: boolean
  Note:
    properties:
      text: string
      code: {type: string, unique: true}
      at: local_datetime
      opens: time
      closes: local_time
      lasts: duration
      place: point
      extra: any
relationships:
  BOUGHT:
    from: Person
    to: Item
    properties:
      count: {type: integer, default: 1}
      type: string
      card: {type: string, hidden: true}
  KNOWS: {from: Person, to: Person}
  SOLD: {from: Clerk, to: Item}
  ABOUT: {pairs: [[Note, Person], [Note, Item]]}
generate: [read, write, delete]
limits: {default_rows: 5, max_rows: 40, max_depth: 4, max_items: 500, max_bytes: 8000}
tools:
  - name: born_in
    description: People born in a year.
    cypher: MATCH (p:Person) WHERE p.born = $year RETURN p.name AS name ORDER BY name
  - name: people
    paged: true
    limits: {max_rows: 3}
    cypher: MATCH (p:Person) RETURN p.name, p.born ORDER BY p.born DESC
  - name: youngest
    paged: true
    limits: {max_rows: 2}
    parameters: {properties: {top: {maximum: 10}}}
    cypher: |
      MATCH (p:Person) WHERE p.born IS NOT NULL
      RETURN p.name AS name ORDER BY p.born DESC LIMIT $top
  - name: my_purchases
    bound: [me]
    cypher: |
      MATCH path = (p:Person {name: $me})-[r:BOUGHT]->(i:Item)
      WHERE $from IS NULL OR i.added >= $from
      RETURN p, r, path, r {.count, .type} AS deal, i.added AS added, i.title AS class
  - name: add-notes
    writes: true
    parameters:
      type: object
      properties:
        notes:
          type: array
          maxItems: 2
          items:
            type: object
            properties: {text: {type: string, minLength: 2}, code: {type: string, pattern: "^[A-Z]+$"}}
            required: [text]
      required: [notes]
    cypher: |
      UNWIND $notes AS note CREATE (:Note {text: note.text, code: note.code})
      RETURN count(*) AS added
  - name: routes
    paged: true
    cypher: |
      MATCH path = (p:Person)-[:BOUGHT]->() RETURN DISTINCT path, p.name ORDER BY p.name
  - name: edit_item
    writes: true
    bound: [maker]
    cypher: |
      MATCH (i:Item {maker: $maker, id: $id}) SET i += $changes
      WITH i.title AS title, i.maker AS maker RETURN *, size( title )
toolsets:
  browse: [search_nodes, born_in]
"""


def shop():
    return package(MANIFEST)


def link(source, target, **properties):
    return {"source_match": source, "target_match": target, "properties": properties}


ANN, BO, CY = ({"name": name} for name in ("Ann", "Bo", "Cy"))
SAW, TOP = {"maker": "Acme", "id": 1}, {"maker": "Acme", "id": 2}


def fill(graph):
    graph.bulk_create_nodes("Person", [ANN | {"born": 1970}, BO | {"born": 1970}])
    graph.create_node("Clerk", CY | {"born": 1990, "badge": 7})
    saw = SAW | {"title": "Saw", "added": "2020-05-01"}
    graph.bulk_create_nodes("Item", [saw, TOP | {"name": "Top", "type": "toy"}])
    graph.bulk_create_relationships(
        "BOUGHT", [link(ANN, SAW, type="gift"), link(BO, TOP)]
    )
    graph.create_relationship("KNOWS", ANN, BO)
    graph.create_relationship("SOLD", CY, SAW)
    graph.execute("MATCH (p:Person) SET p.secret = 'TOP-SECRET'")
    graph.execute("MATCH ()-[r:BOUGHT]->() SET r.card = 'TOP-SECRET'")
    return graph


def snapshot(graph):
    """Everything stored, in an order that does not depend on the engine."""
    nodes = graph.execute("MATCH (n) RETURN labels(n) AS labels, n")
    links = graph.execute("MATCH (a)-[r]->(b) RETURN a, type(r) AS type, r, b")
    return sorted(str(_ordered(row)) for row in nodes + links)


def _ordered(value):
    if isinstance(value, dict):
        return sorted((key, _ordered(item)) for key, item in value.items())
    return sorted(value) if isinstance(value, list) else value
