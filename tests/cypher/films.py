"""The schema that the checker's tests share."""

from kggen.cypher.analysis import analyze
from kggen.cypher.schema import Label, Property, Relationship, Schema

PERSON = {
    "name": Property("string", required=True, max_length=80, description="Full name."),
    "born": Property("integer", minimum=1800, maximum=2100, description="Birth year."),
    "email": Property("string", hidden=True),
}
MOVIE = {
    "title": Property("string", required=True),
    "released": Property("integer", required=True),
    "rating": Property("string", enum=("G", "PG", "R"), description="Age rating."),
    "score": Property("float"),
    "opened": Property("date"),
    "updated": Property("datetime"),
    "formats": Property("list<string>", enum=("2D", "3D")),
    "embedding": Property("vector", dimensions=3),
}
SCHEMA = Schema(
    labels={
        "Person": Label(PERSON),
        "Director": Label(PERSON | {"style": Property("string")}, ("Person",)),
        "Movie": Label(MOVIE),
        "Studio": Label({"name": Property("string", required=True)}),
    },
    relationships={
        "ACTED_IN": Relationship(
            (("Person", "Movie"),), {"roles": Property("list<string>")}
        ),
        "DIRECTED": Relationship((("Director", "Movie"),)),
        "FOLLOWS": Relationship((("Person", "Person"), ("Person", "Studio"))),
        "PAID": Relationship(
            (("Studio", "Person"),), {"fee": Property("float", hidden=True)}
        ),
    },
)


def problems(text, **options):
    """Each problem's code, and the text that it points at."""
    found = analyze(text, SCHEMA, **options).problems
    assert all(problem.suggestion for problem in found)
    return [(problem.code, text[problem.start : problem.end]) for problem in found]


def checked(text, **options):
    analysis = analyze(text, SCHEMA, **options)
    assert analysis.problems == ()
    return analysis


def shown(value):
    """A type as text, such as `{name: string, tags: list<string?>}?`."""
    text = value.kind
    if value.element:
        text = f"list<{shown(value.element)}>"
    if value.fields:
        text = "{" + ", ".join(f"{k}: {shown(v)}" for k, v in value.fields) + "}"
    if value.names:
        text = "|".join(sorted(value.names))
    return text + "?" * (value.nullable and value.kind != "any")
