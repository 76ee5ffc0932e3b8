"""Reads the top level of a module: what its names stand for, and which parts of it run code as it loads."""

import ast
import builtins
import re
from typing import Any

from ..nodes import Function, is_idle, name_bound_by
from ..tree import Span, Tree
from .mentions import ESCAPING, Code, code_of, evaluated_with, imports_in, mention_of, names_bound_in, own_nodes

_NEVER_ON_IMPORT = re.compile(r"__name__ == '__main__'|(?:\w+\.)?TYPE_CHECKING")
_MUTATORS = {"append", "extend", "insert", "add", "update", "setdefault"}
_CALLED_BY_SUBCLASSING = {"__init_subclass__", "__class_getitem__"}


class ModuleFacts:
    def __init__(self, tree: Tree, mutated: list[Span]) -> None:
        self._tree = tree
        self._mutated = mutated
        self.facts: dict[str, list[Any]] = {key: [] for key in ("bindings", "stars", "imports", "runs", "gates")}
        self._statements(tree.root.body, None)
        own = {name for name, binding in self.facts["bindings"] if "code" in binding}
        # A variable may hold whatever any function puts in it.
        for node in own_nodes(tree.root.body):
            if isinstance(node, Function | ast.ClassDef):
                self._bind(_written_in(node, own), node)
        # Until the module binds such a name, it stands for the built-in.
        for name in {name for name, _ in self.facts["bindings"]} & set(vars(builtins)):
            self.facts["bindings"].append([name, {"alias": {"from": "builtins", "path": [name]}}])

    def _statements(self, body: list[ast.stmt], owner: ast.ClassDef | None) -> None:
        for node in body:
            self._statement(node, owner)

    def _statement(self, node: ast.stmt, owner: ast.ClassDef | None) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._import(node, owner)
        elif isinstance(node, Function | ast.ClassDef):
            self._define(node, owner)
        elif isinstance(node, ast.If):
            if not self._is_skipped(node.test):
                self._run(node.test, owner)
                self._statements(node.body, owner)
            self._statements(node.orelse, owner)
        elif isinstance(node, ast.Try):
            for handler in node.handlers:
                self._evaluate(handler.type, owner)
            handling = [inner for handler in node.handlers for inner in handler.body]
            self._statements([*node.body, *handling, *node.orelse, *node.finalbody], owner)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and (names := _plain_targets(node)):
            annotation = node.annotation if isinstance(node, ast.AnnAssign) else None
            if annotation and any(isinstance(inner, ast.Call) for inner in ast.walk(annotation)):
                self._run(annotation, owner)
            self._evaluate(node.value, owner)
            if node.value and not owner:
                alias = mention_of(node.value)
                binding = {"alias": alias} if alias else {"code": code_of(node.value)}
                self.facts["bindings"] += [[name, binding] for name in names]
        elif not is_idle(node) and type(node).__name__ != "TypeAlias":
            self._run(node, owner)
            if not owner:
                self._bind({name for inner in own_nodes([node]) if (name := name_bound_by(inner))}, node)
            # The names that it imports are bound to code that does not name them.
            if any(isinstance(inner, ast.Import | ast.ImportFrom) for inner in own_nodes([node])):
                self.facts["runs"].append(ESCAPING)

    def _import(self, node: ast.Import | ast.ImportFrom, owner: ast.ClassDef | None) -> None:
        for name, alias, loaded in imports_in(node):
            self.facts["imports"].append(loaded)
            if name == "*":
                self.facts["stars"].append(loaded)
            elif owner:
                self.facts["runs"].append({"mentions": [alias], "escapes": False})
            else:
                self.facts["bindings"].append([name, {"alias": alias}])

    def _define(self, node: Function | ast.ClassDef, owner: ast.ClassDef | None) -> None:
        is_class = isinstance(node, ast.ClassDef)
        code = code_of(owner or node) if not owner or node.decorator_list or is_class else ESCAPING
        binding: dict[str, Any] = {"code": code}
        for decorator in node.decorator_list:
            if isinstance(decorator, ast.Call):
                self._call(decorator, code, owner)
            elif not (owner and _is_accessor(decorator, owner)):
                self._gate("call", decorator, code, owner)
        if isinstance(node, ast.ClassDef):
            bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
            for base in bases:
                self._gate("extend", base, code, owner)
            for base in node.bases:
                self._evaluate(base, owner)
            # A class in a class is taken whole, since its names may be those of either.
            if node.keywords or owner:
                self.facts["runs"].append(code)
            elif not names_bound_in(node) & _CALLED_BY_SUBCLASSING and all(map(mention_of, bases)):
                binding["bases"] = [mention_of(base) for base in bases]
            if not owner:
                self._statements(node.body, node)
        else:
            for value in evaluated_with(node):
                self._evaluate(value, owner)
        if not owner:
            self.facts["bindings"].append([node.name, binding])

    def _evaluate(self, node: ast.expr | None, owner: ast.ClassDef | None) -> None:
        if node is None or isinstance(node, ast.Constant | ast.Name):
            return
        if isinstance(node, ast.Tuple | ast.List):
            parts = node.elts
        elif isinstance(node, ast.Dict) and all(isinstance(key, ast.Constant) for key in node.keys):
            parts = node.values
        elif isinstance(node, ast.Lambda):
            parts = evaluated_with(node)
        elif isinstance(node, ast.Subscript):
            self._gate("extend", node.value, code_of(node, owner), owner)
            parts = [node.slice]
        elif isinstance(call := _start_of_path(node), ast.Call):
            return self._call(call, code_of(node, owner), owner)
        else:
            return self._gate("read", node, code_of(node, owner), owner)
        for part in parts:
            self._evaluate(part, owner)

    def _call(self, node: ast.Call, code: Code, owner: ast.ClassDef | None) -> None:
        self._gate("call", node.func, code, owner)
        only_stores = ast.unparse(node.func).rpartition(".")[2] in ("TypeVar", "NewType", "wraps", "property")
        for value in [*node.args, *(keyword.value for keyword in node.keywords)]:
            (self._evaluate if only_stores else self._run)(value, owner)

    def _gate(self, use: str, node: ast.expr, code: Code, owner: ast.ClassDef | None) -> None:
        via = mention_of(node)
        if via and not (owner and via["path"][0] in names_bound_in(owner)):
            self.facts["gates"].append({"use": use, "via": via, "code": code})
        else:
            self.facts["runs"].append(code)

    def _run(self, node: ast.AST, owner: ast.ClassDef | None) -> None:
        self.facts["runs"].append(code_of(node, owner))

    def _bind(self, names: set[str], node: ast.AST) -> None:
        binding = {"code": code_of(node)} if names else None
        self.facts["bindings"] += [[name, binding] for name in sorted(names)]

    def _is_skipped(self, test: ast.expr) -> bool:
        """A mutant of the test may turn its branch on."""
        start, end = self._tree.span(test)
        is_mutated = any(span.start < end and span.end > start for span in self._mutated)
        return bool(_NEVER_ON_IMPORT.fullmatch(ast.unparse(test))) and not is_mutated


def _plain_targets(node: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    return names if len(names) == len(targets) else []


def _is_accessor(decorator: ast.expr, owner: ast.ClassDef) -> bool:
    name, _, kind = ast.unparse(decorator).partition(".")
    return kind in ("setter", "getter", "deleter") and name in names_bound_in(owner)


def _start_of_path(node: ast.expr) -> ast.expr:
    """`Path(__file__)` in `Path(__file__).resolve().parent / "data"`. Any other expression is its own."""
    inner = node
    while True:
        if isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Div) and isinstance(inner.right, ast.Constant):
            inner = inner.left
        elif isinstance(inner, ast.Attribute) and inner.attr == "parent":
            inner = inner.value
        elif isinstance(inner, ast.Call) and isinstance(inner.func, ast.Attribute) and inner.func.attr == "resolve":
            if inner.args or inner.keywords:
                return node
            inner = inner.func.value
        else:
            return inner if isinstance(inner, ast.Call) else node


def _written_in(definition: ast.AST, own: set[str]) -> set[str]:
    """The names that it declares global, and those of `own` that it adds something to."""
    nodes = list(ast.walk(definition))
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    changed = [
        node.value
        for node in nodes
        if isinstance(node, ast.Attribute | ast.Subscript)
        and (isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _MUTATORS)
    ]
    local = {name for node in nodes if node is not definition and (name := name_bound_by(node))}
    return shared | ({mention["path"][0] for node in changed if (mention := mention_of(node))} & own - local)
