"""Reads a test file for the tests that seem unable to fail. Only running them can prove it."""

import ast
import re
from functools import lru_cache
from weakref import WeakSet

from ..nodes import Function, dotted_name, last_name
from ..problem import Problem
from ..tree import LINE_END
from ..wire import Json
from .assertions import assertion_at
from .body import CATCHES_ASSERTIONS, Body, swallows
from .checks import Surroundings
from .declared import generated_in, tests_in
from .modules import Library, Module
from .vacuous import why_vacuous

VALIDATES = re.compile(r"_?(check|verify|validate|ensure|require|guard|full_clean)(?![a-z])")
FREEZES = re.compile(r"MappingProxyType|frozendict|deep_?freeze|setflags")

_plainly_sound: WeakSet[ast.AST] = WeakSet()


def declared_tests(request: Json) -> object:
    text = request["text"]
    try:
        module = Module(request["file"], ast.parse(text), Library(request["root"]))
    except SyntaxError as error:
        raise Problem("syntax", error.lineno or 1, error.msg) from None
    rows = LINE_END.split(text)
    ran = {name.partition("[")[0] for name in request["ran"]}
    tests = list(tests_in(module, ran))
    read = [
        (name, place, _read(Surroundings(module, classes), owner, test, rows if owner is module else []), False)
        for name, place, owner, test, classes in tests
    ]
    unread = {"flaws": [], "remarks": "", "validates": False, "isTyped": False, "frozen": None}
    for name, makers in generated_in(module, tests, ran):
        may_check = any(map(Surroundings(module, []).holds_check, makers))
        read.append((name, module.root.body[0], None if may_check else unread, True))
    return [
        {
            "name": name,
            "lines": {"first": place.lineno, "last": place.end_lineno},
            "reading": reading,
            "isUncertain": is_uncertain,
        }
        for name, place, reading, is_uncertain in read
    ]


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
        "frozen": "own" if _freezes(test) else "shared" if _freezes(module.root) else None,
    }


@lru_cache(maxsize=4)
def _freezes(code: ast.AST) -> bool:
    return any(isinstance(node, ast.Call) and FREEZES.fullmatch(last_name(node)) for node in ast.walk(code))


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
