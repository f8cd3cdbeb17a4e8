"""Cypher text to tokens, and names and strings to Cypher text."""

import re
import unicodedata
from typing import NamedTuple


class CypherSyntaxError(ValueError):
    """Text that is not Cypher. `start` and `end` are offsets into it."""

    def __init__(
        self, message: str, start: int, end: int, suggestion: str | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
        self.suggestion = suggestion


class Token(NamedTuple):
    kind: str  # name, quoted_name, string, number, parameter, symbol or end
    text: str  # as written
    value: str  # without quotes, escapes or a parameter's `$`
    start: int
    end: int


_RESERVED_WORDS = """
    ADD ALL AND ANY AS ASC ASCENDING BY CALL CASE CONSTRAINT CONTAINS CREATE DELETE DESC
    DESCENDING DETACH DISTINCT DO DROP ELSE END ENDS EXISTS FALSE FILTER FINISH FOR
    FOREACH IN INF INFINITY INSERT IS LET LIMIT LOAD MANDATORY MATCH MERGE NAN NEXT NOT
    NULL OF OFFSET ON OPTIONAL OR ORDER REMOVE REQUIRE RETURN SCALAR SET SKIP STARTS
    THEN TRUE UNION UNIQUE UNWIND USE WHEN WHERE WITH XOR YIELD
"""
RESERVED = frozenset(_RESERVED_WORDS.split())

# Neo4j draws arrows with these too.
_ARROW_PARTS = {
    **dict.fromkeys(
        "\u00ad\u2010\u2011\u2012\u2013\u2014\u2015\ufe58\ufe63\uff0d", "-"
    ),
    **dict.fromkeys("\u27e8\u3008\ufe64\uff1c", "<"),
    **dict.fromkeys("\u27e9\u3009\ufe65\uff1e", ">"),
}
_NAME_PART = rf"(?:[\w$]|[^\x00-\x7f\s{''.join(_ARROW_PARTS)}])"
_QUOTED = r"`(?:[^`]++|``)*+`"
_TOKEN = rf"""(?xs)
    (?:\s++|//[^\r\n]*+|/\*.*?\*/)*+
    (?: (?P<template>[sS]['"])
      | (?P<name>[^\W\d]{_NAME_PART}*+)
      | (?P<number>(?:[0-9][0-9_]*+(?:\.[0-9][0-9_]*+)?|\.[0-9][0-9_]*+)
                   (?:[eE][+-][0-9])?\w*+)
      | (?P<symbol><=|>=|<>|!=|=~|\+=|\.\.|::|\|\||/(?!\*)|[-+*%^=<>(){{}}\[\],.:;|&!?])
      | (?P<string>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")
      | (?P<quoted_name>{_QUOTED})
      | (?P<parameter>\$\s*+(?:\w{_NAME_PART}*+|{_QUOTED}))
      | (?P<end>\Z)
      | (?P<other>.)
    )"""
# The values of the symbols around an interpolated string, whichever quote it has.
TEMPLATE_START, TEMPLATE_END = 's"', '"'
_STRING_ESCAPES = dict(zip("tbnrf'\"\\", "\t\b\n\r\f'\"\\", strict=True))
_UNCLOSED = {"'": "string", '"': "string", "`": "quoted name", "/": "comment"}


def tokenize(text: str) -> list[Token]:
    """The tokens of `text`, the last of which has the kind "end"."""
    if "\\u" not in text:
        return _scan(text)
    decoded, offsets = _decode_unicode_escapes(text)
    try:
        tokens = _scan(decoded)
    except CypherSyntaxError as error:
        error.start, error.end = offsets[error.start], offsets[error.end]
        raise
    spans = ((token, offsets[token.start], offsets[token.end]) for token in tokens)
    return [Token(t.kind, text[a:b], t.value, a, b) for t, a, b in spans]


def _decode_unicode_escapes(text: str) -> tuple[str, list[int]]:
    """Neo4j does this before lexing, so an escape can close a string or a comment.

    Also gives the offset in `text` of each decoded character.
    """
    parts: list[str] = []
    offsets: list[int] = []
    done = 0
    for found in re.finditer(r"\\\\|\\u([0-9a-fA-F]{4})?", text):
        if found[0] == "\\\\":
            continue
        if not found[1]:
            raise CypherSyntaxError(
                "\\u must be followed by four hexadecimal digits",
                *found.span(),
                "Write a backslash as \\\\.",
            )
        parts += text[done : found.start()], chr(int(found[1], 16))
        offsets += range(done, found.start() + 1)
        done = found.end()
    offsets += range(done, len(text) + 1)
    return "".join(parts) + text[done:], offsets


def _scan(text: str) -> list[Token]:
    match = re.compile(_TOKEN).match
    tokens: list[Token] = []
    # For each open brace, the quote of the interpolated string that it interrupts, or "".
    braces: list[str] = []
    end = 0
    while found := match(text, end):
        kind = found.lastgroup or "end"
        start, end = found.span(kind)
        source = value = found[kind]
        quote = ""
        if kind == "name":
            if not source.isascii():
                _check_name(source, start)
        elif kind == "string":
            value = _unescape(source[1:-1])
        elif kind == "quoted_name":
            value = _unquote(source)
        elif kind == "parameter":
            value = _unquote(source[1:].lstrip())
        elif kind == "template":
            kind, value, quote = "symbol", TEMPLATE_START, source[1]
        elif kind == "other":
            if source != "$" and source not in _ARROW_PARTS:
                raise _stray(source, start)
            kind, value = "symbol", _ARROW_PARTS.get(source, source)
        elif source == "{":
            braces.append("")
        elif source == "}" and braces:
            quote = braces.pop()
        tokens.append(Token(kind, source, value, start, end))
        if quote:
            tokens += _template_text(text, end, quote)
            end = tokens[-1].end
            braces += [quote] if tokens[-1].value == "{" else []
        elif kind == "end":
            break
    return tokens


def _template_text(text: str, start: int, quote: str) -> tuple[Token, Token]:
    """The text of `s"..."` up to its next `{` or its end, and that symbol."""
    part = re.compile(rf"(?s)((?:[^\\{{}}{quote}]++|\\.)*+)([{{{quote}])")
    found = part.match(text, start)
    if not found:
        message = "this interpolated string is never closed, or has a stray }"
        raise CypherSyntaxError(
            message, start - 1, start, "Write a brace as \\{ or \\}."
        )
    symbol = "{" if found[2] == "{" else TEMPLATE_END
    return (
        Token("string", found[1], _unescape(found[1]), *found.span(1)),
        Token("symbol", found[2], symbol, *found.span(2)),
    )


def _check_name(name: str, start: int) -> None:
    for offset, character in enumerate(name, start):
        category = unicodedata.category(character)
        if category not in ("Sc", "Cf") and not f"a{character}".isidentifier():
            raise _stray(character, offset)


def _stray(character: str, start: int) -> CypherSyntaxError:
    if character in _UNCLOSED:
        message = f"this {_UNCLOSED[character]} is never closed"
        closer = "*/" if character == "/" else character
        return CypherSyntaxError(message, start, start + 1, f"End it with {closer}.")
    return CypherSyntaxError(
        f"unexpected character {character!r}",
        start,
        start + 1,
        "Put text in straight quotes and unusual names in backticks; // starts a comment.",
    )


def _unquote(name: str) -> str:
    return name[1:-1].replace("``", "`") if name.startswith("`") else name


def _unescape(body: str) -> str:
    if "\\" in body:
        body = re.sub(r"(?s)\\(.)", lambda m: _STRING_ESCAPES.get(m[1], m[0]), body)
    if body.isascii():
        return body
    # Two escapes may be the halves of one character.
    return body.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def quote_name(name: str) -> str:
    """`name` as a label, type, property or variable; in backticks only if need be."""
    if name.isascii() and name.isidentifier() and name.upper() not in RESERVED:
        return name
    if "\\u" in name:
        name = name.replace("\\", "\\u005C")
    return "`" + name.replace("`", "``") + "`"


def quote_string(text: str) -> str:
    """`text` as a string literal."""
    escapes = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return "'" + text.translate(str.maketrans(escapes)) + "'"
