"""Tells the cases of a parametrized test apart. Those made from a set may come in another order in each process."""

import enum
import zlib
from types import FunctionType
from typing import Any

UNKNOWN = 0


def mark_of(parameters: dict[str, Any]) -> int:
    """The same in every process for the same values. Ids will not do: pytest numbers objects by their place."""
    try:
        return zlib.crc32(ascii(_plain(parameters)).encode()) or 1
    except (ValueError, RecursionError):
        return UNKNOWN


def _plain(value: Any) -> object:
    kind = type(value)
    if value is None or kind in (str, bytes, int, float, complex, bool):
        return value
    if kind in (list, tuple, dict):
        return [kind.__name__, *map(_plain, value.items() if kind is dict else value)]
    if issubclass(kind, enum.Enum):
        return (kind.__qualname__, value.name)
    if issubclass(kind, (type, FunctionType)) and "<" not in value.__qualname__:
        return (value.__module__, value.__qualname__)
    raise ValueError
