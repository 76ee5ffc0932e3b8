"""`return a` becomes `return None`. Literals have mutants of their own."""

import ast
from collections.abc import Iterator

from ..tree import Tree
from .operator import Change, Operator, replace


def changes(node: ast.Return, tree: Tree) -> Iterator[Change]:
    if node.value is not None and not isinstance(node.value, ast.Constant | ast.JoinedStr):
        yield replace(tree.span(node), "return None", [node.value])


OPERATOR = Operator("ReturnValue", (ast.Return,), changes)
