"""Tells a PostgreSQL driver that connects from one that is merely imported, as it is by many suites on SQLite or mocks.

Any other native client, and a driver that does not look as expected, counts as connected once it has loaded.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

#: By the name of each driver, the packages that hold its native code.
DRIVERS = {"psycopg": ("psycopg", "psycopg_binary", "psycopg_c"), "psycopg2": ("psycopg2",)}
# By module, the function that its `connect` calls first. Tests may patch or inspect `connect` itself.
_DOORS = {
    "psycopg": {"psycopg.connection": "conninfo_attempts", "psycopg.connection_async": "conninfo_attempts_async"},
    "psycopg2": {"psycopg2": "_connect"},
}

_loading: set[str] = set()
# The packages of the drivers whose connections are seen.
_watched: set[str] = set()
_has_connected = False


def load(name: str, on_connect: Callable[[], None]) -> None:
    """Call it as an import of the driver begins. Nothing else would get a turn between its end and a connection."""
    if name in _loading:
        return
    _loading.add(name)
    try:
        __import__(name)
    finally:
        _loading.remove(name)

    def noting(connect: Any) -> Any:
        def connect_noted(*args: Any, **options: Any) -> Any:
            global _has_connected
            __tracebackhide__ = True
            _has_connected = True
            on_connect()
            return connect(*args, **options)

        return connect_noted

    doors = [(sys.modules.get(module), function) for module, function in _DOORS[name].items()]
    if not all(hasattr(module, function) for module, function in doors):
        on_connect()
        return
    for module, function in doors:
        setattr(module, function, noting(getattr(module, function)))
    _watched.update(DRIVERS[name])


def is_idle(module: str) -> bool:
    """Whether this module, or library, belongs to a driver that is known to have made no connection."""
    is_loading = bool(_loading) and ("psycopg" in module or "libpq" in module)
    return is_loading or (module.partition(".")[0] in _watched and not _has_connected)
