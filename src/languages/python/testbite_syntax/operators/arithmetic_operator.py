"""`a + b` becomes `a - b`."""

import ast
from collections.abc import Iterator

from ..nodes import is_string
from ..tree import Tree
from .operator import Change, Operator, swap

SWAPS: dict[type[ast.operator], tuple[str, str]] = {
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "/"),
    ast.Div: ("/", "*"),
    ast.FloorDiv: ("//", "*"),
    ast.Mod: ("%", "*"),
    ast.Pow: ("**", "*"),
}


def changes(node: ast.BinOp, tree: Tree) -> Iterator[Change]:
    # Beside a string the mutant could only raise a TypeError.
    if type(node.op) in SWAPS and not is_string(node.left) and not is_string(node.right):
        cut = swap(tree, node.left, *SWAPS[type(node.op)])
        yield Change(tree.span(node), [cut], bracketed=isinstance(node.op, ast.Pow) and _is_held_tightly(node, tree))


def _is_held_tightly(node: ast.BinOp, tree: Tree) -> bool:
    start, end = tree.span(node)
    is_bracketed = tree.text[start - 1 : start] == "(" and tree.text[end : end + 1] == ")"
    parent = tree.parent[node]
    is_operand = isinstance(parent, ast.BinOp | ast.UnaryOp) and not isinstance(parent.op, ast.Add | ast.Sub | ast.Not)
    return is_operand and not is_bracketed


OPERATOR = Operator("ArithmeticOperator", (ast.BinOp,), changes)
