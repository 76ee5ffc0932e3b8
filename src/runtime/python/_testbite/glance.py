"""Sees which files tests run at almost no cost, where a profile takes too long. It cannot see the clock or chance."""

import sys
from types import CodeType
from typing import Any

from . import effects

# Python 3.12 and later have it. This id is one of the two that are set aside for no kind of tool.
MONITORING: Any = getattr(sys, "monitoring", None)
TOOL = 4

_files: set[str] | None = None


def is_possible() -> bool:
    # Only a profile shows a connection of psycopg2's that was made from its class.
    is_free = MONITORING is not None and (_files is not None or MONITORING.get_tool(TOOL) is None)
    return is_free and "psycopg2" not in sys.modules


def collect_in(files: set[str]) -> None:
    """From now on, adds to `files` that of each function that runs."""
    global _files
    if _files is None:
        MONITORING.use_tool_id(TOOL, "testbite")
        events = MONITORING.events
        for event in (events.PY_START, events.PY_RESUME):
            MONITORING.register_callback(TOOL, event, _note)
        _files = files
        MONITORING.set_events(TOOL, events.PY_START | events.PY_RESUME)
    elif files is not _files:
        _files = files
        MONITORING.restart_events()


def _note(code: CodeType, _offset: int) -> object:
    assert _files is not None
    _files.add(code.co_filename)
    # multiprocessing starts processes this way, of which no audit hook hears.
    if "fork_exec" in code.co_names and code.co_name != "<module>":
        effects.contacts.add("outside")
        return None
    return MONITORING.DISABLE
