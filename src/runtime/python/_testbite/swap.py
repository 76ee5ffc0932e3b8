"""Brings a forked process into line with an edit on disk, by giving its functions their newly compiled code.

Nothing is wrapped, so signatures, frames and registries stay as they are.
"""

import __future__

import ast
import gc
import inspect
import linecache
import os
import warnings
import weakref
from collections import defaultdict
from importlib.util import decode_source
from itertools import compress
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType
from typing import Any

# Decorators and frameworks look at these when a function is defined.
KIND = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
CODE_ATTRIBUTE = {
    FunctionType: "__code__",
    GeneratorType: "gi_code",
    CoroutineType: "cr_code",
    AsyncGeneratorType: "ag_code",
}

Place = tuple[tuple[str, int], ...]


class Plain:
    """A file as it was loaded."""

    def __init__(self, source: bytes) -> None:
        self.lines = decode_source(source).split("\n")
        module = _compile("\n".join(self.lines), "", 0)
        self.flags = module.co_flags & __future__.annotations.compiler_flag
        self.codes = _codes_in(module)
        self.places = {code: (place, at) for place, codes in self.codes.items() for at, code in enumerate(codes)}
        self.statements: list[tuple[int, int]] = []
        for node in _compile("\n".join(self.lines), "", ast.PyCF_ONLY_AST).body:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if self.statements and first <= self.statements[-1][1]:
                first = self.statements.pop()[0]
            self.statements.append((first, node.end_lineno))


_sources: dict[str, bytes] = {}
_plain: dict[str, Plain] = {}
# Functions, and generators that have started, by the real path of their file.
_users: dict[str, weakref.WeakSet[Any]] = defaultdict(weakref.WeakSet)
_real_paths: dict[str, str] = {}
_is_surveyed = False


def look_around(files: list[str]) -> None:
    """Call it before each pause, with no edit on disk."""
    global _is_surveyed
    is_first = not _sources
    _sources.update({path: _read(path) for path in files if path not in _sources})
    _is_surveyed = False
    # The first pause takes all that exists out of the collector's sight.
    if is_first:
        _survey()


def prepare(edited: list[str]) -> None:
    """Does once, before forking, what every edit of these files needs."""
    if edited and not _is_surveyed:
        _survey()
    for path in edited:
        if _users.get(path) and path not in _plain:
            _plain[path] = Plain(_sources[path])


def _survey() -> None:
    """It touches every object, and so copies the whole heap. Many checkpoints never get an edit."""
    global _is_surveyed
    _is_surveyed = True
    things = gc.get_objects()
    for thing in compress(things, map(CODE_ATTRIBUTE.__contains__, map(type, things))):
        name = getattr(thing, CODE_ATTRIBUTE[type(thing)]).co_filename
        if name not in _real_paths:
            _real_paths[name] = os.path.realpath(name)
        if _real_paths[name] in _sources:
            _users[_real_paths[name]].add(thing)


def apply(edited: list[str]) -> str | None:
    """Says what is in the way, if the process cannot be made to match. A file that is yet to load needs nothing."""
    for path in edited:
        linecache.cache.pop(path, None)
        if path not in _plain:
            continue
        plain = _plain[path]
        lines = decode_source(_read(path)).split("\n")
        if len(lines) != len(plain.lines):
            return "the edit moves lines"
        for first, last in plain.statements:
            if lines[first - 1 : last] != plain.lines[first - 1 : last]:
                obstacle = _swap(path, "\n" * (first - 1) + "\n".join(lines[first - 1 : last]), first, last)
                if obstacle:
                    return obstacle
    return None


def _swap(path: str, statement: str, first: int, last: int) -> str | None:
    plain = _plain[path]
    compiled: dict[str, dict[Place, list[CodeType]]] = {}
    for user in list(_users[path]):
        old: CodeType = getattr(user, CODE_ATTRIBUTE[type(user)])
        if not first <= old.co_firstlineno <= last:
            continue
        if old not in plain.places:
            return "a function's code was rewritten as it loaded"
        if old.co_filename not in compiled:
            try:
                compiled[old.co_filename] = _codes_in(_compile(statement, old.co_filename, plain.flags))
            except SyntaxError:
                return "the edit does not compile alone"
        place, at = plain.places[old]
        partners = compiled[old.co_filename].get(place, [])
        if len(partners) != len(plain.codes[place]):
            return "the edit removes a function that exists already"
        new = partners[at]
        if new == old:
            continue
        if not isinstance(user, FunctionType):
            return "the edited function is running"
        if set(new.co_freevars) < set(old.co_freevars):
            new = _keeping_closure(statement, old, plain.flags).get(place, partners)[at]
        if new.co_freevars != old.co_freevars or (new.co_flags ^ old.co_flags) & KIND:
            return "the edit changes the kind of a function, or its closure"
        user.__code__ = new
    return None


def _keeping_closure(statement: str, old: CodeType, flags: int) -> dict[Place, list[CodeType]]:
    """A function keeps its cells for life, so dead code at its end names those that the edit no longer uses."""
    tree = _compile(statement, old.co_filename, flags | ast.PyCF_ONLY_AST)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == old.co_name:
            if min(part.lineno for part in [node, *node.decorator_list]) == old.co_firstlineno:
                node.body += ast.parse(f"if 0: {', '.join(old.co_freevars)}").body
    return _codes_in(_compile(tree, old.co_filename, flags))


def _codes_in(module: CodeType) -> dict[Place, list[CodeType]]:
    found: dict[Place, list[CodeType]] = defaultdict(list)

    def visit(code: CodeType, around: Place) -> None:
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                place = (*around, (inner.co_name, inner.co_firstlineno))
                found[place].append(inner)
                visit(inner, place)

    visit(module, ())
    return found


def _compile(text: str | ast.Module, filename: str, flags: int) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(text, filename, "exec", flags, dont_inherit=True)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
