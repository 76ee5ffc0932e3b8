"""Where a function lies, and the edit that makes it do nothing."""

import ast

from ..fitting import fit_foreign
from ..nodes import Definition, Function, after_docstring, is_idle, last_name
from ..tree import Span, Tree
from ..wire import Json, WriteSpan

ROLES = ("setter", "deleter")
# These fail unless their generator yields once, so that any call at all would seem to notice.
YIELDS_ONCE = {"contextmanager", "asynccontextmanager", "fixture"}


def is_stub(node: Function, *, in_protocol: bool) -> bool:
    """A signature that is there for types or for subclasses."""
    decorators = {last_name(decorator) for decorator in node.decorator_list}
    if any(name == "overload" or name.startswith("abstract") for name in decorators):
        return True
    match [statement for statement in node.body if not is_idle(statement)]:
        case [ast.Raise(exc=ast.expr() as error)]:
            return last_name(error) == "NotImplementedError"
        case []:
            return in_protocol
    return False


def role_of(node: Function) -> str | None:
    return next((name for name in map(last_name, node.decorator_list) if name in ROLES), None)


def body_of(tree: Tree, node: Function | ast.Lambda, write: WriteSpan) -> Json:
    start, end = tree.span(node)
    body: Json = {
        "at": start,
        "line": tree.line(start),
        "lines": {"first": tree.line(tree.start(node)), "last": tree.line(end)},
    }
    if isinstance(node, ast.Lambda):
        if not _is_none(node.body):
            span = tree.span(node.body)
            body["emptying"] = {"span": write(span), "replacement": fit_foreign(tree, span, node.body, "None")}
        return body
    if role_of(node):
        body["role"] = role_of(node)
    statements = after_docstring(node)
    nothing = _nothing(tree, node)
    if not all(_does_nothing(statement, nothing) for statement in statements):
        span = Span(tree.start(statements[0]), tree.span(statements[-1]).end)
        body["emptying"] = {"span": write(span), "replacement": fit_foreign(tree, span, statements[0], nothing)}
        first = _first_to_run(statements)
        if first:
            body["emptying"]["entryLine"] = tree.line(tree.span(first).start)
    return body


def _nothing(tree: Tree, node: Function) -> str:
    """A generator stays one, or a test that merely loops over it would fail."""
    if not any(isinstance(part, ast.Yield | ast.YieldFrom) and tree.scope[part] is node for part in ast.walk(node)):
        return "pass"
    return "yield" if YIELDS_ONCE.intersection(map(last_name, node.decorator_list)) else "return; yield"


def _does_nothing(statement: ast.stmt, nothing: str) -> bool:
    match statement:
        case ast.Return(value=value):
            return _is_none(value)
        case ast.Expr(value=ast.Yield(value=value)):
            return nothing == "yield" and _is_none(value)
    return is_idle(statement)


def _is_none(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value is None)


def _first_to_run(statements: list[ast.stmt]) -> ast.stmt | None:
    """The first that counts for line coverage."""
    for statement in statements:
        if "finalbody" in statement._fields:
            return _first_to_run(getattr(statement, "body", []))
        if not (isinstance(statement, Definition) or is_idle(statement)):
            return statement
    return None
