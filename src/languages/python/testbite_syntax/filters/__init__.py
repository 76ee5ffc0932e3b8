"""Every filter for noise. One that JavaScript has too goes by the same name."""

from ..candidates import Candidate, Subject
from ..operators import OPERATORS
from . import (
    assert_message,
    capacity_hint,
    exhaustiveness_check,
    help_text,
    metadata,
    stack_trace,
    utf8_argument,
    version_guard,
    wait_length,
)

FILTERS = [
    assert_message.FILTER,
    capacity_hint.FILTER,
    exhaustiveness_check.FILTER,
    help_text.FILTER,
    metadata.FILTER,
    stack_trace.FILTER,
    utf8_argument.FILTER,
    version_guard.FILTER,
    wait_length.FILTER,
]
BY_OPERATOR = {name: [each for each in FILTERS if name in each.operators] for name, *_ in OPERATORS}


def noise_in(found: Candidate, tree: Subject) -> str | None:
    """The name of the first filter that holds."""
    return next((each.name for each in BY_OPERATOR[found.operator] if each.holds(found, tree)), None)
