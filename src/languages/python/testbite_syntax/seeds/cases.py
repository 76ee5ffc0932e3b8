"""Finds the tests of a file, and walks each with its fixtures, its `setUp` and its rows of parameters."""

import ast
import contextlib
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..discovery import conftests_above, is_test
from ..nodes import Definition, Function, last_name
from .forms import UnusableError
from .history import Seed
from .modules import Module, Modules, Symbol, is_marked
from .values import Helper, Instance, Lazy, Scope, Value
from .walking import Walker, items_of

MOST_ROWS = 32
#: A long test gives much the same with each further row.
MOST_SEEDS = 60
SET_UPS = ("setUpClass", "setup_class", "setUpTestData", "setUp", "asyncSetUp", "setup_method")
PROMPT = re.compile(r"^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)", re.MULTILINE)


class Test(NamedTuple):
    #: The file that it is found in, and its class. It may be written in a mixin elsewhere.
    module: Module
    kind: Symbol | None
    function: Symbol


def tests_in(modules: Modules, module: Module) -> Iterator[Test]:
    for node in module.tree.body:
        symbol = Symbol(module, node)
        kind = symbol if isinstance(node, ast.ClassDef) else None
        for name, found in (modules.members(symbol) if kind else {getattr(node, "name", ""): symbol}).items():
            if is_test(name, found.node):
                yield Test(module, kind, found)


def seeds_of_test(modules: Modules, test: Test) -> Iterator[Seed]:
    around = [test.module, *filter(None, map(modules.at, conftests_above(test.module.file)))]
    assert isinstance(test.function.node, Function)
    made = 0
    for row in range(MOST_ROWS):
        run = Run(modules, around, test.kind, row)
        run.walk(test.function.module, test.function.node)
        yield from run.walker.seeds
        made += len(run.walker.seeds)
        if row + 1 >= run.rows or made > MOST_SEEDS:
            return


def seeds_of_script(modules: Modules, module: Module) -> list[Seed]:
    """For a file whose checks stand at its top level."""
    walker = Walker(modules)
    walker.run(module.tree.body, Scope(module))
    return walker.seeds


def seeds_of_doctest(modules: Modules, module: Module, node: Definition | ast.Module) -> list[Seed]:
    walker, scope = Walker(modules), Scope(module)
    for example in PROMPT.findall(ast.get_docstring(node) or ""):
        with contextlib.suppress(SyntaxError, ValueError):
            walker.run(ast.parse(re.sub(r"\n[ \t]*\.\.\. ", "\n", example)).body, scope)
    return walker.seeds


class Run:
    """One test with one row. Every table of parameters moves on by a row at once, since their product is large."""

    def __init__(self, modules: Modules, around: list[Module], kind: Symbol | None, row: int) -> None:
        self.walker = Walker(modules)
        self.rows = 1
        self._modules, self._around, self._row = modules, around, row
        self._case = Instance(kind)
        self._fixtures: dict[str, Value | None] = {}

    def walk(self, module: Module, test: Function) -> None:
        kind = self._case.kind
        for mark in [*test.decorator_list, *(getattr(kind.node, "decorator_list", []) if kind else [])]:
            if isinstance(mark, ast.Call) and last_name(mark) == "parametrize" and len(mark.args) > 1:
                self._parametrize(mark, module)
        # A `setUp` that extends another calls it first.
        for name in SET_UPS:
            for owner in reversed(self._modules.lineage(kind) if kind else []):
                for node in getattr(owner.node, "body", []):
                    if isinstance(node, Function) and node.name == name:
                        self._call(Symbol(owner.module, node), True)
        for symbol in self._modules.members(kind).values() if kind else []:
            if _option_of(symbol.node, "autouse"):
                self._call(symbol, True)
        self._call(Symbol(module, test), kind is not None)

    def _parametrize(self, mark: ast.Call, module: Module) -> None:
        listed = [part.value for part in ast.walk(mark.args[0]) if isinstance(part, ast.Constant)]
        names = re.findall(r"\w+", " ".join(map(str, listed)))
        row, scope = self._pick(mark.args[1], module), Scope(module)
        if isinstance(row, ast.Call) and last_name(row) == "param":
            cells = row.args
        else:
            cells = getattr(row, "elts", []) if len(names) > 1 else [row] if row else []
        self._fixtures.update(dict.fromkeys(names))
        for name, cell in zip(names, cells, strict=False):
            self._fixtures[name] = self.walker.maybe(cell, scope)

    def _pick(self, table: ast.expr, module: Module) -> ast.expr | None:
        bound = module.names.get(table.id) if isinstance(table, ast.Name) else table
        rows = items_of(bound if isinstance(bound, ast.expr) else None)
        self.rows = max(self.rows, len(rows))
        # Of a long table, rows from all over.
        row = rows[self._row * max(len(rows), MOST_ROWS) // MOST_ROWS % len(rows)] if rows else None
        return row if isinstance(row, ast.expr) else None

    def _call(self, symbol: Symbol, is_method: bool) -> Value | None:
        node, scope = symbol.node, Scope(symbol.module)
        assert isinstance(node, Function)
        takes_self = is_method and not is_marked(node, "staticmethod")
        given: dict[str, Value | None] = {
            arg.arg: Lazy(functools.partial(self._fixture, arg.arg)) for arg in node.args.args[takes_self:]
        }
        if "request" in given:
            table = _option_of(node, "params")
            row = table and self._pick(table, symbol.module)
            given["request"] = Instance(None, {"param": row and self.walker.maybe(row, scope)})
        # One that only prepares the others is never named in the body.
        named = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} if given else set()
        for name in [name for name in given if name not in named]:
            with contextlib.suppress(UnusableError):
                self._fixture(name)
        with contextlib.suppress(UnusableError):
            return self.walker.invoke(Helper(node, scope, [self._case] if takes_self else []), [], given)
        return None

    def _fixture(self, name: str) -> Value:
        if name not in self._fixtures:
            self._fixtures[name] = None
            own = self._case.kind and self._modules.members(self._case.kind).get(name)
            for found in [own, *(self._modules.look_up(module, name) for module in self._around)]:
                if isinstance(found, Symbol) and is_marked(found.node, "fixture"):
                    value = self._call(found, found is own)
                    self._fixtures[name] = value and self.walker.stored(name, value)
                    break
        value = self._fixtures[name]
        if value is None:
            raise UnusableError
        return value


def _option_of(fixture: ast.AST, name: str) -> ast.expr | None:
    marks = [mark for mark in getattr(fixture, "decorator_list", []) if last_name(mark) == "fixture"]
    return next(
        (option.value for mark in marks for option in getattr(mark, "keywords", []) if option.arg == name), None
    )
