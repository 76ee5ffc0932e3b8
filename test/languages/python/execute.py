"""Runs each program of the JSON list on stdin, and prints what `f` did for each input and which sites it hit."""

import builtins
import json
import sys
import warnings
from typing import Any


def execute(text: str) -> list[dict[str, object]]:
    code = compile(text, "a.py", "exec", dont_inherit=True)
    runs: list[dict[str, object]] = []
    for arguments in [(0, 0), (0, 2), (1, 0), (3, 1)]:
        hits: set[int] = set()
        vars(builtins)["__testbite_sites__"] = hits.add
        seen: list[object] = []
        module: dict[str, Any] = {"__name__": "a", "see": seen.append}
        try:
            exec(code, module)
            seen += [module.get("__doc__"), module["f"].__doc__, module["f"](*arguments)]
        except Exception as error:
            seen.append(type(error))
        runs.append({"outcome": repr(seen), "hits": sorted(hits)})
    return runs


warnings.simplefilter("ignore")
json.dump([execute(text) for text in json.load(sys.stdin.buffer)], sys.stdout)
