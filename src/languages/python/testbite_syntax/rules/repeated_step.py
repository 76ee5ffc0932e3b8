"""Dropping either `not` of `not not a` leaves the same code."""

import ast

from ..candidates import Candidate, Subject
from .rule import Rule, edit_by


def same_as(found: Candidate, tree: Subject) -> Candidate | None:
    match found.node:
        case ast.UnaryOp(operand=ast.UnaryOp(op=ast.Not()) as inner):
            return edit_by(tree, inner, "BooleanLiteral")
    return None


RULE = Rule("repeated-step", ("BooleanLiteral",), same_as)
