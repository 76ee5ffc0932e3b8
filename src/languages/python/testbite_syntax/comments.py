"""A file's comments, and the lines that mutmut's `# pragma: no mutate` covers."""

import ast
import io
import re
import tokenize
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from .candidates import Candidate
from .nodes import Function
from .problem import Problem
from .tree import Span, Tree

MAY_HAVE_DIRECTIVES = re.compile(r"no mutate|(?:testbite|Stryker)[ \t]+(?:disable|restore)")
PRAGMA = re.compile(r"#\s*pragma:.*?\bno mutate\b(?:[:\s]\s*(block|start|end)\b)?")


class Comment(NamedTuple):
    text: str
    span: Span
    is_alone: bool


def directives_in(tree: Tree) -> list[Comment]:
    """All its comments, or none if none can be meant for testbite, since tokenizing costs more than parsing."""
    return comments_in(tree) if MAY_HAVE_DIRECTIVES.search(tree.text) else []


def comments_in(tree: Tree) -> list[Comment]:
    comments = []
    for token in tokenize.generate_tokens(io.StringIO(tree.text, newline=None).readline):
        if token.type == tokenize.COMMENT:
            row = token.start[0]
            line = tree.text[tree.row_starts[row - 1] : tree.row_starts[row]].rstrip("\r\n")
            end = tree.row_starts[row - 1] + len(line)
            comments.append(Comment(token.string, Span(end - len(token.string), end), line.lstrip() == token.string))
    return comments


def under_pragma(tree: Tree, comments: list[Comment]) -> Callable[[Candidate], bool]:
    lines = _pragma_lines(tree, comments)

    def holds(found: Candidate) -> bool:
        if tree.line(found.focus.start) in lines:
            return True
        starts = map(tree.start, found.dropped) if isinstance(found.node, Function) else [found.span.start]
        return all(tree.line(start) in lines for start in starts)

    return holds if lines else lambda _: False


def _pragma_lines(tree: Tree, comments: list[Comment]) -> set[int]:
    pragmas = [(comment, match[1]) for comment in comments if (match := PRAGMA.search(comment.text))]
    if not pragmas:
        return set()
    statements = sorted((node for node in tree.nodes if isinstance(node, ast.stmt)), key=tree.start)
    lines: set[int] = set()
    opened = None
    for comment, form in pragmas:
        line = tree.line(comment.span.start)
        lines.add(line)
        if form == "start":
            if opened is not None:
                raise Problem("pragma", line, f"a range starts inside the one from line {opened}")
            opened = line
        elif form == "end":
            if opened is None:
                raise Problem("pragma", line, "a range ends that has not started")
            lines.update(range(opened, line))
            opened = None
        elif form == "block":
            start, end = _block_under(tree, comment, statements)
            lines.update(range(tree.line(start), tree.line(end) + 1))
    if opened is not None:
        raise Problem("pragma", opened, "a range starts that never ends")
    return lines


def _block_under(tree: Tree, comment: Comment, statements: list[ast.stmt]) -> Span:
    at = comment.span.start
    following = bisect_left(statements, at, key=tree.start)
    if not comment.is_alone:
        line = tree.line(at)
        first = bisect_left(statements, line, key=lambda node: tree.line(tree.start(node)))
        # The outermost statement that starts on this line, or else the one whose header goes on to it.
        owner = statements[min(first, following - 1)]
        if tree.line(tree.span(owner).end) >= line:
            return Span(tree.start(owner), tree.span(owner.body[-1] if isinstance(owner, ast.If) else owner).end)
    if following == len(statements):
        return comment.span
    # At the top of a body, or after `else:`, `except …:` or `case …:`.
    return Span(at, tree.span(tree.block(statements[following])[-1]).end)
