"""The code that is never mutated: what documents a program or serves its type checker."""

import ast
from collections.abc import Iterator

from .nodes import Function, dotted_name, is_idle, last_name
from .tree import Tree

TYPING_MODULES = {"typing", "typing_extensions", "collections.abc"}
TYPE_MAKERS = {"TypeVar", "TypeVarTuple", "ParamSpec", "NewType", "TypeAliasType", "ForwardRef"}
BUILT_IN_GENERICS = {"list", "dict", "set", "frozenset", "tuple", "type"}
LISTS_OF_NAMES = {"__all__", "__slots__"}
TYPE_FIELDS = {"annotation", "returns", "type_params"}


def inert_nodes(tree: Tree) -> set[ast.AST]:
    rules = _Rules(tree)
    inert: set[ast.AST] = set()
    for node in tree.nodes[1:]:
        if node in inert or tree.parent[node] in inert or tree.field[node] in TYPE_FIELDS:
            inert.add(node)
        elif isinstance(node, (ast.stmt, ast.Call, ast.Subscript)):
            inert.update(rules.inert_parts(node))
    return inert


class _Rules:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.modules = set(TYPING_MODULES)
        self.imported: dict[str, str] = {}
        self.bound = {node.id for node in tree.nodes if type(node) is ast.Name and type(node.ctx) is ast.Store}
        self.bound |= {node.arg for node in tree.nodes if type(node) is ast.arg}
        for node in tree.nodes:
            if isinstance(node, ast.Import):
                self.modules |= {alias.asname or alias.name for alias in node.names if alias.name in TYPING_MODULES}
            elif isinstance(node, ast.ImportFrom) and node.module in TYPING_MODULES:
                self.imported |= {alias.asname or alias.name: alias.name for alias in node.names}

    def typing_name(self, node: ast.AST) -> str:
        """What `typing` calls it, if it comes from there: `ctypes` and SQLAlchemy have a `cast` too."""
        if isinstance(node, ast.Name):
            return self.imported.get(node.id, "")
        return node.attr if isinstance(node, ast.Attribute) and dotted_name(node.value) in self.modules else ""

    def inert_parts(self, node: ast.AST) -> Iterator[ast.AST]:
        if self.is_inert(node):
            yield node
        elif isinstance(node, ast.Call) and self.typing_name(node.func) == "cast":
            yield from node.args[:1]
        elif isinstance(node, ast.If):
            negated = node.test.operand if isinstance(node.test, ast.UnaryOp) else None
            if last_name(negated or node.test) == "TYPE_CHECKING":
                yield node.test
                yield from node.orelse if negated else node.body

    def is_inert(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(func=callee):
                return self.typing_name(callee) in TYPE_MAKERS
            case ast.Subscript(value=ast.Name(id=name)) if name in BUILT_IN_GENERICS:
                return name not in self.bound
            case ast.Subscript(value=generic):
                return self.typing_name(generic) != ""
            case ast.Expr(value=value):
                return isinstance(value, ast.Constant) or dotted_name(value).startswith("__all__.")
            case ast.AnnAssign(annotation=annotation) if last_name(annotation) == "TypeAlias":
                return True
            case ast.Assign(targets=[target]) | ast.AugAssign(target=target) | ast.AnnAssign(target=target):
                return isinstance(target, ast.Name) and target.id in LISTS_OF_NAMES
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self.is_stub(node)
        return type(node).__name__ == "TypeAlias"

    def is_stub(self, node: Function) -> bool:
        decorators = {last_name(decorator) for decorator in node.decorator_list}
        owner = self.tree.scope[node]
        is_abstract = not decorators.isdisjoint({"abstractmethod", "abstractproperty", "overload"}) or (
            isinstance(owner, ast.ClassDef) and any(last_name(base) == "Protocol" for base in owner.bases)
        )
        return is_abstract and all(is_idle(statement) or _is_not_implemented(statement) for statement in node.body)


def _is_not_implemented(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) and node.exc is not None and last_name(node.exc) == "NotImplementedError"
