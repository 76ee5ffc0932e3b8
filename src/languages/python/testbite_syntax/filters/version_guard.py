"""Ignores moving the boundary of a comparison of `sys.version_info` with a constant. Its negation is still run."""

import ast

from ..candidates import Candidate, Subject
from ..nodes import dotted_name, last_name
from .filter import Filter

ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def holds(found: Candidate, tree: Subject) -> bool:
    test = found.node
    while isinstance(test, ast.Constant | ast.Tuple):
        test = tree.parent[test]
    if not isinstance(test, ast.Compare) or len(test.ops) > 1 or not isinstance(test.ops[0], ORDERINGS):
        return False
    left, right = test.left, test.comparators[0]
    if not ((_is_version(left) and _is_constant(right)) or (_is_version(right) and _is_constant(left))):
        return False
    # The operator's first edit is the one that moves the boundary.
    return found.operator == "NumberLiteral" or found is tree.edits(test, "EqualityOperator")[0]


def _is_version(node: ast.expr) -> bool:
    return dotted_name(node).split(".")[:2] == ["sys", "version_info"]


def _is_constant(node: ast.expr) -> bool:
    """A test can put any other value on the boundary."""
    if isinstance(node, ast.Tuple):
        return all(map(_is_constant, node.elts))
    return isinstance(node, ast.Constant) or (isinstance(node, ast.Name | ast.Attribute) and last_name(node).isupper())


FILTER = Filter("version-guard", ("EqualityOperator", "NumberLiteral"), holds)
