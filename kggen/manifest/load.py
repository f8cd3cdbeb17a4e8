"""Validate a document, setting each faulty value aside so that checking can go on."""

import typing
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from kggen.manifest import kglite
from kggen.manifest.document import Document, Location
from kggen.manifest.fields import suggest
from kggen.manifest.model import Manifest
from kggen.manifest.rules import check_manifest
from kggen.manifest.temporal_rules import check_temporal
from kggen.runtime.errors import nearest, shorten

_EXPECTED = {
    "model_type": "a map of keys and values",
    "dict_type": "a map of keys and values",
    "list_type": "a list",
    "tuple_type": "a pair, such as [Person, Movie]",
    "missing": "a pair, such as [Person, Movie]",
    "string_type": "text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a number",
    "int_parsing": "a number",
}
_REPAIR_ROUNDS = 8


def load_manifest(document: Document) -> Manifest:
    """The manifest less its faulty parts, which go to `document.diagnostics`."""
    is_kglite = kglite.is_kglite(document)
    if is_kglite and not document.data:  # all of KGLite's keys are optional
        message, advice = "this manifest is empty", "it gives only the bundled tools"
        document.report((), "missing-key", message, advice, severity="warning")
        return Manifest()
    if not isinstance(document.data, dict) or not document.data:
        message = "a manifest is a map with `nodes`, `tools` or both"
        document.report((), "invalid-value", message, "see docs/manifest.md")
        return Manifest()
    if is_kglite:
        kglite.expand_parameter_maps(document)
    for _ in range(_REPAIR_ROUNDS):
        try:
            manifest = Manifest.model_validate(document.data)
        except ValidationError as error:
            _set_aside(document, error.errors())
        else:
            check_manifest(manifest, document)
            check_temporal(manifest, document)
            kglite.adopt(manifest, document)
            return manifest
    return Manifest()


def _set_aside(document: Document, errors: list[ErrorDetails]) -> None:
    # A union reports once for each branch. The deepest report is the telling one.
    by_location: dict[Location, ErrorDetails] = {}
    for error in errors:
        by_location.setdefault(_locate(document.data, error["loc"]), error)
    parents = {location[:n] for location in by_location for n in range(len(location))}
    # Backwards, so that emptying a list comes after the work on its later items.
    for location, error in reversed(by_location.items()):
        if location in parents:
            continue
        if error["type"] == "extra_forbidden":
            _unknown_key(document, location, error)
        else:
            if not document.reported(location):
                _invalid_value(document, location, error)
            document.set_aside(_blank(document.data, location))


def _locate(data: Any, loc: Location) -> Location:
    """Pydantic's path without union tags and the steps that short forms lack."""
    location: Location = ()
    for step in loc:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            location, data = (*location, step), data[step]
    return location


def _holder(data: Any, location: Location) -> Any:
    for step in location[:-1]:
        data = data[int(step)] if isinstance(data, list) else (data or {}).get(step)
    return data


def _blank(data: Any, location: Location) -> Location:
    """Empty a value, or the list that it is in, and say which."""
    holder = _holder(data, location)
    if isinstance(holder, list) and location[:-1] != ("tools",):
        return _blank(data, location[:-1])
    if holder:
        step = location[-1]
        if isinstance(holder, dict) and holder.get(step) is None:
            holder.pop(step, None)
        else:
            holder[step] = None
    return location


def _unknown_key(document: Document, location: Location, error: ErrorDetails) -> None:
    key, known = str(location[-1]), _keys_beside(error["loc"])
    advice = suggest(key, known, f"the keys here are {', '.join(known)}")
    if error["input"] is None and " " in key:
        advice = "put quotes around text that holds a comma"
    elif location[:1] + location[2:-1] == ("tools", "parameters"):
        advice = suggest(key, known, "each parameter goes under `properties`")
    holder = _holder(document.data, location)
    if not holder:
        return
    if kglite.is_kglite(document) and location[:3:2] == ("tools", "parameters"):
        # KGLite takes any keyword here, and enforces none.
        advice = suggest(key, known, "arguments are not held to it")
        kglite.warn_unsupported(document, location, key, advice)
        del holder[key]
        return
    document.report(
        location, "unknown-key", f'unknown key "{key}"', advice, on_key=True
    )
    value, meant = holder.pop(key), nearest(key, known)
    # Reading it as the key that was meant spares the user errors that only follow.
    if meant and meant not in holder:
        holder[meant] = value
        document.move(location, (*location[:-1], meant))


def _keys_beside(loc: Location) -> list[str]:
    section: type[BaseModel] = Manifest
    is_name = False
    for step in loc[:-1]:
        fields = {f.alias or name: f for name, f in section.model_fields.items()}
        field = None if is_name else fields.get(str(step))
        is_name = bool(field and typing.get_origin(field.annotation) is dict)
        if field:
            section = next(_sections_in(field.annotation), section)
    return [field.alias or name for name, field in section.model_fields.items()]


def _sections_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := typing.get_args(annotation):
        for argument in arguments:
            yield from _sections_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation


def _invalid_value(document: Document, location: Location, error: ErrorDetails) -> None:
    context = error.get("ctx", {})
    if "suggestion" in context:
        document.report(location, error["type"], error["msg"], context["suggestion"])
        return
    name = next(step for step in reversed(location) if isinstance(step, str))
    given = error["input"]
    shown = f'"{shorten(given, 40)}"' if isinstance(given, str) else "this"
    if expected := _EXPECTED.get(error["type"]):
        advice = f"write {expected}"
    else:
        advice = error["msg"].replace("Input should", "it should", 1)
    message = f"{shown} is not a valid value for `{name}`"
    document.report(location, "invalid-value", message, advice)
