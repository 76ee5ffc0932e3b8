"""How Python finds modules, and how its runners find tests, for the readers that follow both without running them."""

import ast
import os
from collections.abc import Iterable, Iterator

from .nodes import Function, last_name


def module_file(root: str, folders: Iterable[str], steps: list[str]) -> str | None:
    """The file of the module with this dotted name, in the first folder that holds it. Paths are from the `root`."""
    stems = (os.path.join(folder, *steps) for folder in folders)
    files = (file for stem in stems for file in (os.path.join(stem, "__init__.py"), f"{stem}.py"))
    return next((file for file in files if os.path.isfile(os.path.join(root, file))), None)


def folders_above(file: str) -> list[str]:
    """The nearest comes first."""
    folder = os.path.dirname(file)
    return [folder, *(folders_above(folder) if folder not in ("", "/") else ())]


def conftests_above(file: str) -> list[str]:
    """Those that would serve it, the nearest first."""
    return [os.path.join(folder, "conftest.py") for folder in folders_above(file)]


def top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With those under `if` and `try`. The first branch comes last, so that its names win."""
    for node in body:
        yield node
        if isinstance(node, ast.If | ast.Try):
            yield from top_level([*node.orelse, *node.body])


def names_imported_by(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each local name, with the whole dotted name that it stands for. That starts with dots where the import does."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, alias.name if alias.asname else top
    elif isinstance(node, ast.ImportFrom):
        source = "." * node.level + (f"{node.module}." if node.module else "")
        for alias in node.names:
            yield alias.asname or alias.name, source + alias.name


def is_test(name: str, node: ast.AST) -> bool:
    """By the runners' default rule."""
    if not name.startswith("test") or not isinstance(node, Function):
        return False
    return not any(last_name(mark) == "fixture" for mark in node.decorator_list)
