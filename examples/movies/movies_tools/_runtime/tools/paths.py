"""`find_path`: a shortest path between two nodes.

One statement for each pair of labels would be too many. This one is joined from frozen
pieces: how to find each end, from its label's file, and the search.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..catalog import Call
from ..plan import Plan, Query
from ..results import Answer
from ..statements import Statements
from ..values import Path
from ..visible import path_row
from .breadth_first import shortest_path
from .matching import Match, checked, read_match, route_to

COLUMNS = ("length", "nodes", "relationships")


@dataclass(frozen=True)
class FindPath:
    statements: Statements

    def __call__(self, call: Call, arguments: Any, **window: Any) -> Plan[Answer]:
        source_table = call.catalog.node(arguments.source_label)
        target_table = call.catalog.node(arguments.target_label)
        source = read_match(
            source_table, arguments.source_properties, "source_properties"
        )
        target = read_match(
            target_table, arguments.target_properties, "target_properties"
        )
        depth = arguments.max_depth or call.limits.max_depth
        params = {"source": source.values, "target": target.values, "max_depth": depth}

        def run(*pieces: str) -> Plan[list[list[Any]]]:
            found = yield Query(self._joined(source, target, pieces), params | window)
            return (yield from checked(call, found, source, target)).rows

        if call.embedded:
            ((start, end),) = yield from run("ids of the ends")
            path = yield from shortest_path(self.statements, start, end, depth, window)
        else:
            path = yield from _search(call, run)
        if path is None:
            return Answer(COLUMNS, [], note=f"No path of at most {depth} step(s).")
        return Answer(COLUMNS, [list(path_row(path, call.catalog).values())])

    def _joined(self, source: Match, target: Match, pieces: tuple[str, ...]) -> str:
        return "\n".join(
            [
                self.statements["before the source"],
                source.table.statements[f"locate {route_to(source)}"],
                self.statements["before the target"],
                target.table.statements[f"locate {route_to(target)}"],
                *(self.statements[name] for name in ["guard", *pieces]),
            ]
        )


def _search(call: Call, run: Callable[..., Plan[list[list[Any]]]]) -> Plan[Path | None]:
    if call.bare:
        yield from run("shortest path", "visible properties")
    # Whole nodes, since naming every label's properties makes a statement slow to plan.
    # Testing labels slows the search too, and seldom changes its answer.
    rows = yield from run("shortest path through any labels", "whole path")
    declared = call.catalog.labels.keys()
    if rows and any(declared.isdisjoint(node.labels) for node in rows[0][0].nodes):
        rows = yield from run("shortest path", "whole path")
    return rows[0][0] if rows else None
