"""Finds the project's modules by name, and what their names stand for, from their text alone."""

import ast
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..discovery import module_file, top_level
from ..nodes import Definition, Function, dotted_name, is_private, last_name
from ..tree import Tree
from .forms import Import, Imported

DEEPEST = 8


class Module:
    def __init__(self, file: str, name: str, is_test: bool, tree: ast.Module) -> None:
        self.file, self.name, self.is_test, self.tree = file, name, is_test, tree
        #: A definition, an assigned value or an import.
        self.names: dict[str, ast.AST | Import] = {}
        #: The modules of its `import *`.
        self.stars: list[str] = []
        #: Those of its `import a.b`.
        self.dotted: set[str] = set()
        for node in top_level(tree.body):
            self.names.update(self.imports_in(node) if isinstance(node, ast.Import | ast.ImportFrom) else ())
            self.names.update(bindings_in([node]))
            if _extends_all(node):
                self.names.pop("__all__", None)

    def exports(self, name: str) -> bool:
        """Whether its `__all__`, where it has one that is written out, lists the name."""
        listed = getattr(self.names.get("__all__"), "elts", None)
        return listed is None or any(not isinstance(item, ast.Constant) or item.value == name for item in listed)

    def imports_in(self, node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Import]]:
        for alias in node.names:
            local = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                self.dotted.add(alias.name)
                yield local, Import(alias.name if alias.asname else local, "*", local)
                continue
            steps = [*self.name.split("."), *([""] if self.file.endswith("__init__.py") else [])]
            source = ".".join([*(steps[: -node.level] if node.level else []), *filter(None, [node.module])])
            if alias.name == "*":
                self.stars.append(source)
            else:
                yield local, Import(source, alias.name, local)


def _extends_all(node: ast.stmt) -> bool:
    match node:
        case ast.AugAssign(target=changed) | ast.Expr(value=changed):
            return dotted_name(changed).partition(".")[0] == "__all__"
    return False


def bindings_in(body: list[ast.stmt]) -> Iterator[tuple[str, ast.AST]]:
    for node in body:
        if isinstance(node, Definition):
            # The getter of a property stands for it.
            if not any(last_name(mark) in ("setter", "deleter") for mark in node.decorator_list):
                yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((target.id, node.value) for target in targets if isinstance(target, ast.Name))


class Symbol(NamedTuple):
    """A function, a class or an assigned value, and where it stands."""

    module: Module
    node: ast.AST


class Modules:
    """`paths` stand for `sys.path`. They and all files are given from the `root`."""

    def __init__(self, root: str, paths: list[str], tests: list[str], trees: dict[str, Tree]) -> None:
        self._root, self._paths, self._tests, self._trees = root, paths, set(tests), trees
        self._by_file: dict[str, Module | None] = {}
        self._by_name: dict[str, Module | None] = {}
        self._members: dict[ast.AST, dict[str, Symbol]] = {}
        self._lineages: dict[ast.AST, list[Symbol]] = {}

    def _exists(self, file: str) -> bool:
        return os.path.isfile(os.path.join(self._root, file))

    def at(self, file: str) -> Module | None:
        if file not in self._by_file:
            try:
                path = Path(self._root, file)
                tree = self._trees[file].root if file in self._trees else ast.parse(path.read_bytes())
                self._by_file[file] = Module(file, self._name_of(file), file in self._tests, tree)
            except (OSError, SyntaxError, ValueError, RecursionError):
                self._by_file[file] = None
        return self._by_file[file]

    def _name_of(self, file: str) -> str:
        """From the first path that holds it and is neither a package itself nor above a `src`."""
        routes = {path: os.path.relpath(file, path or ".").removesuffix(".py").split("/") for path in self._paths}
        fitting = [path for path, steps in routes.items() if all(step.isidentifier() for step in steps)]
        best = min(
            fitting,
            key=lambda path: (
                self._exists(os.path.join(path, "__init__.py"))
                or (routes[path][0] == "src" and not self._exists(os.path.join(path, "src", "__init__.py")))
            ),
            default=None,
        )
        return "" if best is None else ".".join(routes[best]).removesuffix(".__init__")

    def named(self, name: str) -> Module | None:
        if name not in self._by_name:
            file = module_file(self._root, self._paths, name.split("."))
            self._by_name[name] = self.at(file) if file else None
        return self._by_name[name]

    def is_own(self, origin: Import) -> bool:
        """A namespace package has no file, so its members are asked too."""
        return bool(self.named(origin.source) or self.named(f"{origin.source}.{origin.name}"))

    def follow(self, origin: Import, depth: int = 0) -> Symbol | Module | Import | None:
        """An import from outside the project stays one."""
        if not self.is_own(origin):
            return origin
        module = self.named(origin.source)
        if origin.name == "*":
            return module
        found = module and depth < DEEPEST and self.look_up(module, origin.name, depth + 1)
        return found or self.named(f"{origin.source}.{origin.name}")

    def look_up(self, module: Module, name: str, depth: int = 0) -> Symbol | Module | Import | None:
        bound = module.names.get(name)
        if isinstance(bound, Import):
            return self.follow(bound, depth)
        if bound:
            return Symbol(module, bound)
        found = (self.follow(Import(star, name, name), depth) for star in module.stars if self.named(star))
        return next(filter(None, found), None)

    def meaning(self, module: Module | None, node: ast.AST) -> Symbol | Module | Import | None:
        """Of a dotted name in a module, or of one in a seed."""
        if isinstance(node, Imported):
            return self.follow(node.origin)
        if isinstance(node, ast.Name):
            return module and self.look_up(module, node.id)
        if isinstance(node, ast.Subscript):
            return self.meaning(module, node.value)
        owner = self.meaning(module, node.value) if isinstance(node, ast.Attribute) else None
        if not isinstance(node, ast.Attribute) or owner is None:
            return None
        if isinstance(owner, Module):
            return self.follow(Import(owner.name, node.attr, node.attr))
        if isinstance(owner, Import):
            return Import(owner.source, node.attr, node.attr) if owner.name == "*" else None
        return self.members(owner).get(node.attr)

    def lineage(self, symbol: Symbol) -> list[Symbol]:
        """A class, and then its bases in the project."""
        if symbol.node not in self._lineages:
            line = self._lineages[symbol.node] = [symbol] if isinstance(symbol.node, ast.ClassDef) else []
            for base in getattr(symbol.node, "bases", []):
                found = self.meaning(symbol.module, base)
                for ancestor in self.lineage(found)[:] if isinstance(found, Symbol) else []:
                    # A base that two share comes after both.
                    line[:] = [*(other for other in line if other != ancestor), ancestor]
        return self._lineages[symbol.node]

    def members(self, symbol: Symbol) -> dict[str, Symbol]:
        if symbol.node not in self._members:
            self._members[symbol.node] = {
                name: Symbol(module, node)
                for module, owner in reversed(self.lineage(symbol))
                for name, node in bindings_in(getattr(owner, "body", []))
            }
        return self._members[symbol.node]

    def public(self, source: str, name: str) -> Imported | None:
        """The shortest import of a module's member that is public, by `__all__` and by its names."""
        steps = source.split(".")
        target = self.follow(Import(source, name, name))
        for end in range(1, len(steps) + 1):
            origin = Import(".".join(steps[:end]), name, name)
            module = self.named(origin.source)
            if module and module.exports(name) and not any(map(is_private, [*steps[:end], name])):
                if self.follow(origin) == target:
                    return Imported(*origin)
        return None


def is_marked(node: ast.AST, *names: str) -> bool:
    return isinstance(node, Function | ast.ClassDef) and any(last_name(mark) in names for mark in node.decorator_list)
