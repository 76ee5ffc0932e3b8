"""`and` and `or` swap. Both are associative, so the mutant needs no brackets among others of its kind."""

import ast
from collections.abc import Iterator

from ..tree import Tree
from .operator import Change, Operator, swap


def changes(node: ast.BoolOp, tree: Tree) -> Iterator[Change]:
    old, new = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
    span = tree.span(node)
    cuts = [swap(tree, operand, old, new) for operand in node.values[:-1]]
    # `0or` would be read as the start of an octal number.
    yield Change(span, [cut._replace(text=f" {new}") if tree.text[cut.start - 1].isdigit() else cut for cut in cuts])


OPERATOR = Operator("LogicalOperator", (ast.BoolOp,), changes)
