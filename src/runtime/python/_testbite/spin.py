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
        self._lines: set[tuple[CodeType, int]] = set()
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
        self._lines.add((frame.f_code, frame.f_lineno))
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
        roots: list[object] = [frame.f_lasti, len(self._lines)]
        # Only the lines that have run can run again, unless something that they read has changed.
        for code, line in self._lines:
            variables = _variables_on(code, line)
            scopes = [(scope, "GLOBAL") for scope in self._ran[code]]
            for scope, kind in [*scopes, (frame.f_locals, "LOCAL")] if code is frame.f_code else scopes:
                roots += [(name, scope[name]) for name in variables[kind] if name in scope]
        state = describe(roots, names, self._ran)
        if state in self._states:
            self._on_proof()
        self._states.append(state)
        return len(self._states) < MOST_LOOKS


@functools.cache
def _iterates(code: CodeType, line: int) -> bool:
    return any(dis.opname[code.co_code[offset]] in ("FOR_ITER", "GET_ANEXT") for offset in _offsets_of(code, line))


@functools.cache
def _variables_on(code: CodeType, line: int) -> dict[str, list[str]]:
    # A bare `super()` reads the first argument.
    found = {"GLOBAL": [], "LOCAL": list(code.co_varnames[:1]) if "__class__" in code.co_freevars else []}
    offsets = _offsets_of(code, line)
    for one in dis.get_instructions(code):
        if one.offset not in offsets:
            continue
        if one.opname.startswith("IMPORT"):
            raise HiddenStateError
        if one.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            found["GLOBAL"].append(one.argval)
        if one.opcode in dis.haslocal or one.opcode in dis.hasfree or one.opname.endswith("_NAME"):
            found["LOCAL"] += one.argval if isinstance(one.argval, tuple) else [one.argval]
    return found


def _offsets_of(code: CodeType, line: int) -> set[int]:
    return {offset for first, end, at in code.co_lines() if at == line for offset in range(first, end, 2)}
