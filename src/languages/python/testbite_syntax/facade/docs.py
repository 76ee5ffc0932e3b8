"""Docstrings and `#:` comments, each with the line on which its text starts."""

import ast
import re
import textwrap
from typing import Any

from ..tree import Tree

Json = dict[str, Any]


def docstring(tree: Tree, statement: ast.stmt | None) -> Json | None:
    match statement:
        case ast.Expr(value=ast.Constant(value=str(text)) as node):
            start, end = tree.span(node)
        case _:
            return None
    # An escape can add or hide a line, and the lines must keep their distances.
    written = re.fullmatch(r"""(?is)[ru]?("{3}|'{3})((?:(?!\1).)*)\1""", tree.text[start:end])
    if written and written[2].count("\n") != text.count("\n"):
        text = written[2]
    first, _, rest = text.expandtabs().partition("\n")
    lines = [first.strip(), *(line.rstrip() for line in textwrap.dedent(rest).split("\n"))]
    blanks = next((at for at, line in enumerate(lines) if line), None)
    return None if blanks is None else {"line": tree.line(start) + blanks, "text": "\n".join(lines[blanks:]).rstrip()}


def attribute_doc(tree: Tree, node: ast.stmt) -> Json | None:
    """As Sphinx reads it: a string after the assignment, or `#:` comments above it."""
    block = tree.block(node)
    at = block.index(node)
    after = block[at + 1] if at + 1 < len(block) else None
    if after and after.lineno == (node.end_lineno or 0) + 1 and (doc := docstring(tree, after)):
        return doc
    lines: list[str] = []
    row = node.lineno - 1
    floor = (block[at - 1].end_lineno or 0) if at else 0
    while row > floor and (text := tree.text[tree.row_starts[row - 1] : tree.row_starts[row]].strip()).startswith("#:"):
        lines.insert(0, text[2:].removeprefix(" "))
        row -= 1
    return {"line": row + 1, "text": "\n".join(lines)} if lines else None
