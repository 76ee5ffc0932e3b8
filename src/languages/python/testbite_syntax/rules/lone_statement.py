"""Emptying a body of one statement is removing that statement. The inner edit stays, since it is on the code's line."""

from ..candidates import Candidate, Subject
from .rule import Rule, edit_by


def same_as(found: Candidate, tree: Subject) -> Candidate | None:
    only, *others = found.dropped
    return None if others else edit_by(tree, only, "CallExpression") or edit_by(tree, only, "ReturnValue")


RULE = Rule("lone-statement", ("BlockStatement",), same_as)
