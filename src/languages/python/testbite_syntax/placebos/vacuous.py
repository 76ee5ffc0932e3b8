"""Finds the assertions that run and are heard, yet hold whatever the code returns."""

import ast
import re

from ..nodes import last_name, name_bound_by
from .assertions import assertion_at
from .body import Body
from .foregone import is_foregone
from .modules import Module
from .own_data import own_origin

# A mock answers any method with another mock, so these, which lack `assert_`, are always true.
MISSPELT = re.compile(r"called_(once|with|once_with)|not_called")


def why_vacuous(module: Module, body: Body, check: ast.AST) -> str | None:
    assertion = assertion_at(check)
    if not assertion:
        return None
    claim, operands = assertion
    if (claim == "truthy" and _is_truthy(operands[0])) or is_foregone(module, body, check, assertion):
        return "constant"
    origin = own_origin(module, body, operands)
    sameness = _sameness_of(body, *operands) if claim in ("equal", "identical") else None
    # That two calls give the very same object is worth checking.
    if sameness == "itself" or (sameness and claim == "equal"):
        return origin or sameness
    if _is_met_by_test(body, check):
        return "mock"
    # On a path that is not always taken, an assertion that is always false is a check.
    return origin if body.is_always_made(check) else None


def _is_truthy(value: ast.expr) -> bool:
    if isinstance(value, ast.BoolOp):
        return (any if isinstance(value.op, ast.Or) else all)(map(_is_truthy, value.values))
    if isinstance(value, ast.Tuple | ast.List | ast.Set):
        return any(not isinstance(item, ast.Starred) for item in value.elts)
    if isinstance(value, ast.Constant):
        return bool(value.value)
    if isinstance(value, ast.JoinedStr):
        return any(isinstance(part, ast.Constant) for part in value.values)
    if isinstance(value, ast.Compare):
        return last_name(value.left) == "len" and ast.unparse(value) == f"{ast.unparse(value.left)} >= 0"
    if isinstance(value, ast.Call):
        is_object = last_name(value) == "isinstance" and ast.unparse(value).endswith(", object)")
        return is_object or (isinstance(value.func, ast.Attribute) and MISSPELT.fullmatch(value.func.attr) is not None)
    return isinstance(value, ast.Lambda | ast.GeneratorExp)


def _is_met_by_test(body: Body, check: ast.AST) -> bool:
    """Whether the test has itself made the call that it expects of a mock."""
    asked = check.test if isinstance(check, ast.Assert) else check
    if last_name(asked) not in ("called", "assert_called", "assert_called_with", "assert_any_call"):
        return False
    # `send.assert_called_with(1)` expects `send(1)`, and `send.called` whatever starts with `send(`.
    expected = re.sub(r"\.(assert_called\(\)|called)$", "(", ast.unparse(asked)).replace(f".{last_name(asked)}(", "(")
    earlier = [ast.unparse(step) for step in body.test.body if step.lineno < getattr(check, "lineno", 0)]
    if last_name(asked) == "assert_called_with":
        earlier = earlier[-1:]
    return any(text.startswith(expected) for text in earlier) and "reset" not in "".join(earlier)


def _sameness_of(body: Body, one: ast.expr, other: ast.expr) -> str | None:
    left, right = _value_of(body, one), _value_of(body, other)
    if left is right:
        return "itself"
    if type(left) is not type(right) or ast.dump(left) != ast.dump(right):
        return None
    if ast.dump(one) == ast.dump(other) and not any(isinstance(node, ast.Call | ast.Await) for node in ast.walk(one)):
        # A property may give something new each time.
        return "itself" if isinstance(one, ast.Name) else "repeated"
    # Two objects that are made alike are there to try their `__eq__`, and `id` asks for the very same one.
    if not isinstance(left, ast.Call) or last_name(left)[:1].isupper() or last_name(left) == "id":
        return None
    # Anything else that the test does could come between the two, and make them differ.
    inside = {*ast.walk(left), *ast.walk(right)}
    effects = (node for node in body.nodes if isinstance(node, ast.Call) or _stores_elsewhere(node))
    return "repeated" if all(node in inside or assertion_at(node) for node in effects) else None


def _stores_elsewhere(node: ast.AST) -> bool:
    is_target = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
    return is_target or isinstance(node, ast.AugAssign)


def _value_of(body: Body, value: ast.expr) -> ast.expr:
    """Looks through the variables that the test sets once."""
    if not isinstance(value, ast.Name):
        return value
    holders = [body.parent[node] for node in body.nodes if name_bound_by(node) == value.id]
    if len(holders) != 1 or not isinstance(holder := holders[0], ast.Assign) or holder.lineno >= value.lineno:
        return value
    return _value_of(body, holder.value) if isinstance(holder.targets[0], ast.Name) else value
