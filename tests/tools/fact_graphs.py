"""Two shapes of graph whose facts hold for a time, and a way to fill each."""

from tests.support.packages import package

# One relationship type for each predicate.
TYPED = """
nodes:
  Company:
    key: name
    properties: {name: string, also: list<string>, secret: {type: string, hidden: true}}
  Bank: {extends: Company}
  Product:
    key: sku
    properties: {sku: integer, title: string}
  Person:
    properties: {name: string}
relationships:
  LAUNCHED:
    description: First put on sale.
    aliases: [released, shipped]
    from: Company
    to: Product
    properties:
      start: date
      end: date
      statement: string
      statement_type: string
      value: float
      source: {type: string, hidden: true}
  INVESTS_IN:
    description: Puts money into.
    from: Company
    to: Company
    properties: {start: datetime, end: datetime, value: float}
  LEADS:
    from: Person
    to: Company
    properties: {start: string, end: string}
  KNOWS: {from: Company, to: Company}
temporal:
  entity: [{label: Company, aliases: also}, {label: Product, name: title}]
  valid_from: start
  valid_to: end
  show: [statement, statement_type, value]
generate: [find_neighbors, find_path, factual_qa, trend_analysis, end_fact]
limits: {max_rows: 60, max_bytes: 3000}
"""

# One type, as Graphiti stores it.
GRAPHITI = """
nodes:
  Entity:
    key: uuid
    properties: {uuid: string, name: {type: string, fulltext: true}}
relationships:
  RELATES_TO:
    from: Entity
    to: Entity
    properties: {name: string, fact: string, valid_at: any, invalid_at: any}
temporal:
  entity: {label: Entity}
  valid_from: valid_at
  valid_to: invalid_at
  show: fact
  predicate: {relationship: RELATES_TO, property: name}
generate: [find_neighbors, find_path, factual_qa, trend_analysis, end_fact]
limits: {max_rows: 1000, max_bytes: 1000000}
"""


def typed():
    return package(TYPED)


def graphiti():
    return package(GRAPHITI)


def add_entities(graph, names):
    graph.execute(
        "UNWIND $names AS name CREATE (n:Entity {uuid: name}) SET n.name = name",
        {"names": list(names)},
    )


def add_facts(graph, facts):
    """Each is a subject, predicate, object, start and end. Its `fact` is its number."""
    add_entities(graph, sorted({name for f in facts for name in (f[0], f[2])}))
    graph.execute(
        """UNWIND $facts AS f WITH f, f[0] AS a, f[2] AS b
        MATCH (s:Entity {uuid: a}) MATCH (o:Entity {uuid: b})
        CREATE (s)-[r:RELATES_TO]->(o)
        SET r.name = f[1], r.valid_at = f[3], r.invalid_at = f[4], r.fact = f[5]""",
        {"facts": [[*fact, str(number)] for number, fact in enumerate(facts)]},
    )


def fill_typed(graph):
    graph.execute("""
    CREATE (acme:Company {name: 'Acme Robotics', also: ['ACR', 'Ácme'], secret: 'hush'}),
      (foods:Company {name: 'Acme Foods', also: [], secret: 'hush'}),
      (bank:Company:Bank {name: 'Birch Bank', also: [], secret: 'hush'}),
      (:Company {name: 'Orbit', also: [], secret: 'hush'}),
      (arm:Product {sku: 1, title: 'Arm One'}), (orbit:Product {sku: 2, title: 'Orbit'}),
      (ida:Person {name: 'Ida Marsh'}),
      (acme)-[:LAUNCHED {start: date('2016-03-01'), end: date('2018-01-01'), value: 4.5,
        statement: 'Arm One is out.', statement_type: 'FACT', source: 'hush'}]->(arm),
      (acme)-[:LAUNCHED {start: date('2019-05-01')}]->(arm),
      (acme)-[:LAUNCHED {start: date('2017-09-30')}]->(orbit),
      (bank)-[:INVESTS_IN {start: datetime('2015-01-01T10:00+02:00'),
        end: datetime('2020-01-01T00:00Z'), statement: 'hush'}]->(acme),
      (ida)-[:LEADS {start: '2014-02-03'}]->(acme),
      (bank)-[:KNOWS {end: date('2001-01-01')}]->(foods),
      (acme)-[:LAUNCHED {start: date('2016-01-01')}]->(:Undeclared {name: 'hush'})
    """)
