"""The statements in the .cypher files beside this one."""

from pathlib import Path


def _text(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _lines(text):
    return [line for line in text.splitlines() if line and not line.startswith("//")]


VALID_5, VALID_25 = map(_lines, _text("valid.cypher").split("\n// Cypher 25\n"))
INVALID = [tuple(line.split(" ", 1)) for line in _lines(_text("invalid.cypher"))]
