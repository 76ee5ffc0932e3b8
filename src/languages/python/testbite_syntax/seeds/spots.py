"""Where a mutant lies: the lines that show that it has run, the literals around it, and the names that lead to it."""

import ast
import functools
import re
from bisect import bisect_right
from typing import Any, NamedTuple

from ..nodes import Definition, Function, after_docstring, name_bound_by
from ..tree import Span, Tree
from .bounds import is_of_literals
from .terms import literal_term

MOST_CONSTANTS = 12
LONGEST_CONSTANT = 40
# Code about these shows its faults only on values that it does not hold itself.
HINTS: list[tuple[re.Pattern[str], str | float]] = [
    (re.compile(r"ascii|utf|latin|unicode", re.IGNORECASE), "é"),
    (re.compile(r"round|quantize|\.\df\b"), 1.2345),
]


class Spot(NamedTuple):
    #: The lines of its statement, and for a default or a constant those that use it.
    lines: list[int]
    uses: list[int]
    #: The lines of the function around it.
    near: list[int]
    is_in_body: bool
    is_raise: bool
    constants: list[Any]
    #: The calls of literals around it, nearest first.
    calls: list[ast.Call]
    #: The definitions around it, outermost first, or the name that it is assigned to.
    names: list[str]


def spot_of(tree: Tree, span: Span, replacement: str) -> Spot:
    holders = [node for node in tree.nodes if isinstance(node, ast.stmt) and _holds(tree, node, span)]
    statement = holders[-1] if holders else tree.root
    functions = [node for node in holders if isinstance(node, Function) and tree.start(node.body[0]) <= span.start]
    own = range(_row(tree, span.start), _row(tree, span.end) + 1)
    body = getattr(statement, "body", None)
    if isinstance(statement, ast.stmt) and not (body and tree.start(body[0]) <= span.start):
        last = max(body[0].lineno - 1, statement.lineno) if body else statement.end_lineno or statement.lineno
        own = range(_row(tree, tree.start(statement)), max(last + 1, own.stop))
    names = [node.name for node in holders if isinstance(node, Definition)]
    users: list[ast.AST] = []
    if isinstance(statement, Definition) and not functions:
        users = list(after_docstring(statement))
    elif not functions:
        assigned = [name for part in ast.walk(statement) if (name := name_bound_by(part))]
        names += assigned[:1]
        users = _users_of(tree, set(assigned))
    around = functions[:1] or [node for node in holders if isinstance(node, Definition)][-1:]
    nearby = _nearby(tree, span, replacement, [*(around or [statement]), *(tree.parent[node] for node in users)])
    return Spot(
        list(own),
        sorted({row for node in users for row in _rows_of(node)}),
        [row for node in around for row in _rows_of(node)],
        bool(functions),
        isinstance(statement, ast.Raise),
        _constants(nearby),
        [node for node in nearby if isinstance(node, ast.Call) and is_of_literals(node)],
        names,
    )


def _holds(tree: Tree, node: ast.stmt, span: Span) -> bool:
    return tree.start(node) <= span.start and span.end <= tree.span(node).end


def _row(tree: Tree, offset: int) -> int:
    return bisect_right(tree.row_starts, offset, hi=len(tree.row_starts) - 1)


def _rows_of(node: Any) -> range:
    return range(node.lineno, node.end_lineno + 1)


def _mention(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
        return node.id if isinstance(node, ast.Name) else node.attr
    return None


def _users_of(tree: Tree, names: set[str]) -> list[ast.AST]:
    return [node for node in tree.nodes if _mention(node) in names and tree.has_position(node)]


def _nearby(tree: Tree, span: Span, replacement: str, around: list[ast.AST]) -> list[ast.AST]:
    """Nearest first. A name stands for what the module or a class assigns to it."""
    assigned = {
        name_bound_by(target): node.value
        for node in tree.nodes
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and not isinstance(tree.scope[node], Function)
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
    }
    placed: list[tuple[int, ast.AST]] = []
    for node in (part for root in around for part in ast.walk(root) if tree.has_position(part)):
        start, end = tree.span(node)
        is_prose = isinstance(tree.parent.get(node), ast.Expr | ast.JoinedStr)
        distance = max(span.start - end, start - span.end, 0)
        value = assigned.get(_mention(node) or "")
        placed += [(distance, part) for part in (ast.walk(value) if value else [] if is_prose else [node])]
    if replacement.replace(".", "", 1).isdigit():
        placed.append((1, ast.Constant(float(replacement) if "." in replacement else int(replacement))))
    placed += [(0, ast.Constant(value)) for sign, value in HINTS if sign.search(tree.text, span.start - 40, span.end)]
    return [node for _, node in sorted(placed, key=lambda pair: pair[0])]


def _constants(nearby: list[ast.AST]) -> list[Any]:
    terms = map(literal_term, nearby)
    fit = {
        (term["kind"], term["value"]): term
        for term in terms
        if term and term["kind"] != "boolean" and len(str(term["value"])) <= LONGEST_CONSTANT
    }
    return list(fit.values())[:MOST_CONSTANTS]


def callers_of(tree: Tree, names: list[str]) -> list[list[str]]:
    """The functions and methods of the file that lead to these names, nearest first, each as its own list of names."""
    mentions = _mentions_in(tree)
    found = [names]
    for known in found:
        # A constructor or an operator is reached by way of its class.
        is_method = tuple(known[:2]) in mentions and not known[:2][-1].endswith("__")
        leads = set(known[:2][-1:] if is_method else known[:2])
        found += [list(path) for path, named in mentions.items() if leads & named and list(path) not in found]
    return found


@functools.lru_cache(maxsize=8)
def _mentions_in(tree: Tree) -> dict[tuple[str, ...], set[str | None]]:
    return {
        tuple(tree.names[node].split(".")): {_mention(part) for part in ast.walk(node)}
        for node in tree.nodes
        if isinstance(node, Function) and not isinstance(tree.scope[node], Function)
    }
