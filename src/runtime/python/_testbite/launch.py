"""Starts the project's test command inside this process, and ends the process as the interpreter would."""

import atexit
import os
import runpy
import sys
import threading

from . import run
from .channel import Channel


def launch(descriptor: int) -> None:
    channel = Channel(descriptor)
    job = channel.receive()
    if job is None:
        return
    run.begin(channel, job)
    if job["runner"] == "pytest":
        os.environ["PYTEST_PLUGINS"] += ",_testbite.pytest_adapter"
    else:
        from . import unittest_adapter

        unittest_adapter.install()

    code = _exit_code_of(job["args"])
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    # Taking every module apart would cost more than most runs do.
    run.leave(code)


def _exit_code_of(args: list[str]) -> int:
    try:
        if args[0] == "-m":
            sys.argv = args[1:]
            runpy.run_module(args[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = args
            sys.path[0] = os.path.dirname(os.path.abspath(args[0]))
            runpy.run_path(args[0], run_name="__main__")
    except SystemExit as ended:
        return int(ended.code) if isinstance(ended.code, int) else int(ended.code is not None)
    except BaseException as error:
        run.fail("load", None, run.describe(error), trace=run.trace_of(error))
        return 1
    return 0
