"""Ignores the `stacklevel` of a warning. The warning itself is still mutated."""

from ..candidates import Candidate, Subject
from .filter import Filter, argument_of


def holds(found: Candidate, tree: Subject) -> bool:
    argument = argument_of(found, tree)
    return argument is not None and (argument.function, argument.key) == ("warn", "stacklevel")


FILTER = Filter("stack-trace", ("KeywordArgument", "NumberLiteral"), holds)
