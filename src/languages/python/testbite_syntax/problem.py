"""A fault in the user's file, as opposed to one in this package."""

from typing import Literal


class Problem(Exception):
    def __init__(self, kind: Literal["syntax", "encoding", "pragma"], line: int, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        self.line = line
