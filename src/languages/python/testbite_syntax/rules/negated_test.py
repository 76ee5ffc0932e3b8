"""Under a `not`, negating `in` or `is` is dropping the `not`. A class may define `==` and `!=` apart."""

import ast

from ..candidates import Candidate, Subject
from .rule import Rule, edit_by


def same_as(found: Candidate, tree: Subject) -> Candidate | None:
    match found.node:
        case ast.UnaryOp(operand=ast.Compare(ops=[ast.In() | ast.NotIn() | ast.Is() | ast.IsNot()]) as test):
            return edit_by(tree, test, "EqualityOperator")
    return None


RULE = Rule("negated-test", ("BooleanLiteral",), same_as)
