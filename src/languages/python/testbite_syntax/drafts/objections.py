"""The code for which a test is never delivered. Each reason is a key of OBJECTIONS in src/trial/drafts/."""

import ast
import re
from collections.abc import Iterator

from ..nodes import Function, dotted_name
from .file import TestFile, fixture_mark, is_given, string_in
from .replacing import Tested

SKIPS = re.compile(r"pytest\.mark\.skip|unittest\.skip")
STOPS = re.compile(r"pytest\.skip|self\.skipTest|unittest\.SkipTest")
EXPECTS_FAILURE = re.compile(r"pytest\.(?:mark\.)?xfail|unittest\.expectedFailure")
READS_CODE = re.compile(r"inspect\.(?:getsource\w*|findsource|getcomments)|(?:dis|linecache)\.\w+")
CODE_ATTRIBUTE = re.compile(r"__code__|(?:f|gi|cr)_code|co_(?:code|consts|names)")
SNAPSHOT_FIXTURE = re.compile(r"snapshot(?:_json)?|\w+_regression")


def objections_in(file: TestFile, subject: dict[str, str] | None) -> Iterator[tuple[ast.AST, str]]:
    own = Tested(file, subject["file"], subject["name"]) if subject else None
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
    function = file.parent[file.parent[node]]
    if not SNAPSHOT_FIXTURE.fullmatch(node.arg) or not isinstance(function, Function):
        return False
    return function.name.startswith("test") and not is_given(node, function)
