"""The conversation that every SDK and framework must get through."""

from tests.agents.library import OF_1999, OF_OWNER_7, READER

ANSWER = "Two books, and one is yours."
SCRIPT = (
    [("books_of_year", {"yaer": 1999})],
    [("my_books", {"owner": 8})],
    [("books_of_year", {"year": 1999}), ("my_books", {})],
    ANSWER,
)


def check_conversation(model, answer):
    misspelt, overreaching, *corrected = model.results()
    assert "Did you mean" in misspelt
    assert "owner: unknown name" in overreaching
    assert corrected == [OF_1999, OF_OWNER_7]
    assert answer == ANSWER
    assert all(sorted(seen.tools) == sorted(READER) for seen in model.requests)
