"""A call whose result is unused becomes `pass`."""

import ast
from collections.abc import Iterator

from ..nodes import call_in
from ..tree import Tree
from .operator import Change, Operator, replace


def changes(node: ast.Expr, tree: Tree) -> Iterator[Change]:
    if call_in(node):
        yield replace(tree.span(node), "pass", [node])


OPERATOR = Operator("CallExpression", (ast.Expr,), changes)
