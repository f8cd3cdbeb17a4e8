MATCH (:Person)-[r:REVIEWED]->(m:Movie)
WHERE $genre IS NULL OR m.genre = $genre
RETURN m.title AS title, avg(r.stars) AS stars, count(r) AS reviews
ORDER BY stars DESC
