// A code, then a statement that Neo4j rejects whatever the schema.
syntax MATCH (n RETURN n
syntax MATCH (n) RETRUN n
syntax MATCH (n) WHERE n.a BETWEEN 1 AND 2 RETURN n
syntax MATCH (n) WHERE n.a NOT IN [1] RETURN n
syntax MATCH (n) WHERE n.a = {a} RETURN n
syntax MATCH (n:$label) RETURN n
syntax MATCH (n:A:B|C) RETURN n
syntax MATCH ()-[:A:B]->() RETURN 1
syntax MATCH ()-[*1..$n]->() RETURN 1
syntax MATCH ()-[*-2]->() RETURN 1
syntax MATCH ()-[:A..]->() RETURN 1
syntax MATCH ()-->{2,1}() RETURN 1
syntax MATCH ()-[*]->+() RETURN 1
syntax MATCH SHORTEST (a)-->+(b) RETURN a
syntax MATCH (n) SET n:A = 1
syntax MATCH (n) REMOVE n
syntax RETURN 'open
syntax RETURN 1 /* open
syntax RETURN 9223372036854775808
syntax RETURN 1e999
syntax RETURN 010
syntax RETURN 12h4
syntax RETURN 42 — 41
syntax RETURN “a”
syntax RETURN '\uZZ'
syntax RETURN {1a: 1}
syntax RETURN {a.b: 1}
syntax RETURN all(x IN [1])
syntax RETURN extract(x IN [1] | x)
syntax RETURN 1 IS :: WORD
syntax RETURN s"a } b"
several-statements RETURN 1; RETURN 2
not-portable RETURN 1 != 2
unbound-variable MATCH (a) RETURN b
unbound-variable MATCH (a), (b) WITH a RETURN b
unbound-variable MATCH (a) CALL () { RETURN a.x AS x } RETURN x
unbound-variable MATCH (a) CALL { RETURN a.x AS x } RETURN x
unbound-variable MATCH (a) CALL { WITH a WITH 1 AS one RETURN a.x AS x } RETURN x
unbound-variable MATCH (a) WHERE EXISTS { (a)-->(b) } RETURN b
unbound-variable MATCH (a) WHERE (a)-->(b) RETURN a
unbound-variable MATCH (a) RETURN shortestPath((a)-[*]-(b))
unbound-variable RETURN [x IN [1] | x], x
unbound-variable MATCH (a) RETURN DISTINCT a.x ORDER BY a.y
unbound-variable MATCH (a) RETURN a.x, count(*) ORDER BY a.y
unbound-variable MATCH (a) WITH DISTINCT a.x AS x WHERE a.y RETURN x
unbound-variable FOREACH (x IN [1] | CREATE (a)) RETURN a
unbound-variable CREATE (a {x: missing})
unbound-variable CALL db.labels() YIELD name RETURN name
unbound-variable MATCH (a), (b) RETURN a NEXT RETURN b
duplicate-name RETURN 1 AS a, 2 AS a
duplicate-name MATCH (a) RETURN a, a {.x}
duplicate-name WITH 1 AS a UNWIND [1] AS a RETURN a
duplicate-name MATCH (a) CREATE (a:A)-[:X]->()
duplicate-name MATCH ()-[r]->() CREATE ()-[r:X]->()
duplicate-name MATCH p = (p)-->() RETURN p
duplicate-name MATCH (p) MATCH p = ()-->() RETURN p
duplicate-name MATCH (a) CALL (a) { RETURN a } RETURN 1
duplicate-name MATCH (a) WHERE EXISTS { WITH 1 AS a RETURN a } RETURN a
duplicate-name MATCH (a) ((a)-->(b))+ RETURN b
type-mismatch MATCH ()-[r]->(r) RETURN r
type-mismatch MATCH (r) MATCH ()-[r]->() RETURN r
type-mismatch MATCH ()-[r*]->() MATCH ()-[r]->() RETURN r
type-mismatch WITH 1 AS n MATCH (n) RETURN n
type-mismatch MATCH (n) WHERE n RETURN n
type-mismatch MATCH (n) RETURN length(n.name)
type-mismatch MATCH (n) RETURN type(n)
type-mismatch MATCH p = ()-->() RETURN size(p)
type-mismatch MATCH p = ()-->() RETURN p.name
type-mismatch MATCH ()-[r*]->() RETURN r.name
type-mismatch MATCH ((a)-->(b))+ RETURN a.name
type-mismatch MATCH (n) DELETE n.a
type-mismatch MATCH (n) DELETE 1 + 1
type-mismatch RETURN NOT 1
type-mismatch RETURN 1 IN 2
type-mismatch RETURN 1 + true
type-mismatch RETURN 'a' * 2
type-mismatch RETURN date() - date()
type-mismatch RETURN [1][1.5]
type-mismatch RETURN 'abc'[0..1]
type-mismatch RETURN toString([1])
type-mismatch RETURN all(x IN ['a'] WHERE x % 2 = 0)
type-mismatch RETURN 1 LIMIT 1.5
unknown-function RETURN toLowercase('A')
unknown-function RETURN distance(1, 2)
unknown-function RETURN date.now()
unknown-function MATCH (n) RETURN n.name.toLower()
unknown-function CALL db.LABELS()
invalid-arguments RETURN toLower('a', 'b')
invalid-arguments RETURN toLower(DISTINCT 'a')
invalid-arguments MATCH (n) WHERE exists(n.a) RETURN n
invalid-arguments RETURN point({address: 'a'})
invalid-arguments RETURN 1 SKIP -1
invalid-arguments MATCH (n) RETURN n LIMIT n.a
invalid-aggregation MATCH (n) WHERE count(n) > 1 RETURN n
invalid-aggregation MATCH (n) RETURN n ORDER BY count(n)
invalid-aggregation RETURN count(count(*))
invalid-aggregation RETURN count(rand())
invalid-aggregation RETURN [x IN [1] | count(*)]
invalid-aggregation MATCH (n) RETURN n.a + count(*)
invalid-aggregation MATCH (n) RETURN n.a + n.b, n.a + n.b + count(*)
invalid-aggregation MATCH (n) RETURN n {.a, c: count(*)}
invalid-aggregation MATCH (n) RETURN n.a, count(*) ORDER BY max(n.b)
invalid-pattern MATCH (n) RETURN size((n)-->())
invalid-pattern MATCH (n $map) RETURN n
invalid-pattern MATCH (a)(b) RETURN a
invalid-pattern MATCH ((a)-->+(b))+ RETURN a
invalid-pattern MATCH (a)-[*]->()-->+(b) RETURN a
invalid-pattern MATCH (a)-[:!X*]->(b) RETURN a
invalid-pattern MATCH p = shortestPath((a)-[*2..]-(b)) RETURN p
invalid-pattern MATCH p = shortestPath((a)--()--(b)) RETURN p
invalid-pattern CREATE ()-->()
invalid-pattern CREATE ()-[:X]-()
invalid-pattern CREATE ()-[:X*2]->()
invalid-pattern MERGE (a:A|B)
invalid-clause MATCH (n)
invalid-clause MATCH (n) RETURN n MATCH (m) RETURN m
invalid-clause MATCH (n) RETURN n LIMIT 1 ORDER BY n.a
invalid-clause MATCH (n) WITH n.a RETURN 1
invalid-clause MATCH () RETURN *
invalid-clause RETURN 1 AS a UNION RETURN 1 AS b
invalid-clause RETURN 1 AS a UNION RETURN 1 AS a UNION ALL RETURN 1 AS a
invalid-clause CALL () { RETURN 1 } RETURN 2
invalid-clause MATCH (n) CALL { WITH n WHERE n.a RETURN 1 AS x } RETURN x
invalid-clause MATCH (n) CALL db.labels() RETURN n
invalid-clause MATCH (n) WHERE EXISTS { CREATE (m) } RETURN n
invalid-clause RETURN COLLECT { MATCH (n) RETURN n, 1 AS b }
invalid-clause FOREACH (x IN [1] | MATCH (n) SET n.a = 1)
