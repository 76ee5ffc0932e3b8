"""A test file read alone, with no project around it: what its names import, and where they hold."""

import ast
import re
from functools import cached_property

from ..discovery import names_imported_by
from ..nodes import Definition, Function, dotted_name, last_name, name_bound_by
from ..tree import Span, Tree

Change = tuple[Span, str]

DEFINED_NAME = re.compile(r"(?:async[\s\\]+)?(?:def|class)[\s\\]+(\w+)")


def insertion(at: int, text: str) -> Change:
    return Span(at, at), text


def fixture_mark(node: ast.AST) -> ast.expr | None:
    marks = node.decorator_list if isinstance(node, Function) else []
    return next((mark for mark in marks if last_name(mark) == "fixture"), None)


def keyword_of(call: ast.AST | None, name: str) -> ast.expr | None:
    keywords = call.keywords if isinstance(call, ast.Call) else []
    return next((keyword.value for keyword in keywords if keyword.arg == name), None)


def string_in(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def is_given(parameter: ast.arg, function: Function) -> bool:
    """Whether the function's own decorators give it its value, so that it asks for no fixture."""
    return any(parameter.arg in ast.unparse(mark) or last_name(mark) == "given" for mark in function.decorator_list)


def is_autouse(node: ast.AST) -> bool:
    value = keyword_of(fixture_mark(node), "autouse")
    return value is not None and not (isinstance(value, ast.Constant) and not value.value)


class TestFile(Tree):
    @cached_property
    def imported(self) -> dict[str, str]:
        """The dotted name that each imported name stands for, in whatever scope. A relative one starts with dots."""
        pairs = [pair for node in self.nodes for pair in names_imported_by(node)]
        names = dict(pairs)
        if ("*", "hypothesis.*") in pairs:
            names = {"given": "hypothesis.given", "settings": "hypothesis.settings", **names}
        return names

    def full_name(self, node: ast.AST) -> str:
        """`pytest.mark.skip` for `mark.skip("why")`."""
        first, dot, rest = dotted_name(node).partition(".")
        return self.imported.get(first, first) + dot + rest

    @cached_property
    def _locals(self) -> set[tuple[ast.AST, str]]:
        shared = {
            (self.scope[node], name) for node in self.nodes if isinstance(node, ast.Global) for name in node.names
        }
        bound: set[tuple[ast.AST, str]] = set()
        for node in self.nodes:
            name = name_bound_by(node)
            scope = self.parent[self.parent[node]] if isinstance(node, ast.arg) else self.scope[node]
            if name and isinstance(scope, Function | ast.Lambda) and not self._is_in_comprehension(node):
                bound.add((scope, name))
        return bound - shared

    def _is_in_comprehension(self, node: ast.AST) -> bool:
        while isinstance(node, ast.Name | ast.Tuple):
            node = self.parent[node]
        return isinstance(node, ast.comprehension)

    def is_local(self, node: ast.Name) -> bool:
        scope = self.scope[node]
        while scope is not self.root and (scope, node.id) not in self._locals:
            scope = self.scope[scope]
        return scope is not self.root

    def values_of(self, target: ast.AST) -> list[ast.expr]:
        """What is assigned to a name or an attribute that is spelled the same, or returned by such a fixture."""
        name = dotted_name(target)
        values = []
        for node in self.nodes if name else []:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                values += [node.value] if name in map(dotted_name, targets) else []
            elif isinstance(node, ast.Return | ast.Yield) and node.value:
                scope = self.scope[node]
                values += [node.value] if fixture_mark(scope) and getattr(scope, "name", "") == name else []
        return values

    def name_span(self, node: Definition) -> Span:
        match = DEFINED_NAME.match(self.text, self.span(node).start)
        assert match
        return Span(*match.span(1))

    def margin(self, offset: int) -> str | None:
        """The indentation before an offset. None when code precedes it on its line."""
        before = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return None if before.strip() else before

    def appended(self, last: ast.AST, items: list[str]) -> Change:
        """Adds to a list after its last item, on lines of their own if that has one."""
        span = self.span(last)
        margin = self.margin(span.start)
        gap = " " if margin is None else f"\n{margin}"
        return insertion(span.end, "".join(f",{gap}{item}" for item in items))
