"""Tells which calls leave the process or vary, from what the profiler and the audit hook see of them."""

import errno
import os
import sys
from types import FrameType, ModuleType
from typing import Literal

# A result that `varies` is only dropped. An `effect` is refused before it happens.
Contact = Literal["varies", "effect"]

EFFECT_EVENTS = (
    *("open", "os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "ctypes.", "mmap.", "fcntl.", "tempfile."),
    *("_thread.start_", "_posixsubprocess.", "signal.", "resource.", "syslog.", "webbrowser.", "pty.", "glob."),
    *("builtins.input", "builtins.breakpoint", "sys.addaudithook"),
)
# Their objects may have been opened at import, and using one raises no audit event.
HANDLES = {"_socket", "socket", "_ssl", "ssl", "sqlite3", "mmap", "select", "_dbm", "_gdbm", "_multiprocessing"}
FILES = {"FileIO", "BufferedWriter", "BufferedReader", "BufferedRandom", "TextIOWrapper"}
# They reach their servers from native code.
CLIENTS = {
    *("psycopg", "psycopg2", "psycopg_binary", "psycopg_c", "MySQLdb", "_mysql_connector", "mariadb", "pyodbc"),
    *("pymssql", "oracledb", "cx_Oracle", "grpc", "confluent_kafka", "duckdb", "_duckdb"),
}
SYSTEM: dict[str, Contact] = {
    **dict.fromkeys(("posix", "_posixsubprocess", "_signal", "select", "fcntl", "_ctypes"), "effect"),
    **dict.fromkeys(("time", "_uuid", "pwd", "grp", "resource", "_locale"), "varies"),
}
CUT_OFF = (errno.EBADF, errno.ENOTSOCK, errno.EROFS)
INNOCENT = {"fspath", "_path_normpath", "_path_splitroot_ex", "strerror", "strptime"}
ONLY_READS = {"urandom", "getrandom", "getpid", "getcwd", "cpu_count", "uname", "getuid", "times"}
# What these touch for their own ends does not show in a result.
EXCUSED = ("logging", "asyncio.runners", "gettext", "zoneinfo", "django.utils.translation", "warnings", "_py_warnings")
ENVIRONMENT = {"__getitem__": "varies", "__iter__": "varies", "__setitem__": "effect", "__delitem__": "effect"}

_OS_FILE = os.getenv.__code__.co_filename
_seeded: list[object] = []


def forget() -> None:
    _seeded.clear()


def of_native(frame: FrameType, callee: object) -> Contact | None:
    owner, name = getattr(callee, "__self__", None), getattr(callee, "__name__", "")
    if isinstance(owner, ModuleType):
        if name in INNOCENT:
            return None
        if name == "sleep" or owner.__name__.partition(".")[0] in CLIENTS:
            return "effect"
        return "varies" if name in ONLY_READS and owner.__name__ == "posix" else SYSTEM.get(owner.__name__)
    if isinstance(owner, type):
        return "varies" if name in ("now", "utcnow", "today") else None
    for kind in type(owner).__mro__:
        home = str(kind.__module__).partition(".")[0]
        if home == "_random":
            return _of_chance(frame, owner, name)
        if home in HANDLES or home in CLIENTS:
            return "effect"
        if home == "_io" and kind.__name__ in FILES and owner is not sys.stdout and owner is not sys.stderr:
            return "effect"
    return None


def _of_chance(frame: FrameType, generator: object, name: str) -> Contact | None:
    """A generator that the call itself has seeded is no chance."""
    is_shared = generator is getattr(sys.modules.get("random"), "_inst", None)
    if name == "seed" and frame.f_locals.get("a") is not None and not is_shared:
        _seeded.append(generator)
    return None if any(generator is other for other in _seeded) else "varies"


def of_python(frame: FrameType) -> Contact | None:
    """For a function outside the project."""
    code = frame.f_code
    if code.co_filename == _OS_FILE and code.co_name in ENVIRONMENT:
        return "varies" if ENVIRONMENT[code.co_name] == "varies" else "effect"
    return "effect" if str(frame.f_globals.get("__name__")).partition(".")[0] in CLIENTS else None


def is_excused(frame: FrameType | None, own_code: tuple[str, ...]) -> bool:
    """Whether an excused library is at work, between this frame and the user's own code."""
    while frame and not frame.f_code.co_filename.startswith(own_code):
        if str(frame.f_globals.get("__name__")).startswith(EXCUSED):
            return True
        frame = frame.f_back
    return False


def is_only_local(event: str, args: tuple[object, ...]) -> bool:
    """Of the audited events, those that an excused library may cause: a read, and an event loop's pair of sockets."""
    if event == "open":
        return not isinstance(args[2], int) or not args[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
    return event in ("socket.__new__", "os.listdir", "os.scandir")


def is_from_handle(error: BaseException) -> bool:
    """Whether it comes of using a handle that is cut off. The profiler misses such a use behind a `partial`."""
    home = type(error).__module__.partition(".")[0]
    return home in HANDLES or home in CLIENTS or (isinstance(error, OSError) and error.errno in CUT_OFF)


def cut_off(kept: int) -> None:
    """Points every other descriptor at nothing, so that no connection or file opened at import can be written."""
    output, closed = os.open(os.devnull, os.O_RDWR), os.open(os.devnull, os.O_RDONLY)
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor not in (kept, output, closed):
            os.dup2(closed if descriptor > 2 else output, descriptor)
    os.close(output)
    os.close(closed)
