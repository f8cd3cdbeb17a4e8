"""Read another tool's file: JSON or YAML, alone or in a zip archive."""

import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar, Self, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from kggen.importers.draft import Draft
from kggen.manifest.document import (
    MAX_FILE_BYTES,
    MAX_NESTING,
    Document,
    Location,
    Unreadable,
)
from kggen.printable import printable
from kggen.runtime.errors import ToolError, listed

MAX_JSON_BYTES = 32_000_000

_MODEL_IN_ARCHIVE = "neo4j_importer_model.json"
_OPENS_AS_JSON = re.compile(r'\s*(?:\{\s*["}]|\[)')


def unusable(message: str) -> ToolError:
    return ToolError("invalid-arguments", printable(message))


class Shape(BaseModel):
    """A part of an outside format. Keys that it does not read are named in a note."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    bookkeeping: ClassVar[tuple[str, ...]] = ()
    """Keys that say nothing about the graph, such as the format's version."""
    short_form: ClassVar[str | None] = None
    """The field that a bare text stands for."""

    @model_validator(mode="before")
    @classmethod
    def _normalise(cls, data: Any) -> Any:
        if isinstance(data, str) and cls.short_form:
            return {cls.short_form: data}
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return {} if data is None else data


ShapeT = TypeVar("ShapeT", bound=Shape)


class _Documents(Document):
    """A YAML stream. Several documents read as a list of them."""

    @classmethod
    def of(cls, path: Path, text: str) -> Self:
        document = cls(path, text)
        try:
            root = document._compose()
        except Unreadable as error:
            if "expected a single document" not in str(error):
                raise
            try:
                roots = list(yaml.compose_all(text, yaml.CSafeLoader))
            except yaml.YAMLError as fault:
                raise document._not_yaml(fault) from None
            start, end = roots[0].start_mark, roots[-1].end_mark
            root = yaml.SequenceNode("tag:yaml.org,2002:seq", roots, start, end)
        document.data = document._convert(root, ()) if root else None
        return document


@dataclass(frozen=True)
class Source:
    path: Path
    data: Any
    text: str = ""

    def has(self, *keys: str) -> bool:
        return isinstance(self.data, dict) and any(key in self.data for key in keys)

    def parse(self, shape: type[ShapeT], draft: Draft, at: Location = ()) -> ShapeT:
        data = self.data
        for step in at:
            data = data[step]
        try:
            parsed = shape.model_validate(data)
        except ValidationError as error:
            fault = max(error.errors(), key=lambda e: len(e["loc"]))
            problem = re.sub(r" or instance of \w+", "", fault["msg"])
            raise self.fault((*at, *fault["loc"]), problem) from None
        draft.unread |= dict.fromkeys(_unread_keys(parsed))
        if len(at) == 1 and isinstance(self.data, dict):
            beside = [key for key in self.data if key not in (*at, "version")]
            draft.unread |= dict.fromkeys(beside)
        return parsed

    def fault(self, at: Location, problem: str) -> ToolError:
        """Says where, but never quotes the line, which may hold a password."""
        line = ""
        if 0 < len(self.text) <= MAX_FILE_BYTES:
            try:
                line = f":{_Documents.of(self.path, self.text).position(at).line}"
            except Unreadable:  # JSON that is not also YAML
                line = ""
        return unusable(f"{self.path}{line}: {'.'.join(map(str, at))}: {problem}")


def _unread_keys(part: Any) -> list[str]:
    if isinstance(part, Shape):
        extra = part.model_extra or {}
        own = [
            key
            for key, value in extra.items()
            if key not in part.bookkeeping and value not in ("", [], {})
        ]
        return own + _unread_keys([getattr(part, f) for f in type(part).model_fields])
    if isinstance(part, list | tuple | dict):
        items = part.values() if isinstance(part, dict) else part
        return [key for item in items for key in _unread_keys(item)]
    return []


def read_source(path: Path) -> Source:
    raw = _unzipped(path) if zipfile.is_zipfile(path) else _bytes_of(path)
    _check_size(path, len(raw), MAX_JSON_BYTES)
    try:
        text = raw.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise unusable(f"{path}:{line}: not UTF-8 text; save it as UTF-8") from None
    read = _read_json if _OPENS_AS_JSON.match(text) else _read_yaml
    return Source(path, read(path, text), text)


def _bytes_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_JSON_BYTES + 1)


def _unzipped(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            # macOS adds a hidden twin of each file.
            names = [n for n in archive.namelist() if "__MACOSX" not in n]
            models = [n for n in names if PurePosixPath(n).name == _MODEL_IN_ARCHIVE]
            found = models or [n for n in names if n.endswith((".json", ".yaml"))]
            if len(found) != 1:
                held = listed(found) or "no JSON file"
                raise unusable(f"{path}: expected one {_MODEL_IN_ARCHIVE}; has {held}")
            if archive.getinfo(found[0]).compress_type > zipfile.ZIP_DEFLATED:
                # zipfile bounds the output of no other method.
                raise unusable(f"{path}: not compressed with deflate; unzip it first")
            with archive.open(found[0]) as member:
                return member.read(MAX_JSON_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise unusable(f"{path}: cannot be unzipped: {error}") from None


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise unusable(f"{path}: larger than {limit:,} bytes, so it is not a schema")


def _read_json(path: Path, text: str) -> Any:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise unusable(f"{place}: not valid JSON: {error.msg}") from None
    except ValueError:
        raise unusable(f"{path}: holds a number that is too long") from None
    except RecursionError:
        raise _too_deep(path) from None
    level = [data]
    for _ in range(MAX_NESTING + 1):
        holders = (item for item in level if isinstance(item, dict | list))
        level = [v for h in holders for v in (h.values() if isinstance(h, dict) else h)]
    if level:
        raise _too_deep(path)
    return data


def _too_deep(path: Path) -> ToolError:
    return unusable(f"{path}: nested more than {MAX_NESTING} levels deep")


def _read_yaml(path: Path, text: str) -> Any:
    _check_size(path, len(text), MAX_FILE_BYTES)
    try:
        document = _Documents.of(path, text)
    except Unreadable as error:
        raise unusable(str(error)) from None
    for diagnostic in document.diagnostics:
        at = diagnostic.position
        raise unusable(f"{path}:{at.line}:{at.column}: {diagnostic.message}")
    return document.data
