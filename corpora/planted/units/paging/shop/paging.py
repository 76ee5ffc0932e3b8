from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    results: list[str]
    pages: int
    has_previous: bool
    has_next: bool


def paginate(results: Sequence[str], number: int, size: int) -> Page:
    """One page of the results."""
    if size < 1:
        raise ValueError("size must be at least 1")
    pages = max(1, (len(results) + size - 1) // size)
    if not 1 <= number <= pages:
        raise IndexError(f"there is no page {number}")
    end = number * size
    return Page(list(results[end - size : end]), pages, number > 1, end < len(results))
