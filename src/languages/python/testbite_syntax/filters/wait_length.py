"""Ignores one more second in a call's `timeout`, or in a sleep. Dropping either is still a mutant."""

from ..candidates import Candidate, Subject
from ..nodes import number_in
from .filter import Filter, argument_of

KEYWORDS = {"timeout", "connect_timeout", "read_timeout", "request_timeout", "socket_timeout"}
CALLEES = {"sleep", "time.sleep", "asyncio.sleep", "asyncio.timeout"}


def holds(found: Candidate, tree: Subject) -> bool:
    # Zero tends to mean "never" or "at once".
    argument = argument_of(found, tree) if number_in(found.node) else None
    return argument is not None and (argument.key in KEYWORDS or (argument.key == 0 and argument.callee in CALLEES))


FILTER = Filter("wait-length", ("NumberLiteral",), holds)
