"""The objects that code builds from literals, such as `date(2023, 6, 1)`. Only the whole of one meets a boundary."""

import ast

from ..nodes import last_name
from .forms import Import
from .modules import Module, Modules, Symbol

MOST_OF_A_KIND = 12
#: The standard library's classes of values whose names do not look like a class's.
LOWER_CASE = {"date", "datetime", "time", "timedelta"}

Kind = tuple[str, str] | ast.ClassDef


def _kind_of(modules: Modules, module: Module | None, node: ast.Call) -> Kind | None:
    found = modules.meaning(module, node.func)
    if isinstance(found, Import) and (found.name[0].isupper() or found.name in LOWER_CASE):
        return found.source, found.name
    return found.node if isinstance(found, Symbol) and isinstance(found.node, ast.ClassDef) else None


def is_of_literals(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or not last_name(node.func):
        return False
    values = [*node.args, *(keyword.value for keyword in node.keywords)]
    return bool(values) and all(isinstance(getattr(value, "operand", value), ast.Constant) for value in values)


class Bounds:
    """Those near the survivors that one seed was chosen for."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._by_kind: dict[Kind | None, dict[str, ast.Call]] = {}

    def add(self, module: Module, calls: list[ast.Call]) -> None:
        for node in calls:
            if kind := _kind_of(self._modules, module, node):
                self._by_kind.setdefault(kind, {}).setdefault(ast.dump(node), node)

    def beside(self, node: ast.Call) -> list[ast.Call]:
        """Other calls of what the seed calls here, under the seed's name for it."""
        others = self._by_kind.get(_kind_of(self._modules, None, node), {}) if self._by_kind else {}
        return [ast.Call(node.func, other.args, other.keywords) for other in others.values()][:MOST_OF_A_KIND]
