"""Rewrites an expression of a test so that it needs nothing of the tests: only imports, built-ins and variables."""

import ast
import builtins
import contextlib
from collections.abc import Iterator
from typing import Any

from ..nodes import Function, is_private
from .forms import Import, Imported, UnusableError, Variable, call, is_from, member, rebuilt
from .modules import Module, Modules, Symbol, is_marked
from .values import Helper, Instance, Lazy, Scope, Value

# A witness needs none of these. Nor would a call that names one of the last be pure.
TEST_TOOLS = (
    *("pytest", "_pytest", "unittest", "mock", "hypothesis", "freezegun", "time_machine", "responses", "faker"),
    *("django.test", "rest_framework.test", "factory", "model_bakery", "parameterized", "doctest", "testfixtures"),
    *("sys", "os", "subprocess", "socket", "shutil", "tempfile", "threading", "multiprocessing", "gc", "warnings"),
)
BUILT_INS = set(dir(builtins)) - {
    *("open", "input", "exec", "eval", "exit", "quit", "id", "super", "locals", "globals", "vars", "dir"),
}
DEEPEST = 60


class Resolver:
    """Its subclasses, in turn, write stand-ins, make calls, note seeds and run statements."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        #: Inside a lambda or a comprehension, where no statement can stand.
        self.is_inline = False
        self._depth = 0
        self._constants: dict[ast.AST, Value] = {}

    def invoke(self, helper: Helper, args: list[Value | None], keywords: dict[str, Value | None]) -> Value:
        raise NotImplementedError

    def called(self, node: ast.Call, scope: Scope) -> Value:
        raise NotImplementedError

    def stored(self, name: str, value: Value) -> Value:
        raise NotImplementedError

    def written(self, value: Value | None) -> ast.expr:
        raise NotImplementedError

    @contextlib.contextmanager
    def deeper(self, levels: int) -> Iterator[None]:
        self._depth += levels
        try:
            if self._depth > DEEPEST:
                raise UnusableError
            yield
        finally:
            self._depth -= levels

    def expression(self, node: ast.AST, scope: Scope) -> ast.expr:
        return self.written(self.value(node, scope))

    def maybe(self, node: ast.AST, scope: Scope) -> Value | None:
        try:
            return self.value(node, scope)
        except UnusableError:
            return None

    def value(self, node: ast.AST, scope: Scope) -> Value:
        if isinstance(node, ast.Constant | Imported | Variable):
            return node
        if isinstance(node, ast.Name):
            return self._named(node.id, scope)
        with self.deeper(1):
            return self._value(node, scope)

    def _value(self, node: ast.AST, scope: Scope) -> Value:
        match node:
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.value(owner, scope), name, scope)
            case ast.Call():
                return self.called(node, scope)
            case ast.Lambda():
                return Helper(node, scope)
            case ast.Await(value=awaited):
                value = self.value(awaited, scope)
                is_helper = isinstance(awaited, ast.Call) and isinstance(self.maybe(awaited.func, scope), Helper)
                run = member(Imported("asyncio", "*", "asyncio"), "run")
                return value if is_helper else call(run, self.written(value))
            case ast.NamedExpr() | ast.Yield() | ast.YieldFrom():
                raise UnusableError
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                targets = [part for loop in node.generators for part in ast.walk(loop.target)]
                names: dict[str, Value | None] = {part.id: part for part in targets if isinstance(part, ast.Name)}
                with self.inline():
                    return self._plain(node, Scope(scope.module, names, scope))
            case ast.JoinedStr():
                return _printable(self._plain(node, scope))
        return self._plain(node, scope)

    def _plain(self, node: Any, scope: Scope) -> ast.expr:
        def change(child: ast.AST) -> ast.AST:
            return self.expression(child, scope) if isinstance(child, ast.expr) else rebuilt(child, change)

        plain: ast.expr = rebuilt(node, change)
        return plain

    @contextlib.contextmanager
    def inline(self) -> Iterator[None]:
        before, self.is_inline = self.is_inline, True
        try:
            yield
        finally:
            self.is_inline = before

    def _named(self, name: str, start: Scope) -> Value:
        scope: Scope | None = start
        while scope:
            if name in scope.names:
                return _usable(scope.names[name])
            scope = scope.outer
        if name in start.module.names or self.modules.look_up(start.module, name):
            return self._global(start.module, name)
        if name not in BUILT_INS or name.startswith("_"):
            raise UnusableError
        return ast.Name(name, ast.Load())

    def _global(self, module: Module, name: str) -> Value:
        bound = module.names.get(name)
        if isinstance(bound, Import):
            return self.imported(bound)
        if bound is None:
            star = next((star for star in module.stars if self.modules.follow(Import(star, name, name))), "")
            return self.imported(Import(star, name, name))
        if not module.is_test:
            return _usable(self.modules.public(module.name, name))
        return self.defined(name, Symbol(module, bound))

    def imported(self, origin: Import) -> Value:
        if any(f"{origin.source}.{origin.name}.".startswith(f"{tool}.") for tool in TEST_TOOLS):
            raise UnusableError
        target = self.modules.follow(origin)
        if isinstance(target, Module) and target.is_test:
            return target
        module = self.modules.named(origin.source)
        if module and module.is_test:
            return self._global(module, origin.name)
        if any(map(is_private, [*origin.source.split("."), origin.name])):
            return _usable(module and self.modules.public(origin.source, origin.name))
        return Imported(*origin)

    def defined(self, name: str, symbol: Symbol, scope: Scope | None = None) -> Value:
        """What a definition or an assignment in the tests stands for."""
        node, scope = symbol.node, scope or Scope(symbol.module)
        if isinstance(node, ast.ClassDef):
            return symbol
        if isinstance(node, Function):
            value: Value = Helper(node, scope)
            for mark in reversed(node.decorator_list):
                if isinstance(decorator := self.maybe(mark, scope), ast.expr) and not isinstance(decorator, ast.Name):
                    value = call(decorator, self.written(value))
            return value if isinstance(value, Helper) else self.stored(name, value)
        if node not in self._constants:
            with self.deeper(1):
                self._constants[node] = self.stored(name.lower(), self.value(node, scope))
        return self._constants[node]

    def attribute(self, owner: Value, name: str, scope: Scope) -> Value:
        if isinstance(owner, Module):
            inner = name not in owner.names and self.modules.named(f"{owner.name}.{name}")
            return inner or self._global(owner, name)
        if isinstance(owner, Instance) and name in owner.attributes:
            return _usable(owner.attributes[name])
        kind = owner.kind if isinstance(owner, Instance) else owner if isinstance(owner, Symbol) else None
        found = kind and self.modules.members(kind).get(name)
        if found and found.module.is_test:
            value = self.defined(name, found)
            if isinstance(value, Helper) and value.node is found.node and not is_marked(found.node, "staticmethod"):
                value = Helper(value.node, value.scope, [owner if isinstance(owner, Instance) else Instance(kind)])
                return self.invoke(value, [], {}) if is_marked(found.node, "property") else value
            return value
        if is_private(name) or isinstance(owner, Instance):
            raise UnusableError
        if isinstance(owner, Imported) and owner.origin.name == "*" and owner.origin.source == owner.origin.local:
            dotted = f"{owner.origin.source}.{name}"
            if any(f"{other}.".startswith(f"{dotted}.") for other in scope.module.dotted):
                return self.imported(Import(dotted, "*", dotted))
        return member(self.written(owner), name)


def is_partial(value: Value | None) -> bool:
    return isinstance(value, ast.Call) and bool(value.args) and is_from(value.func, "functools", "partial")


def _printable(string: ast.expr) -> ast.expr:
    """Before 3.12, no backslash can stand between an f-string's braces."""
    try:
        ast.unparse(string)
    except ValueError:
        raise UnusableError from None
    return string


def _usable(value: Value | None) -> Value:
    if value is None:
        raise UnusableError
    return value.make() if isinstance(value, Lazy) else value
