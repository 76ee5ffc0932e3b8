"""The code for which a test is never delivered. Each reason is a key of OBJECTIONS in src/trial/drafts/."""

import ast
import re
from collections.abc import Iterator

from ..nodes import Function, dotted_name, last_name
from .file import TestFile, fixture_mark, keyword_of, string_in

SKIPS = re.compile(r"pytest\.mark\.skip|unittest\.skip")
STOPS = re.compile(r"pytest\.skip|self\.skipTest|unittest\.SkipTest")
EXPECTS_FAILURE = re.compile(r"pytest\.(?:mark\.)?xfail|unittest\.expectedFailure")
READS_CODE = re.compile(r"inspect\.(?:getsource\w*|findsource|getcomments)|(?:dis|linecache)\.\w+")
CODE_ATTRIBUTE = re.compile(r"__code__|(?:f|gi|cr)_code|co_(?:code|consts|names)")
SNAPSHOT_FIXTURE = re.compile(r"snapshot(?:_json)?|\w+_regression")
PATCHES = re.compile(r"(?:^|\.)(?:patch(?:\.object|\.multiple)?|setattr|delattr)$")


def objections_in(file: TestFile, subject: dict[str, str] | None) -> Iterator[tuple[ast.AST, str]]:
    own = Subject(file, subject["file"], subject["name"]) if subject else None
    fixtures = {node.name for node in file.nodes if isinstance(node, Function) and fixture_mark(node)}
    for node in file.nodes:
        is_name = isinstance(node, ast.Name | ast.Attribute) and not isinstance(file.parent[node], ast.Attribute)
        name = file.full_name(node) if is_name else ""
        if SKIPS.fullmatch(name) or _always_skips(file, node):
            yield node, "skipped"
        elif EXPECTS_FAILURE.fullmatch(name):
            yield node, "expectedToFail"
        elif (READS_CODE.fullmatch(name) and dotted_name(node).partition(".")[0] in file.imported) or _reads_code(node):
            yield node, "inspects"
        elif own and own.is_replaced_by(node):
            yield node, "mocks"
        elif isinstance(node, ast.Call) and file.full_name(node.func) == "inline_snapshot.snapshot" and not node.args:
            yield node, "emptySnapshot"
        elif isinstance(node, ast.arg) and node.arg not in fixtures and _is_snapshot_fixture(file, node):
            yield node, "snapshotFile"


def _always_skips(file: TestFile, node: ast.AST) -> bool:
    """A skip under a condition is left to the run."""
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        skips_on = {"pytest.mark.skipif": True, "unittest.skipIf": True, "unittest.skipUnless": False}
        return skips_on.get(file.full_name(node.func)) is bool(node.args[0].value) and not string_in(node.args[0])
    value = node.value if isinstance(node, ast.Expr) else node.exc if isinstance(node, ast.Raise) else None
    return value is not None and file.parent[node] is file.scope[node] and bool(STOPS.fullmatch(file.full_name(value)))


def _reads_code(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and dotted_name(node.func) == "getattr" and len(node.args) > 1:
        return bool(CODE_ATTRIBUTE.fullmatch(string_in(node.args[1]) or ""))
    return isinstance(node, ast.Attribute) and bool(CODE_ATTRIBUTE.fullmatch(node.attr))


def _is_snapshot_fixture(file: TestFile, node: ast.arg) -> bool:
    """Not a parameter that the test's own decorators give."""
    function = file.parent[file.parent[node]]
    if not SNAPSHOT_FIXTURE.fullmatch(node.arg) or not isinstance(function, Function):
        return False
    is_given = any(node.arg in ast.unparse(mark) or last_name(mark) == "given" for mark in function.decorator_list)
    return function.name.startswith("test") and not is_given


class Subject:
    def __init__(self, file: TestFile, path: str, name: str) -> None:
        self._file = file
        self._module = path.removesuffix(".py").removesuffix("/__init__").split("/")
        self._names = name.split(".")

    def is_replaced_by(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            # To assign to a property is to call it.
            return (len(self._names) == 1 or self._is_given_code(node)) and self._is_member(node.value, node.attr)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            is_subject = self._is_path(self._file.imported.get(node.id, ""))
            return is_subject and (not self._file.is_local(node) or self._is_given_code(node))
        if not isinstance(node, ast.Call) or not PATCHES.search(self._file.full_name(node.func)):
            return False
        target = node.args[0] if node.args else keyword_of(node, "target")
        # A spy lets the call through.
        if target is None or keyword_of(node, "wraps"):
            return False
        keys = [string_in(key) for key in [*node.args[1:2], keyword_of(node, "attribute"), keyword_of(node, "name")]]
        keys += [keyword.arg for keyword in node.keywords if last_name(node) == "multiple"]
        path = string_in(target)
        if path is not None:
            return any(map(self._is_path, [path, *(f"{path}.{key}" for key in keys if last_name(node) == "multiple")]))
        return any(key and self._is_member(target, key) for key in keys)

    def _is_given_code(self, target: ast.AST) -> bool:
        value = getattr(self._file.parent[target], "value", target)
        functions = (node.name for node in self._file.nodes if isinstance(node, Function))
        is_function = isinstance(value, ast.Name) and value.id in functions
        return is_function or isinstance(value, ast.Lambda) or "Mock" in last_name(value)

    def _is_member(self, owner: ast.AST, name: str) -> bool:
        if name not in (self._names[0], self._names[-1]):
            return False
        owners = [owner, *self._file.values_of(owner)]
        return any(self._is_path(f"{self._file.full_name(one)}.{name}") for one in owners)

    def _is_path(self, dotted: str) -> bool:
        """Whether it is the subject or its class, in its module or in a package above that."""
        steps = dotted.lstrip(".").split(".")
        for names in (self._names, self._names[:1]):
            module = steps[: -len(names)]
            starts = range(len(self._module))
            if (
                module
                and steps[-len(names) :] == names
                and any(self._module[at : at + len(module)] == module for at in starts)
            ):
                return True
        return False
