"""Lists what a piece of code names from outside itself, and notices the ways round naming."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from ..nodes import Function, name_bound_by

Mention = dict[str, Any]
Code = dict[str, Any]
#: What each local name imports, if anything.
Locals = dict[str, list[Mention]]
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

ESCAPING: Code = {"mentions": [], "escapes": True}

_SAFE_DUNDERS = """init new post_init init_subclass class class_getitem name qualname module doc dict slots wrapped all
version members cause context args origin call repr str bytes format hash bool len iter next reversed contains missing
getitem setitem delitem setattr delattr get set enter exit eq ne lt le gt ge neg pos abs invert int float index round
copy deepcopy getstate setstate [ri]?(?:add|sub|mul|truediv|floordiv|mod|pow|and|or|xor|lshift|rshift|matmul)"""
#: The other dunders lead to globals and to every class, and frames lead to globals.
_ESCAPE = re.compile(rf"__(?!(?:{'|'.join(_SAFE_DUNDERS.split())})__$)\w+__|(?:gi|cr|ag|tb)_frame|f_(?:back|globals)")
_ESCAPING_KEY = re.compile(r"__(?:globals|builtins|subclasses|getattribute|import)__")


def mention_of(node: ast.AST) -> Mention | None:
    """For a name and its attributes."""
    path: list[str] = []
    while isinstance(node, ast.Attribute) and not _ESCAPE.fullmatch(node.attr):
        path.insert(0, node.attr)
        node = node.value
    return {"path": [node.id, *path]} if isinstance(node, ast.Name) else None


def imports_in(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Mention, str]]:
    """For each name: what it stands for, and the innermost module that importing it may load."""
    for alias in node.names:
        name = name_bound_by(alias) or ""
        if isinstance(node, ast.Import):
            yield name, {"from": alias.name if alias.asname else name, "path": []}, alias.name
        else:
            module = "." * node.level + (node.module or "")
            inner = module if name == "*" else module + "." * bool(node.module) + alias.name
            yield name, {"from": module, "path": [alias.name]}, inner


def code_of(node: ast.AST, in_class: ast.ClassDef | None = None) -> Code:
    """With `in_class`, for an expression in the body of that class."""
    walk = _Walk()
    try:
        walk.visit(node, {}, {})
    except RecursionError:
        return ESCAPING
    mentions = list(walk.mentions.values())
    if in_class and any(mention["path"][0] in names_bound_in(in_class) for mention in mentions if mention["path"]):
        return code_of(in_class)
    return {"mentions": mentions, "imports": walk.imports, "escapes": walk.escapes}


def code_of_call(text: str) -> Code:
    try:
        function = ast.parse("async def call(): pass").body[0]
        assert isinstance(function, ast.AsyncFunctionDef)
        function.body = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError):
        return ESCAPING
    return code_of(function)


def own_nodes(nodes: list[Any]) -> Iterator[ast.AST]:
    """These and all below them, as far as the next scope."""
    stack = list(nodes)
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Comprehension):
            stack += [inner.target for inner in ast.walk(node) if isinstance(inner, ast.NamedExpr)]
        elif not isinstance(node, Function | ast.ClassDef | ast.Lambda):
            stack += ast.iter_child_nodes(node)


def names_bound_in(scope: Function | ast.ClassDef) -> set[str]:
    return {name for node in own_nodes(scope.body) if (name := name_bound_by(node))}


class _Walk:
    def __init__(self) -> None:
        self.mentions: dict[str, Mention] = {}
        self.imports: list[str] = []
        self.escapes = False

    def visit(self, node: ast.AST, local: Locals, in_class: Locals) -> None:
        if mention := mention_of(node):
            self._mention(mention["path"], local, in_class)
        elif isinstance(node, Function | ast.Lambda):
            self._function(node, local, in_class)
        elif isinstance(node, ast.ClassDef):
            self._all([*node.decorator_list, *node.bases, *node.keywords], local, in_class)
            generic = local | _declared(getattr(node, "type_params", []))
            self._all(node.body, generic, _declared(node.body))
        elif isinstance(node, Comprehension):
            self.visit(node.generators[0].iter, local, in_class)
            inner = local | _declared([loop.target for loop in node.generators])
            self._all(list(ast.iter_child_nodes(node)), inner, in_class)
        elif isinstance(node, ast.AnnAssign):
            self._all([node.target, node.value, *_calls_in(node.annotation)], local, in_class)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self.imports += [loaded for _, _, loaded in imports_in(node)]
        elif isinstance(node, ast.Call) and _is_plain_getattr(node):
            self._all(node.args, local, in_class)
        else:
            self.escapes |= _escapes(node)
            self._all(list(ast.iter_child_nodes(node)), local, in_class)

    def _all(self, nodes: list[Any], local: Locals, in_class: Locals) -> None:
        for node in filter(None, nodes):
            self.visit(node, local, in_class)

    def _function(self, node: Function | ast.Lambda, local: Locals, in_class: Locals) -> None:
        self._all([*getattr(node, "decorator_list", []), *evaluated_with(node)], local, in_class)
        body = node.body if isinstance(node.body, list) else [node.body]
        shared = {name for inner in own_nodes(body) if isinstance(inner, ast.Global) for name in inner.names}
        declared = _declared([node.args, *body])
        # An import under `global` or `nonlocal` rebinds a name of another scope.
        borrowed = {name for inner in own_nodes(body) if isinstance(inner, ast.Nonlocal) for name in inner.names}
        self.escapes |= any(declared.get(name) for name in shared | borrowed)
        merged = {name: [*local.get(name, []), *declared.get(name, [])] for name in {*local, *declared} - shared}
        self._all(body, merged, {})

    def _mention(self, path: list[str], local: Locals, in_class: Locals) -> None:
        name, *rest = path
        imported = [*in_class.get(name, []), *local.get(name, [])]
        found = [{"from": alias["from"], "path": [*alias["path"], *rest]} for alias in imported]
        # A class's own name stands for the module's until it is bound.
        if name not in local:
            found.append({"path": path, "isOptional": name in in_class})
        self.mentions |= {repr(mention): mention for mention in found}


def evaluated_with(node: Function | ast.Lambda) -> list[ast.expr]:
    """What defining a function evaluates, less its decorators and the annotations that only name types."""
    arguments = [inner for inner in ast.iter_child_nodes(node.args) if isinstance(inner, ast.arg)]
    annotations = [*(argument.annotation for argument in arguments), getattr(node, "returns", None)]
    defaults = [default for default in (*node.args.defaults, *node.args.kw_defaults) if default]
    return [*defaults, *(call for annotation in annotations for call in _calls_in(annotation))]


def _calls_in(annotation: ast.expr | None) -> list[ast.expr]:
    return [node for node in ast.walk(annotation) if isinstance(node, ast.Call)] if annotation else []


def _declared(nodes: list[Any]) -> Locals:
    found: Locals = {}
    for node in own_nodes(nodes):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for local, mention, _ in imports_in(node):
                found.setdefault(local, []).append(mention)
        elif name := name_bound_by(node):
            found.setdefault(name, [])
    return found


def _is_plain_getattr(node: ast.Call) -> bool:
    if not isinstance(node.func, ast.Name) or node.func.id != "getattr" or len(node.args) < 2:
        return False
    name = node.args[1]
    return isinstance(name, ast.Constant) and isinstance(name.value, str) and not _ESCAPE.fullmatch(name.value)


def _escapes(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and bool(_ESCAPING_KEY.fullmatch(node.value))
    names = [node.attr] if isinstance(node, ast.Attribute) else getattr(node, "kwd_attrs", [])
    return any(_ESCAPE.fullmatch(name) for name in names)
