"""Finds the assertions that the language, or an earlier step of the test, has already made true."""

import ast

from ..nodes import dotted_name, last_name, name_bound_by
from .assertions import Assertion, assertion_at, holds_for_any_error, present_in
from .body import Body
from .modules import Module


def is_foregone(module: Module, body: Body, check: ast.AST, assertion: Assertion) -> bool:
    handlers = (up for _, up in body.ancestry(check) if isinstance(up, ast.ExceptHandler))
    if any(holds_for_any_error(check, handler) for handler in handlers) or _repeats_guard(body, check, assertion):
        return True
    subject = present_in(check)
    if isinstance(subject, ast.Call):
        name = ast.unparse(subject.func)
        if name == "callable" and subject.args:
            return _is_called_import(module, body, subject.args[0])
        return not _is_rebound(body, name) and (name == "type" or _is_coroutine_function(module, body, name))
    return subject is not None and _is_called_import(module, body, subject)


def _is_rebound(body: Body, name: str) -> bool:
    first = name.partition(".")[0]
    return any(name_bound_by(node) == first for node in body.nodes) or first in {arg.arg for arg in body.test.args.args}


def _is_coroutine_function(module: Module, body: Body, name: str) -> bool:
    if name.partition(".")[0] not in module.imported or "patch" in ast.unparse(body.test):
        return False
    return isinstance(module.library.function_for(module.full_name(name), module.file), ast.AsyncFunctionDef)


def _is_called_import(module: Module, body: Body, subject: ast.expr) -> bool:
    """That a function exists is no news once it has been called. Before that, it is a test of the exports."""
    name = ast.unparse(subject)
    if name != dotted_name(subject) or name.partition(".")[0] not in module.imported or _is_rebound(body, name):
        return False
    # An object that can be called, as a registry or a mock can, may have a truth of its own.
    is_bare = isinstance(body.parent[subject], ast.Assert) or last_name(body.parent[subject]) == "assertTrue"
    if is_bare and not module.library.function_for(module.full_name(name), module.file):
        return False
    calls = (node for node in body.nodes if isinstance(node, ast.Call) and node.lineno < subject.lineno)
    return any(ast.unparse(call.func) == name for call in calls)


def _repeats_guard(body: Body, check: ast.AST, assertion: Assertion) -> bool:
    """As in `if total == 1: assert total == 1`."""
    step = check if isinstance(check, ast.Assert) else body.parent[check]
    choice = body.parent.get(step)
    if not isinstance(choice, ast.If) or choice.body[0] is not step:
        return False
    if any(isinstance(node, ast.Call | ast.Await | ast.NamedExpr) for node in ast.walk(choice.test)):
        return False
    guard = assertion_at(ast.Assert(choice.test, None))
    return guard is not None and _spelled(guard) == _spelled(assertion)


def _spelled(assertion: Assertion) -> list[str]:
    return [assertion.claim, *map(ast.dump, assertion.operands)]
