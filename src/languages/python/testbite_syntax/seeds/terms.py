"""Writes a seed as the `Call` of terms.ts, in which the search may vary literals, items and optional arguments."""

import ast
import builtins
import keyword
import re
from typing import Any

from ..nodes import is_interpolated, last_name
from .forms import Either, Import, Imported, Variable, parts_of, rebuilt
from .history import Seed
from .modules import Modules
from .samples import Samples
from .signatures import Parameter, callee_of, signature_of

Term = dict[str, Any]

HOLE = re.compile(r"__term(\d+)__")
BUILT_INS = set(dir(builtins))
# A view of the result, or the test around a witness, may need the last ones.
RESERVED = {*keyword.kwlist, "asyncio", "islice", "self", "pytest"}
MOST_SPARE = 12
LARGEST_EXACT = 2**53
BRACKETS: dict[type, Term] = {
    ast.List: {"open": "[", "close": "]"},
    ast.Tuple: {"open": "(", "close": ")", "closeOne": ",)"},
    ast.Set: {"open": "{", "close": "}", "whenEmpty": "set()"},
}
# Every option of a choice has to bind as tightly as the name that holds its place.
ATOMS = (ast.Name, ast.Constant, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.Tuple, ast.Dict, ast.Set)


def literal_term(node: ast.AST) -> Term | None:
    is_negative = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)
    constant = getattr(node, "operand", None) if is_negative else node
    value = constant.value if isinstance(constant, ast.Constant) else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < LARGEST_EXACT:
        return {"kind": "number", "value": -value if is_negative else value, "isWhole": True} | (
            {"isFloat": True, "isWhole": False} if isinstance(value, float) else {}
        )
    if is_negative:
        return None
    if isinstance(value, bytes):
        return {"kind": "string", "value": value.decode("latin-1"), "isBytes": True}
    if isinstance(value, bool | str):
        return {"kind": "boolean" if isinstance(value, bool) else "string", "value": value}
    return None


def _code(*parts: str | Term) -> Term:
    return {"kind": "code", "parts": [part for part in parts if part]}


class Writer:
    """One for each seed."""

    def __init__(self, modules: Modules, samples: Samples, seed: Seed) -> None:
        self._modules, self._samples, self._seed = modules, samples, seed
        self._names: dict[Variable | tuple[str, str], str] = {}
        self._imports: list[Import] = []
        parts = [part for node in [*seed.setup, seed.expression] for part in parts_of(node)]
        self._taken = {*RESERVED, *(part.arg for part in parts if isinstance(part, ast.arg))}
        self._is_spare = False
        for part in parts:
            if isinstance(part, Imported):
                self._import(part.origin)

    def call(self) -> Term:
        setup = [self._filled(statement) for statement in self._seed.setup]
        expression = self._term(self._seed.expression)
        imports = [{"from": source, "name": name, "local": local} for source, name, local in self._imports]
        return {"imports": imports, "setup": setup, "expression": expression}

    def _import(self, origin: Import) -> str:
        key = (origin.source, origin.name)
        if key not in self._names:
            is_plain = origin.name == "*" and origin.local == origin.source
            local = origin.local if is_plain else self._free(origin.local.lstrip("_"), set())
            self._taken.add(local.partition(".")[0])
            self._names[key] = local
            self._imports.append(origin._replace(local=local))
        return self._names[key]

    def _free(self, name: str, shunned: set[str]) -> str:
        names = (f"{name}{count if count > 1 else ''}" for count in range(1, 1000))
        free = next(name for name in names if name not in self._taken and name not in shunned)
        self._taken.add(free)
        return free

    def _name_of(self, node: Imported | Variable) -> str:
        if isinstance(node, Imported):
            return self._import(node.origin)
        if node not in self._names:
            self._names[node] = self._free(node.name, BUILT_INS)
        return self._names[node]

    def _term(self, node: ast.AST) -> Term:
        """For a place that takes any expression, as an argument does."""
        if literal := literal_term(node):
            return literal
        if isinstance(node, Either):
            return self._choice(node.options)
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            spare = [] if node.elts else [self._term(ast.Constant(1))]
            return {"kind": "list", **BRACKETS[type(node)], "items": list(map(self._term, node.elts)), "spare": spare}
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            items = [_code(*([self._term(key), ": "] if key else ["**"]), self._term(held)) for key, held in pairs]
            spare = [] if items else [_code(self._term(ast.Constant("a")), ": ", self._term(ast.Constant(1)))]
            return {"kind": "list", "open": "{", "close": "}", "items": items, "spare": spare, "isKeyed": True}
        if isinstance(node, ast.Call) and last_name(node.func) == "type" and len(node.args) == 3:
            return self._filled(node, is_fixed=True)
        if isinstance(node, ast.Call):
            return _code(self._filled(ast.Attribute(node.func, "_", ast.Load()), "._"), self._arguments(node))
        return self._filled(node)

    def _choice(self, options: list[ast.expr]) -> Term:
        terms = list(map(self._term, options))
        return {"kind": "choice", "chosen": terms[0], "among": terms} if terms[1:] else terms[0]

    def _arguments(self, node: ast.Call) -> Term:
        callee = not self._is_spare and callee_of(self._modules, node.func)
        signature = signature_of(self._modules, *callee) if callee else None
        parameters = signature.parameters if signature else []
        placed = [parameter for parameter in parameters if parameter.by_place][: len(node.args)]
        named = {parameter.name: parameter for parameter in parameters if parameter not in placed}
        items = [self._argument(arg, placed[at] if at < len(placed) else None) for at, arg in enumerate(node.args)]
        for given in node.keywords:
            parameter = named.pop(given.arg or "", None)
            items.append(_code(f"{given.arg}=" if given.arg else "**", self._argument(given.value, parameter)))
        is_open = signature and signature.rest and not node.keywords and len(node.args) > len(placed)
        optional = [one for one in named.values() if one.default and one.by_name and not one.name.startswith("_")]
        if not (optional or is_open or node.keywords or any(one.default for one in placed)):
            return _code("(", *[part for item in items for part in (", ", item)][1:], ")")
        # Each parameter's first value comes before any one's second.
        offers = [(rank, one.name, value) for one in optional for rank, value in enumerate(self._samples.of(one))]
        before, self._is_spare = self._is_spare, True
        chosen = sorted(offers, key=lambda offer: offer[0])[:MOST_SPARE]
        spare = [_code(f"{name}=", self._term(value)) for _, name, value in chosen]
        self._is_spare = before
        return {
            "kind": "list",
            "open": "(",
            "close": ")",
            "items": items,
            "spare": spare,
            "isKeyed": bool(spare) or not is_open,
        }

    def _argument(self, node: ast.expr, parameter: Parameter | None) -> Term:
        """A literal varies only within its type, so what else the parameter's type allows is offered beside it."""
        if self._is_spare or isinstance(node, Either | Variable | ast.Starred):
            return self._term(node)
        others = self._samples.members_of_enum(node.value) if isinstance(node, ast.Attribute) else []
        is_guess = not others and not (parameter and parameter.annotation)
        if parameter and not others:
            is_none = isinstance(node, ast.Constant) and node.value is None
            typed = self._samples.of_type(parameter.module, parameter.annotation, 0) if parameter.annotation else []
            others = self._samples.of(parameter) if is_none else typed if len(typed) > 1 else []
        own = self._term(node)
        if not others:
            return own
        before, self._is_spare = self._is_spare, True
        among = [own, *map(self._term, others[:MOST_SPARE])]
        self._is_spare = before
        return {"kind": "choice", "chosen": own, "among": among, "isLoose": is_guess}

    def _filled(self, node: ast.AST, suffix: str = "", is_fixed: bool = False) -> Term:
        """The node's own text, with terms in the places of its parts."""
        terms: list[Term] = []

        def holed(child: ast.AST, parent: ast.AST, is_fixed: bool) -> Any:
            if isinstance(child, Imported | Variable):
                return ast.Name(self._name_of(child), ast.Load())
            if isinstance(child, Either) and (is_fixed or not all(isinstance(one, ATOMS) for one in child.options)):
                return holed(child.options[0], parent, is_fixed)
            is_tight = isinstance(parent, ast.Attribute) or isinstance(getattr(parent, "op", None), ast.Pow)
            literal = literal_term(child)
            is_target = isinstance(getattr(child, "ctx", None), ast.Store) and isinstance(parent, ast.comprehension)
            is_index = isinstance(child, ast.Tuple) and isinstance(parent, ast.Subscript) and child is parent.slice
            may_vary = literal or isinstance(child, (Either, ast.Call, ast.Dict, *BRACKETS))
            if may_vary and not (
                is_fixed or is_target or is_index or (is_tight and literal and literal["kind"] == "number")
            ):
                terms.append(self._term(child))
                return ast.Name(f"__term{len(terms) - 1}__", ast.Load())
            return rebuilt(child, lambda inner: holed(inner, child, is_fixed or is_interpolated(child)))

        if isinstance(node, Imported | Variable):
            return _code(self._name_of(node))
        tree = rebuilt(node, lambda child: holed(child, node, is_fixed or is_interpolated(node)))
        text = ast.unparse(ast.fix_missing_locations(tree)).removesuffix(suffix)
        return _code(*(terms[int(piece)] if at % 2 else piece for at, piece in enumerate(HOLE.split(text))))
