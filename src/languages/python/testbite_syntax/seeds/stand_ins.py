"""Writes the functions, stubs and classes of the tests as expressions.

A seed need not do just what its test does, so what is too much for an expression gets something simpler.
"""

import ast
import contextlib

from ..nodes import Function, last_name
from .forms import Imported, UnusableError, call
from .modules import Symbol, is_marked
from .resolving import DEEPEST, Resolver
from .values import Helper, Instance, Scope, Value

#: So that things which hold each other do not nest far.
LEVELS = DEEPEST // 6
BINDERS = ("property", "classmethod", "staticmethod")


class StandIns(Resolver):
    def written(self, value: Value | None) -> ast.expr:
        if isinstance(value, ast.expr):
            return value
        with self.deeper(LEVELS):
            if isinstance(value, Helper):
                return self._lambda(value)
            if isinstance(value, Symbol) and self.needs_class(value):
                return self.class_of(value, {})
            if isinstance(value, Symbol) and (base := self.base_of(value)):
                return base
            if isinstance(value, Instance) and value.kind and value.is_stub:
                return self._stub_of(value, value.kind)
        raise UnusableError

    def base_of(self, kind: Symbol) -> ast.expr | None:
        """The project's class that a class of the tests extends."""
        for module, node in self.modules.lineage(kind):
            if not module.is_test and isinstance(node, ast.ClassDef):
                return self.modules.public(module.name, node.name)
        return None

    def needs_class(self, kind: Symbol) -> bool:
        """Whether it fills in an abstract class, or holds what may be a descriptor of the project's."""
        bases = [owner for owner in self.modules.lineage(kind) if not owner.module.is_test]
        inherited = self.modules.members(bases[0]) if bases else {}
        for name, (module, node) in self.modules.members(kind).items():
            makers = getattr(node, "decorator_list", [node] if isinstance(node, ast.Call) else [])
            meanings = [self.modules.meaning(module, getattr(maker, "func", maker)) for maker in makers]
            is_made = any(isinstance(found, Symbol) and not found.module.is_test for found in meanings)
            if module.is_test and (is_made or (name in inherited and _is_abstract(inherited[name].node))):
                return True
        return False

    def class_of(self, kind: Symbol, attributes: dict[str, Value | None]) -> ast.expr:
        """A `class` statement cannot share a line, so this calls `type`. The `attributes` stand for its `__init__`."""
        held: dict[str, ast.expr] = {}
        members = {name: found for name, found in self.modules.members(kind).items() if found.module.is_test}
        for name in [name for name in {**attributes, **members} if name != "__init__"]:
            with contextlib.suppress(UnusableError), self.inline():
                held[name] = self.written(self.defined(name, members[name]) if name in members else attributes[name])
                for binder in (
                    binder for binder in BINDERS if name in members and is_marked(members[name].node, binder)
                ):
                    held[name] = call(ast.Name(binder, ast.Load()), held[name])
        name = getattr(kind.node, "name", "")
        bases = ast.Tuple([*filter(None, [self.base_of(kind)])], ast.Load())
        body = ast.Dict([ast.Constant(name) for name in held], list(held.values()))
        return self.written(self.stored(name, call(ast.Name("type", ast.Load()), ast.Constant(name), bases, body)))

    def _stub_of(self, stub: Instance, kind: Symbol) -> ast.expr:
        members, scope = self.modules.members(kind), Scope(kind.module)
        if "__call__" in members:
            return self.written(self.attribute(stub, "__call__", scope))
        if any(name.startswith("__") and name != "__init__" for name in members):
            raise UnusableError
        names = [name for name in {**stub.attributes, **members} if not name.startswith("_")]
        fields = {name: self.written(self.attribute(stub, name, scope)) for name in names}
        return call(Imported("types", "SimpleNamespace"), **fields)

    def _lambda(self, helper: Helper) -> ast.expr:
        given = helper.node.args
        positional = [*given.posonlyargs, *given.args][len(helper.bound) :]
        named = [*positional, *filter(None, [given.vararg, given.kwarg]), *given.kwonlyargs]
        names: dict[str, Value | None] = {arg.arg: ast.Name(arg.arg, ast.Load()) for arg in named}
        with self.inline():
            defaults = [self.expression(default, helper.scope) for default in given.defaults]
            keyword_defaults = [default and self.expression(default, helper.scope) for default in given.kw_defaults]
            try:
                body = self.written(self.invoke(helper, [], names))
            except UnusableError:
                if not named:
                    raise
                body = ast.Name(named[named[0].arg == "self" and len(named) > 1].arg, ast.Load())
        args = ast.arguments(
            posonlyargs=[],
            args=[ast.arg(arg.arg) for arg in positional],
            vararg=given.vararg and ast.arg(given.vararg.arg),
            kwonlyargs=[ast.arg(arg.arg) for arg in given.kwonlyargs],
            kw_defaults=keyword_defaults,
            kwarg=given.kwarg and ast.arg(given.kwarg.arg),
            defaults=defaults[max(len(defaults) - len(positional), 0) :],
        )
        return ast.Lambda(args, body)


def _is_abstract(node: ast.AST) -> bool:
    last = node.body[-1] if isinstance(node, Function) else None
    raised = last.exc if isinstance(last, ast.Raise) else None
    return is_marked(node, "abstractmethod") or (raised is not None and last_name(raised) == "NotImplementedError")
