# KGLite's own server reads this file too: kglite-mcp-server --graph court.kgl
name: Court Records
instructions: |
  Judgments of an imaginary court of appeal, and the statutes that they apply.
  Find a judgment in the graph, then read its text with read_source.
overview_prefix: A judgment's `file` is the path to give to read_source.

source_root: ./judgments

extensions:
  csv_http_server: true
  cypher_recipes:
    precedent:
      description: How judgments build on each other.
      queries:
        cited_by:
          description: The later judgments that cite one.
          tool: cited_by
          parameters:
            type: object
            properties:
              case_id: {type: string, description: Such as CA-2022-014.}
            required: [case_id]
            additionalProperties: false
          cypher: |
            MATCH (later:Judgment)-[:CITES]->(:Judgment {id: $case_id})
            RETURN later.id AS case_id, later.title AS title
            ORDER BY case_id

tools:
  - bundled: ping
    hidden: true

  - name: judgments_in_year
    description: The judgments given in a year.
    parameters:
      type: object
      properties:
        year: {type: integer, minimum: 2000, maximum: 2100}
      required: [year]
    cypher: |
      MATCH (j:Judgment) WHERE j.year = $year
      RETURN j.id AS case_id, j.title AS title, j.outcome AS outcome, j.file AS file
      ORDER BY case_id

  - name: export_statute_use
    description: Each judgment with each statute that it applies, as a CSV file.
    cypher: |
      MATCH (j:Judgment)-[a:APPLIES]->(s:Statute)
      RETURN j.id AS case_id, s.title AS statute, a.section AS section
      ORDER BY case_id, statute
      FORMAT CSV
