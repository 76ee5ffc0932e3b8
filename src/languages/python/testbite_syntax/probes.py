"""Writes probes into a file. Every line keeps its number, and no function or lambda is added."""

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .anchors import Anchors
from .candidates import Subject
from .nodes import Definition, is_idle
from .tree import Span

# `_io` is out of reach of a test that mocks `open` or `os`, and importlib's own `__import__` of one that watches
# imports. A site is marked before it is written, since an audit hook may itself be instrumented.
FALLBACK = """
FileIO = __builtins__['__spec__'].__init__.__globals__['__import__']('_io').FileIO
seen = set()
def hit(site):
    if site in seen: return
    seen.add(site)
    try:
        with FileIO(journal, 'a') as file: file.write(b'hit %d\\n' % site)
    except BaseException:
        seen.discard(site)
        raise
module['__testbite__'] = hit
"""


class Instrumented(NamedTuple):
    text: str
    next_site: int
    sites: list[int]
    """One for each edit."""
    line_sites: dict[int, list[int]]


def binding(handler: str, journal: str) -> str:
    """An expression, so that it can stand wherever the first probe does, even in a class body."""
    # No import is used, since a test may watch or forbid those. `__builtins__` is a module only in `__main__`.
    builtins = "(__builtins__ if __builtins__.__class__ is {}.__class__ else __builtins__.__dict__)"
    module = f'{builtins}["globals"]()'
    return (
        f'({module}.update(__testbite__={builtins}["{handler}"]) if "{handler}" in {builtins}'
        f' else {builtins}["exec"]({FALLBACK!r}, {{"module": {module}, "journal": "{journal}"}}))'
    )


def instrument(
    tree: Subject, edits: list[tuple[Span, str]], wants: Callable[[int], bool], load_site: int, bind: str
) -> Instrumented:
    anchors = Anchors(tree)
    opening = tree.root if anchors.preamble else anchors.first_in(tree.root.body) or tree.root
    sites = {opening: load_site}

    def site_of(anchor: ast.AST) -> int:
        return load_site if anchor is tree.root else sites.setdefault(anchor, load_site + len(sites))

    own = {(candidate.span, candidate.on_disk): candidate for candidate in tree.candidates} if edits else {}
    placed = [site_of(anchors.of_candidate(own[edit]) if edit in own else anchors.of_foreign(*edit)) for edit in edits]
    line_sites: dict[int, list[int]] = {}
    for node in _executable(tree):
        line = tree.line(tree.span(node).start)
        if wants(line):
            line_sites.setdefault(line, []).append(site_of(anchors.around(node)))

    insertions = []
    for anchor, site in sites.items():
        probe = f"{bind} or __testbite__({site})" if anchor is opening else f"__testbite__({site})"
        insertions += _insertions(anchors, anchor, probe)
    pieces = []
    at = 0
    for offset, _, text in sorted(insertions):
        pieces += [tree.text[at:offset], text]
        at = offset
    return Instrumented("".join(pieces) + tree.text[at:], load_site + len(sites), placed, line_sites)


def _executable(tree: Subject) -> Iterator[ast.AST]:
    """What counts for line coverage: a statement that does something, or a lambda's result."""
    for node in tree.nodes:
        if isinstance(node, ast.stmt):
            is_header = isinstance(node, Definition) or "finalbody" in node._fields
            is_top_import = isinstance(node, ast.Import | ast.ImportFrom) and tree.parent[node] is tree.root
            if not (is_header or is_top_import or is_idle(node) or node in tree.inert):
                yield node
        elif isinstance(node, ast.Lambda) and node not in tree.inert and node not in tree.interpolated:
            yield node.body


def _insertions(anchors: Anchors, anchor: ast.AST, probe: str) -> list[tuple[int, int, str]]:
    """Each has an offset, a rank among those at that offset (outer ones first), and its text."""
    tree = anchors.tree
    size = len(tree.text)
    if anchor is tree.root:
        if anchors.preamble:
            return [(tree.span(anchors.preamble[-1]).end, 0, f"; {probe}")]
        # The file only defines things, so its end is early enough.
        return [(size, size + 1, ("" if tree.text.endswith("\n") else "\n") + probe + "\n")]
    start, end = tree.span(anchor)
    if isinstance(anchor, ast.stmt):
        return [(start, -size - 1, f"{probe}; ")]
    return [(start, -end, f"({probe} or ("), (end, -size - 2, "))")]
