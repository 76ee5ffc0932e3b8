"""What a file declares and does at its top, for another file that is to take in its tests."""

import ast

from ..nodes import Definition, Function, after_docstring, dotted_name, last_name, name_bound_by
from .file import Change, TestFile, fixture_mark, insertion, is_given, keyword_of, string_in
from .parts import NAMES_FIXTURES, Splitter, names_bound_by

Name = tuple[dict[str, str], list[Change]]


class Sharing:
    """Each table goes by the index of a part."""

    def __init__(self, file: TestFile, splitter: Splitter) -> None:
        self.kinds: dict[int, str] = {}
        self.spreading: set[int] = set()
        self.lists: dict[int, str] = {}
        self.names: dict[int, list[Name]] = {}
        self._file = file
        self._mentions: dict[str, list[ast.Name]] = {}
        for node in file.nodes:
            if isinstance(node, ast.Name):
                self._mentions.setdefault(node.id, []).append(node)
        self._pinned = {name for node in file.nodes if isinstance(node, ast.Global) for name in node.names}
        code = after_docstring(file.root)
        for statement in file.root.body:
            at = splitter.index_at(statement)
            if statement not in code or getattr(statement, "module", "") == "__future__":
                self.kinds[at] = "frame"
            elif isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'":
                self.kinds[at] = "main"
            elif isinstance(statement, ast.Import | ast.ImportFrom) and statement.names[0].name != "*":
                self.kinds[at] = "import"
                for alias in statement.names:
                    self._note_import(statement, alias, splitter.index_at(alias))
            elif not splitter.parts[at].test:
                self.names[at] = [self._declared(statement, name) for name in names_bound_by(statement)]
                if splitter.parts[at].role == "fixed" or isinstance(statement, ast.For | ast.With):
                    self.spreading.add(at)

    def outside(self) -> list[str]:
        file = self._file
        used = {name for name, nodes in self._mentions.items() if not all(map(file.is_local, nodes))}
        for node in file.nodes:
            if isinstance(node, ast.alias | Definition) and file.scope[node] is file.root:
                used.add(name_bound_by(node) or "")
            elif isinstance(node, ast.arg) and self._asks_for_fixture(node):
                used.add(node.arg)
            elif isinstance(node, ast.Call) and last_name(node) in NAMES_FIXTURES[:-1]:
                used.update(string_in(one) or "" for one in node.args)
        return sorted(used - {name["name"] for names in self.names.values() for name, _ in names})

    def _asks_for_fixture(self, node: ast.arg) -> bool:
        function = self._file.parent[self._file.parent[node]]
        if not isinstance(function, Function) or not (function.name.startswith("test") or fixture_mark(function)):
            return False
        return not is_given(node, function)

    def _note_import(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias, at: int) -> None:
        name, span = name_bound_by(alias) or "", self._file.span(alias)
        suffix = _suffix_for(name)
        facts = {"name": name, "suffix": suffix, "meaning": alias.name if alias.asname else name}
        numbering = [insertion(span.end, suffix if alias.asname else f" as {name}{suffix}"), *self._uses(name, suffix)]
        if isinstance(statement, ast.ImportFrom):
            module = "." * statement.level + (statement.module or "")
            facts["meaning"] = f"{module}.{alias.name}"
            if "\\" not in self._file.text[slice(*self._file.span(statement))]:
                self.lists[at] = module
        elif not alias.asname:
            facts["loads"] = alias.name
            numbering = [] if "." in alias.name else numbering
        self.names.setdefault(at, []).append((facts, numbering))

    def _declared(self, statement: ast.stmt, name: str) -> Name:
        suffix, mark = _suffix_for(name), fixture_mark(statement)
        facts = {"name": name, "suffix": suffix}
        is_constant = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
        if name in self._pinned:
            return facts, []
        if is_constant or (isinstance(statement, Function) and not keyword_of(mark, "scope")):
            facts["meaning"] = ast.unparse(statement)
        own = [insertion(self._file.name_span(statement).end, suffix)] if isinstance(statement, Definition) else []
        given = string_in(keyword_of(mark, "name"))
        if given:
            return {**facts, "name": given}, []
        return facts, own + (self._requests(name, suffix) if mark else self._uses(name, suffix))

    def _uses(self, name: str, suffix: str) -> list[Change]:
        nodes = [node for node in self._mentions.get(name, []) if not self._file.is_local(node)]
        return self._after(nodes, suffix)

    def _requests(self, name: str, suffix: str) -> list[Change]:
        """A fixture is asked for by the name of a parameter, so every variable of that name changes."""
        file = self._file
        functions = {node.name for node in file.root.body if isinstance(node, Function)}
        changes = self._after(self._mentions.get(name, []), suffix)
        for node in file.nodes:
            is_own = isinstance(node, ast.keyword) and dotted_name(file.parent[node]) in functions
            if (isinstance(node, ast.arg) or is_own) and getattr(node, "arg", None) == name:
                changes.append(insertion(file.span(node).start + len(name), suffix))
            elif string_in(node) == name and last_name(file.parent[node]) in NAMES_FIXTURES:
                changes.append(insertion(file.span(node).end - 1, suffix))
        return changes

    def _after(self, nodes: list[ast.Name], suffix: str) -> list[Change]:
        """Before Python 3.12 a name in an f-string may be given a wrong place."""
        spans = [(node.id, self._file.span(node)) for node in nodes]
        return [insertion(span.end, suffix) for name, span in spans if self._file.text[slice(*span)] == name]


def _suffix_for(name: str) -> str:
    return "#" if name[:1].isupper() and not name.isupper() else "_#"
