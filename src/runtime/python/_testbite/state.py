"""Describes all the state that some running code can read, or refuses when part of it is hidden in native code."""

import _thread
import collections
import weakref
from collections.abc import Container
from types import (
    BuiltinFunctionType,
    CellType,
    ClassMethodDescriptorType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

MOST_OBJECTS = 5000

VALUES = (type(None), bool, int, float, complex, str, bytes, range, type(...), type(NotImplemented))
LOCKS = (_thread.LockType, type(_thread.RLock()))
MAPPINGS = (collections.OrderedDict, dict)
SEQUENCES = (list, tuple, set, frozenset, collections.deque, bytearray)
# Native types whose whole state is described here.
OPEN_TYPES = {object, type, super, weakref.ref, collections.defaultdict, *VALUES, *LOCKS, *MAPPINGS, *SEQUENCES}
DESCRIPTORS = (MethodDescriptorType, WrapperDescriptorType, ClassMethodDescriptorType, GetSetDescriptorType)
FUNCTION_PARTS = ("__defaults__", "__kwdefaults__", "__closure__")
PURE_MODULES = {"builtins", "math", "_heapq", "_bisect"}
# They reach outside, or reach attributes whose names are not in the code.
IMPURE = set("open input print id eval exec __import__ getattr setattr vars globals locals dir".split())


class HiddenStateError(Exception):
    pass


def describe(roots: list[Any], names: set[str], ran: Container[CodeType]) -> list[object]:
    """Equal descriptions mean equal state, for the code that `ran`, which uses only `names` and special attributes."""
    tokens: list[object] = []
    numbers: dict[int, int] = {}
    queue = list(roots)
    for thing in queue:
        if type(thing) in VALUES:
            tokens.append((type(thing), thing))
        elif id(thing) in numbers:
            tokens.append(numbers[id(thing)])
        else:
            numbers[id(thing)] = len(numbers)
            parts = _parts_of(thing, names, ran)
            tokens.append((id(type(thing)), len(parts)))
            queue += parts
        if len(queue) > MOST_OBJECTS:
            raise HiddenStateError
    return tokens


def _parts_of(thing: Any, names: set[str], ran: Container[CodeType]) -> list[Any]:
    kind = type(thing)
    if kind is FunctionType:
        is_read = thing.__code__ in ran or not names.isdisjoint(FUNCTION_PARTS)
        own = [thing.__defaults__, thing.__kwdefaults__, thing.__closure__] if is_read else []
        return [id(thing.__code__), *own, *_named(vars(thing), names)]
    if kind is CellType:
        try:
            return [thing.cell_contents]
        except ValueError:
            return []
    if kind is MethodType:
        return [thing.__self__, thing.__func__]
    if kind in (classmethod, staticmethod):
        return [thing.__func__]
    if kind is property:
        return [thing.fget, thing.fset, thing.fdel]
    if kind is ModuleType:
        return _named(vars(thing), names)
    if kind in (BuiltinFunctionType, MethodWrapperType, MemberDescriptorType, *DESCRIPTORS):
        return _native_parts(thing)
    if issubclass(kind, type):
        return _class_parts(thing, names)
    return [kind, *_contents(thing), *_attributes(thing, names)]


def _native_parts(thing: Any) -> list[Any]:
    name = thing.__name__
    if type(thing) is MemberDescriptorType:
        return [name]
    if isinstance(thing, DESCRIPTORS):
        is_open = _is_open(thing.__objclass__) or name in ("__dict__", "__weakref__")
    elif thing.__self__ is None or type(thing.__self__) is ModuleType:
        is_open = thing is _thread.get_ident or (thing.__module__ in PURE_MODULES and name not in IMPURE)
    else:
        return [name, thing.__self__]
    if not is_open:
        raise HiddenStateError
    return [id(thing)]


def _is_open(kind: type) -> bool:
    return kind in OPEN_TYPES or (kind.__module__ == "builtins" and issubclass(kind, BaseException))


def _class_parts(kind: type, names: set[str]) -> list[Any]:
    parts: list[Any] = [id(kind)]
    for base in kind.__mro__:
        if not _is_open(base):
            special = {name for name, value in vars(base).items() if name.startswith("__") and _can_run(value)}
            parts += _named(vars(base), (names | special) - {"__dict__"})
    return parts


def _can_run(value: object) -> bool:
    return type(value) in (FunctionType, BuiltinFunctionType, *DESCRIPTORS)


def _contents(thing: Any) -> list[Any]:
    """It reads through the built-in types, so that none of the project's code runs."""
    kind = type(thing)
    for mapping in MAPPINGS:
        if issubclass(kind, mapping):
            factory = [thing.default_factory] if issubclass(kind, collections.defaultdict) else []
            return [*factory, *(part for item in mapping.items(thing) for part in item)]
    for sequence in SEQUENCES:
        if issubclass(kind, sequence):
            return list(sequence.__iter__(thing))
    if issubclass(kind, (*LOCKS, *VALUES)):
        built_in: Any = next(base for base in kind.__mro__ if base in OPEN_TYPES)
        return [built_in.__repr__(thing)]
    if issubclass(kind, weakref.ref):
        return [weakref.ref.__call__(thing)]
    if issubclass(kind, (BaseException, super)):
        raise HiddenStateError
    return []


def _attributes(thing: Any, names: set[str]) -> list[Any]:
    parts: list[Any] = []
    for base in type(thing).__mro__:
        for name, slot in vars(base).items():
            if name == "__dict__" and type(slot) is GetSetDescriptorType:
                parts += _named(slot.__get__(thing), names)
            elif name in names and type(slot) is MemberDescriptorType:
                try:
                    parts += [name, slot.__get__(thing)]
                except AttributeError:
                    continue
    return parts


def _named(namespace: Any, names: set[str]) -> list[Any]:
    wanted = namespace.keys() if "__dict__" in names else names & namespace.keys()
    return [part for name in sorted(wanted) for part in (name, namespace[name])]
