"""What a rule is: a proof that an edit gives a program which is there already."""

import ast
from collections.abc import Callable
from typing import Literal, NamedTuple

from ..candidates import Candidate, Subject

SameAs = Candidate | Literal["original"]


class Rule(NamedTuple):
    name: str
    operators: tuple[str, ...]
    """Those whose edits it is asked about."""
    same_as: Callable[[Candidate, Subject], SameAs | None]
    """Following twins must never lead back to the candidate, or all of them would be dropped."""


def equivalence(name: str, operators: tuple[str, ...], holds: Callable[[Candidate, Subject], bool]) -> Rule:
    """A rule that proves edits to change nothing."""
    return Rule(name, operators, lambda found, tree: "original" if holds(found, tree) else None)


def edit_by(tree: Subject, node: ast.AST, operator: str) -> Candidate | None:
    """The first, where the operator makes several."""
    return next(iter(tree.edits(node, operator)), None)
