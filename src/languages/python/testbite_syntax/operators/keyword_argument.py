"""`f(a, key=b)` becomes `f(a)`."""

import ast
from collections.abc import Iterator

from ..tree import Tree
from .operator import Change, Cut, Operator


def changes(node: ast.Call, tree: Tree) -> Iterator[Change]:
    if not node.keywords:
        return
    span = tree.span(node)
    arguments: list[ast.AST] = [*node.args, *node.keywords]
    arguments.sort(key=tree.span)
    for index, argument in enumerate(arguments):
        if not isinstance(argument, ast.keyword) or argument.arg is None:
            continue
        start, end = tree.span(argument)
        if index + 1 < len(arguments):
            end = tree.span(arguments[index + 1]).start
        elif index > 0:
            start = tree.token_after(arguments[index - 1])
        else:
            end = span.end - 1
        yield Change(span, [Cut(start, end, "")], [argument])


OPERATOR = Operator("KeywordArgument", (ast.Call,), changes)
