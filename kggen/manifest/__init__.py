"""From a YAML file with positions to a validated manifest."""
