import copy

import jsonschema
from hypothesis import given
from hypothesis import strategies as st

from kggen.runtime.results import Result
from kggen.runtime.serve.structured import Structure
from tests.agents.library import library

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-3, 3),
    st.sampled_from([2**53 - 1, 2**53, -(2**53), 2**63 - 1, 1.5, 1e300, "text"]),
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.fixed_dictionaries({"a": inner}),
    max_leaves=3,
)
COLUMNS = ("title", "year", "marks", "book", "undeclared")
ROWS = st.lists(st.tuples(*[VALUES] * len(COLUMNS)), max_size=3)


def for_javascript(value):
    if isinstance(value, dict):
        return {key: for_javascript(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(for_javascript, value))
    return str(value) if type(value) is int and abs(value) >= 2**53 else value


@given(ROWS)
def test_any_stored_values_fit_the_schema_and_none_is_lost(table):
    schema = library().tool_spec("details", "mcp")["outputSchema"]
    rows = [dict(zip(COLUMNS, values, strict=True)) for values in table]
    content = Structure(schema).of(Result("", copy.deepcopy(rows), note="As of now."))

    jsonschema.Draft202012Validator(schema).validate(content)
    for mismatch in content.get("mismatches", ()):
        content["rows"][mismatch["row"]][mismatch["column"]] = mismatch["value"]
    assert content["note"] == "As of now."
    assert content["rows"] == for_javascript(rows)
