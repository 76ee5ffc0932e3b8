"""The job of this test process: which tests to run, where to pause, and what to tell the supervisor."""

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn

from . import checkpoint, effects, recorder, spin, swap
from .channel import Channel, Message

AT_START = -1

_exit, _getpid = os._exit, os.getpid

_channel: Channel
_pid = 0
job: Message = {}


class Test(NamedTuple):
    file: str
    name: str
    line: int


def begin(channel: Channel, new_job: Message) -> None:
    global _channel, _pid, job
    _channel, _pid, job = channel, _getpid(), new_job
    # Where testbite can find a process by its environment, a run gets a group that can be ended alone.
    if sys.platform == "linux":
        os.setpgid(0, 0)
    tell(pid=_pid)
    if job["mutated"]:
        spin.listen(_stall)
        # The bytecode of the plain source then stays good for the next run.
        sys.dont_write_bytecode = True
    effects.watch(tell)
    if job.get("record"):
        recorder.start(bool(job.get("explains")), job.get("profileMs", float("inf")))


def tell(**message: Any) -> None:
    # A process that the tests have forked is not the run.
    if _getpid() == _pid:
        _channel.send(message)


def fail(
    kind: str, test: Test | None, message: str, origin: str = "", trace: str = "", values: dict[str, str] | None = None
) -> None:
    """`origin` raised the exception, `trace` is its traceback, and `values` are what an assertion compared."""
    where = {"test": {"file": test.file, "name": test.name}} if test else {}
    told = {"trace": trace, **({"compared": values} if values else {})} if trace and job.get("explains") else {}
    tell(failures={"kind": kind, "message": message.partition("\n")[0][:500], "origin": origin, **where, **told})


def is_skipped(test: Test) -> bool:
    """The name of a class or file that is set aside stands for all the tests in it."""
    return any(
        aside["file"] == test.file and (not aside["name"] or f"{test.name} > ".startswith(f"{aside['name']} > "))
        for aside in job["skip"]
    )


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def trace_of(error: BaseException) -> str:
    """As Python prints it, less the lines of source, which take time to read."""
    if not job.get("explains"):
        return ""
    # Hypothesis groups the errors that it finds, and those of a test that varies.
    while isinstance(getattr(error, "exceptions", None), tuple) and "Flaky" not in type(error).__name__:
        error = error.exceptions[0]  # type: ignore[attr-defined]
    frames, step = [], error.__traceback__
    while step:
        frames.append(f'  File "{step.tb_frame.f_code.co_filename}", line {step.tb_lineno}')
        step = step.tb_next
    return "\n".join([*dict.fromkeys(frames), describe(error), *map(str, getattr(error, "__notes__", ()))])


def give_up(reason: str) -> NoReturn:
    tell(end="unsure", reason=reason)
    _exit(1)


def _stall() -> NoReturn:
    tell(end="stalled")
    _exit(1)


def leave(code: int) -> NoReturn:
    if job.get("record"):
        tell(recording=recorder.finish())
    _exit(code)


def before_project_loads() -> None:
    """Whatever has run so far is the same under every mutant, so every run can start from here."""
    if job.get("pauseAt") != AT_START:
        return
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    if any(isinstance(file, str) and file.startswith(job["root"] + os.sep) for file in files):
        give_up("the test runner itself imports the project")
    _pause()


def steps(tests: list[Test], has_failed: Callable[[], bool]) -> Iterator[tuple[int, int | None]]:
    """Yields each test to run, with the one that comes after it."""
    digests = list(accumulate(tests, _digest, initial=0))
    tell(digest=digests[-1])
    if job.get("record"):
        tell(digests=digests)
    if job.get("digest", digests[-1]) != digests[-1]:
        give_up("the tests are not the expected ones")
    while True:
        ranges = job.get("ranges", [[0, len(tests)]])
        order = [at for first, end in ranges for at in range(first, min(end, len(tests)))]
        for at, chosen in zip(order, [*order[1:], None], strict=False):
            tell(at=at)
            with recorder.recording(tests[at]):
                yield at, chosen if chosen is not None else at + 1 if at + 1 < len(tests) else None
            if job["bail"] and has_failed():
                if not job["tearDown"]:
                    leave(1)
                tell(tearsDown=True)
                return
        if "pauseAt" not in job:
            break
        swap.look_around(job["files"])
        _pause()
    if "ranges" in job and not job["finish"] and not job["tearDown"]:
        leave(0)
    tell(tearsDown=True, pastTests=job["finish"])


def _digest(before: int, test: Test) -> int:
    """Parameters are left out, since they may name the copy, or be random. Their marks stand for them."""
    return zlib.crc32(f"{os.path.basename(test.file)} {test.name.partition('[')[0]}".encode(errors="replace"), before)


def _pause() -> None:
    """Returns in each forked child, with that child's job."""
    effects.unwatch()
    logs = checkpoint.open_logs(job["root"], job["tmp"])
    hazard = checkpoint.hazard(_channel.fileno(), job["tmp"], logs)
    if hazard:
        give_up(hazard)
    tell(logs=list(logs.values()))
    tell(end="paused")
    begin(*checkpoint.serve(_channel, logs, lambda waiting: swap.prepare(waiting["edited"])))
    obstacle = swap.apply(job["edited"])
    if obstacle:
        give_up(obstacle)
