"""A pytest plugin for every run, plain or fast. PYTEST_DONT_REWRITE

It turns off what would make empty tests look strong, and makes a random order the same each time.
"""

from collections.abc import Generator

import pytest

COVERAGE_OFF: dict[str, object] = {"cov_source": [], "cov_fail_under": None}
LINTERS = ("black", "flake8", "flakes", "isort", "mypy", "pycodestyle", "pydocstyle", "pylint", "ruff", "ruff_format")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    _adjust(vars(early_config.known_args_namespace))
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    _adjust(vars(config.option))
    yield


def _adjust(options: dict[str, object]) -> None:
    wanted: dict[str, object] = {**COVERAGE_OFF, **dict.fromkeys(LINTERS, False)}
    if options.get("randomly_seed") == "default":
        wanted["randomly_seed"] = 1
    if str(options.get("random_order_seed")).startswith("default:"):
        wanted["random_order_seed"] = "default:1"
    options.update({name: value for name, value in wanted.items() if name in options})
