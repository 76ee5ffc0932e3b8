"""Cuts a file into the pieces that ids are made of, leaving out all that a formatter or a newer Python may change."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from .nodes import Definition, is_interpolated
from .tree import Span, Tree

UNSAID = {"ctx", "kind", "simple", "type_comment", "type_ignores", "type_params", "annotation", "returns", "str"}
BLOCKS = {"body", "orelse", "finalbody", "handlers", "cases"}
COLLECTIONS = (ast.List, ast.Set, ast.Dict)


class PieceList(NamedTuple):
    """As `PieceList` in pieces.ts."""

    kind: str
    name: str | None
    span: Span | None
    pieces: list[int]


class Piece(NamedTuple):
    head: str
    lists: list[PieceList]


class Pieces:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: list[Sequence[object]] = [[tree.root]]
        self.seats: dict[ast.AST, tuple[int, int]] = {}
        """Where a node stands: in which piece, and how far into its head."""
        # Each piece adds those inside it to the roots.
        self.all = [self._cut(at, roots) for at, roots in enumerate(self._roots)]

    def _cut(self, at: int, roots: Sequence[object]) -> Piece:
        words: list[str] = []
        lists: list[PieceList] = []
        # Not recursion, because a long `a + b + ...` is as deep as it is long.
        stack = list(roots)
        while stack:
            node = stack.pop()
            if not isinstance(node, ast.AST):
                words.append(hex(node) if type(node) is int else ascii(node))
                continue
            self.seats[node] = (at, len(words))
            words.append(type(node).__name__)
            if isinstance(node, COLLECTIONS) and self._has_entries(node):
                entries = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else zip(node.elts)
                lists.append(PieceList("entries", None, self._tree.span(node), [*map(self._add, entries)]))
                continue
            for field in node._fields:
                value = getattr(node, field, None)
                if field in UNSAID or value is None:
                    continue
                if type(value) is not list:
                    stack += (value, field)
                elif field in BLOCKS:
                    lists.append(self._block(node, field, value))
                elif items := _items(node, value):
                    stack += (*items, len(items), field)
        return Piece(" ".join(words), lists)

    def _has_entries(self, node: ast.AST) -> bool:
        """A row of a table has no name but its content, so it stays whole."""
        return node not in self._tree.interpolated and not isinstance(self._tree.parent[node], ast.List | ast.Set)

    def _block(self, node: ast.AST, field: str, block: list[ast.AST]) -> PieceList:
        members = [member for member in block if not _is_prose(member)]
        pieces = [self._add([member]) for member in members]
        span = None
        if members and field != "cases":
            span = Span(self._tree.span(members[0]).start, self._tree.span(members[-1]).end)
        if isinstance(node, Definition):
            return PieceList("definition", self._tree.names[node], span, pieces)
        is_elif = field == "orelse" and len(members) == 1 and isinstance(members[0], ast.If)
        is_plain = is_elif or isinstance(node, ast.Module) or hasattr(node, "handlers")
        return PieceList("plain" if is_plain else "branch", None, span, pieces)

    def _add(self, roots: Sequence[object]) -> int:
        self._roots.append(roots)
        return len(self._roots) - 1


def _items(node: ast.AST, items: list[object]) -> Sequence[object]:
    if is_interpolated(node):
        return [item for item in items if not (isinstance(item, ast.Constant) and item.value == "")]
    # A formatter puts a long `del a, b` in brackets, which makes it a tuple.
    if isinstance(node, ast.Delete) and len(items) == 1 and isinstance(items[0], ast.Tuple):
        return items[0].elts
    return items


def _is_prose(node: ast.AST) -> bool:
    """Docstrings are laid out anew, and imports sorted."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
    return isinstance(node, ast.Import | ast.ImportFrom)
