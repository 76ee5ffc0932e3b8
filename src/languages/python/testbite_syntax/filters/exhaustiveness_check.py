"""Ignores removing `assert_never(a)`, by which a type checker proves a branch unreachable."""

from ..candidates import Candidate, Subject
from ..nodes import call_in, last_name
from .filter import Filter


def holds(found: Candidate, _tree: Subject) -> bool:
    call = call_in(found.node)
    return call is not None and last_name(call) == "assert_never"


FILTER = Filter("exhaustiveness-check", ("CallExpression",), holds)
