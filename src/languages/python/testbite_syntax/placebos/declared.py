"""Finds the functions behind a file's tests, be they written in it, imported, inherited or given another name."""

import ast
import sys
from collections.abc import Iterator
from typing import NamedTuple

from ..discovery import is_test, top_level
from ..nodes import Definition, Function, dotted_name
from .modules import Found, Module

Classes = list[tuple[Module, ast.ClassDef]]


class Test(NamedTuple):
    name: str
    place: ast.stmt
    """What stands for it in the test file."""
    owner: Module
    function: Function
    classes: Classes


def tests_in(module: Module, ran: set[str]) -> Iterator[Test]:
    """`ran` are the names that the runner has given, less their parameters. They need not start with `test`."""
    suites = {name.rpartition(" > ")[0] for name in ran}
    starred = sorted({name.partition(" > ")[0] for name in ran} - {*module.defined, *module.imported})

    def among(
        members: list[tuple[Module, ast.stmt]], classes: Classes, prefix: str, at: ast.stmt | None
    ) -> Iterator[Test]:
        # Of two definitions under one name, only the later is a test.
        by_name = {name: (owner, node) for owner, node in members for name in _names_bound(node, starred)}
        for name, (holder, statement) in by_name.items():
            has_run = prefix + name in ran or prefix + name in suites
            if not has_run and not isinstance(statement, Definition):
                continue
            owner, node = _meaning(holder, name, statement)
            place = statement if holder is module else at or statement
            if isinstance(node, ast.ClassDef) and (has_run or holder is module) and prefix.count(">") < 5:
                lineage = list(owner.lineage(node))
                inner = [(base, member) for base, of in reversed(lineage) for member in top_level(of.body)]
                yield from among(inner, lineage, f"{prefix}{name} > ", place)
            elif isinstance(node, Function) and (has_run or is_test(name, node)):
                yield Test(prefix + name, place, owner, node, classes)

    return among([(module, node) for node in top_level(module.root.body)], [], "", None)


def generated_in(module: Module, tests: list[Test], ran: set[str]) -> Iterator[tuple[str, list[Found]]]:
    """The tests that ran and that no function is seen to be, each with the code that may have made it."""
    functions = {test.function for test in tests}
    names = {test.name for test in tests}
    for name in sorted(ran - names):
        own = name.rpartition(" > ")[2]
        # A doctest has a dotted name, and `parameterized` adds to that of its function.
        if not own.startswith("test") or not own.isidentifier() or any(name.startswith(f"{one}_") for one in names):
            continue
        parts = (part for node in module.root.body for part in _parts_of(node) if part not in functions)
        makers = [Found(module, part) for part in parts]
        # What a library makes, such as the test of a state machine, that library checks.
        if makers and not any(_is_foreign(module, node) for _, part in makers for node in ast.walk(part)):
            yield name, makers


def _parts_of(node: ast.stmt) -> list[ast.AST]:
    return [*node.bases, *node.decorator_list, *node.body] if isinstance(node, ast.ClassDef) else [node]


def _is_foreign(module: Module, node: ast.AST) -> bool:
    first = node.id if isinstance(node, ast.Name) else ""
    name = module.imported.get(first, "")
    if not name or name.partition(".")[0] in (*sys.stdlib_module_names, "pytest"):
        return False
    return module.library.file_for(name, module.file)[0] is None


def _names_bound(node: ast.stmt, starred: list[str]) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return starred if node.names[0].name == "*" else [alias.asname or alias.name for alias in node.names]
    if isinstance(node, ast.Assign):
        return [target.id for target in node.targets if isinstance(target, ast.Name)]
    return [node.name] if isinstance(node, Definition) else []


def _meaning(module: Module, name: str, statement: ast.stmt) -> Found:
    if isinstance(statement, ast.ImportFrom):
        return module.find(name) or Found(module, statement)
    if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Name | ast.Attribute):
        return module.find(dotted_name(statement.value)) or Found(module, statement)
    return Found(module, statement)
