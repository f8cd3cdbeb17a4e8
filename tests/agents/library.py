"""The package that these tests plug in, and what its graph holds."""

import asyncio

from tests.support.packages import package

MANIFEST = """
instructions: A lending library.
nodes:
  Book:
    key: title
    properties:
      title: string
      year: {type: integer, required: true}
      owner: integer
      marks: list<integer>
generate: [search_nodes, query_graph, create_node]
limits: {max_rows: 20}
tools:
  - name: books_of_year
    description: Books of a year.
    cypher: "MATCH (b:Book) WHERE b.year = $year RETURN b.title AS title ORDER BY title"
  - name: my_books
    description: The reader's books.
    bound: [owner]
    cypher: "MATCH (b:Book) WHERE b.owner = $owner RETURN b.title AS title ORDER BY title"
  - name: details
    description: Every book.
    cypher: |
      MATCH (b:Book)
      RETURN b.title AS title, b.year AS year, b.marks AS marks, b AS book ORDER BY title
  - name: awkward
    description: Arguments that frameworks keep for themselves.
    cypher: |
      RETURN $config + 1 AS a, $run_manager + 1 AS b, $self + 1 AS c, $title + 1 AS d
  - name: slow
    description: Runs until it is stopped.
    cypher: |
      MATCH (b:Book) WITH count(b) AS books
      UNWIND range(1, 300) AS i UNWIND range(1, 300) AS j
      RETURN sum(reduce(a = 0, x IN range(1, 10000) | (a + x * i + j) % 7)) AS total
    limits: {timeout_s: 2}
  - name: divide
    description: Fails in the database, for zero.
    cypher: "RETURN 6 / $by AS share"
  - name: burn
    description: Delete a book.
    writes: true
    cypher: "MATCH (b:Book {title: $title}) DELETE b"
toolsets:
  reader: [books_of_year, my_books, create_node]
"""
READER = ["books_of_year", "my_books", "create_node"]
BOOKS = [
    {"title": "Ålesund", "year": 1999, "owner": 7},
    {"title": "Birch", "year": 1999, "owner": 8},
    {"title": "Cinder", "year": 2004, "owner": 8},
]
OF_1999 = '2 row(s):\ntitle\n"Birch"\n"Ålesund"'
OF_OWNER_7 = '1 row(s):\ntitle\n"Ålesund"'
FILL = "UNWIND $books AS book CREATE (b:Book) SET b += book", {"books": BOOKS}


def library():
    return package(MANIFEST)


def fill(graph):
    graph.setup()
    graph.execute(*FILL)
    return graph


def with_async_graph(test, address=":memory:", **options):
    """Run a coroutine function on a filled graph, and give what it returns."""

    async def main():
        async with library().connect_async(address, **options) as graph:
            await graph.setup()
            await graph.execute(*FILL)
            return await test(graph)

    return asyncio.run(main())
