"""A hand-written statement with each node's labels in the order of inheritance.

The order means nothing to Neo4j, but KGLite holds a node only to the constraints of its
first label, so `CREATE (:Admin:User)` would pass by the key of User.
"""

from kggen.cypher import tree
from kggen.cypher.analysis import read
from kggen.cypher.problems import Problem
from kggen.manifest.graph import Graph


def with_parents_first(text: str, graph: Graph) -> str:
    """Labels only change places, so the offsets of everything else still hold."""
    statement = read(text)
    if isinstance(statement, Problem):
        return text
    for node in statement.walk():
        if not isinstance(node, tree.NodePattern) or node.labels is None:
            continue
        labels = node.labels.operands if node.labels.operator == "&" else []
        if labels and all(label.name in graph.labels for label in labels):
            ordered = sorted(
                labels, key=lambda label: len(graph.labels[label.name].lineage)
            )
            spelt = [text[label.start : label.end] for label in ordered]
            for place, name in reversed(list(zip(labels, spelt, strict=True))):
                text = text[: place.start] + name + text[place.end :]
    return text
