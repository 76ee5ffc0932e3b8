"""The answers that mutating a file needs: its mutants, what their ids are made of, and its instrumented text."""

import ast
from functools import lru_cache

from .candidates import Candidate, Subject
from .comments import directives_in, under_pragma
from .filters import noise_in
from .fitting import fit_foreign
from .logging_only import LOGGER, only_calling
from .pieces import Pieces
from .probes import binding, instrument
from .rules import proofs
from .tree import Span
from .wire import Json, Utf16

# A file is asked about more than once in a run.
subject_of = lru_cache(maxsize=32)(Subject)
pieces_of = lru_cache(maxsize=32)(Pieces)


def seat_of(tree: Subject, node: ast.AST | None, change: str) -> object:
    seat = pieces_of(tree).seats.get(node) if node else None
    return seat and {"piece": seat[0], "change": f"{seat[1]} {change}"}


def change_of(tree: Subject, found: Candidate) -> str:
    """Tells an edit from the others of its node. It leaves out the code that is kept, whose layout may change."""
    node, span, focus = found.node, found.span, found.focus
    if isinstance(node, ast.Compare):
        token = found.replacement[focus.start - span.start : len(found.replacement) - (span.end - focus.end)]
        return f"{found.operator} {sum(tree.span(right).start < focus.start for right in node.comparators)} {token}"
    if isinstance(node, ast.Call) and found.dropped:
        return f"{found.operator} {getattr(found.dropped[0], 'arg', '')}"
    return found.operator


def answer_candidates(request: Json) -> object:
    tree = subject_of(request["text"])
    utf16 = Utf16(tree.text)
    comments = directives_in(tree)
    filters = {"pragma": under_pragma(tree, comments), "logging": only_calling(tree, LOGGER)}
    if request["callees"]:
        # Logging counts too, so that a body which holds one call of each kind is ignored.
        filters["callee"] = only_calling(tree, f"{LOGGER}|{request['callees']}")
    starts = {tree.span(node).start for node in tree.nodes if tree.has_position(node)} if comments else set()
    return {
        "candidates": [
            {
                "operator": found.operator,
                "span": utf16.write(found.span),
                "replacement": found.replacement,
                "fitted": None if found.on_disk == found.replacement else found.on_disk,
                "seat": seat_of(tree, found.node, change_of(tree, found)),
                "focus": utf16.write(found.focus),
                "home": utf16.units(tree.span(found.node).start),
                "filter": next((name for name, holds in filters.items() if holds(found)), None)
                or noise_in(found, tree),
                "sameAs": same_as,
            }
            for found, same_as in zip(tree.candidates, proofs(tree), strict=True)
        ],
        "comments": [{"value": comment.text[1:], "end": utf16.units(comment.span.end)} for comment in comments],
        "nodeStarts": sorted(map(utf16.units, starts)),
    }


def answer_fit(request: Json) -> object:
    tree = subject_of(request["text"])
    return [
        {
            "fitted": fit_foreign(tree, span, tree.node_at(span), text),
            "seat": seat_of(tree, tree.node_at(span), "adopted"),
        }
        for span, text in Utf16(tree.text).edits(request)
    ]


def answer_pieces(request: Json) -> object:
    tree = subject_of(request["text"])
    utf16 = Utf16(tree.text)

    def written(kind: str, name: str | None, span: Span | None, pieces: list[int]) -> object:
        fields = {"kind": kind, "name": name, "span": span and utf16.write(span), "pieces": pieces}
        return {key: value for key, value in fields.items() if value is not None}

    return [{"head": head, "lists": [written(*fields) for fields in lists]} for head, lists in pieces_of(tree).all]


def answer_instrument(request: Json) -> object:
    tree = subject_of(request["text"])
    ranges = request["lines"]
    last = tree.line(len(tree.text))
    if ranges == "all":
        ranges = [{"first": 1, "last": last}]
    lines = {line for lines in ranges for line in range(lines["first"], min(lines["last"], last) + 1)}
    bind = binding(request["global"], request["journal"])
    done = instrument(tree, Utf16(tree.text).edits(request), lines.__contains__, request["firstSite"], bind)
    return {
        "text": done.text,
        "nextSite": done.next_site,
        "sites": done.sites,
        "lineSites": sorted(done.line_sites.items()),
    }
