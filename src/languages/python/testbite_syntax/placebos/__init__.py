"""Reads a test file for the tests that seem unable to fail. Only running them can prove it."""

import ast
import re
from collections.abc import Iterator
from typing import Any
from weakref import WeakSet

from ..nodes import Function, dotted_name, last_name
from ..problem import Problem
from .assertions import assertion_at
from .body import CATCHES_ASSERTIONS, Body, swallows
from .checks import Surroundings
from .modules import Library, Module
from .vacuous import why_vacuous

VALIDATES = re.compile(r"_?(check|verify|validate|ensure|require|guard|full_clean)(?![a-z])")

Classes = list[tuple[Module, ast.ClassDef]]

_plainly_sound: WeakSet[ast.AST] = WeakSet()


def declared_tests(request: dict[str, Any]) -> object:
    text = request["text"]
    try:
        module = Module(request["file"], ast.parse(text), Library(request["root"]))
    except SyntaxError as error:
        raise Problem("syntax", error.lineno or 1, error.msg) from None
    rows = re.split(r"\r\n?|\n", text)
    return [
        {
            "name": name,
            "lines": {"first": place.lineno, "last": place.end_lineno},
            "reading": _read(Surroundings(module, classes), owner, test, rows if owner is module else []),
        }
        for name, owner, test, classes in _tests_in(module, module.root.body, [], "")
        for place in [test if owner is module else classes[0][1]]
    ]


def _tests_in(
    module: Module, block: list[ast.stmt], classes: Classes, prefix: str
) -> Iterator[tuple[str, Module, Function, Classes]]:
    members = [(owner, node) for owner, of in reversed(classes) for node in of.body] or [(module, n) for n in block]
    # Of two definitions under one name, only the later is a test.
    by_name = {node.name: (owner, node) for owner, node in members if isinstance(node, Function | ast.ClassDef)}
    for name, (owner, node) in by_name.items():
        if isinstance(node, ast.ClassDef) and owner is module and prefix.count(">") < 5:
            yield from _tests_in(module, [], list(module.lineage(node)), f"{prefix}{name} > ")
        elif isinstance(node, Function) and name.startswith("test"):
            yield prefix + name, owner, node, classes


def _read(around: Surroundings, module: Module, test: Function, rows: list[str]) -> object:
    """`None` as soon as one check may be sound."""
    body = _body_in_doubt(module, test)
    if not body:
        return None
    flaws: set[str] = set()
    cases = {arg.arg for arg in test.args.args} & _cases_of(test)
    for node in body.nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare):
            flaws.add("discarded")
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute) and "assert" in node.value.attr:
            flaws.add("unfinished")
        # A function among its cases may do the checking.
        calls_case = isinstance(node, ast.Call) and dotted_name(node.func) in cases
        if calls_case or around.is_check(module, node):
            flaw = body.why_unheard(node) or _why_lost(around, module, body, node) or why_vacuous(module, body, node)
            if not flaw:
                return None
            flaws.add(flaw)
    if around.checks_around(module, test):
        return None
    steps = [step for step in test.body if not isinstance(step, ast.Assign) and not _is_docstring(step)]
    if steps and all(swallows(step, CATCHES_ASSERTIONS - {"AssertionError"}) for step in steps):
        flaws.add("swallowed")
    validators = {last_name(node) for node in body.nodes if isinstance(node, ast.Call)}
    validators = set(filter(VALIDATES.match, validators))
    if not flaws and validators and validators & _known_to_raise(module):
        return None
    return {
        "flaws": sorted(flaws),
        "remarks": _remarks_on(test, rows),
        "validates": bool(validators),
        "isTyped": any(isinstance(node, ast.AnnAssign) for node in body.nodes),
    }


def _body_in_doubt(module: Module, test: Function) -> Body | None:
    """Most tests are settled by their first assertion, once for all the classes that inherit them."""
    if test in _plainly_sound:
        return None
    body = Body(test)
    first = next(filter(assertion_at, body.nodes), None)
    if first and not body.why_unheard(first) and not why_vacuous(module, body, first):
        _plainly_sound.add(test)
        return None
    return body


def _cases_of(test: Function) -> set[str]:
    marks = (mark for mark in test.decorator_list if last_name(mark) == "parametrize")
    return {word for mark in marks for word in re.findall(r"\w+", ast.unparse(mark))}


def _why_lost(around: Surroundings, module: Module, body: Body, mention: ast.AST) -> str | None:
    """For the name of a helper that checks something."""
    mention = mention.func if isinstance(mention, ast.Call) else mention
    if not body.is_dropped_call(mention):
        return None
    return "unawaited" if around.is_coroutine(module, mention) else None


def _is_docstring(step: ast.stmt) -> bool:
    return isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant)


def _known_to_raise(module: Module) -> set[str]:
    """The functions that the file expects to raise for some input."""
    expecting = (
        node
        for node in ast.walk(module.root)
        for opener in ([item.context_expr for item in node.items] if isinstance(node, ast.With) else [node])
        if isinstance(opener, ast.Call) and "raises" in last_name(opener).lower()
    )
    return {last_name(inner) for node in expecting for inner in ast.walk(node)}


def _remarks_on(test: Function, rows: list[str]) -> str:
    """Its docstring, the comments in it, and those that lead up to it."""
    first = min(node.lineno for node in (test, *test.decorator_list)) - 1
    while 0 < first <= len(rows) and rows[first - 1].lstrip().startswith("#"):
        first -= 1
    last = test.end_lineno or first
    while last < len(rows) and rows[last].startswith(" " * (test.col_offset + 1)) and rows[last].lstrip()[:1] == "#":
        last += 1
    return " ".join([ast.get_docstring(test) or "", *(row.partition("#")[2] for row in rows[first:last])])
