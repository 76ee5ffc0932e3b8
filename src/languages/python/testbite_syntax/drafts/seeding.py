"""Makes each Hypothesis property run the same examples every time, with no database and no deadline."""

import ast

from ..nodes import Function, dotted_name, name_bound_by
from .file import Change, TestFile, insertion

WANTED = {"derandomize": "True", "database": "None", "deadline": "None"}
ARGUMENTS = ", ".join(f"{key}={value}" for key, value in WANTED.items())


def seeds_for(file: TestFile) -> list[Change]:
    changes: list[Change] = []
    for node in file.nodes:
        marks = node.decorator_list if isinstance(node, Function) else []
        given = next((mark for mark in marks if file.full_name(mark) == "hypothesis.given"), None)
        if given:
            changes += _seeded(file, marks, given)
    # Properties share their import, and may share their settings.
    return list(dict.fromkeys(changes))


def _seeded(file: TestFile, marks: list[ast.expr], given: ast.expr) -> list[Change]:
    for mark in marks:
        for value in [mark, *(file.values_of(mark) if isinstance(mark, ast.Name) else [])]:
            if isinstance(value, ast.Call) and file.full_name(value) == "hypothesis.settings":
                return _merged(file, value)
    name, imports = _settings_name(file, given)
    # Hypothesis refuses a second set of settings, so one of the project's becomes the parent.
    for mark in marks:
        if "settings" in dotted_name(mark).lower() and not isinstance(mark, ast.Call):
            span = file.span(mark)
            return [*imports, insertion(span.start, f"{name}("), insertion(span.end, f", {ARGUMENTS})")]
    at = file.text.rindex("@", 0, file.span(given).start)
    return [*imports, insertion(at, f"@{name}({ARGUMENTS})\n{file.margin(at)}")]


def _merged(file: TestFile, call: ast.Call) -> list[Change]:
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    changes = [(file.span(given[key]), value) for key, value in WANTED.items() if key in given]
    changes += _shrinking(file, given.get("phases"))
    missing = [f"{key}={value}" for key, value in WANTED.items() if key not in given]
    arguments: list[ast.AST] = [*call.args, *call.keywords]
    if not arguments:
        return [insertion(file.span(call).end - 1, ARGUMENTS)]
    return [*changes, file.appended(max(arguments, key=file.span), missing)]


def _shrinking(file: TestFile, phases: ast.expr | None) -> list[Change]:
    """Without that phase, a counterexample stays as large as it was drawn."""
    names = [dotted_name(one) for one in phases.elts] if isinstance(phases, ast.List | ast.Tuple | ast.Set) else []
    generating = next((name for name in names if name.endswith(".generate")), None)
    if not phases or not generating or any(name.endswith(".shrink") for name in names):
        return []
    return [(file.span(phases), f"[{', '.join(names)}, {generating.removesuffix('generate')}shrink]")]


def _settings_name(file: TestFile, given: ast.expr) -> tuple[str, list[Change]]:
    """How the file can spell `hypothesis.settings`, and the import that this takes."""
    module, dot, _ = dotted_name(given).rpartition(".")
    if dot:
        return f"{module}.settings", []
    aliases = (node for node in file.nodes if isinstance(node, ast.alias))
    alias = next((one for one in aliases if name_bound_by(one) == dotted_name(given)), None)
    if alias is None:
        # It came with `import *`.
        return "settings", []
    statement = file.parent[alias]
    for node in file.nodes:
        if isinstance(node, ast.alias) and file.scope[node] in (file.root, file.scope[alias]):
            name = name_bound_by(node) or ""
            if node.name == "settings" and getattr(file.parent[node], "module", "") == "hypothesis":
                return name, []
    # Django has a `settings` too, and so has pytest-django.
    is_taken = any(name_bound_by(node) == "settings" for node in file.nodes)
    name, item = ("hypothesis_settings", "settings as hypothesis_settings") if is_taken else ("settings", "settings")
    assert isinstance(statement, ast.ImportFrom)
    before = [one for one in statement.names if one is alias or one.name < "settings"]
    return name, [file.appended(before[-1], [item])]
