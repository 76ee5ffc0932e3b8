"""Imports the project as its tests do, and learns what its modules do as they load."""

import contextlib
import dis
import functools
import importlib
import importlib._bootstrap
import os
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from ..channel import Message
from . import contact

CO_OPTIMIZED = 1


def set_up_django(settings: Message) -> None:
    if settings.get("django"):
        os.environ["DJANGO_SETTINGS_MODULE"] = settings["django"]
        # Helpers that need no settings can still be called.
        with contextlib.suppress(Exception):
            importlib.import_module("django").setup()


def preload(modules: list[str], root: str) -> None:
    """Loads what the project will import from outside itself, so that a fresh import costs only its own modules."""
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)

    def refuse_own(load: Any, spec: ModuleSpec) -> object:
        if _is_own(spec, root):
            raise ImportError(spec.name)
        return load(spec)

    with _around_loading(refuse_own):
        for name in modules:
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def caches_in(root: str) -> list[Any]:
    """The project's functions and methods that are under `lru_cache`."""
    modules = [vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType]
    held = [value for names in modules if str(names.get("__file__")).startswith(f"{root}/") for value in names.values()]
    held += [member for value in held if issubclass(type(value), type) for member in vars(value).values()]
    return [value for value in held if type(value) is functools._lru_cache_wrapper]


class Loading:
    def __init__(self, root: str, files: list[str]) -> None:
        self._root = root
        self._own_loads = 0
        #: The lines of each file that ran.
        self.lines: dict[str, set[int]] = {file: set() for file in files}
        #: The modules from outside the project that loaded none of it.
        self.outside: list[str] = []
        #: The names that were set from the clock, chance or the environment.
        self.tainted: set[str] = set()

    def watching(self) -> contextlib.AbstractContextManager[None]:
        return _around_loading(self._load)

    def _load(self, load: Any, spec: ModuleSpec) -> object:
        is_own = _is_own(spec, self._root)
        self._own_loads += is_own
        before, trace, profile = self._own_loads, sys.gettrace(), sys.getprofile()
        sys.settrace(self._trace if is_own else None)
        sys.setprofile(self._profile if is_own else None)
        try:
            module = load(spec)
        finally:
            sys.settrace(trace)
            sys.setprofile(profile)
        if not is_own and before == self._own_loads:
            self.outside.append(spec.name)
        return module

    def _trace(self, frame: FrameType, event: str, _argument: object) -> Any:
        lines = self.lines.get(frame.f_code.co_filename)
        if lines is not None:
            lines.add(frame.f_lineno)
            return self._trace
        if event == "call" and contact.of_python(frame) == "varies":
            self._taint(frame)
        return None

    def _profile(self, frame: FrameType, event: str, callee: object) -> None:
        if event == "c_call" and contact.of_native(frame, callee) == "varies":
            self._taint(frame)

    def _taint(self, frame: FrameType | None) -> None:
        """The statement of a module or class that is running ends by storing a name. So may later ones that read it."""
        if contact.is_excused(frame, (f"{self._root}/",)):
            return
        while frame and frame.f_code.co_flags & CO_OPTIMIZED:
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return
            frame = frame.f_back
        if not frame or not frame.f_code.co_filename.startswith(f"{self._root}/"):
            return
        is_tainted = True
        for step in dis.get_instructions(frame.f_code):
            if step.offset <= frame.f_lasti:
                continue
            if step.opname == "STORE_NAME" and is_tainted:
                self.tainted.add(step.argval)
            if step.opname.startswith("STORE_") or step.opname == "POP_TOP":
                is_tainted = False
            elif step.opname == "LOAD_NAME" and step.argval in self.tainted:
                is_tainted = True


def _is_own(spec: ModuleSpec, root: str) -> bool:
    place = spec.origin or next(iter(spec.submodule_search_locations or []), "")
    return place.startswith(f"{root}/") and "/site-packages/" not in place


@contextlib.contextmanager
def _around_loading(wrapper: Any) -> Iterator[None]:
    bootstrap: Any = importlib._bootstrap
    load = bootstrap._load_unlocked
    bootstrap._load_unlocked = lambda spec: wrapper(load, spec)
    try:
        yield
    finally:
        bootstrap._load_unlocked = load
