"""Tells a keyword from a variable of the same spelling: Cypher reserves almost no word."""

from .cursor import Cursor

_CLAUSE_WORDS = """
    CALL CREATE DELETE DETACH FILTER FINISH FOR FOREACH INSERT LET LIMIT LOAD MATCH MERGE
    NODETACH OFFSET OPTIONAL ORDER REMOVE RETURN SET SKIP UNWIND USE WITH
"""
CLAUSES = frozenset(_CLAUSE_WORDS.split())
_CLOSING = (",", ")", "]", "}", ";", "|")
_AFTER_VARIABLE = (*_CLOSING, ".", ":", "=", "+=", "<>", "<", ">", "AS", "IS", "IN")
_AFTER_EXPRESSION = CLAUSES | {"AS", "ELSE", "END", "THEN", "UNION", "WHERE"}
_AFTER_OPERAND = (".", "[", "+", "-", "=", "<", ">", "WHEN")
_AFTER_VALUE = ("AND", "OR", "XOR", "ASC", "DESC")
_LONGEST_SUBJECT = 200


class KeywordCursor(Cursor):
    def at_keyword(self, word: str) -> bool:
        """Whether `word` comes next, with an operand after it."""
        return (
            self.word == word
            and self.peek() not in _AFTER_VARIABLE
            and self.tokens[self.position + 1].kind != "end"
        )

    def at_all(self) -> bool:
        """Whether the ALL of `RETURN ALL x` or `count(ALL x)` comes next."""
        if not self.at_keyword("ALL") or self._ends_expression(self.position + 1):
            return False
        return self.peek() != "(" or self.peek(3) != "IN"

    def at_case(self) -> bool:
        """Whether a CASE expression comes next, which a WHEN soon after it shows."""
        if not self.at_keyword("CASE"):
            return False
        position = self.position + 1
        plain = (
            self.tokens[position].kind != "symbol"
            and self.words[position] not in _AFTER_VALUE
        )
        if plain and self.words[position] not in _AFTER_EXPRESSION:
            return True
        for _ in range(_LONGEST_SUBJECT):
            if self.words[position] == "WHEN":
                break
            if self.words[position] == "CASE" or self._ends_expression(position):
                return False
            position = self.closer.get(position, position) + 1
        return True

    def _ends_expression(self, position: int) -> bool:
        word = self.words[position]
        if word in _CLOSING or self.tokens[position].kind == "end":
            return True
        is_name = (
            self.words[position - 1] == "."
            or self.words[position + 1] in _AFTER_OPERAND
        )
        return word in _AFTER_EXPRESSION and not is_name
