"""Every rule. One that JavaScript has too goes by the same name."""

from typing import Literal

from ..candidates import Candidate, Subject
from . import (
    built_in_default,
    equal_factors,
    length_boundary,
    lone_statement,
    negated_test,
    placeholder,
    repeated_step,
    unread_number,
)
from .rule import SameAs

RULES = [
    built_in_default.RULE,
    placeholder.RULE,
    unread_number.RULE,
    equal_factors.RULE,
    length_boundary.RULE,
    lone_statement.RULE,
    negated_test.RULE,
    repeated_step.RULE,
]
BY_OPERATOR = {name: [rule for rule in RULES if name in rule.operators] for each in RULES for name in each.operators}


def proofs(tree: Subject) -> list[int | Literal["original"] | None]:
    """For each candidate, what it is the same as. A twin is given by its index."""
    indexes = {id(found): at for at, found in enumerate(tree.candidates)}
    others = (_same_as(found, tree) for found in tree.candidates)
    return [indexes[id(other)] if isinstance(other, Candidate) else other for other in others]


def _same_as(found: Candidate, tree: Subject) -> SameAs | None:
    for rule in BY_OPERATOR.get(found.operator, ()):
        if other := rule.same_as(found, tree):
            return other
    return None
