"""A manifest against a live database, or against an earlier manifest."""
