"""The base of the rows that typed methods return."""

from typing import Any


class Row(dict[str, Any]):
    """A dict by column name, whose columns are also typed attributes."""

    def __init_subclass__(cls) -> None:
        for name in cls.__annotations__:
            if name not in vars(cls):
                setattr(cls, name, column(name))


def column(name: str, row: type[Row] | None = None) -> Any:
    """An attribute for a column that has another name, or holds rows of its own."""

    def read(self: Row) -> Any:
        value = self.get(name)
        if row is None or value is None:
            return value
        return [row(item) for item in value] if isinstance(value, list) else row(value)

    return property(read)
