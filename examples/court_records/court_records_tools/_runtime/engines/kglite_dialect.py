"""Neo4j's Cypher, token by token, as KGLite needs it to give the same rows.

KGLite gives some property names a meaning: setting `name` overwrites `title`, and an
absent `type` reads as the label. A store that kggen makes keeps them under other names.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ...cypher.lexer import RESERVED, Token, quote_string, tokenize

# Part of the store's format: a change here needs a migration.
SPECIAL_NAMES = frozenset(
    {
        *("id", "name", "title", "type", "label", "node_type", "connection_type"),
        *("start", "end", "start_id", "end_id", "updated_at", "git_sha", "modified_by"),
    }
)

Rename = Callable[[str], str]

_CLAUSES = frozenset({"MATCH", "MERGE", "CREATE", "WITH", "RETURN", "DELETE", "UNWIND"})
_BEFORE_VALUE = _CLAUSES | {
    *("AND", "AS", "BY", "CASE", "CONTAINS", "DISTINCT", "ELSE", "IN", "NOT", "OR"),
    *("REMOVE", "SET", "THEN", "WHEN", "WHERE", "XOR"),
}


def stored_name(name: str) -> str:
    """`name_` for `name`; and `name__` for `name_`, so that no two meet."""
    return name + _suffix(name)


def public_name(name: str) -> str:
    return name.removesuffix(_suffix(name))


@lru_cache(maxsize=4096)
def _suffix(name: str) -> str:
    if name.rstrip("_") in SPECIAL_NAMES:
        return "_"
    return "-" if _loses_backticks(name.rstrip("-")) else ""


def _loses_backticks(name: str) -> bool:
    """KGLite reads a pattern twice, and in between keeps only some names quoted."""
    is_plain = name.isascii() and name.isidentifier()
    return bool(name) and not is_plain and not any(c in name for c in " -.`")


def backticked(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def parameter_name(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else f"_{name.encode().hex()}"


class Translation(NamedTuple):
    cypher: str
    subscripts: frozenset[str]
    """Parameters that name a property, as in `n[$p]`."""
    assigned: frozenset[str]
    """The properties, and with `$` the parameters, in its SET and REMOVE clauses."""
    shows_schema: bool
    drops_duplicates: bool
    labels: dict[str, str]
    """Parameters that stand for labels and types which a pattern cannot spell."""


@lru_cache(maxsize=1024)
def translate(
    cypher: str, rename: Rename, names: tuple[tuple[str, str], ...] = ()
) -> Translation:
    """`names` are parameters and the properties that they name.

    `n[$p]` is then written as `n.name`, since for the first KGLite copies the node.
    """
    return _Translator(cypher, rename, dict(names)).translation()


class _Translator:
    def __init__(self, cypher: str, rename: Rename, names: dict[str, str]) -> None:
        self._cypher = cypher
        self._names = names
        self._rename = rename
        tokens = tokenize(cypher)
        self._count = len(tokens) - 1
        # Ends on both sides, so that looking around never runs off the list.
        self._tokens = [*tokens, *[tokens[-1]] * 3]
        # For each open bracket: None, or "" for a map, or a projection's variable.
        self._open: list[str | None] = []
        self._subscripts: set[str] = set()
        self._assigned: set[str] = set()
        self._assigning = False
        self._labels: dict[str, str] = {}
        self._is_command = any(
            t.text.upper() in ("INDEX", "CONSTRAINT") for t in tokens[1:3]
        )

    def translation(self) -> Translation:
        parts, done = [], 0
        for at, token in enumerate(self._tokens[: self._count]):
            gap = self._cypher[done : token.start]
            parts += [
                " " if "/" in gap or not gap.isascii() else gap,
                self._text(at, token),
            ]
            done = token.end
        return Translation(
            "".join(parts),
            frozenset(self._subscripts),
            frozenset(self._assigned),
            self._tokens[0].value.upper() == "SHOW",
            any(t.text.upper() in ("DISTINCT", "MAX", "MIN") for t in self._tokens),
            self._labels,
        )

    def _symbol(self, at: int) -> str:
        token = self._tokens[at]
        return token.value if token.kind == "symbol" else ""

    def _is_name(self, at: int) -> bool:
        return self._tokens[at].kind in ("name", "quoted_name")

    def _is_variable(self, at: int) -> bool:
        word = self._tokens[at].text.upper()
        if word == "END":  # a common name for the far node
            follows = self._tokens[at - 1].text.upper()
            is_after_word = follows in _BEFORE_VALUE and self._symbol(at - 2) != "."
            return is_after_word or self._symbol(at - 1) not in ("", ")", "]", "}")
        return self._is_name(at) and word not in RESERVED

    def _is_subscript(self, at: int) -> bool:
        return (self._symbol(at - 1), self._symbol(at + 1)) == ("[", "]") and (
            self._is_variable(at - 2)
            or self._symbol(at - 2) in (")", "]")
            or self._tokens[at - 2].kind == "parameter"
        )

    def _is_known_name(self, at: int) -> bool:
        token = self._tokens[at]
        is_known = token.kind == "parameter" and token.value in self._names
        return is_known and self._is_subscript(at) and self._is_variable(at - 2)

    def _text(self, at: int, token: Token) -> str:
        if self._names:
            if self._is_known_name(at):
                return "." + backticked(self._rename(self._names[token.value]))
            if self._is_known_name(at - 1) or self._is_known_name(at + 1):
                return ""
        if token.kind == "symbol":
            return self._punctuation(at, token.value)
        if self._is_name(at):
            return self._name(at, token)
        is_subscript = self._is_subscript(at)
        if token.kind == "parameter":
            if is_subscript:
                self._subscripts.add(token.value)
            if self._assigning:
                self._assigned.add(f"${token.value}")
            return f"${parameter_name(token.value)}"
        if token.kind == "string" and is_subscript:
            return quote_string(self._rename(token.value))
        return token.text

    def _punctuation(self, at: int, symbol: str) -> str:
        if symbol == ";" and at + 1 < self._count:
            # KGLite would quietly run neither.
            raise ValueError("Only one statement can run at a time.")
        if symbol in ("(", "[", "{"):
            variable = self._projected(at)
            is_map = symbol == "{" and (
                self._symbol(at + 1) == "." or self._symbol(at + 2) in (":", ",", "}")
            )
            self._open.append(variable or ("" if is_map else None))
            return "IS NULL THEN null ELSE {" if variable else symbol
        if symbol in (")", "]", "}") and self._open:
            return "} END" if self._open.pop() else symbol
        return "" if symbol == "." and self._is_selector(at + 1) else symbol

    def _projected(self, at: int) -> str | None:
        """The variable of `x {.a}`, if one opens here, to be written out as a map.

        KGLite's own projection is null for a relationship, or a node from a list.
        """
        if self._symbol(at) != "{" or not self._is_variable(at - 1):
            return None
        depth, has_selector = 0, False
        for ahead in range(at, self._count):
            symbol = self._symbol(ahead)
            depth += (symbol in ("(", "[", "{")) - (symbol in (")", "]", "}"))
            if depth == 0:
                break
            if depth == 1 and symbol in ("{", ",") and self._symbol(ahead + 1) == ".":
                if self._symbol(ahead + 2) == "*":
                    return None
                has_selector = True
        return backticked(self._tokens[at - 1].value) if has_selector else None

    def _starts_entry(self, at: int) -> bool:
        in_map = bool(self._open) and self._open[-1] is not None
        return in_map and self._symbol(at - 1) in ("{", ",")

    def _is_selector(self, at: int) -> bool:
        return (
            self._symbol(at - 1) == "."
            and self._starts_entry(at - 1)
            and bool(self._open[-1])
        )

    def _name(self, at: int, token: Token) -> str:
        before, after = self._symbol(at - 1), self._symbol(at + 1)
        key = self._rename(token.value)
        if self._is_selector(at):
            return f"{backticked(key)}: {self._open[-1]}.{backticked(key)}"
        is_entry = self._starts_entry(at)
        if is_entry and after != ":":
            return f"{backticked(key)}: {backticked(token.value)}"
        if is_entry or (before == "." and after != "("):
            if self._assigning:
                self._assigned.add(token.value)
            return _written(token, key, is_keyword=False)
        if self._projected(at + 1):
            return f"CASE WHEN {backticked(token.value)} "
        word = token.text.upper()
        if word == "END" and self._is_variable(at):
            return backticked(token.value)
        if word in ("SET", "REMOVE") or word in _CLAUSES:
            self._assigning = word not in _CLAUSES
        in_map = bool(self._open) and self._open[-1] is not None
        is_label = (before == ":" and not in_map) or (
            before == "|" and self._follows_label(at - 1)
        )
        if (
            is_label
            and self._open
            and not self._is_command
            and _loses_backticks(token.value)
        ):
            parameter = f"_{token.value.encode().hex()}_"
            self._labels[parameter] = token.value
            return f"${parameter}"
        return _written(token, token.value, is_keyword=not is_label)

    def _follows_label(self, at: int) -> bool:
        """Whether this `|` is the one in `[r:A|B]`, and not one of a comprehension."""
        while self._symbol(at) == "|" and self._is_name(at - 1):
            at -= 2
        opening = at - 2 if self._is_name(at - 1) else at - 1
        return self._symbol(at) == ":" and self._symbol(opening) in ("(", "[")


def _written(token: Token, name: str, is_keyword: bool) -> str:
    is_clear = name.isascii() and (is_keyword or name.upper() not in RESERVED)
    return name if token.kind == "name" and is_clear else backticked(name)
