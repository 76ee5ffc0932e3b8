"""Finds whatever might fail a test on purpose. In doubt it says yes, since a sound test must never be suspected."""

import ast
import re
from collections.abc import Iterator

from ..nodes import Function, dotted_name
from .modules import Found, Module

# Such a name checks something, whoever defines it.
ASSERTS = re.compile(
    r"(^|[._])assert|(^|\.)(fail|fail(If|Unless)\w*|raises\w*|RaisesGroup|warns|deprecated_call"
    r"|check_(call|output|returncode)|raise_for_status|wait_for|wait[SU]\w+|benchmark|reveal_type|exit|\w*snapshot\w*)$"
)
# In a library such a name checks something. In the project it may only return an answer.
VERIFIES = re.compile(
    r"(^|[._])(check|verify|validate|ensure)(?![a-z])|^(pytest_check|hamcrest|doctest|responses|respx)\."
)
EXPECTS = re.compile(r"(^|[._])(expect(?!ed)|should|must)")
IDLE_FIXTURES = re.compile(
    r"self|cls|request|monkeypatch|mocker|tmp_?(path|dir)(_factory)?|cap(sys|fd|log)(binary)?|recwarn|pytestconfig"
    r"|(transactional_)?db|(admin_|async_)?(client|rf|user)|settings|django_user_model|event_loop|faker|subtests"
)
IDLE_DECORATORS = re.compile(
    r"(^|\.)(mark\.(?!xfail|filterwarnings|timeout)\w+|patch(\.\w+)?|skip\w*|fixture|(override|modify)_settings|tag"
    r"|freeze_time|staticmethod|classmethod)$"
)
HOOKS = re.compile(r"(async)?_?(set_?up|tear_?down)_?(class|method|function|module|testdata)?|run", re.IGNORECASE)


class Surroundings:
    """What one test can call on: its module, its class with the bases, and its fixtures."""

    def __init__(self, module: Module, classes: list[tuple[Module, ast.ClassDef]]) -> None:
        self.module = module
        self._members = [Found(owner, node) for owner, of in classes for node in of.body]
        self._decorators = [Found(owner, node) for owner, of in classes for node in of.decorator_list]
        self._seen: set[ast.AST] = set()

    def is_check(self, module: Module, node: ast.AST) -> bool:
        """For one node, without those below it. It looks into the helpers that a name stands for."""
        if isinstance(node, ast.Assert | ast.Raise):
            return True
        if isinstance(node, ast.Call):
            return _is_checking_call(module, node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            module.take_import(node)
        if not isinstance(node, ast.Name | ast.Attribute) or not isinstance(node.ctx, ast.Load):
            return False
        return any(map(self.holds_check, self._definitions(module, node)))

    def is_coroutine(self, module: Module, name: ast.AST) -> bool:
        found = self._definitions(module, name)
        return bool(found) and isinstance(found[0].node, ast.AsyncFunctionDef) and not found[0].node.decorator_list

    def _definitions(self, module: Module, name: ast.AST) -> list[Found]:
        first, _, rest = dotted_name(name).partition(".")
        if first in ("self", "cls", "super"):
            return [one for one in self._members if rest in _names_of(one.node)]
        found = module.find(dotted_name(name)) if first else None
        return [found] if found else []

    def checks_around(self, module: Module, test: Function) -> bool:
        """Whether a decorator, a fixture or a hook of the test may check something."""
        self._seen.clear()
        places = [self.module, *self.module.library.conftests(self.module.file)]
        shared = [
            found for place in places for name in (*place.defined, *place.imported) if (found := place.find(name))
        ]
        functions = [one for one in (*self._members, *shared) if isinstance(one.node, Function)]
        marks = [self.module.defined[name] for name in ("pytestmark",) if name in self.module.defined]
        decorators = [*(Found(module, node) for node in test.decorator_list), *self._decorators]
        if not all(IDLE_DECORATORS.search(owner.full_name(dotted_name(node))) for owner, node in decorators):
            return True
        marks += [node for _, node in decorators]
        wanted = [*_fixtures_of(test, marks), *_texts_in(marks, "usefixtures")]
        wanted += [_fixture_name(node) for _, node in functions if "autouse=True" in _decoration(node)]
        hooks = [one for one in functions if HOOKS.fullmatch(_fixture_name(one.node))]
        if any(self.holds_check(one) for one in hooks if one in self._members or _fixture_name(one.node) != "run"):
            return True
        for name in wanted:
            fixtures = [
                one for one in functions if _fixture_name(one.node) == name and "fixture" in _decoration(one.node)
            ]
            if any(map(self.holds_check, fixtures)) or not (fixtures or IDLE_FIXTURES.fullmatch(name)):
                return True
            needed = (arg for _, node in fixtures if isinstance(node, Function) for arg in _fixtures_of(node, []))
            wanted += [arg for arg in needed if arg not in wanted]
        return False

    def holds_check(self, found: Found) -> bool:
        module, code = found
        if code in self._seen:
            return False
        self._seen.add(code)
        holds = any(self.is_check(module, node) for node in ast.walk(code))
        if holds:
            self._seen.discard(code)
        return holds


def _is_checking_call(module: Module, call: ast.Call) -> bool:
    name = module.full_name(dotted_name(call.func)) or f".{getattr(call.func, 'attr', '')}"
    texts = [arg.value for arg in call.args if isinstance(arg, ast.Constant)]
    if ASSERTS.search(name) or (name.endswith(("simplefilter", "filterwarnings")) and "error" in texts):
        return True
    # As in `run(..., check=True)`, and in a mock that raises when it is called.
    if any(keyword.arg == "check" or _is_alarm(keyword) for keyword in call.keywords):
        return True
    is_imported = dotted_name(call.func).partition(".")[0] in module.imported
    if EXPECTS.search(name):
        return not is_imported or module.library.file_for(name, module.file)[0] is None
    if name.startswith("self.") and name.count(".") == 1:
        return VERIFIES.search(name) is not None
    return is_imported and VERIFIES.search(name) is not None and module.library.file_for(name, module.file)[0] is None


def _is_alarm(keyword: ast.keyword) -> bool:
    return keyword.arg == "side_effect" and dotted_name(keyword.value).endswith(("AssertionError", "fail"))


def _names_of(member: ast.AST) -> list[str]:
    if isinstance(member, ast.Assign):
        return [dotted_name(target) for target in member.targets]
    return [member.name] if isinstance(member, Function | ast.ClassDef) else []


def _decoration(function: ast.AST) -> str:
    return " ".join(map(ast.unparse, getattr(function, "decorator_list", ())))


def _fixture_name(function: ast.AST) -> str:
    given = re.search(r"fixture\(.*\bname='(\w+)'", _decoration(function))
    return given[1] if given else getattr(function, "name", "")


def _fixtures_of(function: Function, marks: list[ast.AST]) -> Iterator[str]:
    """Its parameters, less those that a mark or a patch fills."""
    cases = {name for text in _texts_in(marks, "parametrize", 1) for name in re.findall(r"\w+", text)}
    names = [arg.arg for arg in (*function.args.args, *function.args.kwonlyargs) if arg.arg not in ("self", "cls")]
    patches = sum("patch" in dotted_name(mark).split(".") for mark in marks)
    return (name for name in names[patches:] if name not in cases)


def _texts_in(marks: list[ast.AST], mark: str, arguments: int | None = None) -> Iterator[str]:
    calls = (node for code in marks for node in ast.walk(code) if isinstance(node, ast.Call))
    given = (arg for call in calls if dotted_name(call).endswith(mark) for arg in call.args[:arguments])
    return (str(node.value) for arg in given for node in ast.walk(arg) if isinstance(node, ast.Constant))
