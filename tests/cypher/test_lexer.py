import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kggen.cypher.lexer import CypherSyntaxError, quote_name, quote_string, tokenize


def read(text):
    return [(token.kind, token.value) for token in tokenize(text)[:-1]]


def test_kinds_and_values():
    assert read("n.`a``b` <= $p /* c */ 'x\\n\\d' 1.5e-3 // d\n 1..2") == [
        ("name", "n"),
        ("symbol", "."),
        ("quoted_name", "a`b"),
        ("symbol", "<="),
        ("parameter", "p"),
        ("string", "x\n\\d"),
        ("number", "1.5e-3"),
        ("number", "1"),
        ("symbol", ".."),
        ("number", "2"),
    ]


def test_unicode_escapes_are_decoded_before_lexing():
    text = "\\u0052ETURN '\\uD83D\\uDE00\\u0027 // c\\u000A x"
    assert read(text) == [("name", "RETURN"), ("string", "😀"), ("name", "x")]
    assert all(token.text == text[token.start : token.end] for token in tokenize(text))


def test_an_error_points_into_the_text_as_written():
    with pytest.raises(CypherSyntaxError) as raised:
        tokenize("\\u0061 #")
    assert (raised.value.start, raised.value.end) == (7, 8)


def test_names_are_quoted_only_where_needed():
    names = ["title", "order", "a b"]
    assert list(map(quote_name, names)) == ["title", "`order`", "`a b`"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from("\\u0060`'\"\n aé/*"), min_size=1) | st.text(min_size=1))
def test_quoted_text_stays_one_token(text):
    assert read(quote_string(text)) == [("string", text)]
    assert [value for _, value in read(quote_name(text))] == [text]
