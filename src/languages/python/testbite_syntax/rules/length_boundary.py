"""A length is an integer, so `len(a) < 3` becomes the same test with `<=` as with `4`."""

import ast

from ..candidates import Candidate, Subject
from .rule import Rule, edit_by


def same_as(found: Candidate, tree: Subject) -> Candidate | None:
    match test := tree.parent[found.node]:
        case (
            ast.Compare(left=ast.Call(func=callee), ops=[ast.Lt() | ast.GtE()], comparators=[ast.Constant(value=int())])
            | ast.Compare(
                left=ast.Constant(value=int()), ops=[ast.Gt() | ast.LtE()], comparators=[ast.Call(func=callee)]
            )
        ) if isinstance(callee, ast.Name) and callee.id == "len" and tree.is_built_in(callee):
            # The operator's first edit is the one that moves the boundary.
            return edit_by(tree, test, "EqualityOperator")
    return None


RULE = Rule("length-boundary", ("NumberLiteral",), same_as)
