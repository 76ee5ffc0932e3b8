"""Finds the calls from which the search for witnesses starts, in the text of the tests and of the code."""

import ast
import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from ..nodes import Definition
from ..tree import Span, Tree
from ..wire import Json
from .bounds import Bounds
from .cases import seeds_of_doctest, seeds_of_script, seeds_of_test, tests_in
from .choosing import Aim, Candidate, best_for, of_seed, of_test
from .declared import Declared
from .forms import parts_of
from .history import Seed, inlined
from .modules import Module, Modules, Symbol
from .samples import Samples
from .spots import Spot, callers_of, spot_of
from .terms import Writer

#: For a function that holds survivors, and again for each of them. A few such functions share the second number.
TESTS = (6, 60)
TESTED_SEEDS = (16, 300)
MOST_WEIGHT = 6
MOST_CALLERS = 6
#: In nodes. No person would write a larger call.
LARGEST = 300

Seeds = dict[str, Candidate[tuple[Seed, str]]]


class Home(NamedTuple):
    """A function, a method or a constant that holds survivors."""

    module: Module
    #: Its own names come first.
    callers: list[list[str]]
    aim: Aim
    weight: int
    #: The calls of literals around its survivors. Each one's nearest comes before any one's second.
    calls: list[ast.Call]


def find_seeds(request: Json, edited: list[tuple[Tree, list[tuple[Span, str]]]]) -> object:
    """`edited` has the tree and the survivors of each of the request's `sources`."""
    files = {source["file"]: pair for source, pair in zip(request["sources"], edited, strict=True)}
    modules = Modules(request["root"], request["paths"], request["tests"], {file: files[file][0] for file in files})
    spots = {file: [spot_of(tree, *edit) for edit in edits] for file, (tree, edits) in files.items()}
    homes = [home for file in files for home in _homes_in(modules, file, files[file][0], spots[file])]

    def share(counts: tuple[int, int], home: Home) -> int:
        return max(counts[0] * home.weight, counts[1] // len(homes))

    read = [*filter(None, map(modules.at, request["read"]))]
    tests = [of_test(modules, test) for module in read for test in tests_in(modules, module)]
    tested: Seeds = {}
    for test in {one.thing: None for home in homes for one in best_for(home.aim, tests, share(TESTS, home))}:
        _gather(seeds_of_test(modules, test), test.module.file, tested)
    for module in [] if tests else read:
        _gather(seeds_of_script(modules, module), module.file, tested)
    samples = Samples(modules)
    samples.learn([one.thing[0] for one in tested.values()])
    declared = Declared(modules, samples, [one.thing[0] for one in tested.values()])

    chosen: Seeds = {}
    bounds: dict[str, Bounds] = defaultdict(lambda: Bounds(modules))
    for home in homes:
        best = best_for(home.aim, tested.values(), share(TESTED_SEEDS, home))
        own = {one.key: one for one in best}
        chosen.update(own)
        _gather(_declared(modules, declared, home), best[0].thing[1] if best else request["beside"], own)
        for key, candidate in own.items():
            chosen.setdefault(key, candidate)
            bounds[key].add(home.module, home.calls)
    seeds = [one.thing for one in chosen.values()]
    # With no sandbox, one method that has an effect would cost the whole seed.
    if request["isConfined"]:
        seeds = [(declared.with_methods(seed), beside) for seed, beside in seeds]
    written = []
    for key, (seed, beside) in zip(chosen, seeds, strict=True):
        # Before 3.12, inlining can put a backslash where an f-string allows none.
        with contextlib.suppress(ValueError):
            written.append({"beside": beside, **Writer(modules, samples, inlined(seed), bounds[key]).call()})
    return {
        "seeds": written,
        "spots": [
            {
                "lines": one.lines,
                "uses": one.uses,
                "near": one.near,
                "isInBody": one.is_in_body,
                "constants": one.constants,
            }
            for file in files
            for one in spots[file]
        ],
    }


def _homes_in(modules: Modules, file: str, tree: Tree, spots: list[Spot]) -> Iterator[Home]:
    module = modules.at(file)
    assert module
    for names in dict.fromkeys(tuple(spot.names[:2]) for spot in spots):
        own = [spot for spot in spots if tuple(spot.names[:2]) == names]
        callers = callers_of(tree, list(names))
        kinds = {
            name
            for name, node in module.names.items()
            if isinstance(node, Definition)
            for owner in modules.lineage(Symbol(module, node))
            if getattr(owner.node, "name", "") in names[:1]
        }
        others = {name for other in callers[1:] for name in other[:2]} - kinds
        # An inner function is reached through the outer one.
        aim = Aim(set(names[-1:] if kinds else names[:1]), kinds, others, any(spot.is_raise for spot in own))
        calls = {node: None for rank in zip_longest(*(spot.calls for spot in own)) for node in rank if node}
        yield Home(module, callers, aim, min(1 + len(own), MOST_WEIGHT), list(calls))


def _gather(seeds: Iterable[Seed], beside: str, into: Seeds) -> None:
    # A test with helpers that call each other without end, or an integer too long to print, gives what came before.
    with contextlib.suppress(RecursionError, ValueError):
        for seed in seeds:
            if sum(len(parts_of(node)) for node in [*seed.setup, seed.expression]) <= LARGEST:
                candidate = of_seed(seed, beside)
                into.setdefault(candidate.key, candidate)


def _declared(modules: Modules, declared: Declared, home: Home) -> Iterator[Seed]:
    for name in list(dict.fromkeys(names[0] for names in home.callers if names))[:MOST_CALLERS]:
        symbol = modules.look_up(home.module, name)
        if not isinstance(symbol, Symbol) or not isinstance(symbol.node, Definition):
            continue
        methods = [names[1] for names in home.callers if names[1:] and names[0] == name]
        members = modules.members(symbol)
        for holder, node in [symbol, *(members[method] for method in methods if method in members)]:
            yield from seeds_of_doctest(modules, holder, node) if isinstance(node, Definition) else []
        yield from declared.seeds(symbol, name, methods)
