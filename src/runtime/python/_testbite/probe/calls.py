"""Makes one call: on the original, to learn facts about its result, and on a mutant, to check those facts.

A fact is `[path, outcome]`. The path starts with a variable of the setup, or with "" for the result, and goes on with
views. The outcome is a literal's text, or `[type, message, is_deliberate]` for an error.
"""

import ast
import dis
import functools
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any

from ..channel import Message
from .dead_ends import DeadEnds, openings_of
from .literals import ADDRESS, literal_of, shown
from .views import FIRST_FEW, LIST, Endless, function_of, views_of
from .watch import CALL, Stop, Watch

MODULE = "__witness__"
SHORT, LONG = 100, 400
MOST_FACTS = 30
DEEPEST = 3
# Unless a `raise` states them, these say that the call was ill-formed.
MISUSE = (TypeError, AttributeError, NameError, ImportError, SyntaxError)
EXHAUSTION = (Stop, MemoryError, RecursionError, SystemExit, KeyboardInterrupt)
SET_NAMES = {"set", "frozenset", "hash", "keys"}
SET_OPERATIONS = {dis.opmap["BUILD_SET"], dis.opmap["SET_ADD"]}
FIXED = (str, bytes, int, float)
ATOMS = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict, ast.Tuple, ast.ListComp)

Path = tuple[str, ...]
Fact = tuple[Path, Any]


@functools.lru_cache(maxsize=256)
def _compiled(text: str, mode: str) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        code: CodeType = compile(text, CALL, mode, dont_inherit=True)
        return code


def imported(call: Message) -> dict[str, Any]:
    names = {"__name__": MODULE}
    exec(_compiled("\n".join(call["imports"]), "exec"), names)
    return names


class Caller:
    def __init__(self, watch: Watch, settings: Message) -> None:
        self._watch = watch
        self._may_call: bool = settings["mayCall"]
        self._private: list[str] = [*settings["private"], MODULE]
        self._tainted = set(settings["tainted"])
        self._dead_ends = DeadEnds()

    def answer(self, call: Message) -> Message:
        """An empty answer says that the call is unfit."""
        try:
            names = imported(call)
            setup, expression = _compiled("\n".join(call["setup"]), "exec"), _compiled(call["expression"], "eval")
            self._watch.begin()
            found = (self._check if "facts" in call else self._learn)(call, names, setup, expression)
        except BaseException:
            return {}
        finally:
            self._watch.end()
        entered = self._watch.entered.values()
        if not found or any(self._tainted.intersection(code.co_names) for code, _ in entered):
            return {}
        return {**found, "usesSets": any(_uses_sets(*one) for one in entered)} if call.get("isExact") else found

    def _learn(self, call: Message, names: dict[str, Any], setup: CodeType, expression: CodeType) -> Message:
        given = set(names)
        openings = openings_of(call["setup"], names)
        if self._dead_ends.hold(openings):
            return {}
        try:
            self._watch.attempt(exec, setup, names)
        except BaseException as error:
            self._dead_ends.note(openings, setup, error)
            raise
        if self._watch.has_warned:
            return {}
        facts: list[Fact] = []
        throws = False
        try:
            value = self._watch.attempt(eval, expression, names)
        except Exception as error:
            facts, throws = list(self._thrown(("",), error)), True
        if self._watch.has_warned or (throws and not facts):
            return {}
        if not throws:
            roots = [("", value)]
            if not call.get("isExact"):
                # The call may have changed those of the setup's objects that it names.
                named = [(name, names[name]) for name in expression.co_names if name in names and name not in given]
                roots += [(name, held) for name, held in named if held is not value and type(held) not in FIXED]
            for name, root in roots:
                found = self._facts((name,), root, 0 if call.get("isExact") else DEEPEST, [])
                facts += [fact for _, fact in zip(range(MOST_FACTS), found, strict=False)]
        is_extended = any(len(path) > 1 for path, _ in facts)
        return {
            "facts": facts,
            "lines": [sorted(lines) for lines in self._watch.lines.values()],
            "isAtom": not is_extended or isinstance(ast.parse(call["expression"], mode="eval").body, ATOMS),
        }

    def _facts(self, path: Path, value: object, depth: int, around: list[object]) -> Iterator[Fact]:
        if type(value) is str and not self._is_portable(value):
            return
        text = literal_of(value, LONG)
        if (text is None or len(text) > SHORT) and depth > 0 and not any(value is other for other in around):
            for view in views_of(value, self._watch.own_code, self._may_call, depth == DEEPEST):
                try:
                    seen = self._watch.attempt(function_of(view), value)
                except Endless as endless:
                    view, seen = FIRST_FEW, endless.start[:5]
                except Stop:
                    continue
                except Exception as error:
                    yield from self._thrown((*path, view), error)
                    continue
                if not self._watch.has_warned:
                    yield from self._facts((*path, view), seen, _depth_after(path, view, depth), [*around, value])
        if text is not None and self._is_portable(text):
            yield path, text

    def _thrown(self, path: Path, error: Exception) -> Iterator[Fact]:
        frames = []
        trace = error.__traceback__
        while trace:
            frames.append((trace.tb_frame.f_code, trace.tb_lasti))
            trace = trace.tb_next
        root = self._watch.own_code[0]
        code, place = frames[-1]
        is_deliberate = code.co_filename.startswith(root) and dis.opname[code.co_code[place]] == "RAISE_VARARGS"
        is_from_project = any(code.co_filename.startswith(root) for code, _ in frames)
        if isinstance(error, EXHAUSTION) or not is_from_project or (isinstance(error, MISUSE) and not is_deliberate):
            return
        message = self._watch.attempt(str, error)
        if len(message) <= LONG and self._is_portable(message):
            yield path, [type(error).__name__, message, is_deliberate]

    def _is_portable(self, text: str) -> bool:
        return not ADDRESS.search(text) and not any(private in text for private in self._private)

    def _check(self, call: Message, names: dict[str, Any], setup: CodeType, expression: CodeType) -> Message:
        """Lists the facts that no longer hold, by their places, each with what happens instead."""
        known: dict[Path, tuple[bool, Any]] = {}

        def run(work: Any, *args: object) -> tuple[bool, Any]:
            try:
                return True, self._watch.attempt(work, *args)
            except (Exception, Stop) as error:
                return False, error

        def at(path: Path) -> tuple[bool, Any]:
            if path not in known:
                has_value, value = at(path[:-1]) if len(path) > 1 else known[("",)]
                if not has_value:
                    return has_value, value
                known[path] = run(function_of(path[-1]), value) if len(path) > 1 else (True, names[path[0]])
            return known[path]

        start = run(exec, setup, names)
        known[("",)] = run(eval, expression, names) if start[0] else start
        broken = []
        for place, (path, expected) in enumerate(call["facts"]):
            has_value, value = at(tuple(path))
            try:
                outcome = self._returned(value, expected) if has_value else self._threw(value, expected)
            except (Exception, Stop):
                continue
            if outcome and not any(private in str(outcome) for private in self._private):
                broken.append([place, outcome])
        return {"broken": broken}

    def _returned(self, value: object, expected: Any) -> Message | None:
        text = literal_of(value, LONG)
        if text == expected or (isinstance(expected, str) and self._watch.attempt(_equals, value, expected)):
            return None
        if text is None:
            return {"kind": "returns", "text": shown(self._watch.attempt(repr, value)), "isLiteral": False}
        return {"kind": "returns", "text": text, "isLiteral": True} if self._is_portable(text) else None

    def _threw(self, error: BaseException, expected: Any) -> Message | None:
        if isinstance(error, EXHAUSTION):
            return None
        message = self._watch.attempt(str, error)
        if not isinstance(expected, str):
            # A test would catch a subclass too, and look for its message anywhere in the text.
            name, original, is_deliberate = expected
            if any(kind.__name__ == name for kind in type(error).__mro__) and (
                original in message or not is_deliberate
            ):
                return None
        return {"kind": "throws", "type": type(error).__name__, "message": shown(message)}


def _depth_after(path: Path, view: str, depth: int) -> int:
    # Running an iterator or a coroutine only finishes the call.
    if len(path) == 1 and (view in (LIST, FIRST_FEW) or "asyncio" in view):
        return depth
    return 1 if view.endswith("()") else depth - 1


def _equals(value: object, text: str) -> bool:
    return bool(value == eval(_compiled(text, "eval"), {}))


def _uses_sets(code: CodeType, names: dict[str, Any]) -> bool:
    """Whether what a function does may hang on the hashes of strings."""
    held = [*code.co_consts, *(names.get(name) for name in code.co_names)]
    return bool(
        SET_NAMES.intersection(code.co_names)
        or SET_OPERATIONS.intersection(code.co_code[::2])
        or any(isinstance(value, set | frozenset) for value in held)
    )
