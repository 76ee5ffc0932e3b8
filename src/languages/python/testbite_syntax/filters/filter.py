"""What a filter is, and a question that several of them ask."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from ..candidates import Candidate, Subject
from ..nodes import dotted_name


class Filter(NamedTuple):
    name: str
    """As in noise.ts, which has the reasons."""
    operators: tuple[str, ...]
    """Those whose edits it is asked about."""
    holds: Callable[[Candidate, Subject], bool]


class Argument(NamedTuple):
    callee: str
    key: str | int | None
    """Its keyword, or its position."""
    value: ast.AST

    @property
    def function(self) -> str:
        return self.callee.rpartition(".")[2]


def argument_of(found: Candidate, tree: Subject) -> Argument | None:
    """The argument that an edit drops, or whose whole value it changes."""
    return as_argument(found.dropped[0] if found.operator == "KeywordArgument" else found.node, tree)


def as_argument(node: ast.AST, tree: Subject) -> Argument | None:
    if isinstance(tree.parent[node], ast.keyword):
        node = tree.parent[node]
    call = tree.parent[node]
    if not isinstance(call, ast.Call) or call.func is node:
        return None
    # The last argument of `lru_cache()(f)(30)` is not the cache's.
    callee = "" if isinstance(call.func, ast.Call) else dotted_name(call.func)
    if isinstance(node, ast.keyword):
        return Argument(callee, node.arg, node.value)
    return Argument(callee, next(at for at, each in enumerate(call.args) if each is node), node)
