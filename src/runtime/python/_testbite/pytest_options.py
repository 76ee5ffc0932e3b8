"""A pytest plugin for every run, plain or fast. PYTEST_DONT_REWRITE

It turns off what would make empty tests look strong, and makes a random order the same each time. It is loaded, and
given its orders, through the environment, since the code under test may read `sys.argv`.
"""

import os
import sys
from collections.abc import Generator
from typing import Any

import pytest

COVERAGE_OFF: dict[str, object] = {"cov_source": [], "cov_fail_under": None}
PLAIN_OUTPUT: dict[str, object] = {"reportchars": "N", "tbstyle": "short", "color": "no"}
LINTERS = ("black", "flake8", "flakes", "isort", "mypy", "pycodestyle", "pydocstyle", "pylint", "ruff", "ruff_format")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    _adjust(vars(early_config.known_args_namespace))
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    _adjust(vars(config.option))
    if bail := os.environ.pop("TESTBITE_BAIL", None):
        config.option.maxfail = int(bail)
        config.option.continue_on_collection_errors |= bail == "0"
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection() -> Generator[None, None, None]:
    """xdist's workers have started by now. A pytest that the tests start is theirs, and is left alone."""
    others = [name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if not name.startswith("_testbite.")]
    if any(others):
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
    yield


def pytest_sessionfinish(session: pytest.Session) -> None:
    """Some versions of this plugin import all of Hypothesis for their summary, though no test has used it."""
    plugins = session.config.pluginmanager
    if "hypothesis" not in sys.modules and (plugin := plugins.get_plugin("hypothesispytest")):
        plugins.unregister(plugin)


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """In place of pytest's own, which is cut to the terminal's width, and gives no cause for a collection error."""
    for outcome in ("failed", "error"):
        for report in terminalreporter.stats.get(outcome, []):
            name = config.cwd_relative_nodeid(report.nodeid)
            terminalreporter.write_line(f"{outcome.upper()} {name} - {cause_of(report)[:500]}")


def cause_of(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return str(crash.message).partition("\n")[0]
    lines = str(report.longrepr).strip().splitlines() or [""]
    return next((line[1:] for line in reversed(lines) if line.startswith("E  ")), lines[-1]).strip()


def _adjust(options: dict[str, object]) -> None:
    wanted: dict[str, object] = {**COVERAGE_OFF, **PLAIN_OUTPUT, **dict.fromkeys(LINTERS, False)}
    if options.get("randomly_seed") == "default":
        wanted["randomly_seed"] = 1
    if str(options.get("random_order_seed")).startswith("default:"):
        wanted["random_order_seed"] = "default:1"
    options.update({name: value for name, value in wanted.items() if name in options})
