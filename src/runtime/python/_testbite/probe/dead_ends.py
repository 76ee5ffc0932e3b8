"""Remembers the set-ups that have failed. Many calls share a test's first statements, which may hash a password."""

import re
from collections import Counter
from itertools import accumulate
from traceback import walk_tb
from types import CodeType
from typing import Any

# The first failure may be that of something which is set up only once.
FAILURES_TO_BELIEVE = 2

#: Some first statements, and which objects their names stand for.
Opening = tuple[str, tuple[int, ...]]


class DeadEnds:
    def __init__(self) -> None:
        self._failures: Counter[Opening] = Counter()

    def hold(self, openings: list[Opening]) -> bool:
        return any(self._failures[opening] >= FAILURES_TO_BELIEVE for opening in openings)

    def note(self, openings: list[Opening], setup: CodeType, error: BaseException) -> None:
        """With no line to blame, it is the set-up as a whole that fails."""
        places = [place for one in (error, error.__context__) if one for place in walk_tb(one.__traceback__)]
        line = next((line for frame, line in places if frame.f_code is setup), None)
        reaching = [opening for opening in openings if line and opening[0].count("\n") >= line]
        self._failures.update(reaching[:1] or openings[-1:])


def openings_of(statements: list[str], imported: dict[str, Any]) -> list[Opening]:
    """The first statement, the first two, and so on."""
    texts = accumulate(f"{statement}\n" for statement in statements)
    return [(text, tuple(id(imported.get(word)) for word in re.findall(r"\w+", text))) for text in texts]
