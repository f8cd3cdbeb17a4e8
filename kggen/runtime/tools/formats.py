"""A hand-written tool with parameters of `format: lucene` or `format: embedding`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import invalid
from ..plan import Plan
from . import lucene
from .embedding import Wanted, embedded
from .handwritten import Handwritten

# From the parameters down to a text. None stands for every item or entry.
Path = tuple[str | None, ...]


class EmbeddedText(NamedTuple):
    path: Path
    dimensions: int | None = None


@dataclass(frozen=True)
class WithFormats(Handwritten):
    escaped: tuple[Path, ...] = ()
    embeddings: tuple[EmbeddedText, ...] = ()

    def prepare(self, call: Call, params: dict[str, Any]) -> Plan[tuple[int, ...]]:
        for path in self.escaped:
            for holder, key in _places(params, path):
                holder[key] = lucene.escape(holder[key])
        places, wanted = [], []
        for path, dimensions in self.embeddings:
            name = ".".join(filter(None, path))
            for holder, key in _places(params, path):
                if not holder[key].strip():
                    raise invalid(name, "cannot be empty.")
                places.append((holder, key))
                wanted.append(Wanted(holder[key], dimensions, f"${name}"))
        vectors = yield from embedded(call, wanted)
        for (holder, key), vector in zip(places, vectors, strict=True):
            holder[key] = vector
        return tuple({len(vector) for vector in vectors if vector})


def _places(holder: Any, path: Path) -> Iterator[tuple[Any, Any]]:
    """Each list or map that has a value at the end of `path`, and its key there."""
    first, rest = path[0], path[1:]
    entries = list(enumerate(holder) if isinstance(holder, list) else holder.items())
    for key, value in entries:
        if value is not None and first in (None, key):
            yield from _places(value, rest) if rest else [(holder, key)]
