"""Tells from its syntax where code keeps state, waits, uses files or calls other systems."""

import ast
import re
from collections.abc import Iterator

from ..nodes import Function, dotted_name
from ..placebos.modules import Library, Module

CALLS = {
    "file": re.compile(
        r"(open|(shutil|tempfile|glob|fileinput|shelve)\..*|(io|codecs|gzip)\.open"
        r"|os\.(remove|unlink|rename|replace|makedirs|listdir|scandir|walk|stat|path\.(exists|isfile|isdir))"
        r"|.*\.((read|write)_(text|bytes)|mkdir|rmdir|iterdir|r?glob))"
    ),
    "external": re.compile(
        r"((requests|httpx|aiohttp|urllib3|urllib\.request|http\.client|socket|smtplib|subprocess|sqlite3|psycopg2?"
        r"|pymongo|redis|boto3|grpc|openai|anthropic|stripe)\..*|(.*\.)?_?(\w*client|http|api|db|gateway)\.\w+)"
    ),
    "async": re.compile(r"(asyncio|threading|multiprocessing|concurrent|anyio|trio)\..*|time\.sleep"),
}
CHANGES = re.compile(r"append|appendleft|extend|insert|remove|pop\w*|clear|add|discard|update|setdefault")
SET_UP = ("__init__", "__new__", "__post_init__")


def traits(root: ast.Module) -> object:
    module = Module("", root, Library(""))
    for node in ast.walk(root):
        module.take_import(node)
    functions = sorted((node for node in ast.walk(root) if isinstance(node, Function)), key=lambda node: node.lineno)
    state = {name for function in functions for name in _state_changed_by(function, module)}

    def kind_of(node: ast.AST) -> str | None:
        if isinstance(node, ast.AsyncFunctionDef):
            return "async"
        if isinstance(node, ast.Call):
            name = module.full_name(dotted_name(node.func))
            name = name or (f"_.{node.func.attr}" if isinstance(node.func, ast.Attribute) else "")
            return next((kind for kind, calls in CALLS.items() if calls.fullmatch(name)), None)
        return "stateful" if isinstance(node, ast.Name | ast.Attribute) and _variable_of(node) in state else None

    return {
        "traits": [
            {"kind": kind, "line": node.lineno}
            for node in ast.walk(root)
            if isinstance(node, ast.expr | ast.stmt) and (kind := kind_of(node))
        ],
        "signatures": [{"line": node.lineno, "parameters": _parameters_of(node)} for node in functions],
    }


def _state_changed_by(function: Function, module: Module) -> Iterator[str]:
    """The fields and outer variables that it changes."""
    nodes = list(ast.walk(function))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own.update(_parameters_of(function))
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            yield from node.names
        if not isinstance(node, ast.Attribute | ast.Subscript):
            continue
        is_change = isinstance(node, ast.Attribute) and CHANGES.fullmatch(node.attr)
        name = _variable_of(node) if is_change or not isinstance(node.ctx, ast.Load) else ""
        if function.name not in SET_UP if "." in name else name in module.defined and name not in own:
            yield name


def _variable_of(node: ast.AST) -> str:
    """`self.items` for `self.items[0].count`, and `cache` for `cache[key]`."""
    field = ""
    while isinstance(node, ast.Attribute | ast.Subscript):
        field, node = node.attr if isinstance(node, ast.Attribute) else "[]", node.value
    if not isinstance(node, ast.Name):
        return ""
    return f"self.{field}" if node.id in ("self", "cls") else node.id


def _parameters_of(function: Function) -> list[str]:
    given = function.args
    rest = [f"*{given.vararg.arg}"] if given.vararg else []
    names = [*(one.arg for one in (*given.posonlyargs, *given.args)), *rest, *(one.arg for one in given.kwonlyargs)]
    return [name for name in names if name not in ("self", "cls")]
