"""A function's body becomes `pass`, and keeps its docstring."""

import ast
from collections.abc import Iterator

from ..nodes import Function, after_docstring, is_idle
from ..tree import Span, Tree
from .operator import Change, Operator, replace


def changes(node: Function, tree: Tree) -> Iterator[Change]:
    body = after_docstring(node)
    if not all(is_idle(statement) or _returns_none(statement) for statement in body):
        yield replace(Span(tree.start(body[0]), tree.span(body[-1]).end), "pass", body)


def _returns_none(node: ast.stmt) -> bool:
    match node:
        case ast.Return(value=None | ast.Constant(value=None)):
            return True
    return False


OPERATOR = Operator("BlockStatement", (ast.FunctionDef, ast.AsyncFunctionDef), changes)
