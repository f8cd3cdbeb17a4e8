"""A built package's statements, before the checker."""

from kggen.cypher.analysis import analyze
from kggen.runtime.statements import Statements
from tests.support.packages import folder_of


def statement_problems(built):
    """Names aside. The package must have no tool that joins pieces of statements."""
    statements = [
        cypher
        for file in folder_of(built).rglob("*.cypher")
        for cypher in Statements(file).by_name.values()
    ]
    assert statements
    return [problem for each in statements for problem in analyze(each, None).problems]
