"""Chooses, by the names in them, the tests and the seeds that are likeliest to reach a function."""

import ast
import functools
import zlib
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from .cases import Test
from .forms import Imported, Variable, parts_of
from .history import Seed
from .modules import Modules, Symbol

Thing = TypeVar("Thing")

RAISES = "raises"
# The methods that a piece of syntax, or a function, calls.
CALLED_BY = {
    **{"Subscript": "__getitem__", "In": "__contains__", "Eq": "__eq__", "NotEq": "__ne__", "Lt": "__lt__"},
    **{"Add": "__add__", "Assign": "__setitem__", "Delete": "__delitem__", "list": "__iter__"},
    **dict.fromkeys(("assertRaises", "assertRaisesRegex"), RAISES),
    **{name: f"__{name}__" for name in ("len", "repr", "str", "hash", "iter", "setitem", "delitem")},
}


class Candidate(Generic[Thing]):
    def __init__(self, thing: Thing, words: set[str], last_words: set[str], key: str) -> None:
        self.thing = thing
        #: All that it names, and what it ends with.
        self.shape = frozenset(words), frozenset(last_words)
        #: The same for two that are the same.
        self.key = key


class Aim(NamedTuple):
    """The names of a function or method, of its class and the subclasses, and of what calls it."""

    own: set[str]
    kinds: set[str]
    callers: set[str]
    #: Whether it has a survivor in a `raise`.
    raises: bool


def best_for(aim: Aim, candidates: Iterable[Candidate[Thing]], count: int) -> list[Candidate[Thing]]:
    """Each counts for less than the one of its shape before it. Among equals, the choice is spread by a hash."""
    salt = " ".join(sorted(aim.own | aim.kinds))
    shapes: dict[object, list[Candidate[Thing]]] = {}
    for one in sorted(candidates, key=lambda one: len(one.key)):
        shapes.setdefault(one.shape, []).append(one)
    ranked = []
    for alike in shapes.values():
        words, last_words = alike[0].shape
        score = 2 * bool(aim.own & words) + 2 * bool(aim.own & last_words) + 3 * bool(aim.kinds & words)
        score += bool(aim.callers & words) + bool(aim.callers & last_words) + 2 * (aim.raises and RAISES in last_words)
        for place in range(len(alike)):
            # The shortest is the easiest to read, and the longest has built the most state.
            one = alike[-(place + 1) // 2 if place % 2 else place // 2]
            ranked.append((place // 2 - score, zlib.crc32(ascii(salt + one.key).encode()), one))
    return [one for *_, one in sorted(ranked, key=lambda entry: entry[:2])[:count]]


def of_seed(seed: Seed, beside: str) -> Candidate[tuple[Seed, str]]:
    nodes: list[ast.AST] = [*seed.setup, seed.expression]
    last = nodes[-2:] if isinstance(seed.expression, Variable) else nodes[-1:]
    # To call a wrapper is to call the function that made it.
    called = getattr(seed.expression, "func", None)
    last += [called.value] if isinstance(called, Variable) and called.value else []
    words, last_words = ({word for node in some for word in _words_in(node)} for some in (nodes, last))
    last_words.update([RAISES] if seed.expects_error else [])
    return Candidate((seed, beside), words, last_words, ";".join(map(_sketch_of, nodes)))


def of_test(modules: Modules, test: Test) -> Candidate[Test]:
    """It also names what its class and its helpers and fixtures do."""
    own = _words_in(test.function.node)
    members = modules.members(test.kind) if test.kind else {}
    around = [found for name, found in members.items() if not name.startswith("test")]
    named = [modules.look_up(test.module, name) for name in own if name in test.module.names]
    helpers = [found for found in [*around, *named] if isinstance(found, Symbol) and found.module.is_test]
    words = {*own, *(word for found in helpers for word in _words_in(found.node))}
    names = [getattr(symbol.node, "name", "") for symbol in (test.kind, test.function) if symbol]
    return Candidate(test, words, set(own), " ".join([test.module.file, *names]))


@functools.lru_cache(maxsize=20_000)
def _words_in(node: ast.AST) -> frozenset[str]:
    words = {_word_of(part) for part in ast.walk(node)}
    return frozenset(words | {CALLED_BY[word] for word in words & CALLED_BY.keys()})


def _word_of(part: ast.AST) -> str:
    if isinstance(part, Imported):
        return part.origin.name
    if isinstance(part, ast.Assign) and not isinstance(part.targets[0], ast.Subscript):
        return ""
    return getattr(part, "id", "") or getattr(part, "attr", "") or getattr(part, "arg", "") or type(part).__name__


@functools.lru_cache(maxsize=20_000)
def _sketch_of(node: ast.AST) -> str:
    return " ".join(repr(part.value) if isinstance(part, ast.Constant) else _word_of(part) for part in parts_of(node))
