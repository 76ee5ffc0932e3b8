"""Reads the comments and `lmtrust` markers of each test, its classes and its module, and whether it is skipped."""

import ast
from collections.abc import Iterator

from ..discovery import top_level
from ..nodes import Definition, after_docstring, dotted_name, last_name
from ..placebos.declared import Classes, Test, tests_in
from ..placebos.modules import Library, Module
from ..tree import LINE_END
from ..wire import Json

Mark = dict[str, str | None]


def marks(request: Json) -> object:
    """Pairs of a name and its marks, the nearest first. A test that no runner collects has `None`."""
    module = Module(request["file"], ast.parse(request["text"]), Library(request["root"]))
    rows = LINE_END.split(request["text"])
    ran = {name.partition("[")[0] for name in request["ran"]}

    def read(test: Test) -> object:
        found: list[Mark] = []
        is_skipped = _opens_with_skip(test)
        holders: list[tuple[Module, Definition | ast.Module]] = [(test.owner, test.function), *test.classes]
        for owner, node in [*holders, *_outer_classes(module, test), (module, module.root)]:
            if owner is module and not isinstance(node, ast.Module):
                found.append({"comment": _comments_on(node, rows)})
            for where, marker in _markers_on(owner, node):
                is_skipped = is_skipped or last_name(marker) == "skip"
                if isinstance(marker, ast.Call) and last_name(marker) == "lmtrust":
                    found.append(_arguments_of(where, marker))
        return {"marks": found, "isSkipped": is_skipped}

    def is_collected(test: Test) -> bool:
        if ran:
            return any(name == test.name or name.startswith(f"{test.name}_") for name in ran)
        return not test.classes or test.classes[0][1].name.startswith("Test") or _is_test_case(test.classes)

    return [(test.name, read(test) if is_collected(test) else None) for test in tests_in(module, ran)]


def _is_test_case(lineage: Classes) -> bool:
    """The bases that can be read are in the lineage already."""
    read = {node.name for _, node in lineage}
    return any("Test" in name for _, node in lineage for name in map(last_name, node.bases) if name not in read)


def _outer_classes(module: Module, test: Test) -> Classes:
    outer: Classes = []
    body = module.root.body
    for name in test.name.split(" > ")[:-2]:
        for node in top_level(body):
            if isinstance(node, ast.ClassDef) and node.name == name:
                outer, body = [*module.lineage(node), *outer], node.body
    return outer


def _comments_on(node: Definition, rows: list[str]) -> str:
    """Those above it and among its decorators, and its docstring."""
    first = min(one.lineno for one in (node, *node.decorator_list)) - 1
    margin = rows[first][: len(rows[first]) - len(rows[first].lstrip())]
    # One that is indented further ends the body before it.
    while first > 0 and (not rows[first - 1].strip() or rows[first - 1].startswith(f"{margin}#")):
        first -= 1
    comments = [row for row in rows[first : node.lineno] if row.lstrip().startswith("#")]
    return "\n".join([ast.get_docstring(node) or "", *comments])


def _markers_on(module: Module, node: Definition | ast.Module) -> Iterator[tuple[Module, ast.AST]]:
    written = [] if isinstance(node, ast.Module) else node.decorator_list[::-1]
    if isinstance(node, ast.Module | ast.ClassDef):
        for statement in node.body:
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
                written += [statement.value] if dotted_name(target) == "pytestmark" else []
    for one in written:
        where, value = _value_of(module, one)
        for item in value.elts if isinstance(value, ast.List | ast.Tuple) else [value]:
            yield _value_of(where, item)


def _value_of(module: Module, node: ast.AST) -> tuple[Module, ast.AST]:
    """A marker or its argument may be kept under a name."""
    found = module.find(dotted_name(node)) if isinstance(node, ast.Name | ast.Attribute) else None
    if found and isinstance(found.node, ast.Assign | ast.AnnAssign) and found.node.value:
        return found.module, found.node.value
    return module, node


def _arguments_of(module: Module, marker: ast.Call) -> Mark:
    given = dict(zip(("layer", "direction"), marker.args, strict=False))
    given.update((keyword.arg, keyword.value) for keyword in marker.keywords if keyword.arg)

    def spelled(node: ast.AST) -> str | None:
        value = _value_of(module, node)[1]
        if isinstance(value, ast.Constant):
            return None if value.value is None else str(value.value)
        return value.attr if isinstance(value, ast.Attribute) else ast.unparse(value)

    return {key: spelled(given[key]) if key in given else None for key in ("layer", "direction")}


def _opens_with_skip(test: Test) -> bool:
    steps = after_docstring(test.function)
    first = steps[0].value if steps and isinstance(steps[0], ast.Expr) else None
    return isinstance(first, ast.Call) and dotted_name(first.func) in ("pytest.skip", "self.skipTest")
