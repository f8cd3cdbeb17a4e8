// One statement to a line, each accepted by Neo4j. Those below the marker need Cypher 25.
MATCH (n:A|B&!C)-[r:X|Y]->(m IS D WHERE m.a > 1) RETURN n, r, m
MATCH (n:(A|B)&!(C|%)) WHERE n:A|B OR n IS C RETURN n:A&B AS both
MATCH ()-[r:!X&!Y WHERE r.a = 1]-() WHERE r:Z RETURN type(r)
MATCH (a) ((x)-[r:X]->(y) WHERE x.a < y.a){1,3} (b) RETURN [n IN x | n.a], size(r), b
MATCH (a)-[r:X WHERE r.a > 1]->+(b)-->*(c)--{2}(d)<--{,3}(e) RETURN reduce(s = 0, x IN r | s + x.a)
MATCH (a) (()-[:X]->(:B))+ (()<-[:Y]-()){2,} RETURN a
MATCH (a:A) ((x)-[:X]->(y) WHERE y.a > a.a)+ (b WHERE size(x) > 1) RETURN b
MATCH p = SHORTEST 2 (a)-[:X]-+(b) RETURN p
MATCH p = SHORTEST 2 PATHS GROUPS (a)--+(b) RETURN length(p)
MATCH p = SHORTEST GROUP (a)--+(b) RETURN p
MATCH p = ALL SHORTEST (a)--+(b) RETURN nodes(p)
MATCH p = ANY (a)--+(b) RETURN p
MATCH p = ANY SHORTEST PATH (a)--+(b) RETURN p
MATCH SHORTEST 1 (p = (a)--+(b) WHERE length(p) > 2) RETURN p
MATCH p = allShortestPaths((a)-[:X*..5]-(b)) WHERE none(n IN nodes(p) WHERE n:A) RETURN p
MATCH (a), (b) RETURN length(shortestPath((a)-[*]-(b))) AS hops
MATCH (a)-[r:X|Y*1..3 {a: 1}]->(b) RETURN r[0].a, last(r)
MATCH ()-[a]->()-[b]->() WITH [a, b] AS rs MATCH (x)-[rs*]->(y) RETURN x
MATCH (n) WHERE EXISTS { (n)-->(m) WHERE m.a = n.a } AND COUNT { (n)--() } > 2 RETURN n
MATCH (n) WHERE EXISTS { p = (n)-->(), (n)<--() } RETURN n
MATCH (n) WHERE EXISTS { MATCH (n)-->(m) WITH m WHERE m.a = n.a RETURN m UNION MATCH (m) RETURN m } RETURN n
MATCH (n) WHERE EXISTS { MATCH (n)-->(:A) UNION MATCH (n)-->(:B) } RETURN n
MATCH (n) RETURN COLLECT { MATCH (n)-->(m) RETURN m.a ORDER BY m.a LIMIT 3 } AS top
MATCH (n) RETURN n.a AS a, COUNT { MATCH (n)-->(m) RETURN count(m) } AS c
MATCH (n) WHERE exists((n)-->()) OR NOT (n)<-[:X]-(:A {a: 1}) RETURN CASE WHEN (n)--() THEN 1 END
MATCH (n) CALL (n) { MATCH (n)-->(m) WITH m RETURN m.a + n.a AS s } RETURN s
MATCH (n) CALL { WITH n MATCH (n)-->(m) RETURN m UNION WITH n MATCH (n)<--(m) RETURN m } RETURN m
MATCH (n) CALL { WITH * RETURN n.a AS a } RETURN a
MATCH (n) CALL { WITH 1 AS n RETURN n AS one } RETURN one
MATCH (n) CALL { WITH [n IN [1] | n] AS l RETURN l } RETURN l
MATCH (n) OPTIONAL CALL (n) { MATCH (n)-->(m) RETURN m } RETURN m
MATCH (n) CALL (n) { SET n.a = 1 }
MATCH (n) CALL (n) { DETACH DELETE n } IN 3 CONCURRENT TRANSACTIONS OF 10 ROWS ON ERROR CONTINUE REPORT STATUS AS s RETURN s.committed
CALL db.labels
CALL db.labels() YIELD *
CALL db.labels() YIELD label AS l WHERE l STARTS WITH 'A' RETURN count(l)
OPTIONAL CALL db.index.fulltext.queryNodes('i', $q, {limit: 3}) YIELD node, score RETURN node.a, score
MATCH (n) RETURN n {.a, .*, n, b: [(n)-[r]->(m) WHERE m:A | m {.a, t: type(r)}]}
MATCH (n) RETURN [p = (n)-->() | length(p)], [x IN [n] WHERE x:A|B | x.a], [x IN [n] WHERE x:A | x], any(x IN [n] WHERE x:A|B)
MATCH (n) RETURN [x IN [n] | x:A|B] AS flags
MATCH (n) RETURN [x IN [n] WHERE x.a > 1 | x:A|B] AS flags
WITH 1 AS a, [1] AS b RETURN [a IN b, 2], [a IN b], (a)-[1][0], (a)<-1, (a)--1
RETURN CASE $x WHEN 1, 2 THEN 'a' WHEN > 5, IS NULL THEN 'b' WHEN IS TYPED STRING THEN 'c' WHEN STARTS WITH 'a' THEN 'd' ELSE 'e' END
RETURN $x IS :: LIST<INTEGER NOT NULL>! | STRING!, $x IS NOT TYPED ZONED DATETIME, $x :: ANY<INT | FLOAT>, $x IS :: TIME WITH TIME ZONE
RETURN [x IN [1] WHERE x IS :: INTEGER | x], 'a' IS NOT NFKC NORMALIZED, normalize('a', NFD)
RETURN trim(BOTH 'x' FROM 'xax'), trim(LEADING FROM ' a'), trim(' a'), btrim('a', 'b'), 'a' || 'b', [1] || [2]
RETURN 0x1F, 0o17, 1_000, .5, 1e3, 1.5E-3, -9223372036854775808, Infinity, NaN, - -1, 2 ^ -1
RETURN 1 < 2 <= 3, NOT NOT true, [1, 2][..1], [1, 2][-1], {a: {b: 1}}.a.b, {a: 1}['a'], $0, $`a b`
RETURN date('2020-01-01') + duration({days: 1}), datetime().epochMillis, duration.between(date(), date()).days, date.truncate('month', date())
RETURN datetime({timezone: 'UTC'}).offset, 2 * duration('P1D') / 3, point({x: 1, y: 2}).x, time.realtime('UTC')
RETURN toInteger('1'), toBoolean(1), toFloat(1), toString(date()), round(1.5, 1, 'HALF_UP'), nullIf(1, 2), valueType(1)
MATCH (case:Case)-[end:END]->(order:Order {limit: 1}) WITH case, end, order, 1 AS count RETURN case.a, end, order, count ORDER BY count
MATCH (match), (all), (exists), (next), (filter) RETURN match.return, all, exists, next, filter
MATCH (größe:Größe), (名前) RETURN größe.ä, 名前 // a comment
MATCH (n) /* CREATE */ WHERE n.a = 'CREATE (x) // \' ' RETURN "DELETE" AS `a``b`;
MATCH (n) RETURN n.a, count(*) ORDER BY count(*) DESC, n.a SKIP 1 LIMIT toInteger(2 * rand()) + 1
MATCH (n) RETURN n, n.a + count(*), n {.a, c: count(*)} AS m ORDER BY n.b
MATCH (n) RETURN n.a, n.a + sum(n.b) / count(DISTINCT n), [x IN collect(n) | x.a]
MATCH (n) RETURN DISTINCT n.a + n.b AS s ORDER BY n.a + n.b + 1
MATCH (n) WITH n.a AS a, count(*) AS c WHERE count(*) > 1 AND n.a > 1 RETURN a
MATCH (n) WITH n.a AS a ORDER BY n.b OFFSET 1 LIMIT 2 WHERE n.c RETURN a
MATCH (n) WITH *, count(*) AS c ORDER BY n.a RETURN *
MATCH (n) WITH n, 1 AS a WITH *, a + 1 AS a RETURN a
MATCH (n) WITH n {.a, .b} RETURN n {.a} ORDER BY n.a
MATCH (n) ORDER BY n.a SKIP 1 LIMIT 2 RETURN n
MATCH (n) LIMIT 2 FINISH
RETURN 1 AS a, 2 AS b UNION DISTINCT RETURN 1 AS b, 2 AS a
MATCH (n:A) USING INDEX n:A(a) USING SCAN n:A WHERE n.a = 1 RETURN n
MATCH (n:$($label))-[:$any($types)]->(m:$all(['A'])) SET n:$($x), n[$key] = 1 REMOVE m:$($x), m[$key]
MERGE (a:A {a: 1})-[r:X]-(b:B&C) ON CREATE SET a.b = 1, r += {a: 2} ON MATCH SET b = a, b:D:E RETURN *
CREATE p = (a:A $props)-[:X]->(a), (a)<-[:Y {a: 1}]-(:B) RETURN p
INSERT (a:A&B {a: 1})-[:X]->(b IS C)
MATCH p = (a)-->(b) FOREACH (n IN nodes(p) | SET n.a = 1 FOREACH (x IN [1] | CREATE (n)-[:X]->())) NODETACH DELETE a
MATCH (n) SET (CASE WHEN n.a THEN n END).b = 1, n IS A REMOVE n.c, n:B
MATCH (n) WITH collect(n) AS ns UNWIND ns AS n WITH {n: n} AS m, n DELETE m.n
UNWIND $rows AS row MATCH (n {a: row.a}) SET n += row.props WITH n UNWIND n.list AS x RETURN x
LOAD CSV WITH HEADERS FROM 'file:///a.csv' AS row FIELDTERMINATOR ';' RETURN row.a, linenumber()
USE neo4j MATCH (n) RETURN n
CYPHER runtime=slotted MATCH (n) RETURN n
SHOW INDEXES YIELD name WHERE name = $name RETURN name
CREATE CONSTRAINT c IF NOT EXISTS FOR (n:A) REQUIRE n.a IS UNIQUE
CREATE VECTOR INDEX v FOR (n:A) ON n.a OPTIONS {indexConfig: {`vector.dimensions`: 3}}
DROP INDEX i IF EXISTS
MATCH (n) CALL (*) { MATCH (n)-->(m) RETURN m } RETURN m
MATCH (order), (end) WITH DISTINCT order, end RETURN DISTINCT end, count(DISTINCT order), CASE order.a WHEN 1 THEN 1 END ORDER BY end
MATCH (case) WITH case WHERE case.a MATCH (case)-->(n) WHERE n <> case AND CASE WHEN n.a THEN true END WITH DISTINCT case MATCH (n) RETURN case ORDER BY case DESC
MATCH (case) SET case += {a: 1}, case:A RETURN CASE case.a WHEN 1 THEN case ELSE case END, case {.a}
WITH 1 AS all, 2 AS limit WITH all, limit WHERE all > 1 WITH all, CASE limit - 1 WHEN 1 THEN 1 END AS case RETURN all, case + 1 LIMIT 1
MATCH (count)-[where]-(is {a: 1})--(not) RETURN count {a: 1}, null.a, CASE -1 WHEN -1 THEN 1 END, CASE [1] WHEN [1] THEN 1 END, not
// Cypher 25
MATCH (n) LET a = n.a, b = n.b FILTER a > b FILTER WHERE a > 1 RETURN ALL a
MATCH (n) WITH ALL n RETURN n NEXT MATCH (n)-->(m) RETURN m, count(*) AS c NEXT RETURN m.a, c
MATCH (n) RETURN n NEXT MATCH (n)-->(m) RETURN m UNION MATCH (n)<--(m) RETURN m NEXT RETURN count(m) AS c
CREATE (n) NEXT RETURN 1 AS one
WHEN $a > 1 THEN RETURN 1 AS x WHEN false THEN { RETURN 2 AS x UNION RETURN 3 AS x } ELSE RETURN 4 AS x
MATCH (n) CALL (n) { WHEN n.a THEN CREATE (m) ELSE SET n.a = true } RETURN n
MATCH (n) WHERE EXISTS { WHEN n.a THEN RETURN 1 AS x ELSE MATCH (n)-->() RETURN 2 AS x } RETURN n
MATCH (n) RETURN n NEXT WHEN n.a THEN RETURN n.b AS x ELSE RETURN n.c AS x NEXT RETURN x
MATCH (n) CALL (n) { MATCH (n)-->(m) RETURN m NEXT RETURN m.a + n.a AS s } RETURN s
{ RETURN 1 AS a UNION RETURN 2 AS a } UNION ALL { RETURN 1 AS a }
USE neo4j { MATCH (n) RETURN n }
MATCH REPEATABLE ELEMENTS p = (a)--{1,3}(b) RETURN p
MATCH DIFFERENT RELATIONSHIPS (a)--(b), (b)--(c) RETURN c
MATCH p = ACYCLIC (a)--+(b) RETURN p
MATCH p = ANY SHORTEST TRAIL PATH (a)--+(b) RETURN p
MATCH p = SHORTEST $k (a)--+(b) RETURN p
MATCH (a) (()-[r]->())+ (b) WHERE allReduce(s = 0, x IN r | s + x.a, s < 9) RETURN b
FOR x IN [1, 2] RETURN x
MATCH (n) WHERE n IS LABELED A|B AND n IS NOT LABELED C AND property_exists(n, a) RETURN n
MATCH (n) RETURN n.a AS a, count(*) AS c GROUP BY a ORDER BY c
MATCH (n) RETURN count(*) AS c GROUP BY n.a
RETURN vector([1, 2], 2, INTEGER8) AS v NEXT RETURN vector_norm(v, EUCLIDEAN), vector_distance(v, v, COSINE), v IS :: VECTOR<INT8>(2)
RETURN coll.sort([2, 1]), string.join(['a'], ','), format(date(), 'yyyy'), date('2020', 'yyyy'), cosh(1), uuid()
MATCH (m:A) SEARCH m IN (VECTOR INDEX v FOR $vector WHERE m.a > 1 LIMIT 3) SCORE AS score RETURN m, score
MATCH (n) CALL (n) { SET n.a = 1 } IN TRANSACTIONS ON ERROR RETRY FOR 2.5 SECONDS THEN FAIL
MATCH (n) SET n.a = 1 MATCH (m) RETURN m
WITH 'a' AS name RETURN s"Hello {name}, {toUpper('b') + "}"} {{a: s'{1}'}.a} \{\}" AS greeting
MATCH (n) RETURN COUNT { MATCH (n)-->(m) RETURN DISTINCT n.a + count(m) AS x } AS c
MATCH (n) CALL (*) { MATCH (n)-->(m) RETURN * } RETURN m
MATCH (n) RETURN [(n)-->(m) WHERE m:A|B | m:C|D] AS flags
