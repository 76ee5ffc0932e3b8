"""`n` becomes `n + 1`, in the base that it was written in."""

import ast
from collections.abc import Iterator

from ..tree import Tree
from .operator import Change, Operator, replace

BASES = {"0x": "#x", "0o": "#o", "0b": "#b"}


def changes(node: ast.Constant, tree: Tree) -> Iterator[Change]:
    value = node.value
    if isinstance(value, bool) or not isinstance(value, int | float) or value + 1 == value:
        return
    span = tree.span(node)
    text = format(value + 1, BASES.get(tree.text[span.start : span.start + 2].lower(), ""))
    # `.5` may touch a keyword, and `1.5` may not.
    yield replace(span, text)._replace(bracketed=tree.text[span.start - 1 : span.start].isalpha())


OPERATOR = Operator("NumberLiteral", (ast.Constant,), changes)
