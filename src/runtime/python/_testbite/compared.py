"""The values that a failed assertion compared. pytest and unittest shorten them in their messages."""

import sys
import traceback
from types import CodeType

LONGEST = 2000
OPERATORS = {
    "assertEqual": "==",
    "assertListEqual": "==",
    "assertTupleEqual": "==",
    "assertDictEqual": "==",
    "assertSetEqual": "==",
    "assertSequenceEqual": "==",
    "assertMultiLineEqual": "==",
    "assertNotEqual": "!=",
    "assertAlmostEqual": "~=",
    "assertIs": "is",
    "assertIsNot": "is not",
    "assertIn": "in",
    "assertNotIn": "not in",
    "assertLess": "<",
    "assertLessEqual": "<=",
    "assertGreater": ">",
    "assertGreaterEqual": ">=",
}

Compared = dict[str, str]

_last: tuple[CodeType, Compared] | None = None


def note(operator: str, left: object, right: object) -> None:
    """For pytest, which tells of a comparison as it words the failure of an `assert`."""
    global _last
    for frame, _line in traceback.walk_stack(sys._getframe()):
        if "@pytest_ar" in frame.f_globals and not str(frame.f_globals.get("__name__")).startswith("_pytest"):
            _last = frame.f_code, _compared(operator, left, right)
            return


def behind(error: BaseException) -> Compared | None:
    while isinstance(getattr(error, "exceptions", None), tuple):
        error = error.exceptions[0]  # type: ignore[attr-defined]
    if not isinstance(error, AssertionError):
        return None
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    for frame in frames:
        code = frame.f_code
        if "__unittest" in frame.f_globals and code.co_name in OPERATORS:
            left, right = (frame.f_locals.get(name) for name in code.co_varnames[1:3])
            return _compared(OPERATORS[code.co_name], left, right)
    if not (_last and frames and frames[-1].f_code is _last[0]):
        return None
    # Under `not`, `and` or `or`, the last comparison need not be the one that failed.
    claim = next((line for line in str(error).splitlines() if line.startswith("assert ")), "")
    is_compound = claim.startswith(("assert not ", "assert (")) and claim[7:8] != _last[1]["actual"][:1]
    return _last[1] if f" {_last[1]['operator']} " in claim and not is_compound else None


def _compared(operator: str, left: object, right: object) -> Compared:
    return {"operator": operator, "actual": _printed(left), "expected": _printed(right)}


def _printed(value: object) -> str:
    try:
        return repr(value)[:LONGEST]
    except Exception:
        return f"<{type(value).__name__}>"
