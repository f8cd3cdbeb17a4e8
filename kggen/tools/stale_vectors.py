"""Finds where a hand-written statement writes a text, and not the vector made from it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kggen.cypher import tree
from kggen.cypher.analysis import read
from kggen.cypher.problems import Problem
from kggen.cypher.types import Type
from kggen.manifest.graph import Graph
from kggen.tools.embeddings import declared_by

STALE_VECTOR = "stale-vector"

# A node's variable, or its pattern where it has none.
Subject = str | tree.Node


def stale_vectors(
    cypher: str, parameters: Mapping[str, Type], graph: Graph
) -> Iterator[Problem]:
    embeddings = declared_by(graph, graph.labels)
    if not embeddings or isinstance(statement := read(cypher), Problem):
        return
    labels: dict[Subject, set[str]] = defaultdict(set)
    written: dict[Subject, dict[str, tree.Node]] = defaultdict(dict)
    for node in statement.walk():
        if isinstance(node, tree.NodePattern) and node.labels:
            names = (n.name for n in node.labels.walk() if isinstance(n, tree.Labels))
            labels[_subject(node)].update(names)
        for subject, keys in _writes(node, parameters):
            written[subject] |= keys
    for subject, keys in written.items():
        for label, vector, source, _ in embeddings:
            may_be = any(map(graph.labels[label].overlaps, labels[subject]))
            if may_be and source in keys and vector not in keys:
                yield Problem(
                    STALE_VECTOR,
                    f"`{source}` is written, but not `{vector}`, which is made from it",
                    keys[source].start,
                    keys[source].end,
                    f"Set `{vector}` too, from a parameter with `format: embedding`.",
                    "warning",
                )


def _subject(pattern: tree.Element) -> Subject:
    return pattern.variable.name if pattern.variable else pattern


def _writes(
    node: tree.Node, parameters: Mapping[str, Type]
) -> Iterator[tuple[Subject, dict[str, tree.Node]]]:
    def keys(values: tree.Node | None) -> dict[str, tree.Node]:
        if isinstance(values, tree.Parameter) and values.name in parameters:
            # An inferred map may have any property, but a model gives no vector.
            fields = parameters[values.name].fields
            return {name: values for name, held in fields if held.kind != "vector"}
        entries = values.entries if isinstance(values, tree.MapOf) else []
        return {entry.key.name: entry.key for entry in entries}

    if isinstance(node, tree.Create):
        for pattern in (each for path in node.paths for each in path.walk()):
            if isinstance(pattern, tree.NodePattern):
                yield _subject(pattern), keys(pattern.properties)
    elif isinstance(node, tree.Change):
        target = node.target
        if isinstance(target, tree.Variable):
            yield target.name, keys(node.value)
        elif isinstance(target, tree.Access) and isinstance(
            target.subject, tree.Variable
        ):
            yield target.subject.name, {target.key.name: target.key}
