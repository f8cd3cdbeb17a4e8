"""From a database or another tool's files to a manifest, one module a format."""
