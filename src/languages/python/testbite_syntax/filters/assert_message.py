"""Ignores the wording of an `assert` statement's message. That of a raised exception is still mutated."""

from ..candidates import Candidate, Subject
from .filter import Filter


def holds(found: Candidate, tree: Subject) -> bool:
    return tree.field[found.node] == "msg"


FILTER = Filter("assert-message", ("StringLiteral",), holds)
