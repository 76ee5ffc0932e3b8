"""Proves that a loop is endless: it comes back to one line with nothing changed that it could read.

The supervisor asks by a signal when a test is slow. The loop is traced for a moment, and runs on if there is no proof.
"""

import dis
import functools
import signal
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .state import HiddenStateError, describe

ASKING = signal.SIGURG
OTHERS = signal.valid_signals() - {ASKING, signal.SIGINT}
EVENTS_TO_FIND_THE_LOOP = 400
MOST_EVENTS = 4000
MOST_LOOKS = 12


def listen(on_proof: Callable[[], None]) -> None:
    def start(_signal: int, frame: FrameType | None) -> None:
        # Another thread, or a signal's handler, could change anything.
        is_alone = len(sys._current_frames()) == 1 and not any(callable(signal.getsignal(other)) for other in OTHERS)
        if is_alone and sys.gettrace() is None:
            Watch(frame, on_proof)

    if signal.getsignal(ASKING) == signal.SIG_DFL:
        signal.signal(ASKING, start)


class Watch:
    def __init__(self, frame: FrameType | None, on_proof: Callable[[], None]) -> None:
        self._on_proof = on_proof
        self._events = 0
        self._ran: dict[CodeType, list[dict[str, Any]]] = {}
        self._states: list[list[object]] = []
        self._head: tuple[FrameType, int] | None = None
        # The frames that were running at the signal and still are, innermost first, with the lines that each has run.
        self._stack: dict[FrameType, set[int]] = {}
        while frame:
            self._stack[frame] = set()
            frame.f_trace = self._trace
            frame = frame.f_back
        sys.settrace(self._trace)

    def _trace(self, frame: FrameType, event: str, _argument: object) -> Any:
        self._events += 1
        self._ran.setdefault(frame.f_code, [frame.f_globals, frame.f_builtins])
        try:
            goes_on = self._events < MOST_EVENTS and self._step(frame, event)
        except HiddenStateError:
            goes_on = False
        if goes_on:
            return self._trace
        sys.settrace(None)
        for traced in self._stack:
            traced.f_trace = None
        return None

    def _step(self, frame: FrameType, event: str) -> bool:
        if frame not in self._stack:
            return True
        if event == "return":
            del self._stack[frame]
            return self._head is None
        if event != "line":
            return True
        if self._head is None:
            self._stack[frame].add(frame.f_lineno)
            if self._events > EVENTS_TO_FIND_THE_LOOP:
                self._head = (frame, min(self._stack[frame]))
            return True
        # A `for` loop keeps its place in an iterator that cannot be seen. One below the head starts anew each time.
        if frame.f_lineno < self._head[1] or _iterates(frame.f_code, self._head[1]):
            return False
        return frame.f_lineno != self._head[1] or self._look(frame)

    def _look(self, frame: FrameType) -> bool:
        names = {name for code in self._ran for name in code.co_names}
        roots = [frame.f_lasti, len(self._ran), dict(frame.f_locals)]
        for code, scopes in self._ran.items():
            roots += [scope[name] for scope in scopes for name in _globals_of(code) if name in scope]
        state = describe(roots, names)
        if state in self._states:
            self._on_proof()
        self._states.append(state)
        return len(self._states) < MOST_LOOKS


@functools.cache
def _iterates(code: CodeType, line: int) -> bool:
    offsets = {offset for first, end, at in code.co_lines() if at == line for offset in range(first, end, 2)}
    return any(dis.opname[code.co_code[offset]] in ("FOR_ITER", "GET_ANEXT") for offset in offsets)


@functools.cache
def _globals_of(code: CodeType) -> list[str]:
    instructions = list(dis.get_instructions(code))
    if any(instruction.opname.startswith("IMPORT") for instruction in instructions):
        raise HiddenStateError
    return [one.argval for one in instructions if one.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
