"""Answers supervisor.ts: it starts each run, from a checkpoint or in a new process, and tells how that ended.

It runs none of the project's code, so no mutant can stop it.
"""

import socket
import subprocess
import sys

from .channel import Channel, Message, to_testbite
from .overseer import Overseer


class Supervisor:
    def __init__(self) -> None:
        self._checkpoints: dict[int, Channel] = {}
        # What the unmutated run took, in milliseconds: each test, and everything else.
        self._durations: list[float] = []
        self._rest = 0.0

    def answer(self, request: Message) -> Message:
        for position in request["drop"]:
            self._checkpoints.pop(position).close()
        if "durations" in request:
            self._durations, self._rest = request["durations"], request["restMs"]

        job = request["job"]
        ours, theirs = socket.socketpair()
        child = Channel(ours.detach())
        origin = self._checkpoints.get(request.get("from"))  # type: ignore[arg-type]
        process = None
        with theirs:
            if origin:
                origin.send(job, handing=theirs.fileno())
            else:
                process = _spawn(theirs.fileno())
                child.send(job)

        outcome = Overseer(child, origin, process, self._usual_seconds, request["limits"]).wait(job)
        if outcome["end"] == "paused":
            self._checkpoints[job["pauseAt"]] = child
        else:
            child.close()
        return outcome

    def _usual_seconds(self, test: int | None) -> float:
        return (self._durations[test] if test is not None and test < len(self._durations) else self._rest) / 1000


def _spawn(descriptor: int) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", "_testbite", str(descriptor)]
    return subprocess.Popen(command, pass_fds=[descriptor], stdin=quiet, stdout=quiet, stderr=quiet)


def supervise() -> None:
    testbite = to_testbite()
    supervisor = Supervisor()
    while (request := testbite.receive()) is not None:
        testbite.send(supervisor.answer(request))
