"""The JSON that goes to and from helper.ts, whose offsets are JavaScript's."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from .tree import Span

Json = dict[str, Any]
WriteSpan = Callable[[Span], dict[str, int]]


class Utf16:
    """Converts between Python's offsets and JavaScript's, in which a character past U+FFFF counts twice."""

    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._wide_units = [offset + before for before, offset in enumerate(self._wide)]

    def units(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def write(self, span: Span) -> dict[str, int]:
        return {"start": self.units(span.start), "end": self.units(span.end)}

    def read(self, span: Json) -> Span:
        return Span(self._offset(span["start"]), self._offset(span["end"]))

    def edits(self, request: Json) -> list[tuple[Span, str]]:
        return [(self.read(edit["span"]), edit["replacement"]) for edit in request["edits"]]

    def _offset(self, units: int) -> int:
        return units - bisect_left(self._wide_units, units)
