"""Gives a run the ids that pytest-xdist would give one of its workers, for a suite that normally uses it."""

import os
import uuid

import pytest

_ids: dict[str, object] = {}


def adopt(processes: int | str) -> None:
    number = int(os.environ["TESTBITE_WORKER"])
    count = max(number, processes if isinstance(processes, int) else os.cpu_count() or 1)
    worker, run = f"gw{number - 1}", uuid.uuid4().hex
    _ids.update(workerid=worker, workercount=count, testrunuid=run)
    os.environ.update(PYTEST_XDIST_WORKER=worker, PYTEST_XDIST_WORKER_COUNT=str(count), PYTEST_XDIST_TESTRUNUID=run)


def show(config: pytest.Config) -> None:
    """Only while tests run: before and after them, this process does the work of xdist's controller."""
    if _ids:
        vars(config).update(workerinput=_ids, workeroutput={})


def hide(config: pytest.Config) -> None:
    if _ids:
        del vars(config)["workerinput"]
