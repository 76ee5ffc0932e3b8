"""The literal in a function's `a = 0`, when every branch that follows assigns `a` again before anything reads it."""

import ast
from collections.abc import Iterable, Sequence
from typing import Literal

from ..candidates import Candidate, Subject
from ..nodes import READERS_OF_LOCALS, Function
from .rule import equivalence

# What statements do with the value: `kept` unless all their paths lose it, or one of them may read it.
Fate = Literal["read", "lost", "kept"]


def holds(found: Candidate, tree: Subject) -> bool:
    statement = tree.parent[found.node]
    name, owner = _assigned_by(statement), tree.parent[statement]
    # Only straight in the body: a loop, `try` or `with` around it could lead to a read by another way.
    if name is None or not isinstance(found.node, ast.Constant) or not isinstance(owner, Function):
        return False
    at = next(at for at, each in enumerate(owner.body) if each is statement)
    later = owner.body[at + 1 :]
    first_use = next((each for each in later if _mentions([each], name)), None)
    if not isinstance(first_use, ast.If | ast.Try) or _fate_in_all(later, name) != "lost":
        return False
    # An earlier mention may be a closure, which can read it at any time.
    return not _mentions(owner.body[:at], name) and not any(_exposes(node, name) for node in ast.walk(owner))


def _assigned_by(node: ast.AST) -> str | None:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr()):
            return name
    return None


def _mentions(roots: Iterable[ast.AST | None], name: str) -> int:
    return sum(type(node) is ast.Name and node.id == name for root in roots if root for node in ast.walk(root))


def _exposes(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.Global | ast.Nonlocal):
        return name in node.names
    # `super()` reads the first parameter without naming it.
    return (type(node) is ast.Name and node.id in READERS_OF_LOCALS) or (type(node) is ast.arg and node.arg == name)


def _fate_in_all(statements: Sequence[ast.stmt], name: str) -> Fate:
    for statement in statements:
        if (fate := _fate_in(statement, name)) != "kept":
            return fate
    return "kept"


def _fate_in(statement: ast.stmt, name: str) -> Fate:
    if isinstance(statement, ast.If):
        return "read" if _mentions([statement.test], name) else _either_of([statement.body, statement.orelse], name)
    if isinstance(statement, ast.Try):
        if _mentions([*statement.finalbody, *(handler.type for handler in statement.handlers)], name):
            return "read"
        return _either_of([statement.body + statement.orelse, *(each.body for each in statement.handlers)], name)
    mentions = _mentions([statement], name)
    if mentions == 0:
        return "lost" if isinstance(statement, ast.Return | ast.Raise) else "kept"
    return "lost" if mentions == 1 and _assigned_by(statement) == name else "read"


def _either_of(paths: list[list[ast.stmt]], name: str) -> Fate:
    fates = {_fate_in_all(path, name) for path in paths}
    return "read" if "read" in fates else "kept" if "kept" in fates else "lost"


RULE = equivalence("placeholder", ("BooleanLiteral", "NumberLiteral", "StringLiteral"), holds)
