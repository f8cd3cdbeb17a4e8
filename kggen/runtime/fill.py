"""Vectors for the nodes that were written without them."""

from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, overload

from .async_graph import BaseAsyncGraph
from .catalog import Call
from .plan import Plan, Query, Step, relay
from .statements import Statements
from .sync_graph import BaseGraph
from .tools.current_vectors import Embedding
from .tools.embedding import embedded

_NODES_PER_WRITE = 1000


@dataclass(frozen=True)
class VectorFiller:
    embeddings: tuple[Embedding, ...]
    statements: Statements

    @overload
    def __call__(self, graph: BaseGraph, *, refresh: bool = False) -> int: ...

    @overload
    def __call__(
        self, graph: BaseAsyncGraph, *, refresh: bool = False
    ) -> Coroutine[Any, Any, int]: ...

    def __call__(
        self, graph: BaseGraph | BaseAsyncGraph, *, refresh: bool = False
    ) -> Any:
        """Embed each text that has no vector, or with `refresh` all; count those set.

        It commits as it goes, so a run that fails can be taken up again.
        """

        def attempt(step: Step) -> Plan[Any]:
            if isinstance(step, Query):
                return (yield from graph._engine.attempt(step))
            return (yield step)

        return graph._run(
            relay(self._fill(graph._new_call(typed=True), refresh), attempt)
        )

    def _fill(self, call: Call, refresh: bool) -> Plan[int]:
        filled = 0
        for each in self.embeddings:
            found = yield Query(self._cypher("find", each), {"refresh": refresh})
            ids = [row[0] for row in found.rows]
            for start in range(0, len(ids), _NODES_PER_WRITE):
                some = ids[start : start + _NODES_PER_WRITE]
                filled += yield from self._store(call, each, some)
        return filled

    def _store(self, call: Call, each: Embedding, ids: list[str]) -> Plan[int]:
        read = yield Query(self._cypher("read", each), {"ids": ids})
        texts = {node: text for node, text in read.rows if isinstance(text, str)}
        vectors = yield from embedded(call, [each.of(text) for text in texts.values()])
        # With a letter first, since KGLite's adapter renames keys that are not names.
        rows = {
            f"n{node}": {"text": text, "vector": vector}
            for (node, text), vector in zip(texts.items(), vectors, strict=True)
        }
        params = {"ids": list(texts), "rows": rows}
        stored = yield Query(self._cypher("store", each), params, writes=True)
        return int(stored.rows[0][0])

    def _cypher(self, verb: str, each: Embedding) -> str:
        return self.statements[f"{verb} {each.label}.{each.vector}"]
