"""A parser's place among the tokens, and the limits on what it will read."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import TypeVar

from .lexer import CypherSyntaxError, Token, tokenize
from .tree import Name, Variable

MAX_LENGTH = 100_000
MAX_DEPTH = 80

NAME_KINDS = ("name", "quoted_name")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LOOKAHEAD = 6

T = TypeVar("T")


class TooLarge(CypherSyntaxError):
    """A statement past the limit of length or nesting."""


class SeveralStatements(CypherSyntaxError):
    """Text that goes on after a semicolon."""


def _word(token: Token) -> str:
    if token.kind == "symbol":
        return token.value
    return token.value.upper() if token.kind == "name" and token.value.isascii() else ""


class Cursor:
    """The parser never backtracks: it looks past brackets, so its time is linear."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            message = f"the statement is longer than {MAX_LENGTH:,} characters"
            raise TooLarge(message, 0, 1, "Pass data as parameters.")
        self.text = text
        self.tokens = tokenize(text)
        self.tokens += self.tokens[-1:] * _LOOKAHEAD
        # Keywords in capitals and symbols; "" for every other token.
        self.words = [_word(token) for token in self.tokens]
        self.position = 0
        self.depth = 0
        self.closer: dict[int, int] = {}  # by the position of the opening bracket
        self.last_bar: dict[int, int] = {}  # the last | directly inside it
        self._pair_brackets()

    def _pair_brackets(self) -> None:
        opened: list[int] = []
        for position, word in enumerate(self.words):
            if word in _CLOSERS:
                opened.append(position)
            elif opened and word == "|":
                # In `[... WHERE a:A | b:B|C]`, the | before `b:` is the one that counts.
                earlier = self.last_bar.get(opened[-1])
                if earlier is None or self.words[earlier + 2] != ":":
                    self.last_bar[opened[-1]] = position
            elif opened and word == _CLOSERS[self.words[opened[-1]]]:
                self.closer[opened.pop()] = position

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    @property
    def word(self) -> str:
        return self.words[self.position]

    @property
    def start(self) -> int:
        """Where the next token starts."""
        return self.tokens[self.position].start

    @property
    def end(self) -> int:
        """Where the last token that was read ends."""
        return self.tokens[self.position - 1].end

    def peek(self, ahead: int = 1) -> str:
        return self.words[self.position + ahead]

    def at(self, *words: str) -> bool:
        return tuple(self.words[self.position : self.position + len(words)]) == words

    def at_name(self, ahead: int = 0) -> bool:
        return self.tokens[self.position + ahead].kind in NAME_KINDS

    def advance(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, *words: str) -> bool:
        """Read these words if they come next, in this order."""
        if self.words[self.position] != words[0] or not self.at(*words):
            return False
        self.position += len(words)
        return True

    def accept_any(self, *words: str) -> str | None:
        word = self.word
        if word not in words:
            return None
        self.position += 1
        return word

    def expect(self, *words: str) -> None:
        for word in words:
            self.expect_any(word)

    def expect_any(self, *words: str) -> str:
        if word := self.accept_any(*words):
            return word
        raise self.unexpected(" or ".join(f"`{word}`" for word in words), words)

    def unexpected(
        self, wanted: str, keywords: Iterable[str] = (), advice: str | None = None
    ) -> CypherSyntaxError:
        token = self.token
        found = "the end" if token.kind == "end" else f"`{token.text[:40]}`"
        if near := get_close_matches(self.word[:40], list(keywords), 1, 0.7):
            advice = advice or f"Did you mean `{near[0]}`?"
        message = f"expected {wanted}, found {found}"
        advice = advice or f"Put {wanted} here, or check what comes just before."
        return CypherSyntaxError(message, token.start, token.end, advice)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            message = f"the statement nests more than {MAX_DEPTH} levels deep"
            advice = "Name its inner parts in a WITH clause."
            raise TooLarge(message, self.start, self.token.end, advice)

    def nested(self, read: Callable[[], T]) -> T:
        self.descend()
        result = read()
        self.depth -= 1
        return result

    def name(self, wanted: str = "a name") -> Name:
        if not self.at_name() or not self.token.value:
            raise self.unexpected(wanted)
        token = self.advance()
        return Name(token.start, token.end, token.value)

    def dotted_name(self) -> Name:
        parts = self.separated(self.name, ".")
        return Name(parts[0].start, self.end, ".".join(part.name for part in parts))

    def variable(self) -> Variable:
        name = self.name("a variable")
        return Variable(name.start, name.end, name.name)

    def separated(self, read: Callable[[], T], separator: str = ",") -> list[T]:
        items = [read()]
        while self.accept(separator):
            items.append(read())
        return items

    def enclosed(self, opener: str, read: Callable[[], T]) -> list[T]:
        """Items between brackets, separated by commas."""
        self.expect(opener)
        closer = _CLOSERS[opener]
        items = [] if self.word == closer else self.separated(read)
        if not self.accept(closer):
            raise self.unexpected(f"`,` or `{closer}`")
        return items
