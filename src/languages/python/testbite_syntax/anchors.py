"""Where a probe can stand, and which one runs no later than an edit can make a difference.

An anchor is a simple statement, which a probe can precede on its line; an expression, which a probe can wrap; or the
module, for the load site. A compound statement is probed in the first expression that it evaluates.
"""

import ast
import sys
from collections import Counter
from collections.abc import Iterable, Sequence

from .candidates import Candidate, Subject
from .fitting import is_atom, parse_expression
from .nodes import READERS_OF_LOCALS, Definition, Function, after_docstring
from .tree import Span

# Evaluated only sometimes when their parent is.
OPTIONAL_FIELDS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.IfExp: ("body", "orelse"),
    ast.Lambda: ("body",),
    ast.ListComp: ("elt",),
    ast.SetComp: ("elt",),
    ast.GeneratorExp: ("elt",),
    ast.DictComp: ("key", "value"),
    ast.comprehension: ("ifs",),
    ast.Assert: ("msg",),
    ast.ExceptHandler: ("type",),
    ast.match_case: ("guard",),
    ast.withitem: ("context_expr",),
}
YIELDS = (ast.Yield, ast.YieldFrom)


class Anchors:
    def __init__(self, tree: Subject) -> None:
        self.tree = tree
        body = after_docstring(tree.root)
        futures = [node for node in body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        self.preamble = tree.root.body[: len(tree.root.body) - len(body)] + futures
        """The docstring and the `__future__` imports, which nothing may precede."""
        self._evaluates_annotations = sys.version_info < (3, 14) and not any(
            alias.name == "annotations" for node in futures for alias in node.names
        )
        self._yields = Counter(tree.scope[node] for node in tree.nodes if isinstance(node, YIELDS))
        self._reading_locals = {
            tree.scope[node] for node in tree.nodes if type(node) is ast.Name and node.id in READERS_OF_LOCALS
        }
        self._around: dict[ast.AST, ast.AST] = {tree.root: tree.root}
        self._next: dict[ast.AST, ast.AST | None] = {}

    def of_candidate(self, candidate: Candidate) -> ast.AST:
        node = candidate.node
        if isinstance(node, Function):
            return self.around(node) if self._yields[node] else self._entry(node)
        return self._without(node, candidate.dropped)

    def of_foreign(self, span: Span, text: str) -> ast.AST:
        """Another tool's edit has a site of its own only when it swaps one value for another."""
        node = self.tree.node_at(span)
        expression = parse_expression(text) if is_atom(text) else None
        if not isinstance(node, ast.expr) or expression is None or any(map(_shapes_scope, ast.walk(expression))):
            return self.tree.root
        return self._without(node, [node])

    def _without(self, node: ast.AST, dropped: Sequence[ast.AST]) -> ast.AST:
        """Dropping code can change how the code around it is compiled."""
        scope = self.tree.scope[node]
        parts = [part for root in dropped for part in ast.walk(root)]
        shaping = [part for part in parts if _shapes_scope(part) and self.tree.scope[part] is scope]
        if 0 < self._yields[scope] == sum(isinstance(part, YIELDS) for part in shaping):
            return self.around(scope)
        if any(isinstance(part, ast.NamedExpr) for part in shaping):
            return self._entry(scope)
        # `locals()` holds a variable of an outer function only while something here names it.
        is_nested = isinstance(scope, Function | ast.Lambda) and self.tree.scope[scope] is not self.tree.root
        if is_nested and scope in self._reading_locals and any(isinstance(part, ast.Name) for part in parts):
            return self._entry(scope)
        # A generator expression is asynchronous only while something in it awaits.
        while shaping and not isinstance(node, ast.stmt):
            node = self.tree.parent[node]
        return self.around(node)

    def _entry(self, scope: ast.AST) -> ast.AST:
        if isinstance(scope, ast.Lambda):
            return self.around(scope.body)
        return (self.first_in(after_docstring(scope)) if isinstance(scope, Function) else None) or self.around(scope)

    def around(self, node: ast.AST) -> ast.AST:
        """The nearest anchor that runs whenever the node does, and before anything can tell that it has."""
        climbed = []
        while node not in self._around:
            climbed.append(node)
            if isinstance(node, ast.stmt):
                anchor = self._from(node) or self._from(self.tree.block(node)[0])
            else:
                anchor = node if self._is_optional(node) else None
            if anchor:
                self._around[node] = anchor
            else:
                node = self.tree.parent[node]
        self._around.update(dict.fromkeys(climbed, self._around[node]))
        return self._around[node]

    def _from(self, statement: ast.stmt) -> ast.AST | None:
        """The first anchor of a block from this statement on."""
        if statement not in self._next:
            anchor = None
            for sibling in reversed(self.tree.block(statement)):
                anchor = self._next[sibling] = self.of_statement(sibling) or anchor
        return self._next[statement]

    def first_in(self, statements: Iterable[ast.stmt]) -> ast.AST | None:
        return next(filter(None, map(self.of_statement, statements)), None)

    def of_statement(self, node: ast.stmt) -> ast.AST | None:
        """`None` when the statement evaluates nothing, such as a plain `def`: the next anchor is early enough then."""
        match node:
            case ast.If(test=first) | ast.While(test=first) | ast.For(iter=first) | ast.AsyncFor(iter=first):
                return first
            case ast.Match(subject=first):
                return first
            case ast.With(items=items) | ast.AsyncWith(items=items):
                return items[0].context_expr
            case ast.ClassDef():
                header = [*node.decorator_list, *node.bases, *(keyword.value for keyword in node.keywords)]
                return _first_value(header) or self.first_in(node.body)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                header = [*node.decorator_list, *node.args.defaults, *filter(None, node.args.kw_defaults)]
                return _first_value(header + _annotations(node) if self._evaluates_annotations else header)
        if "finalbody" in node._fields:
            return self.first_in(part for field in ("body", "orelse", "finalbody") for part in getattr(node, field))
        owner = self.tree.parent[node]
        if (
            isinstance(owner, Definition)
            and node is owner.body[0]
            and ast.get_docstring(owner, clean=False) is not None
        ):
            return None
        return None if node in self.preamble else node

    def _is_optional(self, node: ast.AST) -> bool:
        if node in self.tree.interpolated or isinstance(node, ast.Starred):
            return False
        parent, field = self.tree.parent[node], self.tree.field[node]
        if isinstance(parent, ast.BoolOp):
            return node is not parent.values[0]
        if isinstance(parent, ast.Compare):
            return field == "comparators" and node is not parent.comparators[0]
        if isinstance(parent, ast.comprehension) and field == "iter":
            return parent is not getattr(self.tree.parent[parent], self.tree.field[parent])[0]
        return field in OPTIONAL_FIELDS.get(type(parent), ())


def _shapes_scope(node: ast.AST) -> bool:
    is_asynchronous = isinstance(node, ast.comprehension) and bool(node.is_async)
    return is_asynchronous or isinstance(node, (*YIELDS, ast.NamedExpr, ast.Await))


def _first_value(expressions: list[ast.expr]) -> ast.expr | None:
    return next((node.value if isinstance(node, ast.Starred) else node for node in expressions), None)


def _annotations(node: Function) -> list[ast.expr]:
    """In the order of their evaluation."""
    signature = node.args
    parameters = [*signature.args, *signature.posonlyargs, signature.vararg, *signature.kwonlyargs, signature.kwarg]
    return list(filter(None, [*(parameter.annotation for parameter in parameters if parameter), node.returns]))
