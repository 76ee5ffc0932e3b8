"""Ignores one more entry in an `lru_cache`, and one more byte in a file's buffer or a download's chunks."""

from ..candidates import Candidate, Subject
from ..nodes import number_in
from .filter import Filter, argument_of

HINTS = {
    ("lru_cache", "maxsize"),
    ("lru_cache", 0),
    ("open", "buffering"),
    ("iter_content", "chunk_size"),
    ("iter_content", 0),
}
# A smaller one is chosen for its exact effect.
SMALLEST = 16


def holds(found: Candidate, tree: Subject) -> bool:
    argument = (number_in(found.node) or 0) >= SMALLEST and argument_of(found, tree)
    return bool(argument and (argument.function, argument.key) in HINTS)


FILTER = Filter("capacity-hint", ("NumberLiteral",), holds)
