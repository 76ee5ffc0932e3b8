"""Goes through the statements of a test as if it ran."""

import ast
from typing import cast

from ..nodes import Definition, last_name, name_bound_by
from .calling import known_value
from .forms import Imported, UnusableError, Variable, call, parsed, root_of
from .modules import Modules, Symbol
from .noting import EXPECTS_ERROR, Noter
from .values import Instance, Scope, Value

MOST_TURNS = 3
MOST_STATEMENTS = 400


class Returned(Exception):
    def __init__(self, value: Value | None) -> None:
        self.value = value


class Walker(Noter):
    """One for each run of a test."""

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        self._statements = 0

    def run(self, body: list[ast.stmt], scope: Scope) -> Value | None:
        """Gives what it returns, or as a fixture yields."""
        try:
            self._block(body, scope)
        except Returned as returned:
            return returned.value
        return None

    def _block(self, body: list[ast.stmt], scope: Scope) -> None:
        for node in body:
            self._statements += 1
            if self._statements > MOST_STATEMENTS:
                raise Returned(None)
            try:
                self._statement(node, scope)
            except UnusableError:
                names = [name_bound_by(part) for part in ([node] if isinstance(node, Definition) else ast.walk(node))]
                scope.names.update(dict.fromkeys(filter(None, names)))

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Return(value=value) | ast.Expr(value=ast.Yield(value=value)):
                raise Returned(value and self.maybe(value, scope))
            case ast.Raise():
                raise Returned(None)
            case ast.Assert(test=test):
                self._look(test, scope)
            case ast.Expr(value=value):
                self._perform(value, scope)
            case (
                ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                resolved = self.maybe(value, scope)
                if resolved is None:
                    self._look_inside(value, scope)
                self._assign(target, resolved, scope)
            case ast.AugAssign(target=target, op=operator, value=value):
                old, change = self.expression(target, scope), self.expression(value, scope)
                if isinstance(root_of(old), Variable):
                    self._change(ast.AugAssign(cast(ast.Name, old), operator, change), old)
                else:
                    self._assign(target, ast.BinOp(old, operator, change), scope)
            case ast.Delete(targets=[ast.Subscript() as target]):
                place = self.expression(target, scope)
                self._change(ast.Delete([place]), place)
            case ast.Import() | ast.ImportFrom():
                scope.names.update({name: self.imported(origin) for name, origin in scope.module.imports_in(node)})
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                scope.names[node.name] = self.defined(node.name, Symbol(scope.module, node), scope)
            case _:
                self._compound(node, scope)

    def _compound(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.If(test=test, body=body, orelse=otherwise):
                truth = _truth_of(self.maybe(test, scope))
                leaves = isinstance(body[-1], ast.Raise) or (self.is_inline and truth is None)
                self._block(otherwise if truth is False or (truth is None and leaves) else body, scope)
            case ast.For(target=target, iter=items, body=body):
                self._look(items, scope)
                for item in items_of(self.maybe(items, scope))[:MOST_TURNS] or [None]:
                    self._assign(target, item, scope)
                    self._block(body, scope)
            case ast.With(items=items, body=body) | ast.AsyncWith(items=items, body=body):
                before = self._expects_error
                for entered in items:
                    self._look(entered.context_expr, scope)
                    self._expects_error |= last_name(entered.context_expr) in EXPECTS_ERROR
                    if entered.optional_vars:
                        self._assign(entered.optional_vars, self.maybe(entered.context_expr, scope), scope)
                try:
                    self._block(body, scope)
                finally:
                    self._expects_error = before
            case ast.Try(body=body) | ast.While(body=body):
                self._block(body, scope)

    def _assign(self, target: ast.expr, value: Value | None, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.names[target.id] = value and self.stored(target.id, value)
            return
        if isinstance(target, ast.Tuple | ast.List):
            parts: list[Value | None] = [None] * len(target.elts)
            if isinstance(value, ast.Tuple | ast.List):
                parts = list(value.elts)
            elif isinstance(value, ast.expr) and isinstance(whole := self.stored("result", value), ast.expr):
                parts = [ast.Subscript(whole, ast.Constant(at), ast.Load()) for at in range(len(parts))]
            for inner, part in zip(target.elts, parts, strict=False):
                self._assign(inner, part, scope)
            return
        owner = self.maybe(target.value, scope) if isinstance(target, ast.Attribute) else None
        if isinstance(target, ast.Attribute) and isinstance(owner, Instance):
            self._set(owner, target.attr, value)
        elif not isinstance(target, ast.Starred):
            place = self.expression(target, scope)
            self._change(ast.Assign([place], self.written(value)), place)

    def _set(self, owner: Instance, name: str, value: Value | None) -> None:
        """A stub's number is a variable, so that a lambda which stands for the stub sees it change, as a clock's."""
        old = owner.attributes.get(name)
        if self.is_inline or not owner.is_stub or not isinstance(value, ast.expr):
            owner.attributes[name] = old if self.is_inline else value and self.stored(name, value)
        elif isinstance(old, Variable):
            self._history.add(ast.Assign([old], value))
        elif isinstance(value, ast.Constant) and type(value.value) in (int, float):
            owner.attributes[name] = self._variable(name, value)
        else:
            owner.attributes[name] = self.stored(name, value)

    def _change(self, statement: ast.Assign | ast.AugAssign | ast.Delete, place: ast.expr) -> None:
        root = root_of(place)
        if self.is_inline or not isinstance(root, Variable):
            return
        # Only an expression can be shown to raise.
        value = [statement.value] if isinstance(statement, ast.Assign) else []
        if self._expects_error and isinstance(place, ast.Subscript):
            self._note(call(Imported("operator", "setitem" if value else "delitem"), place.value, place.slice, *value))
        elif self._expects_error and isinstance(place, ast.Attribute) and value:
            self._note(call(parsed("setattr"), place.value, ast.Constant(place.attr), *value))
        if not self._expects_error:
            self._history.add(statement)
            self._note(root, keeps_variables=True)


def items_of(value: Value | None) -> list[Value | None]:
    """Those that are known without running anything."""
    match known_value(value):
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return [item for item in items if not isinstance(item, ast.Starred)]
        case ast.Call(func=ast.Name(id="range"), args=bounds):
            start = getattr(bounds[0], "value", 0) if len(bounds) > 1 else 0
            return [ast.Constant(start + step) for step in range(MOST_TURNS)] if type(start) is int else []
        case ast.Call(func=ast.Attribute(value=owner, attr="items")) if isinstance(
            whole := known_value(owner), ast.Dict
        ):
            pairs = zip(whole.keys, whole.values, strict=True)
            return [ast.Tuple([key, held], ast.Load()) for key, held in pairs if key]
    return []


def _truth_of(value: Value | None) -> bool | None:
    match value:
        case ast.Constant(value=constant):
            return bool(constant)
        case ast.UnaryOp(op=ast.Not(), operand=operand) if (truth := _truth_of(operand)) is not None:
            return not truth
        case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot() as test], comparators=[ast.Constant(value=None)]):
            return (isinstance(left, ast.Constant) and left.value is None) == isinstance(test, ast.Is)
    return None
