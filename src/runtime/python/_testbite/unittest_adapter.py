"""Has unittest's text runner, which Django uses too, run the tests that the job names."""

import inspect
import sys
import unittest
from collections.abc import Iterator
from typing import Any

from . import compared, recorder, run


class Chosen(unittest.TestSuite):
    """The suite itself sets up and tears down classes and modules, as the tests that it is handed change."""

    _cleanup = False
    _result: unittest.TestResult | None = None

    def run(self, result: unittest.TestResult, debug: bool = False) -> unittest.TestResult:
        self._result = result
        try:
            return super().run(result, debug)
        finally:
            recorder.tests_run = result.testsRun - len(result.skipped)

    def __iter__(self) -> Iterator[Any]:
        cases: list[Any] = list(super().__iter__())
        result, self._result = self._result, None
        if result is None:
            yield from cases
            return
        values = _note_values(result) if run.job.get("explains") else {}
        tests = [_test_of(case) for case in cases]
        for at, _following in run.steps(tests, lambda: not result.wasSuccessful()):
            if run.is_skipped(tests[at]):
                continue
            failures, errors = len(result.failures), len(result.errors)
            yield cases[at]
            for kind, found in (("assertion", result.failures[failures:]), ("throw", result.errors[errors:])):
                for case, traceback in found:
                    owner = _owner_of(case) or tests[at]
                    message, origin = _first_unindented(traceback), _last_file(traceback)
                    run.fail(kind, owner, message, origin, traceback, values.get(traceback))


def install() -> None:
    runner: Any = unittest.TextTestRunner
    original = runner.run

    def run_chosen(self: unittest.TextTestRunner, suite: unittest.TestSuite) -> Any:
        runner.run = original
        return original(self, Chosen(_cases_in(suite)))

    runner.run = run_chosen
    run.before_project_loads()


def _note_values(result: Any) -> dict[str, compared.Compared | None]:
    """By the text of each failure, which is all that a result keeps of it."""
    values: dict[str, compared.Compared | None] = {}
    original = result._exc_info_to_string

    def as_text(error: Any, test: unittest.TestCase) -> str:
        found = compared.behind(error[1])
        text: str = original(error, test)
        values[text] = found
        return text

    result._exc_info_to_string = as_text
    return values


def _cases_in(suite: Any) -> Iterator[Any]:
    if not isinstance(suite, unittest.BaseTestSuite):
        yield suite
        return
    if type(suite).run is not unittest.TestSuite.run:
        run.give_up(f"the suite {type(suite).__name__} runs its tests in its own way")
    for part in suite:
        yield from _cases_in(part)


def _test_of(case: Any) -> run.Test:
    module = sys.modules.get(type(case).__module__)
    method = inspect.unwrap(getattr(type(case), getattr(case, "_testMethodName", ""), _test_of))
    name = str(case.id()).removeprefix(f"{type(case).__module__}.").replace(".", " > ")
    line = getattr(getattr(method, "__code__", None), "co_firstlineno", 0)
    return run.Test(getattr(module, "__file__", None) or "", name, line)


def _owner_of(failed: Any) -> run.Test | None:
    """The class whose set-up or teardown failed. Either runs on the way to some test, which may be another's."""
    hook, _, place = str(getattr(failed, "description", "")).partition(" (")
    module, _, name = place.removesuffix(")").rpartition(".")
    file = getattr(sys.modules.get(module), "__file__", None)
    return run.Test(file, name, 0) if file and hook in ("setUpClass", "tearDownClass") else None


def _first_unindented(traceback: str) -> str:
    lines = traceback.rpartition("Traceback (most recent call last):\n")[2].splitlines()
    return next((line for line in lines if not line.startswith(" ")), "")


def _last_file(traceback: str) -> str:
    return traceback.rpartition('\n  File "')[2].partition('", line ')[0]
