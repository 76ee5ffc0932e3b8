"""`a < b` becomes `a <= b` and `a >= b`; `==`, `in` and `is` are negated."""

import ast
import re
from collections.abc import Iterator

from ..tree import SPACE, Tree
from .operator import Change, Cut, Operator

SWAPS: dict[type[ast.cmpop], tuple[str, ...]] = {
    ast.Lt: ("<=", ">="),
    ast.LtE: ("<", ">"),
    ast.Gt: (">=", "<="),
    ast.GtE: (">", "<"),
    ast.Eq: ("!=",),
    ast.NotEq: ("==",),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
    ast.Is: ("is not",),
    ast.IsNot: ("is",),
}
TOKEN = re.compile(rf"[<>=!]=?|not{SPACE}+in|in|is{SPACE}+not\b|is")


def changes(node: ast.Compare, tree: Tree) -> Iterator[Change]:
    for operand, comparison in zip([node.left, *node.comparators], node.ops, strict=False):
        start = tree.token_after(operand)
        for text in SWAPS[type(comparison)]:
            yield Change(tree.span(node), [Cut(start, tree.skip(TOKEN, start), text)])


OPERATOR = Operator("EqualityOperator", (ast.Compare,), changes)
