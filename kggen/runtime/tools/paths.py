"""`find_path`: a shortest path between two nodes.

One statement for each pair of labels would be too many. This one is joined from frozen
pieces: how to find each end, from its label's file, and the search.
"""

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
        if call.embedded:
            pieces = ["ids of the ends"]
        else:
            # Naming every label's properties makes a statement slow to plan.
            pieces = [
                "shortest path",
                "visible properties" if call.bare else "whole path",
            ]
        query = Query(self._joined(source, target, pieces), params | window)
        rows = (yield from checked(call, (yield query), source, target)).rows
        path: Path | None = None
        if call.embedded:
            path = yield from shortest_path(
                self.statements, rows[0][0], rows[0][1], depth, window
            )
        elif rows:
            path = rows[0][0]
        if path is None:
            return Answer(COLUMNS, [], note=f"No path of at most {depth} step(s).")
        return Answer(COLUMNS, [list(path_row(path, call.catalog).values())])

    def _joined(self, source: Match, target: Match, pieces: list[str]) -> str:
        return "\n".join(
            [
                self.statements["before the source"],
                source.table.statements[f"locate {route_to(source)}"],
                self.statements["before the target"],
                target.table.statements[f"locate {route_to(target)}"],
                *(self.statements[name] for name in ["guard", *pieces]),
            ]
        )
