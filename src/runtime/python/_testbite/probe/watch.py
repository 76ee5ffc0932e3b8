"""Runs a piece of the user's code under watch: it counts steps, notes lines, and refuses effects."""

import builtins
import importlib._bootstrap
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NoReturn

from . import contact

#: The file name of a call's own code.
CALL = "<witness>"
MOST_STEPS = 20_000
#: Native code takes no steps, so only the kernel can stop it. That ends the process.
MOST_CPU_SECONDS = 0.5
TICK_SECONDS = 0.025
#: A call that uses next to no CPU time in so many ticks waits for something that will never come.
IDLE_TICKS = 4
PLAIN_OWNERS = {list, dict, str, bytes, tuple, set, frozenset, int, float, type(None)}
OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))

Tracer = Callable[[FrameType, str, Any], Any]


class Stop(BaseException):
    """The code has done something that no witness may."""


class Watch:
    """A process has one. `files` are those whose lines matter, and `kept` is the descriptor that stays open."""

    def __init__(self, root: str, files: list[str], kept: int) -> None:
        self.own_code = (f"{root}/", CALL)
        self.lines: dict[str, set[int]] = {file: set() for file in files}
        #: The project's functions that have run, each with its globals.
        self.entered: dict[int, tuple[CodeType, dict[str, Any]]] = {}
        self.has_warned = False
        self.blocked = 0
        self._kept = kept
        self._steps = 0
        self._is_on = False
        self._is_spoilt = False
        self._ticks: list[float] = []
        self._tracers: dict[str, Tracer | None] = {}
        self._install()

    def _install(self) -> None:
        contact.cut_off(self._kept)
        sys.addaudithook(self._audit)
        signal.signal(signal.SIGALRM, self._tick)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)
        warnings.showwarning = lambda *_args, **_options: setattr(self, "has_warned", self.has_warned or self._is_on)
        bootstrap: Any = importlib._bootstrap
        load = bootstrap._find_and_load
        bootstrap._find_and_load = lambda name, how: self._import(load, name, how)

    def begin(self) -> None:
        """Starts a new call."""
        for lines in self.lines.values():
            lines.clear()
        self.entered.clear()
        contact.forget()
        self._ticks.clear()
        _set_timers(True)

    def end(self) -> None:
        _set_timers(False)

    def attempt(self, work: Callable[..., Any], *args: object) -> Any:
        """Raises `Stop` even where the code has swallowed it."""
        self._steps, self._is_spoilt, self.has_warned = 0, False, False
        try:
            self._turn(True)
            return work(*args)
        finally:
            self._turn(False)
            if self._is_spoilt:
                raise Stop

    def _turn(self, on: bool) -> None:
        if not on:
            sys.setprofile(None)
            sys.settrace(None)
        self._is_on = on
        if on:
            sys.settrace(self._enter)
            sys.setprofile(self._profile)

    def _stop(self) -> NoReturn:
        self._is_spoilt = True
        raise Stop

    def _import(self, load: Callable[..., object], name: str, how: object) -> object:
        """An import inside a function reads files and takes many steps, and is no part of the call."""
        if not self._is_on or name in sys.modules:
            return load(name, how)
        self._turn(False)
        _set_timers(False)
        try:
            module = load(name, how)
            if str(getattr(module, "__file__", "")).startswith(self.own_code):
                contact.cut_off(self._kept)
            return module
        finally:
            _set_timers(True)
            self._turn(True)

    def _enter(self, frame: FrameType, _event: str, _argument: object) -> Tracer | None:
        code = frame.f_code
        file = code.co_filename
        if file not in self._tracers:
            self._tracers[file] = self._tracer_for(file)
        tracer = self._tracers[file]
        if tracer:
            self.entered[id(code)] = (code, frame.f_globals)
        elif found := contact.of_python(frame):
            self._touch(frame, found)
        return tracer

    def _tracer_for(self, file: str) -> Tracer | None:
        if not file.startswith(self.own_code) or "/site-packages/" in file:
            return None
        note = self.lines.get(os.path.realpath(file) if file != CALL else file, set()).add

        def trace(frame: FrameType, event: str, argument: Any) -> Tracer:
            if event == "exception" and contact.is_from_handle(argument[1]):
                self._is_spoilt = True
            note(frame.f_lineno)
            self._steps += 1
            if self._steps > MOST_STEPS:
                self._stop()
            return trace

        return trace

    def _profile(self, frame: FrameType, event: str, callee: Any) -> None:
        if event != "c_call":
            return
        owner = getattr(callee, "__self__", None)
        if owner is builtins or type(owner) in PLAIN_OWNERS or frame.f_code.co_filename.startswith(OWN_FOLDER):
            return
        if found := contact.of_native(frame, callee):
            self._touch(frame, found)

    def _touch(self, frame: FrameType, found: contact.Contact) -> None:
        if contact.is_excused(frame, self.own_code):
            return
        self._is_spoilt = True
        if found == "effect":
            raise Stop

    def _audit(self, event: str, args: tuple[object, ...]) -> None:
        if not self._is_on or not event.startswith(contact.EFFECT_EVENTS):
            return
        if not (contact.is_only_local(event, args) and contact.is_excused(sys._getframe(1), self.own_code)):
            self._stop()

    def _tick(self, _signal: int, _frame: FrameType | None) -> None:
        self._ticks.append(time.process_time())
        if self._is_on and len(self._ticks) > IDLE_TICKS and self._ticks[-1] - self._ticks[-1 - IDLE_TICKS] < 0.001:
            self.blocked += 1
            self._stop()


def _set_timers(on: bool) -> None:
    signal.setitimer(signal.ITIMER_PROF, on * MOST_CPU_SECONDS)
    signal.setitimer(signal.ITIMER_REAL, on * TICK_SECONDS, TICK_SECONDS)
