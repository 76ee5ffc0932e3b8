"""A parsed file: its nodes, how they are related, and where they lie in the text."""

import ast
import re
import sys
from bisect import bisect_right
from functools import cached_property
from typing import Any, NamedTuple

from .nodes import Definition, is_interpolated
from .problem import Problem

Scope = Definition | ast.Lambda

# These carry no position, and the parser shares one instance of each among all their parents.
SHARED = (ast.expr_context, ast.operator, ast.boolop, ast.cmpop, ast.unaryop)
# To Python, unlike git, a lone carriage return ends a line too.
LINE_END = re.compile(r"\r\n?|\n")
SPACE = r"(?:\s|\\|#[^\r\n]*(?![^\r\n]))"
BEFORE_TOKEN = re.compile(rf"(?:{SPACE}|\))*")


class Span(NamedTuple):
    start: int
    end: int


class Tree:
    def __init__(self, text: str) -> None:
        self.text = text
        self.root = _parse(text)
        self.row_starts = [0, *(end.end() for end in LINE_END.finditer(text)), len(text)]
        self._line_starts = [0, *(end.end() for end in re.finditer(r"\n", text))]
        self._is_ascii = text.isascii()
        self._columns: dict[int, list[int]] = {}
        self.nodes: list[ast.AST] = [self.root]
        """Parents before their children."""
        self.parent: dict[ast.AST, ast.AST] = {}
        self.field: dict[ast.AST, str] = {}
        """The field of its parent that holds a node."""
        self.scope: dict[ast.AST, ast.AST] = {self.root: self.root}
        """The module, class, function or lambda whose body holds a node."""
        self.interpolated: set[ast.AST] = set()
        """What lies inside an f-string."""
        for node in self.nodes:
            self._add_children(node)

    def _add_children(self, node: ast.AST) -> None:
        is_inside = node in self.interpolated or is_interpolated(node)
        for field in node._fields:
            value = getattr(node, field, None)
            for child in value if type(value) is list else (value,):
                if isinstance(child, ast.AST) and not isinstance(child, SHARED):
                    self.nodes.append(child)
                    self.parent[child] = node
                    self.field[child] = field
                    self.scope[child] = node if field == "body" and isinstance(node, Scope) else self.scope[node]
                    if is_inside:
                        self.interpolated.add(child)

    def has_position(self, node: ast.AST) -> bool:
        """Before 3.12 the positions inside an f-string are often wrong."""
        return hasattr(node, "col_offset") and (sys.version_info >= (3, 12) or node not in self.interpolated)

    def offset(self, row: int, utf8_column: int) -> int:
        start = self.row_starts[row - 1]
        if self._is_ascii:
            return start + utf8_column
        if row not in self._columns:
            line = self.text[start : self.row_starts[row]] + "\n"
            self._columns[row] = [column for column, char in enumerate(line) for _ in char.encode()]
        return start + self._columns[row][utf8_column]

    def span(self, node: Any) -> Span:
        return Span(self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno, node.end_col_offset))

    def start(self, statement: ast.AST) -> int:
        """Where a statement starts, its decorators included."""
        if not (isinstance(statement, Definition) and statement.decorator_list):
            return self.span(statement).start
        row = statement.decorator_list[0].lineno
        while not self.text[self.row_starts[row - 1] : self.row_starts[row]].lstrip().startswith("@"):
            row -= 1
        return self.text.index("@", self.row_starts[row - 1])

    def token_after(self, node: ast.AST) -> int:
        """Where the operator or comma that follows an operand starts."""
        return self.skip(BEFORE_TOKEN, self.span(node).end)

    def skip(self, pattern: re.Pattern[str], offset: int) -> int:
        match = pattern.match(self.text, offset)
        return match.end() if match else offset

    def line(self, offset: int) -> int:
        """As git counts."""
        return bisect_right(self._line_starts, offset)

    def lines(self, node: ast.AST) -> dict[str, int]:
        """Its decorators included."""
        return {"first": self.line(self.start(node)), "last": self.line(self.span(node).end)}

    def block(self, statement: ast.AST) -> list[ast.stmt]:
        siblings: list[ast.stmt] = getattr(self.parent[statement], self.field[statement])
        return siblings

    @cached_property
    def names(self) -> dict[ast.AST, str]:
        """Of each scope, as a reader would say it: `Cart.add`. A lambda goes by what holds it."""
        names: dict[ast.AST, str] = {self.root: ""}
        for node in self.nodes:
            if isinstance(node, Definition):
                names[node] = f"{names[self.scope[node]]}.{node.name}".lstrip(".")
            elif isinstance(node, ast.Lambda):
                names[node] = names[self.scope[node]]
        return names


def _parse(text: str) -> ast.Module:
    try:
        # The parser alone lets through such errors as `return` outside a function.
        compile(text, "<source>", "exec", dont_inherit=True)
        return ast.parse(text)
    except SyntaxError as error:
        raise Problem("syntax", error.lineno or 1, error.msg) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise Problem("syntax", 1, str(error) or "it is nested too deeply") from None
