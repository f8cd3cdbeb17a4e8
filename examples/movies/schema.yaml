name: Movies
instructions: A catalogue of films and the people who made them. All of it is fiction.

nodes:
  Person:
    description: Someone who made or reviewed a film.
    key: name
    properties:
      name: string
      born: {type: integer, minimum: 1800, index: true}
      email: {type: string, hidden: true}
  Movie:
    key: title
    properties:
      title: {type: string, fulltext: true}
      released: {type: integer, required: true, index: true, description: Year of release.}
      genre: {type: string, enum: [comedy, drama, mystery, science fiction]}
      tagline: string

relationships:
  ACTED_IN: {from: Person, to: Movie, properties: {roles: list<string>}}
  DIRECTED: {from: Person, to: Movie}
  REVIEWED:
    from: Person
    to: Movie
    properties:
      stars: {type: integer, minimum: 1, maximum: 5, required: true}
      written: date

generate: [read, write]

tools:
  - name: movies_by_year
    description: Films released in a year.
    cypher: |
      MATCH (m:Movie) WHERE m.released = $year
      RETURN m.title AS title, m.genre AS genre
      ORDER BY title

  - name: best_reviewed
    description: Films by their average stars, best first.
    cypher_file: queries/best_reviewed.cypher
    paged: true

toolsets:
  browse: [search_nodes, find_neighbors, movies_by_year]
