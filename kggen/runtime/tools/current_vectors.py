"""Node writes that set each `embeds` vector in the same statement as its text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from ..catalog import Call
from ..plan import Plan, Query, Step, relay
from ..results import Answer
from .embedding import Wanted, embedded


class Embedding(NamedTuple):
    """A vector property, where it is declared, and the property that it is made from."""

    label: str
    vector: str
    source: str
    dimensions: int

    def of(self, text: str | None) -> Wanted:
        return Wanted(text, self.dimensions, f"{self.label}.{self.vector}")


@dataclass(frozen=True)
class WithVectors:
    write: Callable[[Call, Any], Plan[Answer]]
    embeddings: Mapping[str, tuple[Embedding, ...]]
    """For each label, the vectors that a write through it may affect."""

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        plan = self.write(call, arguments)
        if arguments.label not in self.embeddings:
            return plan
        return relay(plan, partial(self._step, call, arguments.label))

    def _step(self, call: Call, label: str, step: Step) -> Plan[Any]:
        if isinstance(step, Query) and step.writes:
            add = _for_creation if "items" in step.params else _for_update
            added = yield from add(call, self.embeddings[label], step.params)
            step = replace(step, params={**step.params, **added})
        return (yield step)


def _for_creation(
    call: Call, embeddings: tuple[Embedding, ...], params: Mapping[str, Any]
) -> Plan[dict[str, Any]]:
    items = [dict(item) for item in params["items"]]
    places = [(item, each) for item in items for each in embeddings]
    wanted = [each.of(item.get(each.source)) for item, each in places]
    vectors = yield from embedded(call, wanted)
    for (item, each), vector in zip(places, vectors, strict=True):
        if vector:
            item[each.vector] = vector
    return {"items": items}


def _for_update(
    call: Call, embeddings: tuple[Embedding, ...], params: Mapping[str, Any]
) -> Plan[dict[str, Any]]:
    """A map of changes for each vector: empty, a new value, or null to erase it."""
    changes = params["changes"]
    wanted = [each.of(changes.get(each.source)) for each in embeddings]
    vectors = yield from embedded(call, wanted)
    return {
        "vectors": [
            {each.vector: vector} if each.source in changes else {}
            for each, vector in zip(embeddings, vectors, strict=True)
        ]
    }
