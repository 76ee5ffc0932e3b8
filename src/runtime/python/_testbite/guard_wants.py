"""Under the strict policy, notes what a process asks for and may have been kept from, as guard/wants.cts does."""

from __future__ import annotations

import os
import sys
from io import FileIO
from os import F_OK, access, fsdecode, getcwd
from os.path import dirname, join, normpath

from .guard_policy import Policy, is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    Arguments = tuple[Any, ...]

#: They look at a variable only to put it back, or to see whether they may set it.
_TOOLS = ("/_pytest/", "/dotenv/", "/pytest_env/")
#: Their connections are made in native code, and only the text of an error tells where they led.
_NATIVE_ERRORS = ("psycopg.errors", "psycopg2._psycopg", "MySQLdb._exceptions")
_DATAGRAMS = 2


class Wants:
    def __init__(self, policy: Policy, withheld: str, record: Callable[[str, str], None]) -> None:
        with FileIO(withheld) as file:
            self._withheld = set(fsdecode(file.readall()).split("\0")) - {""}
        self._left_out = [entry for entry in self._withheld if entry.startswith("/")]
        self._work = f"{policy.copy}/work/"
        self._home = f"{policy.copy}/home"
        self._scratch = dirname(dirname(policy.copy))
        self._record = record
        self._is_fenced = os.environ.get("TESTBITE_LOOPBACK_ONLY") == "1"
        self._own_ports: set[tuple[bool, int]] = set()
        self._unheard = list(_NATIVE_ERRORS)
        #: By the name of an audit event.
        self.handlers: dict[str, Callable[[Arguments], None]] = {
            **dict.fromkeys(("open", "os.listdir", "os.scandir", "sqlite3.connect"), lambda args: self.read(args[0])),
            **dict.fromkeys(("socket.connect", "socket.sendto", "socket.sendmsg"), self._connect),
            "socket.bind": self._bind,
            "socket.getaddrinfo": lambda args: self._look_up(args[0], args[1]),
            "socket.gethostbyname": lambda args: self._look_up(args[0], None),
            "import": self._hear_native_errors,
        }
        self._watch_variables()
        _watch_stat(self.read)

    def note(self, kind: str, what: str, caller: str = "project") -> None:
        self._record("wanted", f"{kind} {caller} {what}")

    def read(self, file: Any) -> None:
        try:
            path = normpath(join(getcwd(), fsdecode(file)))
            if self._may_be_hidden(path) and not access(path, F_OK):
                self.note("read", path, self._caller())
        except (TypeError, ValueError, OSError):
            pass  # It is a descriptor, or the call itself will say what is wrong.

    def _may_be_hidden(self, path: str) -> bool:
        if path.startswith(self._work):
            return any(is_within(path, secret) for secret in self._left_out)
        if path.endswith(".pyc") or "/site-packages/" in path:
            return False
        return is_within(path, self._home) or not is_within(path, self._scratch)

    def _caller(self) -> str:
        """`project` is its own code or tests, `library` a package that those called, and `tool` anything else."""
        frame: FrameType | None = sys._getframe(1)
        nearest = ""
        while frame:
            file = frame.f_code.co_filename
            if "/site-packages/" in file:
                nearest = nearest or ("" if "/_testbite/" in file else file)
            elif file.startswith(self._work):
                return "project" if not nearest else "tool" if any(tool in nearest for tool in _TOOLS) else "library"
            frame = frame.f_back
        return "tool"

    def _watch_variables(self) -> None:
        variables: Any = type(os.environ)
        get = variables.__getitem__

        def watched(environ: Any, name: Any) -> Any:
            __tracebackhide__ = True
            try:
                return get(environ, name)
            except KeyError:
                if name in self._withheld:
                    self.note("variable", name, self._caller())
                raise

        variables.__getitem__ = watched

    def _bind(self, args: Arguments) -> None:
        socket, address = args
        if isinstance(address, tuple) and len(address) > 1:
            self._own_ports.add((socket.type == _DATAGRAMS, address[1]))

    def _connect(self, args: Arguments) -> None:
        socket, address = args
        if isinstance(address, tuple) and len(address) > 1:
            is_udp = socket.type == _DATAGRAMS
            if (is_udp, address[1]) not in self._own_ports:
                self.note("udp" if is_udp else "tcp", f"{_text(address[0])}:{address[1]}")
            self._fence(_text(address[0]))
        elif isinstance(address, (str, bytes)):
            path = fsdecode(address)
            if path.startswith("\0") or not access(path, F_OK):
                self.note("socket", path if path.startswith(("\0", "/")) else normpath(join(getcwd(), path)))

    def _look_up(self, host: Any, port: Any) -> None:
        name = _text(host)
        # An address needs no lookup, and the connection to it is noted.
        if name in ("", "localhost") or ":" in name or name.replace(".", "").isdigit():
            return
        self.note(*(("tcp", f"{name}:{port}") if str(port).isdigit() and int(port) else ("lookup", name)))
        self._fence(name)

    def _fence(self, host: str) -> None:
        """Keeps a test of an app on the loopback, where no sandbox does."""
        is_local = host in ("", "localhost", "::1") or (host.startswith("127.") and host.replace(".", "").isdigit())
        if self._is_fenced and not is_local:
            raise PermissionError(f"testbite allows no connection to {host}")

    def _hear_native_errors(self, _args: Arguments) -> None:
        for module in self._unheard:
            if error := getattr(sys.modules.get(module), "OperationalError", None):
                self._unheard.remove(module)
                self._hear(error)
                return

    def _hear(self, error: Any) -> None:
        make = error.__init__

        def heard(instance: Any, *args: Any, **options: Any) -> None:
            make(instance, *args, **options)
            self.note("said", " ".join(map(str, args)))

        error.__init__ = heard


def _text(host: Any) -> str:
    return fsdecode(host) if isinstance(host, (str, bytes)) else ""


def _watch_stat(on_missing: Callable[[Any], None]) -> None:
    """`os.path.exists` and its kin raise no audit event."""
    stat = os.stat

    # No function, which would become a method in a class that holds it, as one of pathlib's does.
    class Stat:
        __name__ = __qualname__ = "stat"
        __module__ = "os"
        __wrapped__ = stat

        def __reduce__(self) -> str:
            return "stat"

        def __call__(self, path: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            try:
                return stat(path, **options)
            except FileNotFoundError:
                on_missing(path)
                raise

    watched: Any = Stat()
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if stat in able:
            able.add(watched)
    os.stat = watched
