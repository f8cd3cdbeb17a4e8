"""Parses Cypher, checks it against a schema and infers its types.

It uses only the standard library and relative imports, so that a generated package can
carry it. Start at `analysis.analyze` or `guard.screen`.
"""
