"""Structured content that fits a tool's output schema, whatever the database holds.

A client rejects the whole of a result that does not fit, and JavaScript rounds an
integer past 2^53. Rows are tested a column at a time, which costs little when all is well.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from types import NoneType
from typing import Any, NamedTuple

from ..results import Result
from ..values import PLAIN_TYPES, converted

_MAX_SAFE_INTEGER = 2**53 - 1
_PYTHON_TYPES: Mapping[str, set[type]] = {
    "string": {str},
    "integer": {int},
    "number": {int, float},
    "boolean": {bool},
    "object": {dict},
    "array": {list},
    "null": {NoneType},
}


class _Column(NamedTuple):
    types: frozenset[type] = PLAIN_TYPES | {list, dict}
    items: "_Column | None" = None

    def takes(self, values: Sequence[Any]) -> bool:
        """Whether all of these can be sent as they are."""
        found = set(map(type, values))
        if not found <= self.types:
            return False
        if int in found:
            numbers = _only(int, values, found)
            if max(numbers) > _MAX_SAFE_INTEGER or min(numbers) < -_MAX_SAFE_INTEGER:
                return False
        if list in found:
            items = chain.from_iterable(_only(list, values, found))
            if not (self.items or _ANY).takes(list(items)):
                return False
        if dict in found:
            members = chain.from_iterable(map(dict.values, _only(dict, values, found)))
            return _ANY.takes(list(members))
        return True


_ANY = _Column()


class Structure:
    def __init__(self, output_schema: Mapping[str, Any]) -> None:
        declared = output_schema["properties"]["rows"]["items"].get("properties", {})
        self._columns = {name: _column(schema) for name, schema in declared.items()}

    def of(self, result: Result) -> dict[str, Any]:
        """This mends `result.rows` in place."""
        rows = result.rows
        content: dict[str, Any] = {"rows": rows, "has_more": result.has_more}
        if result.next_offset is not None:
            content["next_offset"] = result.next_offset
        if result.note:  # some clients show the model only the structured content
            content["note"] = result.note
        columns = zip(*map(dict.values, rows), strict=True)
        for name, values in zip(rows[0] if rows else (), columns, strict=True):
            column = self._columns.get(name, _ANY)
            if column.takes(values):
                continue
            for index, row in enumerate(rows):
                row[name] = value = converted(row[name], _exact, PLAIN_TYPES - {int})
                if not column.takes([value]):
                    row[name] = None
                    mismatch = {"row": index, "column": name, "value": value}
                    content.setdefault("mismatches", []).append(mismatch)
        return content


def _column(schema: Mapping[str, Any]) -> _Column:
    if not (options := schema.get("anyOf")):
        return _ANY
    types = frozenset().union(*(_PYTHON_TYPES[option["type"]] for option in options))
    items = options[0].get("items")
    return _Column(types, _column(items) if items else None)


def _only(kind: type, values: Sequence[Any], found: set[type]) -> Sequence[Any]:
    return values if len(found) == 1 else [v for v in values if type(v) is kind]


def _exact(number: int) -> int | str:
    return number if abs(number) <= _MAX_SAFE_INTEGER else str(number)
