"""Turns a Hypothesis property and its counterexample into a plain test of that one input."""

import ast
import re

from ..nodes import Function, after_docstring, name_bound_by
from ..wire import Json
from .file import Change, TestFile, insertion

# What Hypothesis prints by a name that the test need not have imported.
IMPORTS = {
    "inf": "from math import inf",
    "nan": "from math import nan",
    "Decimal": "from decimal import Decimal",
    "Fraction": "from fractions import Fraction",
    "UUID": "from uuid import UUID",
    "datetime": "import datetime",
}


def answer(request: Json) -> str | None:
    """The file with a plain test of the given `name` after its one property. None where that cannot be written."""
    file = TestFile(request["text"])
    properties = [
        node
        for node in file.nodes
        if isinstance(node, Function)
        and any(file.full_name(mark) == "hypothesis.given" for mark in node.decorator_list)
    ]
    try:
        call = ast.parse(f"f({request['counterexample']})", mode="eval").body
    except SyntaxError:
        return None
    if len(properties) != 1 or not isinstance(call, ast.Call) or not call.keywords:
        return None
    [test] = properties
    values = {keyword.arg or "": keyword.value for keyword in call.keywords}
    start = file.text.rfind("\n", 0, file.span(test.decorator_list[0]).start) + 1
    end = file.text.find("\n", file.span(test.body[-1]).end)
    end = len(file.text) if end == -1 else end
    changes = _changes(file, test, values, request["name"])
    if changes is None:
        return None
    plain = file.text[start:end]
    for (first, last), text in sorted(changes, reverse=True):
        plain = plain[: first - start] + text + plain[last - start :]
    gap = "\n\n" if test.col_offset else "\n\n\n"
    return file.text[:end] + gap + plain + file.text[end:]


def _changes(file: TestFile, test: Function, values: dict[str, ast.expr], name: str) -> list[Change] | None:
    body = after_docstring(test)
    at = file.start(body[0]) if body else 0
    margin = file.margin(at)
    parameters = [*test.args.posonlyargs, *test.args.args, *test.args.kwonlyargs]
    if not body or margin is None or not parameters:
        return None
    kept = [file.text[slice(*file.span(one))] for one in parameters if one.arg not in values]
    bound = {name_bound_by(node) for node in file.nodes}
    used = {node.id for value in values.values() for node in ast.walk(value) if isinstance(node, ast.Name)}
    lines = [IMPORTS[one] for one in sorted(used & IMPORTS.keys() - bound)]
    lines += [f"{key} = {ast.unparse(value)}" for key, value in values.items()]
    close = re.compile(r"(?:[\s,]|#.*)*\)").match(file.text, file.span(parameters[-1]).end)
    if not close:
        return None
    head = file.name_span(test)
    changes = [(head._replace(end=close.end()), f"{name}({', '.join(kept)})")]
    for mark in test.decorator_list:
        if file.full_name(mark).startswith("hypothesis."):
            span = file.span(mark)
            first, last = file.text.rfind("\n", 0, span.start) + 1, file.text.index("\n", span.end) + 1
            changes.append((span._replace(start=first, end=last), ""))
    return [*changes, insertion(at, "".join(f"{line}\n{margin}" for line in lines))]
