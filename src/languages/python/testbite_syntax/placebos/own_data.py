"""Tells whether the project's code can have had any part in a value."""

import ast
import re

from ..nodes import Definition, dotted_name, last_name, name_bound_by
from .assertions import assertion_at
from .body import Body
from .modules import Module

BUILT_INS = set(
    "abs all any bool bytes dict float frozenset int isinstance len list max min range round set sorted str sum"
    " tuple type".split()
)
MOCKS = re.compile(r"(^|\.)(Magic|Async|NonCallable)?Mock$")


def own_origin(module: Module, body: Body, values: list[ast.expr]) -> str | None:
    """`None` when the project's code may have had a part. Otherwise, the most that the values are made of."""
    stubs = _stubs_in(module, body)
    bound = {name_bound_by(node) for node in body.nodes}
    parameters = {node.arg for node in ast.walk(body.test.args) if isinstance(node, ast.arg)}
    pending: list[ast.AST] = list(values)
    followed: set[str] = set()
    origin = "constant"
    for node in pending:
        assertion = assertion_at(node.value if isinstance(node, ast.Expr) else node)
        if assertion:
            pending += assertion.operands
        elif _is_stubbed(module, node, stubs):
            origin = "mock"
        elif isinstance(node, ast.Call) and _makes_mock(node):
            origin = "mock"
            pending += [*node.args, *(keyword.value for keyword in node.keywords)]
        elif not isinstance(node, ast.Name):
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Global | Definition):
                return None
            pending += ast.iter_child_nodes(node)
        elif node.id in parameters or node.id not in bound:
            if node.id not in BUILT_INS or node.id in {*parameters, *module.imported, *module.defined}:
                return None
        elif node.id not in followed:
            followed.add(node.id)
            origin = "own-data" if origin == "constant" else origin
            bindings = [one for one in body.nodes if name_bound_by(one) == node.id]
            uses = [one for one in body.nodes if isinstance(one, ast.Name) and one.id == node.id]
            is_immutable = all(_is_set_to_constant(body.parent[one]) for one in bindings)
            pending += map(body.step_around, bindings if is_immutable else [*bindings, *uses])
    return origin


def _is_set_to_constant(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)


def _makes_mock(call: ast.Call) -> bool:
    return not isinstance(call.func, ast.Call) and MOCKS.search(ast.unparse(call.func)) is not None


def _is_stubbed(module: Module, node: ast.AST, stubs: set[str]) -> bool:
    if isinstance(node, ast.Attribute) and node.attr == "return_value":
        return ast.unparse(node.value) in stubs
    if not isinstance(node, ast.Call):
        return False
    name = ast.unparse(node.func)
    # After `from shop import price`, a patch of `shop.price` does not change what `price` is.
    return name in stubs or ("." in name and module.full_name(name) in stubs)


def _stubs_in(module: Module, body: Body) -> set[str]:
    """The functions, as they are written in a call, that the test has told what to return."""
    stubs: set[str] = set()
    if any(isinstance(node, ast.Attribute) and node.attr in ("side_effect", "stop", "undo") for node in body.nodes):
        return stubs
    patches = [node for node in reversed(body.test.decorator_list) if "patch" in dotted_name(node).split(".")]
    parameters = [node.arg for node in body.test.args.args if node.arg != "self"]
    stubs.update(
        name
        for name, node in zip(parameters, patches, strict=False)
        if isinstance(node, ast.Call) and _fixes_result(node)
    )
    for node in body.nodes:
        if isinstance(node, ast.Assign) and _is_literal(node.value):
            targets = [one for one in node.targets if isinstance(one, ast.Attribute) and one.attr == "return_value"]
            stubs.update(ast.unparse(target.value) for target in targets)
        elif isinstance(node, ast.Call) and _fixes_result(node):
            holder = body.parent[node]
            names = holder.targets if isinstance(holder, ast.Assign) else [getattr(holder, "optional_vars", None)]
            stubs.update(ast.unparse(name) for name in names if name)
            if _lasts_to_the_end(body, holder) and node.args:
                parts = [str(one.value) if isinstance(one, ast.Constant) else dotted_name(one) for one in node.args]
                stubs.add(module.full_name(".".join(parts[: 2 if last_name(node) == "object" else 1])))
    return stubs


def _fixes_result(call: ast.Call) -> bool:
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    is_mock = _makes_mock(call) or "patch" in dotted_name(call).split(".")
    return is_mock and "side_effect" not in given and "return_value" in given and _is_literal(given["return_value"])


def _lasts_to_the_end(body: Body, holder: ast.AST) -> bool:
    return isinstance(holder, ast.Expr) or (
        isinstance(holder, ast.withitem) and body.parent[holder] is body.test.body[-1]
    )


def _is_literal(value: ast.AST) -> bool:
    return not any(isinstance(node, ast.Name) for node in ast.walk(value))
