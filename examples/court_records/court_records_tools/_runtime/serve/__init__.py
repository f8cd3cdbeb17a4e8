"""A package's tools as an MCP server, on the official SDK."""
