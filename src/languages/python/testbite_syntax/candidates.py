"""The edits that the operators make to a file, before any filter."""

import ast
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from .fitting import texts_of
from .inert import inert_nodes
from .nodes import Function, name_bound_by
from .operators import OPERATORS
from .operators.operator import Operator
from .tree import Span, Tree

VISITS: dict[type[ast.AST], list[Operator]] = {
    kind: [operator for operator in OPERATORS if kind in operator.visits]
    for visitor in OPERATORS
    for kind in visitor.visits
}


class Candidate(NamedTuple):
    operator: str
    node: ast.AST
    """For an emptied body, its function."""
    span: Span
    replacement: str
    on_disk: str
    focus: Span
    """The text that really changes. An emptied body belongs to its `def` line."""
    dropped: Sequence[ast.AST]


class Subject(Tree):
    """A file to be mutated."""

    @cached_property
    def inert(self) -> set[ast.AST]:
        return inert_nodes(self)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """In source order, outer ones first."""
        found = []
        for node in self.nodes:
            if type(node) not in VISITS or not self.is_mutable(node):
                continue
            for operator in VISITS[type(node)]:
                for change in operator.changes(node, self):
                    if isinstance(node, Function):
                        start = self.span(node).start
                        focus = Span(start, start)
                    elif self._unbinds_nonlocal(change.dropped):
                        continue
                    elif change.dropped:
                        focus = self.span(change.dropped[0] if isinstance(node, ast.Call) else node)
                    else:
                        focus = Span(change.cuts[0].start, change.cuts[-1].end)
                    shown, on_disk = texts_of(self, change, is_statement=isinstance(node, ast.stmt))
                    found.append(Candidate(operator.name, node, change.span, shown, on_disk, focus, change.dropped))
        return sorted(found, key=lambda candidate: (candidate.span.start, -candidate.span.end))

    def edits(self, node: ast.AST, operator: str) -> list[Candidate]:
        return [found for found in self._by_node.get(node, ()) if found.operator == operator]

    @cached_property
    def _by_node(self) -> dict[ast.AST, list[Candidate]]:
        by_node: dict[ast.AST, list[Candidate]] = {}
        for found in self.candidates:
            by_node.setdefault(found.node, []).append(found)
        return by_node

    def is_built_in(self, node: ast.AST) -> bool:
        """Whether the node is a name that nothing in the file binds, in any scope."""
        return isinstance(node, ast.Name) and self._bound.isdisjoint((node.id, "*"))

    @cached_property
    def _bound(self) -> set[str | None]:
        return set(map(name_bound_by, self.nodes))

    def is_mutable(self, node: ast.AST) -> bool:
        return node not in self.inert and self.has_position(node) and node not in self._pattern_keys

    def node_at(self, span: Span) -> ast.AST | None:
        """The value, or else the statement, that has just this span."""
        return self._by_span.get(span)

    @cached_property
    def _by_span(self) -> dict[Span, ast.AST]:
        return {
            self.span(node): node
            for node in self.nodes
            if isinstance(node, ast.stmt | ast.expr)
            and not isinstance(node, ast.Starred | ast.Slice)
            and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and self.is_mutable(node)
            and node not in self.interpolated
        }

    @cached_property
    def _pattern_keys(self) -> set[ast.AST]:
        """Two equal keys in a mapping pattern do not compile."""
        mappings = (node for node in self.nodes if type(node) is ast.MatchMapping)
        return {part for mapping in mappings for key in mapping.keys for part in ast.walk(key)}

    @cached_property
    def _nonlocals(self) -> set[str]:
        return {name for node in self.nodes if type(node) is ast.Nonlocal for name in node.names}

    def _unbinds_nonlocal(self, dropped: Sequence[ast.AST]) -> bool:
        """A `nonlocal` does not compile once the only `:=` that binds its name is gone."""
        return bool(self._nonlocals) and any(
            isinstance(node, ast.NamedExpr) and node.target.id in self._nonlocals
            for root in dropped
            for node in ast.walk(root)
        )
