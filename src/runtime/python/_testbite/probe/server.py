"""Answers the requests of process.ts. Each batch of calls runs in a fork, so that nothing lasts and nothing is lost.

A warm process has imported the project, and its forks swap an edit in. A cold one has not, and its forks import it.
"""

import contextlib
import gc
import json
import os
import resource
import select
import signal
import sys
from collections.abc import Iterator

from .. import swap
from ..channel import Message, to_testbite
from .calls import Caller, imported
from .loading import Loading, caches_in, preload, set_up_django
from .watch import Watch

#: The last resort, for a fork that hangs while it imports, or where no signal reaches it.
SILENT_SECONDS = 20
SPARE_BYTES = 256 << 20

# It moves the objects that come after it, so that a result which hangs on an address does not repeat.
_ballast: list[bytes] = []


def serve() -> None:
    testbite = to_testbite()
    settings = testbite.receive()
    if settings is None:
        return
    sys.argv = sys.argv[:1]
    sys.path[:] = [*settings["paths"], *sys.path, *settings["lastPaths"]]
    if "preload" in settings:
        preload(settings["preload"], settings["root"])
        testbite.send({})
    else:
        testbite.send(_warm_up(settings))
    gc.freeze()
    while (request := testbite.receive()) is not None:
        testbite.send(_answer(request, settings))


def _warm_up(settings: Message) -> Message:
    loading = Loading(settings["root"], settings["files"])
    failure = None
    with loading.watching():
        set_up_django(settings)
        for statement in settings["imports"]:
            try:
                imported({"imports": [statement]})
            except BaseException as error:
                said = f"{type(error).__name__}: {error}".splitlines()[0].replace(f"{settings['root']}/", "")
                failure = failure or f"`{statement}` fails with no test runner and few variables ({said})"
    swap.look_around(settings["files"])
    settings["tainted"] = sorted(loading.tainted)
    lines = [sorted(lines) for lines in loading.lines.values()]
    return {"lines": lines, "outside": loading.outside, "tainted": settings["tainted"], "failure": failure}


def _answer(request: Message, settings: Message) -> Message:
    calls = request["calls"]
    swap.prepare(request["edited"])
    answers: list[Message] = []
    losses = 0
    while len(answers) < len(calls) and losses < request["mostLosses"]:
        rest = calls[len(answers) :]
        lines = list(_in_fork(rest, request["edited"], settings))
        if not lines:
            break
        if lines[0]["obstacle"]:
            return lines[0]
        answers += lines[1:]
        if len(lines) <= len(rest):
            # This call ended the fork.
            answers.append({})
            losses += 1
    return {"answers": answers + [{}] * (len(calls) - len(answers))}


def _in_fork(calls: list[Message], edited: list[str], settings: Message) -> Iterator[Message]:
    """The fork writes a line once it is ready, and one for each call."""
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            _work(calls, edited, settings, writing)
        finally:
            os._exit(0)
    os.close(writing)
    pieces = []
    while select.select([reading], [], [], SILENT_SECONDS)[0] and (piece := os.read(reading, 1 << 16)):
        pieces.append(piece)
    os.close(reading)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return map(json.loads, b"".join(pieces).split(b"\n")[:-1])


def _work(calls: list[Message], edited: list[str], settings: Message, pipe: int) -> None:
    with open(pipe, "w", buffering=1, encoding="ascii") as out:
        if "preload" in settings:
            set_up_django(settings)
            for call in calls:
                with contextlib.suppress(BaseException):
                    imported(call)
        obstacle = swap.apply(edited)
        print(json.dumps({"obstacle": obstacle}), file=out)
        if obstacle:
            return
        _limit_resources()
        _ballast.extend(bytes(size) for size in range(0, 480, 16) for _ in range(7 * settings["seed"]))
        watch = Watch(settings["root"], settings["files"], pipe)
        caller = Caller(watch, settings)
        caches = caches_in(settings["root"]) if calls[1:] else []
        for call in calls:
            # What an earlier call left there would hide the code from this one.
            for cache in caches:
                cache.cache_clear()
            answer = caller.answer(call)
            # What it waited for may still be held.
            if watch.blocked:
                return
            print(json.dumps(answer), file=out)


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Without /proc, the watchdog alone bounds memory.
    with contextlib.suppress(OSError, ValueError), open("/proc/self/statm", "rb") as sizes:
        most = int(sizes.read().split()[0]) * resource.getpagesize() + SPARE_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
