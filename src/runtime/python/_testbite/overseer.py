"""Follows one run from its start to its end, and ends it when it takes too long or grows too large."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable

from .channel import Channel, Message
from .vitals import cpu_seconds, is_busy, is_deadlocked, queued_seconds, resident_bytes

LOOK_EVERY_SECONDS = 0.02
ASK_AGAIN_SECONDS = 0.15
# A false suspicion has the run made twice more, and any test of a long run may be the one that collects the garbage.
SHARE_OF_THE_RUN_SO_FAR = 0.3


class Overseer:
    def __init__(
        self,
        child: Channel,
        origin: Channel | None,
        process: subprocess.Popen[bytes] | None,
        usual_seconds: Callable[[int | None], float],
        limits: Message,
    ) -> None:
        self._child, self._origin, self._process = child, origin, process
        self._usual_seconds = usual_seconds
        self._limits = limits
        self._pid: int | None = None
        self._started = time.monotonic()
        self._allow_for(None)
        self._outcome: Message = {"failures": [], "written": [], "contacts": []}

    def wait(self, job: Message) -> Message:
        outcome = self._outcome
        # A checkpoint does not wait for a child that is to become one too.
        hears_of_exit = self._origin is None or "pauseAt" not in job
        next_look = time.monotonic() + LOOK_EVERY_SECONDS
        while "code" not in outcome and outcome.get("end") != "paused":
            if self._child.ended and not hears_of_exit:
                outcome["code"] = 1
                break
            self._listen()
            if time.monotonic() > next_look and "end" not in outcome:
                next_look = time.monotonic() + LOOK_EVERY_SECONDS
                self._enforce_limits(job["mutated"])
        if outcome.get("end") != "paused":
            while not self._child.ended and select.select([self._child], [], [], 0)[0]:
                self._hear()
            self._kill()
        outcome.setdefault("end", "exited")
        return outcome

    def _listen(self) -> None:
        channels = [channel for channel in (self._child, self._origin) if channel and not channel.ended]
        ready = select.select(channels, [], [], LOOK_EVERY_SECONDS if channels else 0.002)[0]
        if self._child in ready:
            self._hear()
        if self._origin and self._origin in ready:
            for message in self._origin.read():
                self._outcome["code"] = message["code"]
            if self._origin.ended:
                self._outcome.update(code=1, end="lost")
        if self._process and self._process.poll() is not None:
            self._outcome["code"] = self._process.returncode

    def _hear(self) -> None:
        for message in self._child.read():
            self._pid = message.pop("pid", self._pid)
            if "at" in message or "tearsDown" in message:
                self._allow_for(message.get("at"))
            for key, value in message.items():
                if key in ("failures", "written", "contacts"):
                    self._outcome[key].append(value)
                else:
                    self._outcome[key] = value

    def _allow_for(self, test: int | None) -> None:
        usual, now = self._usual_seconds(test), time.monotonic()
        self._allowed = self._limits["ms"] / 1000 + self._limits["times"] * usual
        self._deadline = now + self._allowed
        self._leeway = SHARE_OF_THE_RUN_SO_FAR * (now - self._started)
        self._at_first_look: float | None = None
        self._suspect_at = now + LOOK_EVERY_SECONDS + 2 * usual

    def _is_overdue(self, pid: int) -> bool:
        late: float = time.monotonic() - self._deadline
        grace = self._limits["graceMs"] / 1000
        if grace == 0:
            # The time in which a busy machine had no core for it is not held against it.
            return late - self._leeway > self._since_first_look(queued_seconds(pid))
        # A test that waits, rather than computes, gets longer: its sleep may well end.
        used = self._since_first_look(cpu_seconds(pid))
        return bool(late > grace or (late > 0 and used > self._allowed))

    def _since_first_look(self, seconds: float) -> float:
        if self._at_first_look is None:
            self._at_first_look = seconds
        return max(0, seconds - self._at_first_look)

    def _enforce_limits(self, is_mutated: bool) -> None:
        if self._pid is None:
            return
        if self._is_overdue(self._pid):
            self._outcome["end"] = "timed-out"
        elif resident_bytes(self._pid) > self._limits["memoryMb"] * 2**20:
            self._outcome["end"] = "out-of-memory"
        elif not is_mutated or time.monotonic() < self._suspect_at:
            return
        elif is_deadlocked(self._pid):
            self._outcome["end"] = "stalled"
        else:
            self._suspect_at = time.monotonic() + ASK_AGAIN_SECONDS
            if is_busy(self._pid):
                os.kill(self._pid, signal.SIGURG)
            return
        self._kill()

    def _kill(self) -> None:
        if self._pid is not None:
            with contextlib.suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
        if self._process:
            self._process.kill()
