"""`True` becomes `False`, and `not a` becomes `a`."""

import ast
import re
from collections.abc import Iterator

from ..tree import SPACE, Tree
from .operator import Change, Cut, Operator, replace

NOT = re.compile(rf"not{SPACE}*")


def changes(node: ast.Constant | ast.MatchSingleton | ast.UnaryOp, tree: Tree) -> Iterator[Change]:
    if not isinstance(node, ast.UnaryOp):
        if isinstance(node.value, bool):
            yield replace(tree.span(node), str(not node.value))
    elif isinstance(node.op, ast.Not):
        span = tree.span(node)
        operand = tree.skip(NOT, span.start)
        # In an f-string, two braces in a row are text.
        yield Change(
            span, [Cut(span.start, operand, "")], bracketed=node in tree.interpolated and tree.text[operand] == "{"
        )


OPERATOR = Operator("BooleanLiteral", (ast.Constant, ast.MatchSingleton, ast.UnaryOp), changes)
