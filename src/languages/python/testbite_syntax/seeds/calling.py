"""Resolves calls: a helper of the tests is inlined, and a `partial` or a `*` of known items is spelt out."""

import ast
import contextlib

from ..nodes import last_name
from .forms import UnusableError, Variable, is_from, is_name
from .modules import Symbol
from .resolving import is_partial
from .stand_ins import StandIns
from .values import Helper, Instance, Scope, Value

Arguments = list[Value | None]
Keywords = dict[str, Value | None]


class Caller(StandIns):
    def run(self, body: list[ast.stmt], scope: Scope) -> Value | None:
        raise NotImplementedError

    def held_by(self, call: ast.Call) -> dict[str, Instance]:
        raise NotImplementedError

    def called(self, node: ast.Call, scope: Scope) -> Value:
        if last_name(node.func) == "cast" and len(node.args) == 2:
            return self.value(node.args[1], scope)
        callee = self.value(node.func, scope)
        args: Arguments = []
        keywords: Keywords = {}
        for arg in node.args:
            items = _items_of(self.maybe(arg.value, scope)) if isinstance(arg, ast.Starred) else None
            args += [self.maybe(arg, scope)] if items is None else items
        for keyword in node.keywords:
            value = self.maybe(keyword.value, scope)
            keywords.update({keyword.arg: value} if keyword.arg else _entries_of(value))
        return self._apply(callee, args, keywords, scope)

    def _apply(self, callee: Value, args: Arguments, keywords: Keywords, scope: Scope) -> Value:
        if isinstance(callee, ast.Call) and is_partial(callee):
            bound: Keywords = {keyword.arg or "**": keyword.value for keyword in callee.keywords}
            return self._apply(callee.args[0], [*callee.args[1:], *args], {**bound, **keywords}, scope)
        if isinstance(callee, Instance):
            callee = self.attribute(callee, "__call__", scope)
        if isinstance(callee, ast.Lambda) and not self.is_inline:
            callee = Helper(callee, scope)
        if isinstance(callee, Helper):
            return self.invoke(callee, args, keywords)
        if isinstance(callee, Symbol) and not self.base_of(callee):
            stub = self._stub(callee, args, keywords, scope)
            return ast.Call(self.class_of(callee, stub.attributes), [], []) if self.needs_class(callee) else stub
        function = self.written(callee)
        if isinstance(function, ast.Subscript):
            target = self.modules.meaning(None, function.value)
            # `Cache[int, str](…)` is for the type checker.
            function = function.value if isinstance(target, Symbol) and self.modules.lineage(target) else function
        if isinstance(function, ast.Name) and function.id == "staticmethod" and args and args[0]:
            return args[0]
        if isinstance(function, ast.Name) and function.id == "dict" and len(args) == 1 and not keywords:
            if isinstance(args[0], ast.Dict):
                return args[0]
        if is_from(function, "functools", "partial") and args and isinstance(args[0], Helper) and not keywords:
            return Helper(args[0].node, args[0].scope, [*args[0].bound, *args[1:]])
        if is_from(function, "functools", "partial") and args and is_partial(args[0]):
            inner = self._apply(args[0] or function, args[1:], keywords, scope)
            if isinstance(inner, ast.Call):
                return ast.Call(function, [inner.func, *inner.args], inner.keywords)
        made = ast.Call(function, [self.written(arg) for arg in args], [])
        for name, value in keywords.items():
            # The call may well do without it.
            with contextlib.suppress(UnusableError):
                made.keywords.append(ast.keyword(None if name == "**" else name, self.written(value)))
                if isinstance(value, Instance):
                    self.held_by(made)[name] = value
        return made

    def _stub(self, kind: Symbol, args: Arguments, keywords: Keywords, scope: Scope) -> Instance:
        stub = Instance(kind, is_stub=True)
        if "__init__" in self.modules.members(kind):
            with contextlib.suppress(UnusableError):
                self._apply(self.attribute(stub, "__init__", scope), args, keywords, scope)
        else:
            body = getattr(kind.node, "body", [])
            fields = [last_name(node.target) for node in body if isinstance(node, ast.AnnAssign)]
            stub.attributes.update(zip(fields, args, strict=False), **keywords)
        return stub

    def invoke(self, helper: Helper, args: Arguments, keywords: Keywords) -> Value:
        given = helper.node.args
        positional = [arg.arg for arg in [*given.posonlyargs, *given.args]]
        optional = [
            *zip(reversed(positional), reversed(given.defaults), strict=False),
            *zip((arg.arg for arg in given.kwonlyargs), given.kw_defaults, strict=True),
        ]
        args = [*helper.bound, *args]
        names: Keywords = dict.fromkeys(positional)
        names.update((name, default and self.maybe(default, helper.scope)) for name, default in optional)
        names.update(zip(positional, args, strict=False))
        if given.vararg:
            names[given.vararg.arg] = ast.Tuple([self.written(arg) for arg in args[len(positional) :]], ast.Load())
        if given.kwarg:
            rest = {name: self.written(value) for name, value in keywords.items() if name not in names and value}
            names[given.kwarg.arg] = ast.Dict([ast.Constant(name) for name in rest], list(rest.values()))
        names.update((name, value) for name, value in keywords.items() if name in names)
        scope = Scope(helper.scope.module, names, helper.scope)
        if isinstance(helper.node, ast.Lambda):
            return self.value(helper.node.body, scope)
        result = self.run(helper.node.body, scope)
        if result is None:
            raise UnusableError
        return result


def known_value(value: Value | None) -> Value | None:
    """What a variable was first set to."""
    return value.value if isinstance(value, Variable) else value


def _items_of(value: Value | None) -> Arguments | None:
    value = known_value(value)
    return list(value.elts) if isinstance(value, ast.List | ast.Tuple) else None


def _entries_of(value: Value | None) -> Keywords:
    known = known_value(value)
    if isinstance(known, ast.Dict) and all(isinstance(key, ast.Constant) and is_name(key.value) for key in known.keys):
        return {str(getattr(key, "value", "")): held for key, held in zip(known.keys, known.values, strict=True)}
    return {"**": value}
