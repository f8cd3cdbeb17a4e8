"""A person's text as a query for Lucene's classic parser, in which it stays text."""

import re

# Lucene refuses a query of more than 1024 terms, and a character may be a term.
MAX_TEXT_LENGTH = 500

_SYNTAX = re.compile(r'[+\-&|!(){}\[\]^"~*?:\\/]')
_OPERATORS = ("AND", "OR", "NOT")


def escape(text: str) -> str:
    """A query for any of the words of `text`. With no words, it matches nothing."""
    return " ".join(map(term, text.split())) or '""'


def term(word: str) -> str:
    """One term, or the name of a field, whatever characters it has."""
    if word in _OPERATORS:
        return f"\\{word}"
    return re.sub(r"\s", r"\\\g<0>", _SYNTAX.sub(r"\\\g<0>", word))
