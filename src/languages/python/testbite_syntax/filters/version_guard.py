"""Ignores moving the boundary of a comparison with `sys.version_info`. Its negation is still run."""

import ast

from ..candidates import Candidate, Subject
from ..nodes import dotted_name
from .filter import Filter

ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def holds(found: Candidate, tree: Subject) -> bool:
    test = found.node
    while isinstance(test, ast.Constant | ast.Tuple):
        test = tree.parent[test]
    if not isinstance(test, ast.Compare) or len(test.ops) > 1 or not isinstance(test.ops[0], ORDERINGS):
        return False
    if not any(dotted_name(side).startswith("sys.version_info") for side in (test.left, *test.comparators)):
        return False
    # The operator's first edit is the one that moves the boundary.
    return found.operator == "NumberLiteral" or found is tree.edits(test, "EqualityOperator")[0]


FILTER = Filter("version-guard", ("EqualityOperator", "NumberLiteral"), holds)
