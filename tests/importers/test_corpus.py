"""Other people's files import, and compile but for the faults that they really have."""

from kggen.compiler import compile_manifest
from tests.support.needs import corpus

FAULTS = {
    # FUNDED_BY is reversed, twice.
    "conservation.yaml": ["wrong-direction"] * 2,
    # Decision declares no `embedding`.
    "financial-services.yaml": ["unknown-property"],
    "genai-llm-ops.yaml": ["wrong-direction"],
    # It sorts by a variable that aggregation has dropped, which Neo4j refuses too.
    "legal.yaml": ["unbound-variable"],
    # Only a Note is TAGGED, not a Bookmark.
    "personal-knowledge.yaml": ["wrong-endpoints"],
}


def errors(result):
    diagnostics = compile_manifest(result.path).diagnostics
    return [d.code for d in diagnostics if d.severity == "error"]


def test_every_file(init_from):
    root = corpus("corpus")
    paths = [*root.glob("schemas/*/*"), *root.glob("toolbox/*")]
    found = {path.name: errors(init_from(str(path))) for path in paths}
    assert len(found) > 40
    assert {name: codes for name, codes in found.items() if codes} == FAULTS


def test_a_schema_joined_with_its_tools(init_from):
    names = ("schemas/langchain/companies.json", "toolbox/adk-investment.yaml")
    result = init_from(*(str(corpus(f"corpus/{name}")) for name in names))
    # HAS_SUBSIDARY is misspelt, and Article has neither `site` nor `content`.
    assert errors(result) == ["unknown-relationship", *["unknown-property"] * 2]
