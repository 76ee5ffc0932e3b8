"""Reads from a test's profile which files it ran, and whether it touched the clock, chance, a process or a database.

Nothing has to be replaced to see these calls, so no test can tell.
"""

import functools
import re
from types import CodeType
from typing import Any

# By the level of contact, native functions as the profiler names them.
TOUCHING = {
    "variable": re.compile(
        r"<built-in method (time\.(time|monotonic|perf_counter|process_time|thread_time|clock_gettime|localtime|gmtime)"
        r"|now>|today>|utcnow>|posix\.(urandom|getrandom)|_thread\.start_)|of '_random\.Random' objects>"
    ),
    "outside": re.compile(r"<built-in method _posixsubprocess\.fork_exec>"),
    # One may be made from its class, past `psycopg2.connect`.
    "shared": re.compile(r"of 'psycopg2\.extensions\.connection' objects>"),
}
RUNNERS_OWN = re.compile(r"/(_pytest|pluggy|_testbite|logging|unittest|pytest_\w+)/")


def files_in(entries: list[Any]) -> set[str]:
    return {entry.code.co_filename for entry in entries if type(entry.code) is CodeType}


def contacts_in(entries: list[Any]) -> set[str]:
    levels = {entry.code: level for entry in entries if type(entry.code) is str and (level := _level_of(entry.code))}
    if not levels:
        return set()
    return {
        levels[call.code]
        for entry in entries
        if type(entry.code) is CodeType
        for call in entry.calls or ()
        if type(call.code) is str and call.code in levels and not RUNNERS_OWN.search(entry.code.co_filename)
    }


@functools.cache
def _level_of(native: str) -> str | None:
    return next((level for level, pattern in TOUCHING.items() if pattern.search(native)), None)
