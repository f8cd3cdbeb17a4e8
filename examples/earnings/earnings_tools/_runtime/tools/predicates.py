"""From a caller's word to a predicate of the graph."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..catalog import Call
from ..errors import ToolError, invalid, listed, nearest, shorten
from ..plan import Invoke, Plan

_SEPARATORS = str.maketrans("", "", " -_")


def predicate_key(word: str) -> str:
    """Without letter case and separators, as statements read a stored predicate."""
    return word.translate(_SEPARATORS).upper()


@dataclass(frozen=True)
class Predicates:
    definitions: Mapping[str, str] = field(default_factory=dict)
    """Empty where any stored predicate is valid."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    are_types: bool = True
    """Each is a relationship type, rather than the value of a property."""

    @cached_property
    def _by_key(self) -> dict[str, set[str]]:
        names: dict[str, set[str]] = {}
        for word, name in [*self.aliases.items(), *((n, n) for n in self.definitions)]:
            names.setdefault(predicate_key(word), set()).add(name)
        return names

    def key(self, name: str | None) -> str | None:
        """What a statement compares."""
        return name if self.are_types or name is None else predicate_key(name)

    def known(self, word: str) -> str | None:
        word = word.strip()
        if word in self.definitions or (not self.definitions and predicate_key(word)):
            return word
        names = self._by_key.get(predicate_key(word), set())
        return next(iter(names)) if len(names) == 1 else None

    def read(self, word: str, argument: str) -> str:
        if (name := self.known(word)) is None:
            raise self._unknown(word, argument)
        return name

    def interpret(self, call: Call, word: str, argument: str) -> Plan[str]:
        """As `read`, but the `match_predicate` hook gets a try at an unknown word."""
        hook = call.hooks.get("match_predicate")
        if not hook or self.known(word) or not predicate_key(word.strip()):
            return self.read(word, argument)
        try:
            arguments = (word, dict(self.definitions))
            reply = yield Invoke("The match_predicate hook", hook, arguments)
        except ToolError as error:
            raise self._unknown(word, argument, f" {error}") from error
        if isinstance(reply, str) and (name := self.known(reply)):
            return name
        raise self._unknown(word, argument)

    def _unknown(self, word: str, argument: str, reason: str = "") -> ToolError:
        if not self.definitions:
            return invalid(argument, "a predicate cannot be empty.")
        guess = nearest(word, [*self.aliases, *self.definitions])
        advice = f'Did you mean "{self.known(guess) or guess}"? ' if guess else ""
        valid = listed(self.definitions, 360)
        problem = f'"{shorten(word, 60)}" is not a predicate.{reason}'
        return invalid(argument, f"{problem} {advice}Valid: {valid}.")
