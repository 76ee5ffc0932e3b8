"""The pytest plugin of the fast runner: it runs the tests that the job names. PYTEST_DONT_REWRITE"""

import traceback
from collections.abc import Generator
from pathlib import Path

import pytest

from . import compared, parameters, recorder, run, xdist_ids
from .pytest_options import cause_of

KNOWN_LOOPS = ("_pytest.main", __name__)

_current: run.Test | None = None
_raised_in = _trace = ""
_values: compared.Compared | None = None


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests() -> Generator[None, None, None]:
    run.before_project_loads()
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    # testbite's own workers keep the cores busy.
    if hasattr(config.option, "numprocesses"):
        if config.option.numprocesses:
            xdist_ids.adopt(config.option.numprocesses)
        config.option.numprocesses, config.option.dist = 0, "no"
    yield


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    return run.is_skipped(run.Test(str(collection_path), "", 0)) or None


def pytest_collectstart(collector: pytest.Collector) -> None:
    if run.job["bail"]:
        collector.config.option.maxfail = 1


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(collector: pytest.Collector) -> pytest.CollectReport | None:
    """Listing tests costs far more than importing their file, and a run that fails early never comes to them."""
    if type(collector) is pytest.Module and str(collector.path) in run.job.get("unlisted", ()):
        vars(collector)["collect"] = lambda: [collector.obj][:0]
    return None


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        run.fail("load", run.Test(report.fspath, "", 0), cause_of(report), trace=str(report.longrepr))


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    global _current
    if session.testsfailed or session.config.option.collectonly:
        return None
    for loop in session.config.hook.pytest_runtestloop.get_hookimpls():
        is_wrapper = loop.hookwrapper or getattr(loop, "wrapper", False)
        if not is_wrapper and loop.function.__module__ not in KNOWN_LOOPS:
            run.give_up(f"the plugin {loop.plugin_name} runs the tests in its own way")

    xdist_ids.show(session.config)
    items = session.items
    tests = [_test_of(item) for item in items]
    if run.job.get("record") or run.job.get("pauseAt") == 0:
        run.tell(
            marks=[parameters.mark_of(item.callspec.params if hasattr(item, "callspec") else {}) for item in items]
        )
    for at, following in run.steps(tests, lambda: session.testsfailed > 0):
        item, _current = items[at], tests[at]
        if run.is_skipped(_current):
            item.add_marker(pytest.mark.skip("set aside"))
        # Formatting a traceback takes longer than most tests do.
        vars(item).update(repr_failure=_describe_briefly, _repr_failure_py=_describe_briefly)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None if following is None else items[following])
        if session.shouldstop:
            raise session.Interrupted(session.shouldstop)
    xdist_ids.hide(session.config)
    return True


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call" and not report.skipped:
        recorder.tests_run += 1
    if report.failed and not hasattr(report, "wasxfail"):
        message = str(report.longrepr)
        is_assertion = message.startswith(("AssertionError", "Failed", "DocTestFailure"))
        kind = "hook" if report.when != "call" else "assertion" if is_assertion else "throw"
        run.fail(kind, _current, message, _raised_in, _trace, _values)


def pytest_assertrepr_compare(op: str, left: object, right: object) -> None:
    if run.job.get("explains"):
        compared.note(op, left, right)


def _test_of(item: pytest.Item) -> run.Test:
    line = (item.location[1] or 0) + 1 if run.job.get("record") else 0
    return run.Test(str(item.path), " > ".join(item.nodeid.split("::")[1:]), line)


def _describe_briefly(excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
    global _raised_in, _trace, _values
    frames = [frame for frame, _line in traceback.walk_tb(excinfo.value.__traceback__)]
    _raised_in = frames[-1].f_code.co_filename if frames else ""
    _trace = run.trace_of(excinfo.value)
    _values = compared.behind(excinfo.value) if run.job.get("explains") else None
    if isinstance(excinfo.value, pytest.FixtureLookupError):
        _trace = f"FixtureLookupError: fixture {excinfo.value.argname!r} not found"
    return run.describe(excinfo.value)
