"""The body of one test, and what stands between a check in it and the test runner."""

import ast
import re
from collections.abc import Iterator

from ..nodes import Function, dotted_name, last_name
from .assertions import holds_for_any_error

CATCHES_ASSERTIONS = {"Exception", "BaseException", "AssertionError"}
LOGS = re.compile(r"print|str|repr|(logging|_?log(ger)?|LOG(GER)?)\.\w+|traceback\.print_exc")


class Body:
    def __init__(self, test: Function) -> None:
        self.test = test
        self.nodes: list[ast.AST] = [*test.body]
        self.parent: dict[ast.AST, ast.AST] = dict.fromkeys(test.body, test)
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                self.nodes.append(child)
                self.parent[child] = node

    def ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each node with its parent, from this one up to the test."""
        while node is not self.test:
            yield node, self.parent[node]
            node = self.parent[node]

    def step_around(self, node: ast.AST) -> ast.AST:
        """The whole statement, so that a condition or a callback around the node counts too."""
        chain = [one for one, _ in self.ancestry(node)]
        return next(one for one in reversed(chain) if not _only_patches(one))

    def is_always_made(self, check: ast.AST) -> bool:
        if not all(isinstance(up, ast.Expr) or _only_patches(up) or up is self.test for _, up in self.ancestry(check)):
            return False
        returns = (node for node in self.nodes if isinstance(node, ast.Return))
        return not any(self._function_around(node) is self.test for node in returns)

    def why_unheard(self, check: ast.AST) -> str | None:
        # What `pytest.fail` and `pytest.raises` raise is no `Exception`.
        is_outcome = last_name(check) in ("fail", "raises", "warns") and not dotted_name(check).startswith("self.")
        caught = {"BaseException"} if is_outcome else CATCHES_ASSERTIONS
        if not isinstance(check, ast.Assert) and "assert" not in dotted_name(check) and last_name(check) != "fail":
            caught = caught - {"AssertionError"}
        for node, parent in self.ancestry(check):
            if _is_dead(node, parent):
                return "unreached"
            if isinstance(parent, ast.Try | ast.With) and node in parent.body and swallows(parent, caught):
                return "swallowed"
            if isinstance(parent, ast.With) and "subTest" in ast.unparse(parent.items[0]):
                caught = set()
            if isinstance(node, Function):
                return self._why_uncalled(node)
            if isinstance(node, ast.Lambda):
                return None
        return None

    def is_dropped_call(self, name: ast.AST) -> bool:
        """Whether this mention of a coroutine function makes a coroutine, or a task, that nothing waits for."""
        call = self.parent[name]
        if not isinstance(call, ast.Call) or call.func is not name:
            return False
        holder = self.parent[call]
        if isinstance(holder, ast.Call) and last_name(holder) in ("create_task", "ensure_future"):
            return dotted_name(holder).startswith("asyncio.") and isinstance(self.parent[holder], ast.Expr)
        return isinstance(holder, ast.Expr)

    def _why_uncalled(self, function: Function) -> str | None:
        if function.decorator_list or isinstance(self.parent[function], ast.ClassDef):
            return None
        uses = [node for node in self.nodes if isinstance(node, ast.Name) and node.id == function.name]
        if not uses:
            return "unreached"
        is_lost = isinstance(function, ast.AsyncFunctionDef) and all(map(self.is_dropped_call, uses))
        return "unawaited" if is_lost else None

    def _function_around(self, node: ast.AST) -> ast.AST:
        return next(parent for _, parent in self.ancestry(node) if isinstance(parent, Function))


def swallows(statement: ast.AST, caught: set[str]) -> bool:
    """Whether it takes an exception of one of these classes in silence."""
    if isinstance(statement, ast.With):
        managers = [item.context_expr for item in statement.items if last_name(item.context_expr) == "suppress"]
        return any(last_name(node) in caught for manager in managers for node in ast.walk(manager))
    if not isinstance(statement, ast.Try) or not caught:
        return False
    for handler in statement.handlers:
        names = {last_name(node) for node in ast.walk(handler.type)} if handler.type else {"BaseException"}
        steps = (step.value if isinstance(step, ast.Expr) else step for step in handler.body)
        telling = (step for step in steps if not holds_for_any_error(step, handler))
        if not all(_is_silent(node) for step in telling for node in ast.walk(step)):
            return False
        if names & caught:
            return True
    return False


def _only_patches(node: ast.AST) -> bool:
    """Any other `with` may take an exception, and so decide which of its statements run."""
    items = node.items if isinstance(node, ast.With) else []
    return bool(items) and all({"patch", "subTest"} & {*dotted_name(item.context_expr).split(".")} for item in items)


def _is_silent(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return LOGS.fullmatch(dotted_name(node)) is not None
    return not isinstance(node, ast.Raise | ast.Assert | ast.Assign | ast.AugAssign)


def _is_dead(node: ast.AST, parent: ast.AST) -> bool:
    block = getattr(parent, "body", None)
    if not isinstance(block, list) or node not in block:
        return False
    if any(isinstance(earlier, ast.Return) for earlier in block[: block.index(node)]):
        return True
    if isinstance(parent, ast.If | ast.While):
        return isinstance(parent.test, ast.Constant) and not parent.test.value
    return isinstance(parent, ast.For) and ast.unparse(parent.iter) in ("[]", "()", "range(0)")
