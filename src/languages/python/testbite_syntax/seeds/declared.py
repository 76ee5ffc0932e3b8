"""Seeds that no test makes: calls of the public functions and methods around a mutant, from their signatures."""

import ast
from collections.abc import Iterator

from ..nodes import Function
from .forms import Imported, Variable, call, either, member, parsed, rebuilt
from .history import Seed
from .modules import Modules, Symbol, is_marked
from .samples import Samples
from .signatures import kind_of, signature_of

MOST_METHODS = 10
LONGEST_SETUP = 6
# `a` is the object, `b` another of its class, and `x` an argument.
OPERATORS = {
    **{f"__{name}__": f"{name}(a)" for name in ("len", "str", "repr", "bool", "int", "float", "abs", "next")},
    **{f"__{name}__": f"a {sign} b" for name, sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<="}.items()},
    **{f"__{name}__": f"a {sign} b" for name, sign in {"gt": ">", "ge": ">=", "add": "+", "sub": "-"}.items()},
    **{f"__{name}__": f"a {sign} b" for name, sign in {"or": "|", "and": "&"}.items()},
    **{f"__{name}__": f"a {sign} x" for name, sign in {"mul": "*", "truediv": "/", "floordiv": "//"}.items()},
    **{"__iter__": "list(a)", "__reversed__": "list(reversed(a))", "__neg__": "-a", "__getitem__": "a[x]"},
    **{"__contains__": "x in a", "__hash__": "hash(a) == hash(b)"},
}
CHANGES = {"__setitem__": "setitem", "__delitem__": "delitem"}


class Declared:
    def __init__(self, modules: Modules, samples: Samples, tested: list[Seed]) -> None:
        self._modules, self._samples = modules, samples
        #: How the tests build the objects of each class, and of its subclasses.
        self._built: dict[ast.AST, list[Seed]] = {}
        for setup, *_ in tested:
            for statement in setup if len(setup) <= LONGEST_SETUP else []:
                match statement:
                    case ast.Assign(targets=[Variable() as variable]) if kind := kind_of(modules, variable):
                        for owner in modules.lineage(kind):
                            self._built.setdefault(owner.node, []).append(Seed(setup, variable))

    def seeds(self, symbol: Symbol, name: str, wanted: list[str]) -> Iterator[Seed]:
        """For one of a module's names. Of a class, the `wanted` methods go first."""
        public = self._modules.public(symbol.module.name, name)
        signature = signature_of(self._modules, symbol)
        if isinstance(symbol.node, ast.ClassDef):
            yield from self._of_class(symbol, public, wanted)
        elif public and signature:
            for made in self._samples.calls(public, signature):
                yield from _with_arguments_kept(made)

    def with_methods(self, seed: Seed) -> Seed:
        """Where a seed ends with an object, the search may go on to call any of its methods."""
        kind = kind_of(self._modules, seed.expression) if isinstance(seed.expression, Variable) else None
        members = self._modules.members(kind) if kind else {}
        names = [name for name in _methods_in(members) if name[0] != "_" or name in ("__getitem__", "__call__")]
        uses = [self._uses(seed.expression, name, members[name])[0] for name in names[:MOST_METHODS]]
        return seed._replace(expression=either([seed.expression, *uses]), keeps_variables=True) if uses else seed

    def _of_class(self, kind: Symbol, public: Imported | None, wanted: list[str]) -> Iterator[Seed]:
        built = sorted(self._built.get(kind.node, []), key=lambda seed: len(seed.setup))
        objects = [built[at] for at in sorted({0, len(built) // 2, len(built) - 1})] if built else []
        signature = signature_of(self._modules, kind)
        if public and signature:
            value = either(self._samples.members_of_enum(public) or [self._samples.call(public, signature)])
            variable = Variable(_variable_name(public.origin.name), value)
            objects.append(Seed([ast.Assign([variable], value)], variable))
            yield Seed([], value)
        members = self._modules.members(kind)
        methods = _methods_in(members)
        chosen = [name for name in wanted if name in methods] or [name for name in methods if name[0] != "_"]
        for name in chosen[:MOST_METHODS]:
            is_static = is_marked(members[name].node, "classmethod", "staticmethod")
            for setup, owner, *_ in [Seed([], public)] if is_static and public else objects:
                yield from (Seed(setup, use, True) for use in self._uses(owner, name, members[name]))

    def _uses(self, owner: ast.expr, name: str, method: Symbol) -> list[ast.expr]:
        signature = signature_of(self._modules, method, True)
        if not signature or is_marked(method.node, "property", "cached_property"):
            return [member(owner, name)]
        calls = self._samples.calls(owner if name == "__call__" else member(owner, name), signature)
        if name in CHANGES:
            return [call(Imported("operator", CHANGES[name]), owner, *made.args) for made in calls]
        return [_operation(OPERATORS[name], owner, made.args) if name in OPERATORS else made for made in calls]


def _methods_in(members: dict[str, Symbol]) -> list[str]:
    names = [name for name, found in members.items() if isinstance(found.node, Function)]
    return [name for name in names if name[0] != "_" or name in (*OPERATORS, *CHANGES, "__call__")]


def _operation(text: str, owner: ast.expr, args: list[ast.expr]) -> ast.expr:
    other = getattr(owner, "value", None) or owner
    operands = {"a": owner, "b": other, "x": next(iter(args), other)}

    def fill(node: ast.AST) -> ast.AST:
        return operands.get(getattr(node, "id", "")) or rebuilt(node, fill)

    return rebuilt(parsed(text), fill)


def _with_arguments_kept(made: ast.Call) -> Iterator[Seed]:
    """A function may change its first argument, which shows only where a variable holds that."""
    yield Seed([], made)
    if made.args and isinstance(first := made.args[0], ast.List | ast.Dict | ast.Set | ast.Call):
        variable = Variable("given", first)
        yield Seed(
            [ast.Assign([variable], first)], ast.Call(made.func, [variable, *made.args[1:]], made.keywords), True
        )


def _variable_name(class_name: str) -> str:
    """The last word: `cart` for `ShoppingCart`."""
    start = max((at for at, letter in enumerate(class_name[:-1]) if letter.isupper()), default=0)
    return class_name[start:].lower()
