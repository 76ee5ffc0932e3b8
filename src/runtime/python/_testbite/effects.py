"""Tells the supervisor what a run writes, and what it touches outside its process."""

import weakref
from collections.abc import Callable
from typing import Any

from . import guard

STARTS_A_PROCESS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty")

# The level of each contact since the recorder last took them.
contacts: set[str] = set()


def watch(tell: Callable[..., None]) -> None:
    written: set[str] = set()
    own_sockets: weakref.WeakSet[Any] = weakref.WeakSet()
    contacts.clear()

    def touch(level: str) -> None:
        if level not in contacts:
            contacts.add(level)
            tell(contacts=level)

    def write(path: str) -> None:
        if path not in written:
            written.add(path)
            tell(written=path)

    def bind(args: tuple[Any, ...]) -> None:
        endpoint, address = args
        own_sockets.add(endpoint)
        touch("outside" if _port_of(address) is None else "shared" if _port_of(address) else "variable")

    def connect(args: tuple[Any, ...]) -> None:
        own = {_port_of(endpoint.getsockname()) for endpoint in own_sockets if endpoint.fileno() >= 0}
        touch("variable" if _port_of(args[1]) in own else "shared")

    def open_database(args: tuple[Any, ...]) -> None:
        if not any(sign in str(args[0]) for sign in (":memory:", "mode=memory")):
            touch("outside")

    guard.on_write = write
    guard.listeners.update(dict.fromkeys(STARTS_A_PROCESS, lambda _args: touch("outside")))
    guard.listeners.update({"socket.bind": bind, "socket.connect": connect, "sqlite3.connect": open_database})


def unwatch() -> None:
    guard.on_write = None
    guard.listeners.clear()


def _port_of(address: object) -> object:
    return address[1] if isinstance(address, tuple) and len(address) > 1 else None
