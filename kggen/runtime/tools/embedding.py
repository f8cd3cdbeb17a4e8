"""Texts to vectors, through the `embed` hook."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import ToolError
from ..plan import Invoke, Plan

_HOOK = "The embed hook"
# OpenAI takes 2,048 texts and 300,000 tokens at once, and a token is a byte or more.
_BATCH_TEXTS = 512
_BATCH_BYTES = 250_000


class Wanted(NamedTuple):
    text: str | None
    dimensions: int | None
    purpose: str
    """The property or parameter that the vector is for."""


def embedded(call: Call, wanted: Sequence[Wanted]) -> Plan[list[list[float] | None]]:
    """A vector for each text, and None for a blank one. Equal texts are embedded once."""
    given = [each for each in wanted if each.text and each.text.strip()]
    if not given:
        return [None] * len(wanted)
    hook = _hook(call, given[0].purpose)
    # On the class, so that an object that answers to any name is not taken for one.
    takes_many = hasattr(type(hook), "embed_many")
    by_text = {str(each.text): each for each in given}
    vectors: dict[str | None, list[float]] = {}
    for batch in _batches(by_text, _BATCH_TEXTS if takes_many else 1):
        if takes_many:
            made = yield Invoke(_HOOK, hook.embed_many, (batch,))
        else:
            made = [(yield Invoke(_HOOK, hook, (batch[0],)))]
        try:
            vectors.update(zip(batch, map(_vector, made), strict=True))
        except (TypeError, ValueError, OverflowError):
            problem = "must give a list of finite numbers, not all zero, for each text"
            raise _unusable(f"{_HOOK} {problem}.") from None
        # So that the wrong model fails at once, and not after a long run.
        _check_length(vectors[batch[0]], by_text[batch[0]])
    for each in given:
        _check_length(vectors[each.text], each)
    return [vectors.get(each.text) for each in wanted]


def _hook(call: Call, purpose: str) -> Any:
    if call.bare:
        message = f"{purpose} needs the embed hook. Use connect() and graph.call()."
        raise ToolError("needs-connection", message)
    if "embed" not in call.hooks:
        raise _unusable(
            f"{purpose} needs an embedding model. The program must pass one, as in "
            "connect(..., embed=function)."
        )
    return call.hooks["embed"]


def _batches(texts: Iterable[str], most: int) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        length = len(text.encode(errors="replace"))
        if batch and (len(batch) == most or size + length > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += length
    yield batch


def _vector(given: Any) -> list[float]:
    if isinstance(given, str | bytes | dict):
        raise TypeError("not a list")
    vector = list(map(float, given.tolist() if hasattr(given, "tolist") else given))
    if not 0 < math.hypot(*vector) < math.inf:
        raise ValueError("no direction")
    return vector


def _check_length(vector: list[float], wanted: Wanted) -> None:
    if wanted.dimensions not in (None, len(vector)):
        raise _unusable(
            f"{_HOOK} gives {len(vector)} dimensions, and {wanted.purpose} has "
            f"{wanted.dimensions}. The program must use the model that made the stored "
            "vectors, or change `dimensions` in the manifest."
        )


def _unusable(message: str) -> ToolError:
    return ToolError("unavailable", f"{message} Nothing was changed.")
