"""Splits a test file into parts, and finds which of them need which."""

import ast
import re
import sys
from dataclasses import dataclass, field

from ..discovery import is_test
from ..nodes import Definition, Function, dotted_name, last_name, name_bound_by
from ..tree import Span
from .file import Change, TestFile, fixture_mark, insertion, is_autouse, keyword_of, string_in

# A runner looks these up by name.
HOOK = re.compile(
    r"(?:async)?(?:set_?up|tear_?down).*|pytest(?:mark|_\w+)|load_tests|__\w+__|maxDiff|fixtures|databases|client_class",
    re.IGNORECASE,
)
TOOLS = {*sys.stdlib_module_names, "pytest", "hypothesis", "mock", "pytest_asyncio"}
HAS_EFFECT = re.compile(r"start|setup|setdefault|register\w*|load_profile|importorskip")
NAMES_FIXTURES = ("usefixtures", "getfixturevalue", "lazy_fixture", "lf", "parametrize")


@dataclass
class Part:
    span: Span
    role: str
    shape: str
    parent: int | None
    needs: set[int] = field(default_factory=set)
    filler: str | None = None
    test: dict[str, object] | None = None
    numbering: list[Change] = field(default_factory=list)


class Splitter:
    def __init__(self, file: TestFile) -> None:
        self.parts: list[Part] = []
        self._file = file
        self._owners: dict[ast.AST, int] = {}
        self._globals: dict[str, list[int]] = {}
        self._members: dict[str, list[int]] = {}
        self._fixtures: dict[str, list[int]] = {}
        self._suites: set[int] = set()
        self._classes = {node.name: node for node in file.root.body if isinstance(node, ast.ClassDef)}
        self._add_all(file.root.body, None, [])
        for node in file.nodes[1:]:
            self.parts[self.index_at(node)].needs.update(self._meant_by(node))
        self._link_heirs()
        self._keep_effects()

    def index_at(self, node: ast.AST) -> int:
        """Of the innermost part that holds a node."""
        while node not in self._owners:
            node = self._file.parent[node]
        return self._owners[node]

    def _add(self, node: ast.AST, role: str, shape: str, parent: int | None) -> int:
        self._owners[node] = len(self.parts)
        self.parts.append(Part(Span(self._file.start(node), self._file.span(node).end), role, shape, parent))
        return len(self.parts) - 1

    def _add_all(self, body: list[ast.stmt], parent: int | None, classes: list[ast.ClassDef]) -> None:
        for node in body:
            shares_line = any(
                other is not node and other.lineno <= (node.end_lineno or 0) and node.lineno <= (other.end_lineno or 0)
                for other in body
            )
            is_alone = not shares_line and self._file.margin(self._file.start(node)) is not None
            at = self._add(node, self._role_of(node, classes) if is_alone else "fixed", "statement", parent)
            names = self._members if classes else self._globals
            if isinstance(node, ast.Import | ast.ImportFrom) and self.parts[at].role != "fixed":
                for alias in node.names:
                    own = self._add(alias, "spare", "item", at)
                    for table in (names, self._fixtures):
                        table.setdefault(name_bound_by(alias) or "", []).append(own)
                continue
            for name in names_bound_by(node):
                names.setdefault(name, []).append(at)
            if isinstance(node, Function) and (mark := fixture_mark(node)):
                self._fixtures.setdefault(string_in(keyword_of(mark, "name")) or node.name, []).append(at)
            elif isinstance(node, Function) and self.parts[at].role == "test":
                self._describe(self.parts[at], node, classes)
            elif isinstance(node, ast.ClassDef) and self._is_suite(node):
                self.parts[at].filler = "pass"
                self._suites.add(at)
                self._add_all(node.body, at, [*classes, node])
            elif isinstance(node, ast.If | ast.For | ast.With) and self._holds_tests(node):
                self.parts[at].filler = "pass"
                self._add_all(node.body, at, classes)

    def _describe(self, part: Part, node: Function, classes: list[ast.ClassDef]) -> None:
        docstring = ast.get_docstring(node)
        part.test = {"name": node.name, "suites": [one.name for one in classes]}
        if docstring:
            part.test["docstring"] = docstring
        part.numbering = [insertion(self._file.name_span(node).end, "_#")]

    def _role_of(self, node: ast.stmt, classes: list[ast.ClassDef]) -> str:
        if isinstance(node, ast.Import | ast.ImportFrom):
            return "fixed" if node.names[0].name == "*" or getattr(node, "module", "") == "__future__" else "spare"
        if isinstance(node, Function) and is_test(node.name, node):
            return "test"
        if isinstance(node, ast.If | ast.For | ast.With):
            return "spare" if self._holds_tests(node) else "fixed"
        names = names_bound_by(node) if isinstance(node, Definition | ast.Assign | ast.AnnAssign) else []
        if not names or any(map(HOOK.fullmatch, names)) or is_autouse(node):
            return "fixed"
        if classes:
            # A base that is not in this file may look up any member.
            return "used" if all(map(self._is_known, self._lineage(classes[-1]))) else "fixed"
        if isinstance(node, ast.ClassDef):
            return "spare" if self._is_suite(node) or not (node.bases or node.decorator_list) else "used"
        if isinstance(node, Function):
            return "spare" if not node.decorator_list or fixture_mark(node) else "used"
        calls = [last_name(call) for call in ast.walk(node) if isinstance(call, ast.Call)]
        if any(map(HAS_EFFECT.fullmatch, calls)):
            return "fixed"
        return "used" if calls else "spare"

    def _lineage(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """The class and its bases in this file."""
        bases = [self._classes.get(dotted_name(base)) for base in node.bases]
        return [node, *(one for base in bases if base and base.lineno < node.lineno for one in self._lineage(base))]

    def _is_known(self, node: ast.ClassDef) -> bool:
        names = map(self._file.full_name, node.bases)
        return all(
            name in self._classes or name == "object" or name.startswith(("unittest.", "django.test."))
            for name in names
        )

    def _is_suite(self, node: ast.ClassDef) -> bool:
        """With a class that only lends its tests to others. A runner collects no other."""

        def is_collected(one: ast.ClassDef) -> bool:
            bases = [dotted_name(base) for own in self._lineage(one) for base in own.bases]
            is_foreign = any(base not in self._classes and "test" in base.lower() for base in bases)
            return one.name.startswith("Test") or one.name.endswith(("Test", "Tests")) or is_foreign

        heirs = [node, *(one for one in self._classes.values() if node in self._lineage(one))]
        return any(map(is_collected, heirs)) and any(map(self._holds_tests, self._lineage(node)))

    def _holds_tests(self, node: ast.ClassDef | ast.If | ast.For | ast.With) -> bool:
        return not getattr(node, "orelse", None) and any(
            (isinstance(one, Function) and is_test(one.name, one))
            or (isinstance(one, ast.ClassDef) and self._is_suite(one))
            or (isinstance(one, ast.If | ast.For | ast.With) and self._holds_tests(one))
            for one in node.body
        )

    def _meant_by(self, node: ast.AST) -> list[int]:
        file = self._file
        if isinstance(node, ast.Name) and not file.is_local(node):
            members = self._members.get(node.id, []) if isinstance(file.scope[node], ast.ClassDef) else []
            return self._globals.get(node.id, []) + self._in_reach(node, members)
        if isinstance(node, ast.Attribute):
            return self._in_reach(node, self._members.get(node.attr, []))
        if isinstance(node, ast.arg):
            return self._in_reach(node, self._fixtures.get(node.arg, []))
        text = string_in(node)
        if text is None:
            return []
        holder = node
        while isinstance(holder, ast.Constant | ast.List | ast.Tuple | ast.Subscript | ast.BinOp):
            role, holder = file.field[holder], file.parent[holder]
        if role in ("annotation", "returns"):
            return [at for word in re.findall(r"\w+", text) for at in self._globals.get(word, [])]
        if isinstance(holder, ast.Call) and last_name(holder) in (*NAMES_FIXTURES, "getattr"):
            return self._in_reach(node, self._fixtures.get(text, []) + self._members.get(text, []))
        return []

    def _in_reach(self, node: ast.AST, parts: list[int]) -> list[int]:
        """Less the members of classes that have nothing to do with the node."""
        if not parts:
            return []
        around, scope = [], node
        while scope is not self._file.root:
            scope = self._file.scope[scope]
            around += self._lineage(scope) if isinstance(scope, ast.ClassDef) else []
        owner = self._classes.get(dotted_name(node).partition(".")[0])
        reached = {None, *(self._owners.get(one) for one in around + (self._lineage(owner) if owner else []))}
        return [at for at in parts if self._class_of(at) in reached]

    def _class_of(self, at: int) -> int | None:
        parent = self.parts[at].parent
        return parent if parent is None or parent in self._suites else self._class_of(parent)

    def _link_heirs(self) -> None:
        """A test runs in each class that inherits it."""
        for heir in filter(self._is_suite, self._classes.values()):
            for base in self._lineage(heir)[1:]:
                for member in base.body:
                    at = self._owners.get(member)
                    if at is not None and self.parts[at].test:
                        self.parts[at].needs.add(self._owners[heir])

    def _keep_effects(self) -> None:
        """An import of the project's that nothing uses may be there for what loading it does."""
        needed = {at for own, part in enumerate(self.parts) for at in part.needs if at != own}
        for node, at in self._owners.items():
            if not isinstance(node, ast.Import | ast.ImportFrom) or self.parts[at].role == "fixed":
                continue
            is_loaded = isinstance(node, ast.ImportFrom) and any(self._owners[alias] in needed for alias in node.names)
            for alias in node.names:
                module = node.module or "" if isinstance(node, ast.ImportFrom) else alias.name
                line = self._file.text[self._file.row_starts[alias.lineno - 1] : self._file.row_starts[alias.lineno]]
                is_idle = is_loaded or module.partition(".")[0] in TOOLS
                if self._owners[alias] not in needed and (not is_idle or "noqa" in line):
                    self.parts[at].role = self.parts[self._owners[alias]].role = "fixed"


def names_bound_by(node: ast.stmt) -> list[str]:
    """In the scope that holds the statement."""
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        parts = [part for target in targets for part in ast.walk(target)]
        is_plain = not any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts)
        return [part.id for part in parts if isinstance(part, ast.Name)] if is_plain else []
    return []
