"""A string is emptied, and an empty one is filled."""

import ast
import re
from collections.abc import Iterator

from ..nodes import is_interpolated, is_string
from ..tree import Tree
from .operator import Change, Operator, replace

PREFIX = re.compile(r"[a-zA-Z]*")


def changes(node: ast.Constant | ast.JoinedStr, tree: Tree) -> Iterator[Change]:
    is_piece = is_interpolated(tree.parent[node]) or tree.field[node] == "format_spec"
    if is_piece or not is_string(node):
        return
    span = tree.span(node)
    quote = tree.text[tree.skip(PREFIX, span.start)]
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    is_empty = all(isinstance(piece, ast.Constant) and not piece.value for piece in pieces)
    prefix = "b" if isinstance(node, ast.Constant) and isinstance(node.value, bytes) else ""
    yield replace(span, prefix + quote + ("testbite" if is_empty else "") + quote, [node])


OPERATOR = Operator("StringLiteral", (ast.Constant, ast.JoinedStr), changes)
