"""Values for a parameter: what the tests pass under its name, and what its type, default and name suggest."""

import ast
import contextlib
import re

from ..nodes import last_name
from .forms import Import, Imported, UnusableError, call, either, member, parsed, parts_of, variables_in
from .history import Seed
from .modules import Module, Modules, Symbol, bindings_in
from .signatures import Parameter, Signature, callee_of, signature_of

MOST_PASSED = 3
MOST_TURNS = 4
DEEPEST = 3
FUNCTIONS = ["lambda x: x", "lambda x: 1", "lambda *args: args", "len"]
ANYTHING = ["1", "'a'", "[1, 2, 3]", "{'a': 1}"]
BY_TYPE = {
    "int": ["1"],
    "float": ["1.5"],
    "str": ["'a'"],
    "bytes": ["b'a'"],
    "bytearray": ["bytearray(b'a')"],
    "bool": ["True"],
    "NoneType": ["None"],
    "Callable": FUNCTIONS,
}
MADE_FROM = {
    "Decimal": ("decimal", "'1.5'"),
    "Fraction": ("fractions", "1, 2"),
    "date": ("datetime", "2024, 1, 15"),
    "datetime": ("datetime", "2024, 1, 15, 12, 0"),
    "timedelta": ("datetime", "days=1"),
    "Path": ("pathlib", "'a/b.txt'"),
    "PurePath": ("pathlib", "'a/b.txt'"),
}
LISTS = {"list", "List", "Sequence", "MutableSequence", "Iterable", "Collection", "Iterator"}
SETS = {"set", "Set", "frozenset", "FrozenSet", "AbstractSet", "MutableSet"}
MAPPINGS = {"dict", "Dict", "Mapping", "MutableMapping"}
CLOCKS = ("timer", "clock", "now")
BY_NAME = [
    (r"f|fn|func\w*|\w+_(?:fn|func)|callback|pred\w*|getsizeof", FUNCTIONS),
    (r"key", ["1", "'a'", FUNCTIONS[0]]),
    (r"binop|op", ["lambda a, b: a + b"]),
    (r"d|dict\w*|mapping|\w+_map|options|config", ["{'a': 1}"]),
    (r"s|text|string|name|\w+_name|word|line|message|prefix|suffix|sep|path|url", ["'a'"]),
    (r"seq\w*|iterable|coll|\w+[^su]s|xs", ["[1, 2, 3]", "['a', 'b']", "1"]),
]


class Samples:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._passed: dict[str, dict[str, ast.expr]] = {}
        self._known: dict[tuple[Parameter, int], list[ast.expr]] = {}

    def learn(self, seeds: list[Seed]) -> None:
        roots = {root: None for seed in seeds for root in [*seed.setup, seed.expression]}
        for node in {part: None for root in roots for part in parts_of(root) if isinstance(part, ast.Call)}:
            callee = callee_of(self._modules, node.func)
            signature = callee and signature_of(self._modules, *callee)
            if not signature:
                continue
            named = [(parameter.name, arg) for parameter, arg in zip(signature.parameters, node.args, strict=False)]
            for name, value in [*named, *((keyword.arg or "", keyword.value) for keyword in node.keywords)]:
                passed = self._passed.setdefault(name, {})
                if len(passed) < MOST_PASSED and not variables_in(value) and not isinstance(value, ast.Starred):
                    # The search varies a literal itself, so one of each type will do.
                    passed.setdefault(_shape_of(value), value)

    def of(self, parameter: Parameter, depth: int = 0) -> list[ast.expr]:
        """Never empty. A default of `None`, `True` or `False` is not among them."""
        if (parameter, depth) not in self._known:
            values = self._gathered(parameter, depth)
            if isinstance(parameter.default, ast.Constant):
                default = parameter.default.value
                values = [ast.Constant(not default)] if isinstance(default, bool) else values
                values = [value for value in values if default is not None or _shape_of(value) != "NoneType"]
            self._known[parameter, depth] = values or [parsed("1")]
        return self._known[parameter, depth]

    def _gathered(self, parameter: Parameter, depth: int) -> list[ast.expr]:
        name, module, annotation, default = parameter[:4]
        typed = self.of_type(module, annotation, depth) if annotation else []
        if not typed and isinstance(default, ast.Constant) and default.value is not None:
            typed = [parsed(text) for text in BY_TYPE.get(type(default.value).__name__, [])]
        passed = list(self._passed.get(name, {}).values())
        shapes = {_shape_of(value) for value in typed}
        # Another function's parameter may have the same name and another type.
        if typed:
            is_plain = all(isinstance(value, ast.Constant) for value in typed)
            passed = [
                one for one in passed if _shape_of(one) in shapes or not (is_plain or isinstance(one, ast.Constant))
            ]
        if len(shapes) == len(typed):
            typed = [value for value in typed if _shape_of(value) not in map(_shape_of, passed)]
        if name in CLOCKS and not shapes & {"int", "float"} and isinstance(default, ast.Attribute | ast.Name):
            return [parsed("lambda: 0")]
        guessed = next((texts for pattern, texts in BY_NAME if re.fullmatch(pattern, name)), ANYTHING)
        return [*passed, *typed] or list(map(parsed, guessed))

    def call(self, function: ast.expr, signature: Signature, depth: int = 0, turn: int = 0) -> ast.Call:
        """With the arguments that it needs. Each `turn` starts with the next of their values."""

        def value_for(parameter: Parameter) -> ast.expr:
            values = self.of(parameter, depth)
            return either(values[turn % len(values) :] + values[: turn % len(values)])

        needed = [one for one in signature.parameters if one.default is None]
        args = [value_for(one) for one in [*needed, *filter(None, [signature.rest])] if one.by_place]
        return ast.Call(function, args, [ast.keyword(one.name, value_for(one)) for one in needed if not one.by_place])

    def calls(self, function: ast.expr, signature: Signature) -> list[ast.Call]:
        """Where no type is declared, the first values may not fit, and a seed that fails is never varied."""
        untyped = [one for one in signature.parameters if one.default is None and one.annotation is None]
        turns = min(max((len(self.of(one)) for one in untyped), default=1), MOST_TURNS)
        return [self.call(function, signature, turn=turn) for turn in range(turns)]

    def of_type(self, module: Module, node: ast.AST, depth: int) -> list[ast.expr]:
        """Empty for a type that says nothing."""
        if depth > DEEPEST:
            return []
        if isinstance(node, ast.Constant):
            with contextlib.suppress(SyntaxError, ValueError):
                return self.of_type(module, parsed(node.value), depth) if isinstance(node.value, str) else [node]
            return []
        if isinstance(node, ast.BinOp):
            return [value for side in (node.left, node.right) for value in self.of_type(module, side, depth)]
        name = last_name(node)
        args: list[ast.expr] = getattr(node.slice, "elts", [node.slice]) if isinstance(node, ast.Subscript) else []
        target = self._modules.meaning(module, node)
        if isinstance(target, Symbol):
            with contextlib.suppress(UnusableError):
                return self._of_own(target, depth + 1)
            return []
        if name == "Literal":
            return [arg for arg in args if isinstance(arg, ast.Constant)]
        if name in ("Optional", "Union", "Annotated", "Final"):
            options = [*args, ast.Constant(None)] if name == "Optional" else args if name == "Union" else args[:1]
            return [value for option in options for value in self.of_type(module, option, depth)]
        if name in MADE_FROM and isinstance(target, Import):
            made = parsed(f"f({MADE_FROM[name][1]})")
            assert isinstance(made, ast.Call)
            return [ast.Call(Imported(MADE_FROM[name][0], name), made.args, made.keywords)]
        items = [either(self.of_type(module, arg, depth + 1) or [parsed("1")]) for arg in args]
        return _collections(name, args, items) or [parsed(text) for text in BY_TYPE.get(name, [])]

    def _of_own(self, symbol: Symbol, depth: int) -> list[ast.expr]:
        module, node = symbol
        if isinstance(node, ast.Call):
            return self.of_type(module, node.args[1], depth) if last_name(node) == "NewType" and node.args[1:] else []
        if not isinstance(node, ast.ClassDef):
            return self.of_type(module, node, depth)
        bases = {
            last_name(base) for owner in self._modules.lineage(symbol) for base in getattr(owner.node, "bases", [])
        }
        signature = signature_of(self._modules, symbol)
        if "TypedDict" in bases and signature:
            fields = signature.parameters
            return [
                ast.Dict([ast.Constant(one.name) for one in fields], [either(self.of(one, depth)) for one in fields])
            ]
        kind = self._modules.public(module.name, node.name)
        if not kind or not signature or "Protocol" in bases:
            return []
        return self.members_of_enum(kind) or [self.call(kind, signature, depth)]

    def members_of_enum(self, kind: ast.expr) -> list[ast.expr]:
        symbol = self._modules.meaning(None, kind)
        if not isinstance(symbol, Symbol) or not isinstance(symbol.node, ast.ClassDef):
            return []
        if not any(last_name(base).endswith(("Enum", "Flag", "Choices")) for base in symbol.node.bases):
            return []
        names = [name for name, node in bindings_in(symbol.node.body) if isinstance(node, ast.expr) and name[0] != "_"]
        return [member(kind, name) for name in names]


def _collections(name: str, args: list[ast.expr], items: list[ast.expr]) -> list[ast.expr]:
    first, load = items[0] if items else parsed("1"), ast.Load()
    second = {"1": parsed("2"), "'a'": parsed("'b'")}.get(repr(getattr(first, "value", None)), first)
    if name in LISTS:
        listed = ast.List([first, second], load)
        return [call(ast.Name("iter", load), listed) if name == "Iterator" else listed]
    if name in SETS:
        return [ast.Set([first])]
    if name in MAPPINGS:
        return [ast.Dict([first], items[1:2]) if len(items) > 1 else parsed("{'a': 1}")]
    if name in ("tuple", "Tuple"):
        is_open = not args or getattr(args[-1], "value", None) is ...
        return [ast.Tuple([first, second] if is_open else items, load)]
    return []


def _shape_of(value: ast.expr) -> str:
    if isinstance(value, ast.Constant):
        return type(value.value).__name__
    if isinstance(value, ast.List | ast.Tuple | ast.Dict | ast.Set):
        return type(value).__name__ + "".join(map(_shape_of, getattr(value, "elts", [])[:1]))
    return repr([getattr(part, "origin", None) or type(part).__name__ for part in parts_of(value)]) + last_name(value)
