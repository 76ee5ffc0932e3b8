"""Loaded first into every Python process in a private copy.

It refuses writes that the policy forbids, and records them, so that a refused write is never taken for a kill. With
no sandbox it is all that protects files. It imports next to nothing, since every process pays for that.
"""

from __future__ import annotations

import errno
import sys
from os import O_APPEND, O_CREAT, O_RDWR, O_TRUNC, O_WRONLY, close, fsdecode, write
from os import open as open_descriptor

from . import bytecode, guard_drivers
from .guard_policy import Policy, folder_of, is_within, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .guard_policy import Intent
    from .guard_wants import Wants

    Arguments = tuple[Any, ...]

#: The path of the copy's journal.
journal: str = ""
#: Called with the absolute path before each write inside the copy, except of bytecode.
on_write: Callable[[str], None] | None = None
#: Called with the path as given, for each open for reading.
on_read: Callable[[str], None] | None = None
#: By the name of an audit event. Each is called before the guard looks at that event.
listeners: dict[str, Callable[[tuple[Any, ...]], None]] = {}

_WRITING = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC
_REACHES_UNSEEN = {"import", "ctypes.dlopen", "subprocess.Popen", "os.system"}
_CLIENT_LIBRARIES = ("psycopg", "libpq", "MySQLdb", "_mysql_", "mariadb", "odbc", "mssql", "oracle", "grpc", "kafka")
_CLIENT_PROGRAMS = {
    "psql",
    "pg_restore",
    "createdb",
    "dropdb",
    "mysql",
    "mariadb",
    "redis-cli",
    "mongo",
    "mongosh",
    "podman",
    "docker",
    "curl",
}
_policy: Policy
_wants: Wants | None = None


def install(withheld: str = "", **rules: Any) -> None:
    global journal, _policy, _wants
    # The .pth file has just turned bytecode on, and site may read it twice.
    sys.dont_write_bytecode = "-B" in sys.orig_argv[1:3]
    if journal:
        return
    _policy = Policy(**rules)
    journal = _policy.journal
    bytecode.install(_policy)
    if not _policy.confined:
        _HANDLERS.update(_UNCONFINED_HANDLERS)
    if withheld:
        from .guard_wants import Wants

        _wants = Wants(_policy, withheld, _record)
    sys.addaudithook(_audit)


def _audit(event: str, args: Arguments) -> None:
    if event in listeners:
        listeners[event](args)
    elif event == "socket.connect":
        _record("connected", "")
    if event == "import" and args[0] in guard_drivers.DRIVERS and args[1] is None:
        guard_drivers.load(args[0], lambda: _record("connected", ""))
    if event in _REACHES_UNSEEN and _is_client(event, args):
        _record("connected", "")
        if _wants and event in ("subprocess.Popen", "os.system"):
            _wants.note("ran", _command_line(event, args))
    if _wants and event in _wants.handlers:
        _wants.handlers[event](args)
    if event in _HANDLERS:
        _HANDLERS[event](args)


def _is_client(event: str, args: Arguments) -> bool:
    """Whether this loads or starts something that reaches a server from native code, where no event shows it."""
    if event in ("import", "ctypes.dlopen"):
        library = str(args[1] if event == "import" else args[0])
        return any(name in library for name in _CLIENT_LIBRARIES) and not guard_drivers.is_idle(str(args[0]))
    return any(word.rpartition("/")[2] in _CLIENT_PROGRAMS for word in _command_line(event, args).split())


def _command_line(event: str, args: Arguments) -> str:
    command = args[1] if event == "subprocess.Popen" else args[0]
    return " ".join(map(fsdecode, command)) if isinstance(command, (list, tuple)) else fsdecode(command)


def _check(file: Any, intent: Intent, follow: bool, dir_fd: int | None = None) -> None:
    # A descriptor was checked when it was opened.
    if isinstance(file, int):
        return
    given = fsdecode(file)
    if not given or "\0" in given:
        return
    is_relative = dir_fd is not None and dir_fd >= 0 and not given.startswith("/")
    path = locate(f"{folder_of(dir_fd or 0)}/{given}" if is_relative else given, follow)
    is_bytecode = "/__pycache__/" in path or path.endswith("/__pycache__")
    if is_bytecode and (is_within(path, _policy.copy) or is_within(path, _policy.cache)):
        return
    if is_bytecode and intent != "change":
        raise _refusal(given)

    ruling = _policy.rule(path, intent)
    if _wants and ruling in ("absent", "outside"):
        _wants.note("write", path)
    if ruling == "inside" and on_write:
        on_write(path)
    elif ruling == "outside":
        _record("wrote", path)
    elif ruling == "denied":
        raise PermissionError(errno.EACCES, "Permission denied", given)
    elif ruling == "blocked":
        _record("blocked", path)
        raise _refusal(given)


def _refusal(path: str) -> OSError:
    return OSError(errno.EROFS, "testbite allows no writes outside its private copy", path)


def _record(event: str, path: str) -> None:
    quoted = "".join(f"\\u{ord(char):04x}" if _needs_escape(char) else char for char in path)
    descriptor = open_descriptor(journal, O_WRONLY | O_APPEND)
    try:
        write(descriptor, f'{event} "{quoted}"\n'.encode())
    finally:
        close(descriptor)


def _needs_escape(char: str) -> bool:
    return char in '"\\' or (char <= "\uffff" and not char.isprintable())


def _open(args: Arguments) -> None:
    file, _mode, flags = args
    if isinstance(file, int) or file == journal or file == _policy.orders:
        return
    if flags & _WRITING:
        _check(file, "create", True)
    if on_read and not flags & (O_WRONLY | O_TRUNC):
        on_read(fsdecode(file))


def _rename(args: Arguments) -> None:
    _check(args[0], "change", False, args[2])
    _check(args[1], "create", False, args[3])


def _link(args: Arguments) -> None:
    # A hard link would be a way to write the file that it names.
    _check(args[0], "change", True, args[2])
    _check(args[1], "create", False, args[3])


def _connect(args: Arguments) -> None:
    """SQLite opens its files itself, and whether it will write them cannot be known."""
    name = fsdecode(args[0])
    if name.startswith("file:"):
        name, _, query = name[5:].partition("?")
        if "mode=ro" in query or "mode=memory" in query:
            return
    if name in ("", ":memory:"):
        return
    if is_within(locate(name, True), _policy.copy):
        for ending in ("", "-journal", "-wal", "-shm"):
            _check(name + ending, "create", True)
    elif not _policy.confined or _policy.rule(locate(name, True), "create") == "outside":
        _check(name, "create", True)


def _bind(args: Arguments) -> None:
    if isinstance(args[1], (str, bytes)):
        _check(args[1], "create", False)


def _command(argv: Any, cwd: Any = None) -> None:
    from .guard_commands import destroyed_by

    words = [fsdecode(word) for word in argv] if isinstance(argv, (list, tuple)) else [fsdecode(argv)]
    for path in destroyed_by(words):
        _check(path if path.startswith("/") else f"{fsdecode(cwd or '.')}/{path}", "change", False)


_HANDLERS: dict[str, Callable[[Arguments], None]] = {
    "open": _open,
    "os.mkdir": lambda args: _check(args[0], "make-folder", False, args[2]),
    "os.remove": lambda args: _check(args[0], "change", False, args[1]),
    "os.rmdir": lambda args: _check(args[0], "change", False, args[1]),
    "os.rename": _rename,
    "os.link": _link,
    "os.symlink": lambda args: _check(args[1], "create", False, args[2]),
    "os.truncate": lambda args: _check(args[0], "change", True),
    "os.chmod": lambda args: _check(args[0], "change", True, args[2]),
    "os.chown": lambda args: _check(args[0], "change", True, args[3]),
    "os.utime": lambda args: _check(args[0], "change", True, args[3]),
    "os.setxattr": lambda args: _check(args[0], "change", True),
    "os.removexattr": lambda args: _check(args[0], "change", True),
    "socket.bind": _bind,
    "sqlite3.connect": _connect,
}

_UNCONFINED_HANDLERS: dict[str, Callable[[Arguments], None]] = {
    "subprocess.Popen": lambda args: _command(args[1], args[2]),
    "os.system": lambda args: _command(["sh", "-c", args[0]]),
    "os.exec": lambda args: _command(args[1]),
    "os.posix_spawn": lambda args: _command(args[1]),
}
