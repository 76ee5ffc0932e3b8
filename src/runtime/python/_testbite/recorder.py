"""Learns from the unmutated run what each test runs, reads and touches, and how long it takes."""

import _lsprof  # cProfile imports `profile`, which the project may have a module of its own for.
import builtins
import contextlib
import functools
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import callees, effects, glance, guard, guard_drivers
from .channel import Message

if TYPE_CHECKING:
    from .run import Test

# They read source to load it, or to quote it.
READS_INNOCENTLY = re.compile(
    r"(_?importlib|_frozen_importlib|_pytest|doctest|warnings|_py_warnings|traceback|hypothesis|_testbite)"
)
READS_FOR_OTHERS = {"linecache", "tokenize", "inspect", "pathlib", "pathlib._local", "pathlib._abc", guard.__name__}
# They reach their servers from native code, where no audit hook sees it.
NATIVE_CLIENTS = (
    *("psycopg2._psycopg", "psycopg", "MySQLdb", "_mysql_connector", "mariadb", "pyodbc", "pymssql"),
    *("oracledb", "cx_Oracle", "grpc._cython", "confluent_kafka"),
)

DYING_SECONDS = 0.3

_now, _sleep, _getpid = time.perf_counter, time.sleep, os.getpid
_append = os.O_WRONLY | os.O_APPEND
_open, _read, _write, _close = os.open, os.pread, os.write, os.close

_texts: set[str] = set()
# Each file that took the bytecode of a function, with the file of that function.
_looks: set[tuple[str, str]] = set()
_is_wary = _is_looking = False
_journal_read = 0
_profile_ms_left = 0.0
_before: Message | None = None
_tests: list[Message] = []
_files_run: dict[str, set[str]] = {}
# The adapter counts those that were not skipped.
tests_run = 0


class Sites(dict[int, None]):
    """Looking up a site records it. Only the first time costs a call."""

    pid = 0

    def __missing__(self, site: int) -> None:
        self[site] = None
        if _getpid() != self.pid:
            journal = _open(guard.journal, _append)
            _write(journal, b"hit %d\n" % site)
            _close(journal)


_sites = Sites()


def start(is_wary: bool, profile_ms: float) -> None:
    """`is_wary` is for tests on trial, of which more has to be known. Tests are profiled for `profile_ms` in all."""
    global _is_wary, _profile_ms_left
    _is_wary, _profile_ms_left = is_wary, profile_ms
    _sites.pid = _getpid()
    # The profiler does not see the calls of a partial.
    builtins.__testbite_sites__ = functools.partial(_sites.__getitem__)  # type: ignore[attr-defined]
    guard.on_read = _note_read
    if is_wary:
        guard.listeners["object.__getattr__"] = _note_look


@contextlib.contextmanager
def recording(test: "Test") -> Iterator[None]:
    global _before, _profile_ms_left
    if not _sites.pid:
        yield
        return
    _before = _before or _take()
    files = _files_run.setdefault(test.file, set())
    profile = _lsprof.Profiler() if _profile_ms_left > 0 or not glance.is_possible() else None
    started = _now()
    if profile:
        profile.enable()
    else:
        glance.collect_in(files)
    try:
        yield
    finally:
        milliseconds = (_now() - started) * 1000
        if profile:
            profile.disable()
            entries = profile.getstats()
            effects.contacts.update(callees.contacts_in(entries))
            files.update(callees.files_in(entries))
            _profile_ms_left -= (_now() - started) * 1000
        else:
            # Unseen, it may have read the clock, or connected with a psycopg2 that it has only now loaded.
            effects.contacts.add("variable" if glance.is_possible() else "shared")
        _tests.append({**test._asdict(), **_take(), "ms": milliseconds})


def finish() -> Message:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    loaded = [file for file in files if isinstance(file, str)]
    return {
        "before": _before or _take(),
        "tests": _tests,
        "after": _take(),
        "filesRun": {test: [f for f in files if "/site-packages/" not in f] for test, files in _files_run.items()},
        "testsRun": tests_run,
        "looks": sorted(_looks),
        "leftProcess": _is_wary and _has_live_child(),
        "leftTimer": any(
            isinstance(thread, threading.Timer) and not thread.finished.is_set() for thread in threading.enumerate()
        ),
        "hasNativeCode": any(_is_native_package(file) for file in loaded),
        "installed": [file.rpartition("/site-packages/")[2] for file in loaded if "/site-packages/" in file],
        "hasNativeClient": any(name in sys.modules and not guard_drivers.is_idle(name) for name in NATIVE_CLIENTS),
    }


def _take() -> Message:
    global _journal_read
    journal = _open(guard.journal, os.O_RDONLY)
    while lines := _read(journal, 1 << 20, _journal_read).rpartition(b"\n")[0]:
        _journal_read += len(lines) + 1
        _sites.update((int(line[4:]), None) for line in lines.split(b"\n") if line.startswith(b"hit "))
    _close(journal)
    taken = {"sites": list(_sites), "read": list(_texts), "contacts": list(effects.contacts)}
    for found in (_sites, _texts, effects.contacts):
        found.clear()
    return taken


def _note_read(path: str) -> None:
    if not path.endswith(".py"):
        return
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__") in READS_FOR_OTHERS:
        frame = frame.f_back
    reader = str(frame.f_globals.get("__name__")) if frame else ""
    # A test on trial may run a file as a script, which is first opened to see whether it is an archive.
    if not READS_INNOCENTLY.match(reader) and not (_is_wary and reader in ("runpy", "zipimport")):
        _texts.add(os.path.realpath(path))


def _note_look(args: tuple[Any, ...]) -> None:
    global _is_looking
    # Each look at a frame or a function is itself an event.
    if args[1] != "__code__" or _is_looking:
        return
    _is_looking = True
    try:
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_globals.get("__name__") in ("dis", guard.__name__):
            frame = frame.f_back
        if frame and "/site-packages/" not in frame.f_code.co_filename:
            _looks.add((frame.f_code.co_filename, args[0].__code__.co_filename))
    finally:
        _is_looking = False


def _has_live_child() -> bool:
    # multiprocessing keeps helpers of its own.
    if "multiprocessing.resource_tracker" in sys.modules:
        return False
    with contextlib.suppress(ChildProcessError):
        # One that has just been told to end takes a moment.
        end = _now() + DYING_SECONDS
        while os.waitpid(-1, os.WNOHANG)[0] or _now() < end:
            _sleep(0.005)
        return True
    return False


def _is_native_package(file: str) -> bool:
    return file.endswith(".so") and "/lib-dynload/" not in file
