"""Write court.kgl from the judgments, with KGLite alone.

Run: python make_graph.py [FILE.kgl]
"""

import re
import sys
from pathlib import Path

import kglite

HERE = Path(__file__).parent
JUDGMENTS = HERE / "judgments"

ADD_JUDGMENT = """
CREATE (:Judgment {id: $id, title: $title, outcome: $outcome, year: $year, file: $file})
"""
ADD_STATUTE_USE = """
MATCH (j:Judgment {id: $id})
MERGE (s:Statute {id: $statute, title: $statute})
CREATE (j)-[:APPLIES {section: $section}]->(s)
"""
ADD_CITATION = """
MATCH (j:Judgment {id: $id}), (earlier:Judgment {id: $earlier})
CREATE (j)-[:CITES]->(earlier)
"""


def add_judgment(graph: kglite.KnowledgeGraph, path: Path) -> None:
    head, _, body = path.read_text(encoding="utf-8").partition("\n\n")
    case, title, outcome = (line.partition(": ")[2] for line in head.splitlines())
    file = path.relative_to(JUDGMENTS).as_posix()
    facts = {"title": title, "outcome": outcome, "year": int(path.parent.name)}
    graph.cypher(ADD_JUDGMENT, params={"id": case, "file": file, **facts})
    for section, statute in re.findall(r"Section (\d+) of the (\w+ Act)", body):
        use = {"id": case, "statute": statute, "section": int(section)}
        graph.cypher(ADD_STATUTE_USE, params=use)
    for earlier in re.findall(r"CA-\d{4}-\d{3}", body):
        graph.cypher(ADD_CITATION, params={"id": case, "earlier": earlier})


def main(target: str) -> None:
    graph = kglite.KnowledgeGraph()
    # In the order of their dates, so that a cited judgment is already there.
    for path in sorted(JUDGMENTS.glob("*/*.txt")):
        add_judgment(graph, path)
    graph.save(target)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else str(HERE / "court.kgl"))
