"""Notes each use of the project as a seed, with the statements that it needs."""

import ast
import contextlib

from ..nodes import last_name
from .calling import Caller
from .forms import Imported, UnusableError, Variable, parts_of, root_of
from .history import History, Seed
from .modules import Modules
from .resolving import is_partial
from .values import Instance, Scope, Value

EXPECTS_ERROR = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage")
CHECKS = ("isinstance", "all", "any", *EXPECTS_ERROR)
CHANGEABLE = (ast.Call, ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp)


class Noter(Caller):
    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        self.seeds: list[Seed] = []
        self._history = History()
        self._expects_error = False
        self._held: dict[ast.AST, dict[str, Instance]] = {}

    def held_by(self, call: ast.Call) -> dict[str, Instance]:
        return self._held.setdefault(call, {})

    def attribute(self, owner: Value, name: str, scope: Scope) -> Value:
        # An object that was given a stub as `timer=` will have it as `.timer`.
        held = self._held.get(owner.value, {}) if isinstance(owner, Variable) and owner.value else {}
        return held.get(name) or super().attribute(owner, name, scope)

    def stored(self, name: str, value: Value) -> Value:
        """What may change, or has cost a call, gets a variable. The rest is written out wherever it is used."""
        if not isinstance(value, ast.expr) or self.is_inline or is_partial(value) or isinstance(value, ast.Lambda):
            return value
        is_part = isinstance(value, ast.Attribute | ast.Subscript) and isinstance(root_of(value), Variable)
        if not is_part and not any(isinstance(part, CHANGEABLE) for part in parts_of(value)):
            return value
        self._note(value)
        return self._variable(name, value)

    def _variable(self, name: str, value: ast.expr) -> Variable:
        variable = Variable(name.strip("_"), value)
        self._history.add(ast.Assign([variable], value))
        return variable

    def _perform(self, node: ast.expr, scope: Scope) -> None:
        value = None if last_name(node) in EXPECTS_ERROR else self.maybe(node, scope)
        if isinstance(value, ast.expr) and not self.is_inline:
            self._note(value, keeps_variables=not self._expects_error)
            if not self._expects_error and not isinstance(value, Variable):
                self._history.add(ast.Expr(value))
        elif value is None:
            self._look_inside(node, scope)

    def _look(self, node: ast.AST, scope: Scope) -> None:
        """At an expression whose value the test checks."""
        if self.is_inline or isinstance(node, ast.Constant | ast.Starred):
            return
        is_test = isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Lambda | ast.Tuple | ast.List)
        is_test = is_test or (isinstance(node, ast.Call) and last_name(node.func) in CHECKS)
        value = None if is_test else self.maybe(node, scope)
        if isinstance(value, ast.expr):
            for part in _unwrapped(value):
                self._note(part)
            if isinstance(value, ast.Call) and not self._expects_error:
                self._history.add(ast.Expr(value), is_look=True)
        elif value is None:
            self._look_inside(node, scope)

    def _look_inside(self, node: ast.AST, scope: Scope) -> None:
        before = self._expects_error
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr | ast.keyword)]
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            parts[0] = node.func.value
        match node:
            case ast.keyword(value=value):
                parts = [value]
            case ast.Call(func=function, args=[_, *rest]) if last_name(function) in EXPECTS_ERROR:
                self._expects_error = True
                rest = rest[1:] if last_name(function).endswith(("Regex", "Message")) else rest
                parts = [ast.Call(rest[0], rest[1:], node.keywords)] if rest else []
            case ast.Call(func=function, args=[item, whole, *_]) if last_name(function) in ("assertIn", "assertNotIn"):
                self._compare(ast.Compare(item, [ast.In()], [whole]), scope)
            case ast.Compare():
                self._compare(node, scope)
        for part in parts:
            (self._look_inside if isinstance(part, ast.keyword) else self._look)(part, scope)
        self._expects_error = before

    def _compare(self, node: ast.Compare, scope: Scope) -> None:
        """The project may define the operator itself, where its own object is on the right."""
        with contextlib.suppress(UnusableError):
            if not isinstance(node.ops[0], ast.Is | ast.IsNot) and not isinstance(node.comparators[0], ast.Constant):
                if self._uses_project(self.expression(node.comparators[0], scope)):
                    self._note(self.expression(node, scope))

    def _note(self, expression: ast.expr, keeps_variables: bool = False) -> None:
        if self.is_inline or isinstance(expression, Imported | ast.Lambda) or not self._uses_project(expression):
            return
        if seed := self._history.seed(expression, keeps_variables):
            self.seeds.append(seed._replace(expects_error=self._expects_error))

    def _uses_project(self, expression: ast.expr) -> bool:
        parts = parts_of(expression)
        if any(isinstance(part, Imported) and self.modules.is_own(part.origin) for part in parts):
            return True
        return any(isinstance(part, Variable) and part.value and self._uses_project(part.value) for part in parts)


def _unwrapped(node: ast.expr) -> list[ast.expr]:
    """A test often looks at less than a call gives: `len(f(1))`, `f(1)[0]`, `f(1).startswith("a")`."""
    match node:
        case ast.Call(func=ast.Name(), args=[ast.Call() as inner]) | ast.Call(func=ast.Attribute(value=inner)):
            return [node, *_unwrapped(inner)] if not isinstance(inner, Variable) else [node]
        case ast.Subscript(value=inner) | ast.Attribute(value=inner) if not isinstance(inner, Variable):
            return [node, *_unwrapped(inner)]
    return [node]
