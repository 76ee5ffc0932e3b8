"""What a seed's call calls, and the parameters that it takes."""

import ast
import functools
from collections.abc import Iterator
from typing import NamedTuple

from ..nodes import Function, last_name
from .forms import Either, Variable, is_name, parts_of
from .modules import Module, Modules, Symbol, is_marked


class Parameter(NamedTuple):
    name: str
    #: Where its annotation and default are written.
    module: Module
    annotation: ast.expr | None
    default: ast.expr | None
    by_place: bool = True
    by_name: bool = True


class Signature(NamedTuple):
    parameters: list[Parameter]
    #: Its `*args`.
    rest: Parameter | None = None


@functools.lru_cache(maxsize=1024)
def signature_of(modules: Modules, symbol: Symbol, is_method: bool = False) -> Signature | None:
    module, node = symbol
    if isinstance(node, ast.ClassDef):
        members = modules.members(symbol)
        maker = members.get("__init__") or members.get("__new__")
        return signature_of(modules, maker, True) if maker else Signature(_fields_of(modules, symbol))
    if not isinstance(node, Function):
        return None
    args = node.args
    positional = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults
    parameters = [
        Parameter(arg.arg, module, arg.annotation, default, by_name=arg in args.args)
        for arg, default in zip(positional, defaults, strict=True)
    ][is_method and not is_marked(node, "staticmethod") :]
    parameters += [
        Parameter(arg.arg, module, arg.annotation, default, by_place=False)
        for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True)
    ]
    parameters += [Parameter(name, module, None, ast.Constant(None), False) for name in _options_of(node)]
    rest = Parameter(args.vararg.arg, module, args.vararg.annotation, None) if args.vararg else None
    return Signature(parameters, rest)


def _options_of(function: Function) -> Iterator[str]:
    """The names that it takes out of its `**kwargs`."""
    for node in parts_of(function) if function.args.kwarg else []:
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), "get" | "pop"), [ast.Constant(str(name)), *_]):
                if owner == getattr(function.args.kwarg, "arg", "") and is_name(name):
                    yield name


def _fields_of(modules: Modules, kind: Symbol) -> list[Parameter]:
    """Of a dataclass, a named tuple or their kin."""
    fields = {}
    for module, owner in reversed(modules.lineage(kind)):
        for node in getattr(owner, "body", []):
            if isinstance(node, ast.AnnAssign) and "ClassVar" not in ast.unparse(node.annotation):
                name = last_name(node.target)
                fields[name] = Parameter(name, module, node.annotation, node.value)
    return list(fields.values())


def callee_of(modules: Modules, function: ast.expr) -> tuple[Symbol, bool] | None:
    """The definition, and whether it is a method."""
    owner = kind_of(modules, function.value) if isinstance(function, ast.Attribute) else None
    if owner and isinstance(function, ast.Attribute):
        found = modules.members(owner).get(function.attr)
        return found and (found, True)
    target = modules.meaning(None, function)
    return (target, is_marked(target.node, "classmethod")) if isinstance(target, Symbol) else None


def kind_of(modules: Modules, value: ast.expr | None) -> Symbol | None:
    """The project's class that an expression gives an instance of, where that is declared."""
    if isinstance(value, Variable | Either):
        return kind_of(modules, value.value if isinstance(value, Variable) else value.options[0])
    callee = callee_of(modules, value.func) if isinstance(value, ast.Call) else None
    if not callee:
        return None
    module, node = callee[0]
    found = modules.meaning(module, node.returns) if isinstance(node, Function) and node.returns else callee[0]
    return found if isinstance(found, Symbol) and isinstance(found.node, ast.ClassDef) else None
