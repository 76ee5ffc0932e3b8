"""The ways to look at a value that is no short literal. Each is source text, with `{}` in the place of the value."""

import functools
import itertools
import re
import sys
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator, Mapping, Sized
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any

from .literals import literal_of
from .watch import CALL, Stop

LIST = "list({})"
FIRST_FEW = "list(islice({}, 5))"
LONGEST_LIST = 200
MOST_ITEMS = 8
MOST_MEMBERS = 16
PIECE = 60
BASES = (bool, int, float, str, bytes, tuple, list, set, frozenset, dict)
# Methods with such names go last, since they spoil what the others would show.
CHANGES = re.compile(r"pop|clear|close|reset|remove|delete|discard|expire|flush|next|cache_clear")


class Endless(Stop):
    def __init__(self, start: list[object]) -> None:
        self.start = start


def _bounded_list(items: Any) -> list[object]:
    start = list(itertools.islice(items, LONGEST_LIST + 1))
    if len(start) > LONGEST_LIST:
        raise Endless(start)
    return start


@functools.cache
def function_of(view: str) -> Callable[[Any], Any]:
    if view == LIST:
        return _bounded_list
    names = {"islice": itertools.islice, "asyncio": __import__("asyncio") if "asyncio" in view else None}
    function: Callable[[Any], Any] = eval(compile(f"lambda it: {view.replace('{}', 'it', 1)}", CALL, "eval"), names)
    return function


def views_of(value: Any, own_code: tuple[str, ...], may_call: bool, is_top: bool) -> list[str]:
    """The plainest come first. Without `may_call`, none enters a function that the call itself has not."""
    kind = type(value)
    if kind is str or kind is bytes:
        return [*(f"{{}}[{at}:{at + PIECE}]" for at in range(0, min(len(value), 20 * PIECE), PIECE)), "len({})"]
    if kind is list or kind is tuple:
        places = [*range(min(len(value), MOST_ITEMS)), *([-1] if len(value) > MOST_ITEMS else [])]
        return ["len({})", *(f"{{}}[{at}]" for at in places)]
    if kind is dict:
        keys = (literal_of(key, 40) for key in itertools.islice(value, 3 * MOST_ITEMS))
        return ["len({})", *(f"{{}}[{key}]" for key in keys if key)]
    if kind is set or kind is frozenset:
        return ["len({})"]
    if kind in BASES or issubclass(kind, ModuleType):
        return []
    if issubclass(kind, type):
        return ["{}.__name__"]
    if issubclass(kind, Enum):
        return ["{}.name", "{}.value"]
    if issubclass(kind, Coroutine):
        return ["asyncio.run({})"]
    if issubclass(kind, AsyncGenerator):
        return ["asyncio.run(anext({}))"]
    if issubclass(kind, Iterator):
        return [LIST] if may_call or _home_of(kind, "__next__") is None else []
    return _views_of_object(value, own_code, may_call, is_top)


def _views_of_object(value: Any, own_code: tuple[str, ...], may_call: bool, is_top: bool) -> list[str]:
    kind = type(value)

    def has(method: str) -> bool:
        is_defined = getattr(kind, method, None) not in (None, getattr(object, method, None))
        return is_defined and (may_call or not (_home_of(kind, method) or "").startswith(own_code))

    def is_own(owner: type) -> bool:
        return str(getattr(sys.modules.get(owner.__module__), "__file__", "")).startswith(own_code)

    base = next((base for base in BASES if issubclass(kind, base)), None)
    members = {name: member for owner in kind.__mro__[::-1] if is_own(owner) for name, member in vars(owner).items()}
    # What `contextmanager` makes is callable too, but holds only its own workings.
    is_wrapper = callable(value) and kind.__module__ != "contextlib"
    if members or is_wrapper or kind.__name__ in ("SimpleNamespace", "Namespace"):
        members.update(vars(value) if kind.__dictoffset__ else {})
    public = {name: member for name, member in members.items() if name.isidentifier() and name[0] != "_"}
    methods = [name for name, member in public.items() if isinstance(member, FunctionType | MethodType)]
    fields = [
        name
        for name, member in public.items()
        if name not in methods
        and not isinstance(member, classmethod | staticmethod | type)
        and (may_call or not _is_computed(member))
    ]
    given = vars(value) if kind.__dictoffset__ else {}
    # What all objects of the class share says the least about this one.
    shared = [name for name in fields if name not in given and not hasattr(type(public[name]), "__get__")]
    views = [f"{{}}.{name}" for name in fields if name not in shared][:MOST_MEMBERS]
    if issubclass(kind, Mapping):
        views += ["dict({})", LIST] if has("__iter__") and has("__getitem__") else []
    elif base:
        views += [f"{base.__name__}({{}})"] if may_call or not members else []
    elif has("__iter__"):
        views.append(LIST)
    views += ["len({})"] if issubclass(kind, Sized) and has("__len__") and not base else []
    if not callable(value) or members.keys() & {"__repr__", "__str__"}:
        views += [f"{name}({{}})" for name in ("str", "repr") if has(f"__{name}__") and (may_call or not members)]
    views += [f"{{}}.{name}" for name in shared[:MOST_ITEMS]]
    views += ["{}.__name__"] if kind is FunctionType or "__name__" in members else ["type({}).__name__"]
    if may_call and is_top:
        # An object's own functions were given to it, but those of a wrapper are its methods.
        usable = [name for name in methods if name not in given or callable(value)]
        ready = [name for name in usable if _takes_nothing(public[name], name not in given)]
        views += [f"{{}}.{name}()" for name in sorted(ready, key=lambda name: bool(CHANGES.match(name)))[:MOST_MEMBERS]]
    return views


def _is_computed(member: object) -> bool:
    return hasattr(type(member), "__get__") and type(member).__name__ not in ("member_descriptor", "_tuplegetter")


def _home_of(kind: type, method: str) -> str | None:
    """The file of a method that is written in Python."""
    function = getattr(kind, method, None)
    return function.__code__.co_filename if isinstance(function, FunctionType) else None


def _takes_nothing(function: Any, takes_self: bool) -> bool:
    required = function.__code__.co_argcount - len(function.__defaults__ or ())
    return bool(required == int(takes_self or isinstance(function, MethodType)))
