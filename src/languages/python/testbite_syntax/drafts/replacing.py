"""Tells where a test puts something else in the place of the very function that it is to test."""

import ast
import re

from ..nodes import Function, last_name
from .file import TestFile, keyword_of, string_in

PATCHES = re.compile(r"(?:^|\.)(?:patch(?:\.object|\.multiple)?|setattr|delattr)$")


class Tested:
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
