"""A test file and its helpers: what their names stand for, through imports and base classes."""

import ast
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..discovery import conftests_above, folders_above, module_file, names_imported_by, top_level
from ..nodes import Definition, Function, dotted_name, name_bound_by

HELPER_PATH = re.compile(r"(^|/)(\w*test\w*/|(test\w*|\w*_tests?|conftest)\.py$)")
USES_TEST_LIBRARY = re.compile(rb"^(import|from) (pytest|unittest|django\.test)\b", re.MULTILINE)


class Found(NamedTuple):
    module: "Module"
    node: ast.AST


class Module:
    def __init__(self, file: str, root: ast.Module, library: "Library") -> None:
        self.file, self.root, self.library = file, root, library
        self.defined: dict[str, ast.AST] = {}
        self.imported: dict[str, str] = {}
        """By local name, the whole dotted name. It starts with dots where the import does."""
        self._stars: list[str] = []
        for node in top_level(root.body):
            if isinstance(node, Definition):
                self.defined[node.name] = node
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                self.defined.update((name, node) for name in map(name_bound_by, ast.walk(node)) if name)
            else:
                self.take_import(node)

    def take_import(self, node: ast.AST) -> None:
        for name, meaning in names_imported_by(node):
            self.imported[name] = meaning
            if name == "*":
                self._stars.append(meaning.removesuffix("*"))

    def full_name(self, dotted: str) -> str:
        first, dot, rest = dotted.partition(".")
        return self.imported.get(first, first) + dot + rest

    def find(self, dotted: str, depth: int = 0) -> Found | None:
        """The definition behind a name, where this file or a helper holds it."""
        first = dotted.partition(".")[0]
        if first in self.defined:
            return Found(self, self.defined[first])
        names = [self.full_name(dotted)] if first in self.imported else [star + dotted for star in self._stars]
        for name in names if depth < 5 else ():
            helper, rest = self.library.helper_for(name, self.file)
            if helper and rest and (found := helper.find(rest, depth + 1)):
                return found
        return None

    def lineage(self, of: ast.ClassDef, depth: int = 0) -> Iterator[tuple["Module", ast.ClassDef]]:
        """The class, then those of its bases that can be read."""
        yield self, of
        for base in of.bases if depth < 10 else ():
            found = self.find(dotted_name(base))
            if found and found.node is not of and isinstance(found.node, ast.ClassDef):
                yield from found.module.lineage(found.node, depth + 1)


class Library:
    """The helpers of a project, read as they are needed. Paths are relative to its root."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._read: dict[str, Module | None] = {}
        self._located: dict[tuple[str, str], tuple[str | None, str]] = {}

    def conftests(self, file: str) -> list[Module]:
        """The nearest comes first."""
        return [*filter(None, map(self._helper, conftests_above(file)))]

    def helper_for(self, name: str, importer: str) -> tuple[Module | None, str]:
        """The helper that a dotted name leads into, and what is left of the name."""
        file, rest = self.file_for(name, importer)
        return self._helper(file) if file else None, rest

    def function_for(self, name: str, importer: str, depth: int = 0) -> Function | None:
        """The undecorated function that a dotted name stands for, in any file of the project."""
        file, rest = self.file_for(name, importer)
        if not file or depth > 5:
            return None
        try:
            with open(os.path.join(self._root, file), "rb") as stream:
                module = Module(file, _parse(stream.read()), self)
        except (OSError, SyntaxError, ValueError):
            return None
        node = module.defined.get(rest)
        if not node and rest in module.imported:
            return self.function_for(module.imported[rest], file, depth + 1)
        return node if isinstance(node, Function) and not node.decorator_list else None

    def file_for(self, name: str, importer: str) -> tuple[str | None, str]:
        if (name, importer) not in self._located:
            self._located[name, importer] = self._locate(name, importer)
        return self._located[name, importer]

    def _locate(self, name: str, importer: str) -> tuple[str | None, str]:
        parts = name.lstrip(".").split(".")
        level = len(name) - len(name.lstrip("."))
        above = folders_above(importer)
        folders = above[level - 1 : level] if level else [*above, *(os.path.join(one, "src") for one in above)]
        for length in range(len(parts), -1 if level else 0, -1):
            if file := module_file(self._root, folders, parts[:length]):
                return file, ".".join(parts[length:])
        return None, ""

    def _helper(self, file: str) -> Module | None:
        if file not in self._read:
            self._read[file] = None
            try:
                with open(os.path.join(self._root, file), "rb") as stream:
                    content = stream.read()
                if HELPER_PATH.search(file) or USES_TEST_LIBRARY.search(content):
                    self._read[file] = Module(file, _parse(content), self)
            except (OSError, SyntaxError, ValueError):
                pass
        return self._read[file]


@lru_cache(maxsize=32)
def _parse(content: bytes) -> ast.Module:
    """Many test files share a helper."""
    return ast.parse(content)
