"""Writes a seed as the `Call` of terms.ts, in which the search may vary literals, items and optional arguments."""

import ast
import builtins
import keyword
import re
from itertools import zip_longest
from typing import Any

from ..nodes import is_interpolated, last_name
from .bounds import Bounds
from .forms import Either, Import, Imported, Variable, is_from, parts_of, rebuilt
from .history import Seed
from .modules import Modules
from .samples import Samples
from .signatures import Parameter, Signature, callee_of, signature_of

Term = dict[str, Any]

HOLE = re.compile(r"__term(\d+)__")
NUMBER = re.compile(r"-?\d{1,9}(?:\.\d{1,6})?")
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

    def __init__(self, modules: Modules, samples: Samples, seed: Seed, bounds: Bounds) -> None:
        self._modules, self._samples, self._seed, self._bounds = modules, samples, seed, bounds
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
            local = origin.local if is_plain else self._free(origin.local.lstrip("_") or origin.name, set())
            self._taken.add(local.partition(".")[0])
            self._names[key] = local
            self._imports.append(origin._replace(local=local))
        return self._names[key]

    def _free(self, name: str, shunned: set[str]) -> str:
        # As `_1` is without its underscore.
        name = name if name[:1].isidentifier() else "value"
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
            own = _code(self._filled(ast.Attribute(node.func, "_", ast.Load()), "._"), self._arguments(node))
            others = [] if self._is_spare else [*map(self._spare, self._bounds.beside(node))]
            return {"kind": "choice", "chosen": own, "among": [own, *others]} if others else own
        return self._filled(node)

    def _choice(self, options: list[ast.expr]) -> Term:
        terms = [self._term(options[0]), *map(self._spare, options[1:])]
        return {"kind": "choice", "chosen": terms[0], "among": terms} if terms[1:] else terms[0]

    def _arguments(self, node: ast.Call) -> Term:
        """Those that the callee needs stay. The rest may go, and others may come."""
        first = getattr(node.args[0], "value", None) if node.args else None
        if is_from(node.func, "decimal", "Decimal") and isinstance(first, str) and NUMBER.fullmatch(first):
            return _code("('", {"kind": "number", "value": float(first), "isFloat": "." in first}, "')")
        if isinstance(first, int) and any(is_from(node.func, "datetime", name) for name in ("date", "datetime")):
            # No person would shrink the year.
            node = ast.Call(node.func, [ast.Name(str(first), ast.Load()), *node.args[1:]], node.keywords)
        callee = not self._is_spare and callee_of(self._modules, node.func)
        signature = (signature_of(self._modules, *callee) if callee else None) or Signature([])
        placed = [parameter for parameter in signature.parameters if parameter.by_place][: len(node.args)]
        named = {parameter.name: parameter for parameter in signature.parameters if parameter not in placed}
        given = [
            (self._argument(arg, parameter), not parameter.default if parameter else not signature.rest)
            for arg, parameter in zip_longest(node.args, placed)
        ]
        for option in node.keywords:
            parameter = named.pop(option.arg or "", None)
            term = _code(f"{option.arg}=" if option.arg else "**", self._argument(option.value, parameter))
            given.append((term, parameter is not None and not parameter.default))
        count = next((at for at, (_, is_needed) in enumerate(given) if not is_needed), len(given))
        needed = [part for term, _ in given[:count] for part in (", ", term)][1:]
        optional = [one for one in named.values() if one.default and one.by_name and not one.name.startswith("_")]
        if count == len(given) and not optional:
            return _code("(", *needed, ")")
        # Each parameter's first value comes before any one's second.
        offers = [(rank, one.name, value) for one in optional for rank, value in enumerate(self._samples.of(one))]
        offers = sorted(offers, key=lambda offer: offer[0])[:MOST_SPARE]
        spare = [_code(f"{name}=", self._spare(value)) for _, name, value in offers]
        items = [term for term, _ in given[count:]]
        is_keyed = bool(spare or node.keywords or not signature.rest)
        rest = {"kind": "list", "open": ", " if needed else "", "close": "", "whenEmpty": "", "isKeyed": is_keyed}
        return _code("(", *needed, {**rest, "items": items, "spare": spare}, ")")

    def _spare(self, node: ast.expr) -> Term:
        """What is only on offer gets no offers of its own, which could go on without end."""
        before, self._is_spare = self._is_spare, True
        term = self._term(node)
        self._is_spare = before
        return term

    def _argument(self, node: ast.expr, parameter: Parameter | None) -> Term:
        """A literal varies only within its type, so what else the parameter's type allows is offered beside it."""
        own = self._term(node)
        if self._is_spare or isinstance(node, Either | Variable | ast.Starred):
            return own
        others = self._samples.members_of_enum(node.value) if isinstance(node, ast.Attribute) else []
        is_guess = not others and not (parameter and parameter.annotation)
        if parameter and not others:
            values = self._samples.of(parameter)
            if own["kind"] == "number" and any(type(getattr(value, "value", None)) is float for value in values):
                own["isWhole"] = False
            typed = self._samples.of_type(parameter.module, parameter.annotation, 0) if parameter.annotation else []
            others = values if isinstance(node, ast.Constant) and node.value is None else typed if typed[1:] else []
        among = [own, *map(self._spare, others[:MOST_SPARE])]
        return {"kind": "choice", "chosen": own, "among": among, "isLoose": is_guess} if others else own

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
