"""The declarations of a module or a class, as src/hunt/facade/declaration.ts has them."""

import ast
from collections.abc import Iterator

from ..claims.bodies import is_stub, role_of
from ..claims.namespace import CALLS_BACK, statements_in
from ..nodes import Function, is_private, last_name
from ..tree import Tree
from ..wire import Json
from .docs import attribute_doc, comment_above, docstring
from .expressions import WITHHELD, Signature, decorators, is_type, literal, path_of

MAKES_A_TYPE = {"TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "namedtuple", "NamedTuple", "TypedDict", "Enum"}
# These say how the class is built, and not what it does.
INNER_WORKINGS = {"__slots__", "__all__", "__post_init__", "__doc__"}


def statements_of(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those that may run on import, and those that only a type checker reads."""
    for node in block:
        if isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING":
            yield from statements_of(node.body)
        yield from statements_in([node])


class Declarations:
    def __init__(self, tree: Tree, file: str) -> None:
        self._tree = tree
        self._file = file

    def within(self, owner: ast.Module | ast.ClassDef) -> list[Json]:
        found: list[Json] = []
        for node in statements_of(owner.body):
            for made in self._made_by(node, owner):
                namesakes = [one for one in found if one["name"] == made["name"]]
                # As in `parse = cache(parse)`.
                if namesakes and made.get("same", {}).get("path") == [made["name"]]:
                    continue
                if isinstance(node, Function) and not made["isOverload"]:
                    made["isImplementation"] = any(one.get("isOverload") for one in namesakes)
                    if self._tree.parent[node] is owner and not made["isImplementation"] and not role_of(node):
                        found = [one for one in found if one["name"] != made["name"]]
                if isinstance(owner, ast.Module):
                    made["uses"] = sorted({".".join(path) for path in map(path_of, ast.walk(node)) if path})
                elif "same" in made and not made.get("isWrapped"):
                    # As in `__radd__ = __add__`.
                    twin = next((one for one in found if [one["name"]] == made["same"]["path"]), None)
                    made = {**twin, "name": made["name"]} if twin else made
                found.append(made)
        return found

    def _made_by(self, node: ast.stmt, owner: ast.AST) -> list[Json]:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return [self._function(node)]
            case ast.ClassDef():
                return [self._class(node)]
            case ast.Assign(targets=targets, value=value):
                return [self._value(node, one.id, value, owner) for one in targets if isinstance(one, ast.Name)]
            case ast.AnnAssign(target=ast.Name(id=name), value=value):
                return [self._value(node, name, value, owner)]
        if type(node).__name__ != "TypeAlias":
            return []
        signature, fields = Signature(), vars(node)
        after = f"{signature.type_parameters(node)} = {signature.annotation(fields['value'])}"
        return [self._declare(node, signature, fields["name"].id, kind="type", before="type ", after=after)]

    def _declare(self, node: ast.stmt, signature: Signature, name: str, **own: object) -> Json:
        tree = self._tree
        is_definition = isinstance(node, Function | ast.ClassDef)
        doc = docstring(tree, vars(node)["body"][0]) if is_definition else attribute_doc(tree, node)
        if doc is None and is_definition and tree.scope[node] is tree.root:
            doc = comment_above(tree, node)
        return {
            "file": self._file,
            "name": name,
            "lines": tree.lines(node),
            "line": tree.line(tree.span(node).start),
            "before": "",
            "isTyped": signature.is_typed,
            "refs": [{"path": path} for path in signature.refs],
            **({"doc": {**doc, "file": self._file}} if doc else {}),
            **own,
        }

    def _function(self, node: Function) -> Json:
        signature = Signature()
        head = signature.type_parameters(node) + signature.parameters(node.args)
        return self._declare(
            node,
            signature,
            node.name,
            kind="function",
            before=decorators(node.decorator_list) + ("def " if isinstance(node, ast.FunctionDef) else "async def "),
            after=f"{head} -> {signature.annotation(node.returns)}:" if node.returns else f"{head}:",
            isOverload="overload" in map(last_name, node.decorator_list),
            hasCode=not is_stub(node, in_protocol=isinstance(self._tree.parent[node], ast.ClassDef)),
        )

    def _class(self, node: ast.ClassDef) -> Json:
        signature = Signature()
        given = [_type_made_by(base, signature) or ast.unparse(signature.type(base)) for base in node.bases]
        given += [f"{one.arg}={ast.unparse(signature.type(one.value))}" for one in node.keywords if one.arg]
        members = self.within(node)
        bases = [path_of(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases]
        return self._declare(
            node,
            signature,
            node.name,
            kind="class",
            before=decorators(node.decorator_list) + "class ",
            after=signature.type_parameters(node) + (f"({', '.join(given)}):" if given else ":"),
            members=[one for one in members if not is_private(one["name"]) and one["name"] not in INNER_WORKINGS],
            bases=[{"path": path} for path in bases if path],
            hasCode=any(one.get("hasCode") for one in members),
        )

    def _value(self, node: ast.stmt, name: str, value: ast.expr | None, owner: ast.AST) -> Json:
        signature = Signature()
        annotation = node.annotation if isinstance(node, ast.AnnAssign) else None
        is_alias = annotation is not None and last_name(annotation) == "TypeAlias"
        reads_as_type = is_type(ast.Name(name)) and isinstance(value, ast.Subscript | ast.BinOp) and is_type(value)
        if value and (is_alias or (reads_as_type and not annotation)):
            return self._declare(node, signature, name, kind="type", after=f" = {signature.annotation(value)}")
        if made := _type_made_by(value, signature):
            return self._declare(node, signature, name, kind="type", after=f" = {made}")
        inner = _wrapped_in(value)
        if isinstance(inner, ast.Lambda) and not annotation:
            after = f"{signature.parameters(inner.args)}:"
            return self._declare(node, signature, name, kind="function", before="def ", after=after, hasCode=True)

        after = f": {signature.annotation(annotation)}" if annotation else ""
        shown = literal(value, 200 if isinstance(owner, ast.Module) else 60) if value else None
        own: Json = {"kind": "function" if isinstance(inner, ast.Lambda) else "value"}
        if value and isinstance(owner, ast.ClassDef) and _is_enum_value(value):
            shown = value
        elif isinstance(value, ast.Call) and last_name(value.func) in ("field", "Field"):
            shown = _default_of(value)
        elif isinstance(value, ast.Call) and path_of(value.func):
            is_partial = last_name(value.func) == "partial" and value.args
            own |= {"maker": {"path": path_of(value.args[0] if is_partial else value.func)}, "isWrapped": True}
        elif isinstance(value, ast.Call) and not isinstance(value.func, ast.Call):
            # `",".join(NAMES)` is not another name for `NAMES`.
            own["isWrapped"] = True
        if path_of(inner) and not annotation:
            own["same"] = {"path": path_of(inner)}
        return self._declare(node, signature, name, after=after + (f" = {ast.unparse(shown)}" if shown else ""), **own)


def _is_enum_value(value: ast.expr) -> bool:
    match value:
        case ast.Call(func=callee, args=[], keywords=[]):
            return path_of(callee) in (["auto"], ["enum", "auto"])
        case ast.BinOp(left=ast.Constant(value=1), op=ast.LShift(), right=ast.Constant(value=int())):
            return True
    return False


def _default_of(field: ast.Call) -> ast.expr | None:
    """What shows whether a constructor needs the field, or takes it at all."""
    match [*field.args[:1], *(one.value for one in field.keywords if (one.arg or "").startswith("default"))]:
        # Pydantic's mark of a field that is required.
        case [ast.Constant(value=constant), *_] if constant is ...:
            return None
        case [default, *_]:
            return WITHHELD if path_of(default) else literal(default)
    is_left_out = any(one.arg == "init" and getattr(one.value, "value", None) is False for one in field.keywords)
    return ast.Call(ast.Name("field"), [], [ast.keyword("init", ast.Constant(False))]) if is_left_out else None


def _wrapped_in(value: ast.expr | None) -> ast.expr | None:
    if not isinstance(value, ast.Call):
        return value
    is_wrapper = last_name(value.func) not in {*CALLS_BACK, "property", "partial", "partialmethod"}
    return _wrapped_in(value.args[0]) if value.args and is_wrapper else None


def _type_made_by(call: ast.expr | None, signature: Signature) -> str | None:
    if not (isinstance(call, ast.Call) and path_of(call.func) and last_name(call.func) in MAKES_A_TYPE):
        return None

    def part(node: ast.expr) -> ast.expr:
        match node:
            case ast.Dict(keys=keys, values=values):
                return ast.Dict([key and literal(key) for key in keys], list(map(part, values)))
            case ast.List(elts=parts) | ast.Tuple(elts=parts):
                return ast.List(list(map(part, parts)))
            case ast.Constant():
                return literal(node, 200)
        return signature.type(node) if is_type(node) else WITHHELD

    keywords = [
        ast.keyword(one.arg, (signature.type if one.arg == "bound" else part)(one.value)) for one in call.keywords
    ]
    return ast.unparse(ast.Call(call.func, list(map(part, call.args)), keywords))
