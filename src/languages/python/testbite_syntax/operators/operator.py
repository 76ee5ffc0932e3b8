"""What an operator is."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..tree import Span, Tree


class Cut(NamedTuple):
    """Text that takes the place of a part of the source."""

    start: int
    end: int
    text: str


class Change(NamedTuple):
    span: Span
    """The whole expression or statement."""
    cuts: Sequence[Cut]
    """In order, and within the span."""
    dropped: Sequence[ast.AST] = ()
    """The code that is gone afterwards."""
    bracketed: bool = False


class Operator(NamedTuple):
    name: str
    visits: tuple[type[ast.AST], ...]
    changes: Callable[[Any, Tree], Iterator[Change]]


def replace(span: Span, text: str, dropped: Sequence[ast.AST] = ()) -> Change:
    return Change(span, [Cut(span.start, span.end, text)], dropped)


def swap(tree: Tree, operand: ast.AST, old: str, new: str) -> Cut:
    """Swaps the operator that follows an operand."""
    start = tree.token_after(operand)
    return Cut(start, start + len(old), new)
