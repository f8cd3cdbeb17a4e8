"""From a manifest to tools: one module for each family."""
