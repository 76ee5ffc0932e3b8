"""A number that only has to be true, as in `while 1:`."""

from ..candidates import Candidate, Subject
from ..nodes import number_in
from .rule import equivalence


def holds(found: Candidate, tree: Subject) -> bool:
    return tree.field[found.node] == "test" and bool(number_in(found.node))


RULE = equivalence("unread-number", ("NumberLiteral",), holds)
