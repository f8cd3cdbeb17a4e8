"""Any text gives diagnostics, never an exception."""

import random
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kggen.cypher.check_state import MAX_PROBLEMS
from kggen.cypher.cursor import MAX_DEPTH, MAX_LENGTH
from kggen.cypher.guard import screen
from kggen.cypher.lexer import tokenize
from kggen.cypher.problems import CODES
from tests.cypher.films import SCHEMA, analyze
from tests.cypher.statements import INVALID, VALID_5, VALID_25

NAMES = {"A": "Person", "B": "Movie", "X": "ACTED_IN", "a": "born", "b": "rating"}


def survives(text):
    refused, analysis = screen(text, SCHEMA, allow_writes=False, allow_procedures=())
    for problem in (*refused, *analysis.problems):
        assert problem.code in CODES
        assert 0 <= problem.start <= problem.end <= len(text)


def mutants(seed, count):
    chance = random.Random(seed)
    texts = VALID_5 + VALID_25 + [text for code, text in INVALID if code != "syntax"]
    pool = [[NAMES.get(t.text, t.text) for t in tokenize(text)] for text in texts]
    for _ in range(count):
        words, other = list(chance.choice(pool)), chance.choice(pool)
        at, source = chance.randrange(len(words)), chance.randrange(len(other))
        spliced = other[source : source + chance.randrange(8)]
        new = chance.choice([spliced, ["$p"], [chance.choice(words)], []])
        words[at : at + chance.choice([0, 1, 1, 1, 3, 99])] = new
        yield " ".join(words)


def test_mutated_statements():
    for text in mutants(seed=1, count=6000):
        survives(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("\\u0027`'\"s{}$/*([.1e-\ud800\0 "))
def test_any_text(text):
    survives(text)
    survives("RETURN " + text)


NESTS = [
    ("RETURN ", "(", "1", ")", ""),
    ("RETURN ", "[", "1", "]", ""),
    ("RETURN ", "{a: ", "1", "}", ""),
    ("RETURN ", "abs(", "1", ")", ""),
    ("RETURN ", "NOT ", "true", "", ""),
    ("RETURN ", "- ", "$a", "", ""),
    ("RETURN ", "", "$a", ".a", ""),
    ("RETURN ", "", "1", " IS NULL", ""),
    ("RETURN ", "", "1", " IN []", ""),
    ("RETURN ", "CASE ", "1", " WHEN 1, 2 THEN 1 END", ""),
    ("RETURN ", "[x IN ", "[]", " | x]", ""),
    ("RETURN ", 's"{', "1", '}"', ""),
    ("RETURN ", "[({a: ", "1", "})-->() | 1]", ""),
    ("RETURN ", "COUNT { ({a: ", "1", "}) }", ""),
    ("RETURN ", "COUNT { RETURN ", "1", " }", ""),
    ("RETURN 1 IS :: ", "LIST<", "INT", ">", ""),
    ("MATCH ", "(", "()", ")", " RETURN 1"),
    ("MATCH (:", "!", "A", "", ") RETURN 1"),
    ("", "CALL () { ", "CREATE ()", " }", ""),
    ("", "{ ", "RETURN 1", " }", ""),
    ("", "FOREACH (x IN [] | ", "CREATE ()", ")", ""),
]


def nested(nest, depth):
    before, opening, inside, closing, after = nest
    return before + opening * depth + inside + closing * depth + after


def codes(text):
    return {problem.code for problem in analyze(text, None).problems}


@pytest.mark.parametrize("nest", NESTS)
def test_nesting_is_limited(nest):
    assert codes(nested(nest, MAX_DEPTH // 2 - 1)) == set()
    assert codes(nested(nest, MAX_DEPTH - 3)) <= {"too-large"}
    assert codes(nested(nest, 3000)) == {"too-large"}


def test_a_caller_that_is_short_of_stack_gets_a_diagnostic():
    def from_depth(frames):
        return from_depth(frames - 1) if frames else codes(nested(NESTS[3], 70))

    assert from_depth(sys.getrecursionlimit() - 200) == {"too-large"}


def test_length_is_limited():
    text = "RETURN 1".ljust(MAX_LENGTH)
    assert (codes(text), codes(text + " ")) == (set(), {"too-large"})


@pytest.mark.parametrize(
    "text",
    [
        "RETURN DISTINCT 1 AS a ORDER BY a" + " + 1" * 5000,
        "MATCH ()" + "-->()" * 5000 + " RETURN 1",
        "WITH $p AS a " + "WITH {x: a, y: [a]} AS a " * 1000 + "RETURN [a, a.x]",
        "WITH $p AS a " + "WITH a.x AS a " * 2000 + "RETURN a",
        " UNION ".join(["RETURN 1 AS a"] * 2000),
    ],
    ids=["sum", "path", "doubling type", "deep parameter", "union"],
)
def test_long_flat_statements_are_not_nesting(text):
    assert codes(text) == set()


def test_return_star_is_limited():
    names = ", ".join(f"1 AS v{n}" for n in range(500))
    assert codes(f"WITH {names} " + "RETURN * NEXT " * 100 + "FINISH") == {"too-large"}


def test_problems_are_capped():
    text = "RETURN " + " + ".join(f"v{n}" for n in range(2000))
    assert len(analyze(text, None).problems) == MAX_PROBLEMS
