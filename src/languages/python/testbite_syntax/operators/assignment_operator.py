"""`a += b` becomes `a -= b`."""

import ast
from collections.abc import Iterator

from ..nodes import is_string
from ..tree import Tree
from .arithmetic_operator import SWAPS as ARITHMETIC
from .operator import Change, Operator, swap

SWAPS: dict[type[ast.operator], tuple[str, str]] = {
    **ARITHMETIC,
    ast.LShift: ("<<", ">>"),
    ast.RShift: (">>", "<<"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "&"),
    ast.BitXor: ("^", "&"),
}


def changes(node: ast.AugAssign, tree: Tree) -> Iterator[Change]:
    if type(node.op) in SWAPS and not is_string(node.value):
        yield Change(tree.span(node), [swap(tree, node.target, *SWAPS[type(node.op)])])


OPERATOR = Operator("AssignmentOperator", (ast.AugAssign,), changes)
