"""The pytest plugin that reports on a test of a running program, in the form of apps/outcomes.ts.

PYTEST_DONT_REWRITE, or `compared` would take its frame for that of the test.
"""

import json
import os
import traceback
from typing import Any

from _testbite import compared

FILE = os.environ["TESTBITE_OUTCOMES"]
SLIPS = (NameError, ImportError, AttributeError, TypeError, ConnectionError)


def pytest_assertrepr_compare(op: str, left: object, right: object) -> None:
    compared.note(op, left, right)


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" and report.passed and not hasattr(report, "wasxfail"):
        _note("passed")


def pytest_exception_interact(call: Any, report: Any) -> None:
    error = _underlying(call.excinfo.value)
    name = type(error).__name__
    # pytest words an unknown fixture in its report, and not in the error.
    words = getattr(report.longrepr, "errorstring", None) or str(error)
    frames = traceback.walk_tb(error.__traceback__)
    values = compared.behind(error)
    _note(
        {
            "phase": {"call": "test", "collect": "load"}.get(call.when, "hook"),
            "error": name,
            "text": f"{name}: {words}",
            "stack": "".join(f'  File "{frame.f_code.co_filename}", line {line}\n' for frame, line in frames),
            **({"compared": values} if values else {}),
        }
    )


def _underlying(error: BaseException) -> BaseException:
    """`except Exception: pytest.fail(…)` makes a verdict of any slip."""
    handled = error.__context__
    is_wrapper = type(error).__name__ == "CollectError" or (
        type(error).__name__ in ("Failed", "AssertionError") and isinstance(getattr(handled, "reason", handled), SLIPS)
    )
    return handled if handled and is_wrapper else error


def _note(outcome: object) -> None:
    with open(FILE, "a", encoding="ascii") as file:
        file.write(json.dumps(outcome) + "\n")
