"""Finds the calls from which the search for witnesses starts, in the text of the tests and of the code."""

import contextlib
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..nodes import Definition
from ..tree import Span, Tree
from .cases import seeds_of_doctest, seeds_of_tests
from .declared import Declared
from .history import Seed
from .modules import Modules, Symbol
from .samples import Samples
from .spots import callers_of, spot_of
from .terms import Writer, text_of

#: For each function that holds a survivor: so many of the tests' calls, and the callers whose signatures are used.
MOST_TESTED = 40
MOST_CALLERS = 6
#: With few such functions, each gets more.
FEWEST_TESTED = 160
LONGEST = 700


class Found(NamedTuple):
    seed: Seed
    beside: str
    text: str
    words: set[str]
    last_words: set[str]


def find_seeds(request: dict[str, Any], edited: list[tuple[Tree, list[tuple[Span, str]]]]) -> object:
    """`edited` has the tree and the survivors of each of the request's `sources`."""
    files = {source["file"]: pair for source, pair in zip(request["sources"], edited, strict=True)}
    sources = {file: tree for file, (tree, _) in files.items()}
    texts = {file: tree.text for file, tree in sources.items()}
    modules = Modules(request["root"], request["paths"], request["tests"], texts)
    spots = {file: [spot_of(tree, *edit) for edit in edits] for file, (tree, edits) in files.items()}
    homes = {(file, tuple(spot.names[:2])): None for file in spots for spot in spots[file]}

    tested: dict[str, Found] = {}
    for module in filter(None, map(modules.at, request["read"])):
        _gather(modules, seeds_of_tests(modules, module), module.file, tested)
    samples = Samples(modules)
    for found in tested.values():
        samples.learn(found.seed)
    declared = Declared(modules, samples, [found.seed for found in tested.values()])

    chosen: dict[str, Found] = {}
    for file, names in homes:
        callers = callers_of(sources[file], list(names))
        best = _most_promising(list(tested.values()), callers, max(MOST_TESTED, FEWEST_TESTED // len(homes)))
        beside = best[0].beside if best else request["read"][0]
        chosen.update((found.text, found) for found in best)
        _gather(modules, _declared(modules, declared, file, callers), beside, chosen)
    return {
        "seeds": [{"beside": found.beside, **Writer(modules, samples, found.seed).call()} for found in chosen.values()],
        "spots": [
            {"lines": lines, "uses": uses, "near": near, "isInBody": is_in_body, "constants": constants}
            for file in spots
            for lines, uses, near, is_in_body, constants, _ in spots[file]
        ],
    }


def _gather(modules: Modules, seeds: Iterable[Seed], beside: str, into: dict[str, Found]) -> None:
    # Tests whose helpers call each other without end yield what came before.
    with contextlib.suppress(RecursionError):
        for seed in seeds:
            call = Writer(modules, None, seed).call()
            last = text_of(call["expression"])
            text = "; ".join([*map(text_of, call["setup"]), last])
            if len(text) <= LONGEST:
                key = f"{text} {[list(origin.values()) for origin in call['imports']]}"
                into.setdefault(
                    key, Found(seed, beside, key, set(re.findall(r"\w+", key)), set(re.findall(r"\w+", last)))
                )


def _most_promising(tested: list[Found], callers: list[list[str]], count: int) -> list[Found]:
    """Those that name the function or its callers. Among equals, half are the shortest and half from all over."""
    own, others = set(callers[0][:2]), {name for names in callers[1:] for name in names[:2]}
    salt = ".".join(callers[0])

    def score(found: Found) -> int:
        return 2 * len(own & found.words) + bool(own & found.last_words) + bool(others & found.words)

    short = sorted(tested, key=lambda found: (-score(found), len(found.text)))[: count // 2]
    spread = sorted(tested, key=lambda found: (-score(found), zlib.crc32(ascii(salt + found.text).encode())))
    return list({found.text: found for found in [*short, *spread[:count]]}.values())[:count]


def _declared(modules: Modules, declared: Declared, file: str, callers: list[list[str]]) -> Iterator[Seed]:
    module = modules.at(file)
    tops = list(dict.fromkeys(names[0] for names in callers if names))
    for name in tops[:MOST_CALLERS] if module else []:
        symbol = module and modules.look_up(module, name)
        if not isinstance(symbol, Symbol) or not isinstance(symbol.node, Definition):
            continue
        methods = [names[1] for names in callers if names[1:] and names[0] == name]
        members = modules.members(symbol)
        for holder, node in [symbol, *(members[method] for method in methods if method in members)]:
            yield from seeds_of_doctest(modules, holder, node) if isinstance(node, Definition) else []
        yield from declared.seeds(symbol, name, methods)
