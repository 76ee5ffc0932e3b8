"""`break` and `continue` swap."""

import ast
from collections.abc import Iterator

from ..tree import Tree
from .operator import Change, Operator, replace


def changes(node: ast.Break | ast.Continue, tree: Tree) -> Iterator[Change]:
    yield replace(tree.span(node), "continue" if isinstance(node, ast.Break) else "break")


OPERATOR = Operator("LoopControl", (ast.Break, ast.Continue), changes)
