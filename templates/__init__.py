"""Jinja templates, installed as `kggen.templates`."""
