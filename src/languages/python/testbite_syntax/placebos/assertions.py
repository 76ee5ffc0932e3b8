"""Reads the assertions whose meaning is known: `assert`, and the methods of unittest and its mocks."""

import ast
import re
from typing import NamedTuple

from ..nodes import last_name

SAME = re.compile(r"assert(Equals?|Is|(Almost|Dict|List|Set|Tuple|Sequence|Count|MultiLine|Less|Greater)Equal)")
OF_ONE = re.compile(r"assert(False|IsNone|IsNotNone)")
OF_TWO = re.compile(r"assert(NotEqual|IsNot|(Not)?In|(Not)?IsInstance|Less|Greater)")
OF_MOCK = re.compile(r"assert_(not_)?(called|awaited|any_call|has_calls)\w*")


class Assertion(NamedTuple):
    claim: str
    """`truthy`, `equal`, `identical` or `other`."""
    operands: list[ast.expr]
    """What it looks at, less its message."""


def assertion_at(node: ast.AST) -> Assertion | None:
    if isinstance(node, ast.Assert):
        return _of_truth(node.test)
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return None
    name, owner = node.func.attr, node.func.value
    if OF_MOCK.fullmatch(name):
        return Assertion("other", [owner, *node.args, *(keyword.value for keyword in node.keywords)])
    if not isinstance(owner, ast.Name) or owner.id != "self" or not node.args:
        return None
    if name == "assertTrue":
        return _of_truth(node.args[0])
    if OF_ONE.fullmatch(name):
        return Assertion("other", node.args[:1])
    if len(node.args) < 2 or not (SAME.fullmatch(name) or OF_TWO.fullmatch(name)):
        return None
    if name == "assertIs":
        return Assertion("identical", node.args[:2])
    return Assertion("equal" if SAME.fullmatch(name) else "other", node.args[:2])


def present_in(check: ast.AST) -> ast.expr | None:
    """What the assertion is about, if any true value would satisfy it."""
    assertion = assertion_at(check)
    if not assertion:
        return None
    subject = assertion.operands[0]
    if assertion.claim != "truthy":
        return subject if isinstance(check, ast.Call) and last_name(check) == "assertIsNotNone" else None
    if isinstance(subject, ast.Compare) and isinstance(subject.ops[0], ast.IsNot | ast.NotEq):
        return subject.left if [*map(ast.unparse, subject.comparators)] == ["None"] else None
    return subject


def holds_for_any_error(check: ast.AST, handler: ast.ExceptHandler) -> bool:
    """Whether all that the handler can catch satisfies an assertion in it."""
    assertion = assertion_at(check)
    if not assertion or not handler.name or any(isinstance(node, ast.Assign) for node in ast.walk(handler)):
        return False
    caught = ast.unparse(handler.type) if handler.type else ""
    pairs = [f"{handler.name}, {name}" for name in (caught, "BaseException")]
    if isinstance(check, ast.Call) and last_name(check) == "assertIsInstance":
        return ", ".join(map(ast.unparse, assertion.operands)) in pairs
    subject = present_in(check)
    return subject is not None and ast.unparse(subject) in (handler.name, *(f"isinstance({pair})" for pair in pairs))


def _of_truth(test: ast.expr) -> Assertion:
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], ast.Eq | ast.Is):
        return Assertion("equal" if isinstance(test.ops[0], ast.Eq) else "identical", [test.left, *test.comparators])
    return Assertion("truthy", [test])
