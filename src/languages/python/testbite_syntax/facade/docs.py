"""Docstrings and the comments that stand for them, each with the line on which its text starts."""

import ast
import re
import textwrap

from ..nodes import last_name
from ..tree import Tree
from ..wire import Json

NOT_PROSE = re.compile(
    r"\s*(?:!|-\*-|(?:TODO|FIXME|HACK|XXX|Copyright|SPDX|noqa)\b|(?:type|pylint|pragma|fmt|ruff|mypy):)"
)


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
    return _comments_above(tree, node, "#:")


def comment_above(tree: Tree, node: ast.stmt) -> Json | None:
    """Prose only: a single line of code makes it code that was commented out."""
    doc = _comments_above(tree, node, "#")
    lines = doc["text"].split("\n") if doc else []
    is_prose = any(re.search(r"\w\w", line) for line in lines)
    has_code = any(_is_code(line.strip()) for line in {*lines, *_joined_in_brackets(lines)})
    return doc if is_prose and not has_code and not any(map(NOT_PROSE.match, lines)) else None


def _joined_in_brackets(lines: list[str]) -> list[str]:
    """No single line of a long statement parses."""
    joined: list[str] = []
    for line in lines:
        is_open = joined and sum(map(joined[-1].count, "([{")) > sum(map(joined[-1].count, ")]}"))
        joined.append(f"{joined.pop()} {line}" if is_open else line)
    return joined


def _is_code(line: str) -> bool:
    if re.match(r"(?:def|class) \w+\s*[(:]|(?:elif|else|except|try|finally)\b.*:$|@\w|[\w.]+ = ", line):
        return True
    try:
        statements = ast.parse(f"{line} pass" if line.endswith(":") else line).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return not all(map(_reads_as_prose, statements))


def _reads_as_prose(statement: ast.stmt) -> bool:
    """A word parses too, and so do "Note: slow" and "Invariant: a = b"."""
    if isinstance(statement, ast.AnnAssign):
        return statement.value is None or not last_name(statement.target).islower()
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Name)


def _comments_above(tree: Tree, node: ast.stmt, mark: str) -> Json | None:
    block = tree.block(node)
    at = block.index(node)
    lines: list[str] = []
    row = tree.line(tree.start(node)) - 1
    floor = (block[at - 1].end_lineno or 0) if at else 0
    while row > floor:
        text = tree.text[tree.row_starts[row - 1] : tree.row_starts[row]]
        # One that is indented further ends the body before.
        if not text.lstrip().startswith(mark) or text.index(mark) != node.col_offset:
            break
        lines.insert(0, text.strip().removeprefix(mark).removeprefix(" "))
        row -= 1
    return {"line": row + 1, "text": "\n".join(lines)} if lines else None
