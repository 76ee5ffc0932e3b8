"""Ignores a string assigned to `__doc__`, `__version__`, `__author__` or their like."""

import ast

from ..candidates import Candidate, Subject
from ..nodes import last_name
from .filter import Filter

NAMES = {"__author__", "__copyright__", "__doc__", "__email__", "__license__", "__maintainer__", "__version__"}


def holds(found: Candidate, tree: Subject) -> bool:
    # An f-string is computed, so it can be wrong.
    if not isinstance(found.node, ast.Constant):
        return False
    match tree.parent[found.node]:
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            return not isinstance(target, ast.Subscript) and last_name(target) in NAMES
    return False


FILTER = Filter("metadata", ("StringLiteral",), holds)
