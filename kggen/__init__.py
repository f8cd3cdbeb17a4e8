"""Compile a graph schema and Cypher into typed, checked tools for LLM agents."""
