"""A shortest path, one statement for each hop.

KGLite's own shortestPath applies conditions after the search, and so misses paths.
"""

from typing import Any

from ..errors import ToolError
from ..plan import Plan, Query
from ..statements import Statements
from ..values import Path

# For each node reached, the node and the relationship that led to it.
Trail = dict[str, tuple[str, str] | None]


def shortest_path(
    statements: Statements, source: str, target: str, depth: int, params: dict[str, Any]
) -> Plan[Path | None]:
    trails: list[Trail] = [{source: None}, {target: None}]
    frontiers = [[source], [target]]
    meeting = source if source == target else None
    for _ in range(depth):
        if meeting is not None or not all(frontiers):
            break
        side = int(len(frontiers[1]) < len(frontiers[0]))
        hops = yield Query(
            statements["one hop"], {"frontier": frontiers[side], **params}
        )
        frontiers[side] = []
        for near, relationship, far in hops.rows:
            if far not in trails[side]:
                trails[side][far] = (near, relationship)
                frontiers[side].append(far)
        meeting = next(
            (far for far in frontiers[side] if far in trails[1 - side]), None
        )
    if meeting is None:
        return None
    (back, links_back), (forth, links_forth) = (_walk(t, meeting) for t in trails)
    nodes = [*reversed(back), meeting, *forth]
    links = [*reversed(links_back), *links_forth, None]
    steps = [list(step) for step in zip(nodes, links, strict=True)]
    found = yield Query(statements["steps of a path"], {"steps": steps})
    if len(found.rows) < len(steps) or any(r is None for _, r in found.rows[:-1]):
        raise ToolError("conflict", "The graph changed during the search. Try again.")
    return Path([node for node, _ in found.rows], [r for _, r in found.rows[:-1]])


def _walk(trail: Trail, start: str) -> tuple[list[str], list[str]]:
    nodes, relationships = [], []
    while step := trail[start]:
        start = step[0]
        nodes.append(start)
        relationships.append(step[1])
    return nodes, relationships
