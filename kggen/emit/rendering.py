"""Renders the templates of Python modules and documents."""

from functools import cache
from typing import Any

import black
import jinja2
from black.mode import TargetVersion

from kggen.emit.python_source import docstring
from kggen.runtime.tools.schema_text import markdown_text
from kggen.templating import environment

# Fixed here, so that no pyproject.toml nearby changes the output.
_STYLE = black.Mode(target_versions={TargetVersion.PY311})


def python_module(template: str, **values: Any) -> str:
    return black.format_str(rendered(f"python/{template}.py", **values), mode=_STYLE)


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.jinja").render(values)


@cache
def _environment() -> jinja2.Environment:
    templates = environment()
    templates.filters |= {
        "docstring": docstring,
        "markdown": markdown_text,
        "literal": repr,
    }
    return templates
