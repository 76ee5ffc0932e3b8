"""The only expressions that a façade spells out: types, names and short literals. Each is built anew."""

import ast
import contextlib
import re

from ..nodes import is_private

WITHHELD = ast.Constant(...)
LONGEST = 60
BUILT_IN_TYPES = {"int", "float", "str", "bytes", "bool", "complex", "object", "type"}
BUILT_IN_TYPES |= {"list", "dict", "set", "frozenset", "tuple"}


def path_of(node: ast.AST | None) -> list[str]:
    """`a.b.c`, with no call or subscript. Empty for anything else."""
    if isinstance(node, ast.Name):
        return [node.id]
    owner = path_of(node.value) if isinstance(node, ast.Attribute) else []
    return [*owner, node.attr] if owner and isinstance(node, ast.Attribute) else []


def literal(node: ast.expr, longest: int = LONGEST) -> ast.expr:
    # Python refuses to print an integer of thousands of digits.
    with contextlib.suppress(ValueError):
        if _is_literal(node) and len(ast.unparse(node)) <= longest:
            return node
    return WITHHELD


def _is_literal(node: ast.expr | None) -> bool:
    match node:
        case ast.Constant() | ast.UnaryOp(op=ast.USub(), operand=ast.Constant()):
            return True
        case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Set(elts=parts):
            return all(map(_is_literal, parts))
        case ast.Dict(keys=keys, values=values):
            return all(map(_is_literal, [*keys, *values]))
    # A built-in type, or the member of an enum.
    name = ".".join(path_of(node))
    return name in BUILT_IN_TYPES or re.fullmatch(r"[A-Z][a-z]\w*\.[A-Z]\w*", name) is not None


def is_type(node: ast.expr) -> bool:
    """Whether the value of an assignment reads as a type, and not as a look-up in a table."""
    match node:
        case ast.BinOp(op=ast.BitOr(), left=left, right=right):
            return is_type(left) and is_type(right)
        case ast.Subscript(value=head):
            return is_type(head)
        case ast.Constant(value=None):
            return True
    name = (path_of(node) or [""])[-1]
    return name in BUILT_IN_TYPES or re.fullmatch(r"_?[A-Z](?:\w*[a-z]\w*)?", name) is not None


class Signature:
    """Spells the parts of one signature, and keeps the names that they refer to."""

    def __init__(self) -> None:
        self.refs: list[list[str]] = []
        self.is_typed = False

    def annotation(self, node: ast.expr) -> str:
        text = ast.unparse(self.type(node))
        self.is_typed |= text not in ("Any", "object")
        return text

    def type(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Constant(value=str(text)):
                return self._quoted(text)
            case ast.Subscript(value=head, slice=inner):
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                if path_of(head)[-1:] == ["Literal"]:
                    kept = [self.type(part) if path_of(part) else literal(part, 200) for part in parts]
                elif path_of(head)[-1:] == ["Annotated"]:
                    kept = [*map(self.type, parts[:1]), *map(_constraint, parts[1:])]
                else:
                    kept = list(map(self.type, parts))
                return ast.Subscript(self.type(head), kept[0] if len(kept) == 1 else ast.Tuple(kept))
            case ast.BinOp(op=ast.BitOr(), left=left, right=right):
                return ast.BinOp(self.type(left), ast.BitOr(), self.type(right))
            case ast.List(elts=parts):
                return ast.List(list(map(self.type, parts)))
            case ast.Tuple(elts=parts):
                return ast.Tuple(list(map(self.type, parts)))
            case ast.Starred(value=inner):
                return ast.Starred(self.type(inner))
        if path_of(node):
            self.refs.append(path_of(node))
            return node
        return literal(node)

    def _quoted(self, text: str) -> ast.expr:
        try:
            return self.type(ast.parse(text.strip(), mode="eval").body)
        except (SyntaxError, ValueError):
            return WITHHELD

    def parameters(self, given: ast.arguments) -> str:
        def one(node: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
            text = stars + node.arg + (f": {self.annotation(node.annotation)}" if node.annotation else "")
            return text + (f"{' = ' if node.annotation else '='}{ast.unparse(literal(default))}" if default else "")

        positional = given.posonlyargs + given.args
        defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
        parts = list(map(one, positional, defaults))
        if given.posonlyargs:
            parts.insert(len(given.posonlyargs), "/")
        if given.vararg or given.kwonlyargs:
            parts.append(one(given.vararg, stars="*") if given.vararg else "*")
        parts += map(one, given.kwonlyargs, given.kw_defaults)
        if given.kwarg:
            parts.append(one(given.kwarg, stars="**"))
        return f"({', '.join(parts)})"

    def type_parameters(self, node: ast.AST) -> str:
        parts = []
        for one in getattr(node, "type_params", []):
            stars = {"TypeVarTuple": "*", "ParamSpec": "**"}.get(type(one).__name__, "")
            bound = getattr(one, "bound", None)
            parts.append(stars + one.name + (f": {self.annotation(bound)}" if bound else ""))
        return f"[{', '.join(parts)}]" if parts else ""


def decorators(nodes: list[ast.expr]) -> str:
    lines = []
    for node in nodes:
        path = path_of(node.func if isinstance(node, ast.Call) else node)
        if path and not any(map(is_private, path)):
            lines.append(f"@{ast.unparse(_with_literals(node) if isinstance(node, ast.Call) else node)}\n")
    return "".join(lines)


def _with_literals(call: ast.Call) -> ast.Call:
    keywords = [ast.keyword(one.arg, literal(one.value)) for one in call.keywords]
    return ast.Call(call.func, list(map(literal, call.args)), keywords)


def _constraint(node: ast.expr) -> ast.expr:
    """`Field(gt=0)` is part of a type. A validator is code."""
    if not (isinstance(node, ast.Call) and path_of(node.func)):
        return literal(node)
    given = [*node.args, *(one.value for one in node.keywords)]
    is_bound = given and all(re.fullmatch(r"-?\d[\d.]*", ast.unparse(literal(one))) for one in given)
    return node if is_bound else WITHHELD
