"""Ignores one more second in a call's `timeout`, or in a sleep. Dropping either is still a mutant."""

import ast

from ..candidates import Candidate, Subject
from ..nodes import Function, number_in
from .filter import Filter, argument_of

KEYWORDS = {"timeout", "connect_timeout", "read_timeout", "request_timeout", "socket_timeout"}
CALLEES = {"time.sleep", "asyncio.sleep", "asyncio.timeout"}


def holds(found: Candidate, tree: Subject) -> bool:
    # Zero tends to mean "never" or "at once".
    argument = argument_of(found, tree) if number_in(found.node) else None
    if argument is None:
        return False
    if argument.key in KEYWORDS:
        return argument.callee != "dict"
    # A `sleep` that is passed in is there for tests to watch.
    is_sleep = argument.callee == "sleep" and not _is_parameter("sleep", found.node, tree)
    return argument.key == 0 and (is_sleep or argument.callee in CALLEES)


def _is_parameter(name: str, place: ast.AST, tree: Subject) -> bool:
    scope = tree.scope[place]
    if isinstance(scope, Function | ast.Lambda):
        if any(isinstance(part, ast.arg) and part.arg == name for part in ast.iter_child_nodes(scope.args)):
            return True
    return scope is not tree.root and _is_parameter(name, scope, tree)


FILTER = Filter("wait-length", ("NumberLiteral",), holds)
