"""What `--bind`, `--hook` and the like mean for a graph, checked before any call."""

import argparse
from collections.abc import Collection, Iterable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, TypeVar

from .client import Client
from .engines import environment_login
from .errors import ToolError, choices
from .repair import bare, decode, fields_of, means_absent
from .validation import validate_model

HOOKS = ("approve", "embed", "summarize", "match_predicate")

G = TypeVar("G", bound=Client)


def connect_options(options: argparse.Namespace) -> dict[str, Any]:
    hooks = {name: _hook(name, path) for name, path in options.hook}
    offered = {"toolset": options.toolset, "read_only": options.read_only}
    return environment_login() | hooks | offered


def bound_view(graph: G, pairs: Iterable[tuple[str, str]], tools: Collection[str]) -> G:
    """Text is read by its parameter's type, or as JSON where that type is not known."""
    values: dict[str, Any] = dict(pairs)
    view, catalog = graph.bind(**values), graph._catalog
    models = {
        tool: model
        for tool in (tools if catalog.bound else ())
        if (model := _bound_model(catalog.tool(tool, tools)))
    }
    typed = set()
    for tool, model in models.items():
        for name, field in fields_of(model).items():
            if name not in values:
                raise ValueError(f"{tool} needs --bind {name}=VALUE")
            # An unset shell variable must not turn into null, which may match everyone.
            if not values[name] or means_absent(values[name], field):
                raise ValueError(f"--bind {name} has no value")
            if bare(field.annotation) is not Any:
                typed.add(name)
    for name in values.keys() - typed:
        with suppress(ValueError):
            if (decoded := decode(values[name])) is not None:
                values[name] = decoded
    for model in models.values():
        try:
            validate_model(model, {name: values[name] for name in fields_of(model)})
        except ToolError as error:
            raise ValueError(f"--bind {error}") from None
    return view.bind(**values)


def _bound_model(holder: Any) -> Any:
    """A plan may be wrapped in another, as for FORMAT CSV."""
    while hasattr(holder, "plan"):
        holder = holder.plan
    return getattr(holder, "bound", None)


def _hook(name: str, path: str) -> Any:
    if name not in HOOKS:
        raise ValueError(f'"{name}" is not a hook. {choices(name, HOOKS)}')
    try:
        function = resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"--hook {name}: cannot load {path}: {error}") from error
    if callable(function):
        return function
    raise ValueError(f"--hook {name}: expected MODULE:FUNCTION, not {path}")
