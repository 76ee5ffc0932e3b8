"""Answers the requests of helper.ts, a line of JSON for a line of JSON, until its input closes."""

import ast
import binascii
import json
import re
import signal
import sys
import warnings
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from typing import Any

from .candidates import Candidate, Subject
from .comments import comments_of, under_pragma
from .decoding import decode
from .filters import noise_in
from .fitting import fit_foreign
from .logging_only import LOGGER, only_calling
from .outline import outline
from .pieces import Pieces
from .probes import binding, instrument
from .problem import Problem
from .purity.harmless import harmless_names
from .purity.mentions import code_of_call
from .purity.module import ModuleFacts
from .rules import proofs
from .tree import Span, Tree

Request = dict[str, Any]

# A file is asked about more than once in a run.
subject_of = lru_cache(maxsize=32)(Subject)
pieces_of = lru_cache(maxsize=32)(Pieces)


class Utf16:
    """Converts between Python's offsets and JavaScript's, in which a character past U+FFFF counts twice."""

    def __init__(self, text: str) -> None:
        self._wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._wide_units = [offset + before for before, offset in enumerate(self._wide)]

    def units(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def write(self, span: Span) -> dict[str, int]:
        return {"start": self.units(span.start), "end": self.units(span.end)}

    def edits(self, request: Request) -> list[tuple[Span, str]]:
        return [
            (Span(self._offset(edit["span"]["start"]), self._offset(edit["span"]["end"])), edit["replacement"])
            for edit in request["edits"]
        ]

    def _offset(self, units: int) -> int:
        return units - bisect_left(self._wide_units, units)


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


def answer_candidates(request: Request) -> object:
    tree = subject_of(request["text"])
    utf16 = Utf16(tree.text)
    comments = comments_of(tree)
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


def answer_fit(request: Request) -> object:
    tree = subject_of(request["text"])
    return [
        {
            "fitted": fit_foreign(tree, span, tree.node_at(span), text),
            "seat": seat_of(tree, tree.node_at(span), "adopted"),
        }
        for span, text in Utf16(tree.text).edits(request)
    ]


def answer_pieces(request: Request) -> object:
    tree = subject_of(request["text"])
    utf16 = Utf16(tree.text)

    def written(kind: str, name: str | None, span: Span | None, pieces: list[int]) -> object:
        fields = {"kind": kind, "name": name, "span": span and utf16.write(span), "pieces": pieces}
        return {key: value for key, value in fields.items() if value is not None}

    return [{"head": head, "lists": [written(*fields) for fields in lists]} for head, lists in pieces_of(tree).all]


def answer_instrument(request: Request) -> object:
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


def answer_seeds(request: Request) -> object:
    from .seeds import find_seeds

    sources = request["sources"]
    return find_seeds(request, [(subject_of(one["text"]), Utf16(one["text"]).edits(one)) for one in sources])


def answer_capabilities(request: Request) -> object:
    edits = [{"span": span, "replacement": ""} for span in request["mutated"]]
    mutated = [span for span, _ in Utf16(request["text"]).edits({"edits": edits})]
    return ModuleFacts(Tree(request["text"]), mutated).facts


ANSWERS: dict[str, Callable[[Request], object]] = {
    "decode": lambda request: decode(binascii.a2b_base64(request["base64"])),
    "candidates": answer_candidates,
    "fit": answer_fit,
    "pieces": answer_pieces,
    "capabilities": answer_capabilities,
    "callCapabilities": lambda request: [code_of_call(text) for text in request["texts"]],
    "harmless": lambda _request: harmless_names(),
    "tests": lambda request: import_module(".placebos", __package__).declared_tests(request),
    "instrument": answer_instrument,
    "seeds": answer_seeds,
    "outline": lambda request: outline(subject_of(request["text"])),
    "shape": lambda request: import_module(".claims.shape", __package__).shape(request, Utf16(request["text"]).write),
    "draft": lambda request: import_module(".drafts", __package__).draft(request, Utf16(request["text"]).write),
    "plain": lambda request: import_module(".drafts.plain", __package__).answer(request),
    "declarations": lambda request: import_module(".facade", __package__).module(request),
    "marks": lambda request: import_module(".grid.marks", __package__).marks(request),
    "traits": lambda request: import_module(".grid.traits", __package__).traits(subject_of(request["text"]).root),
    "mentions": lambda request: import_module(".claims.mentions", __package__).mentions(request),
}


def reply_to(request: Request) -> object:
    try:
        return {"answer": ANSWERS[request["kind"]](request)}
    except Problem as problem:
        return {
            "problem": problem.kind,
            "line": problem.line,
            "message": str(problem),
            "version": sys.version.split()[0],
        }
    except Exception:
        import traceback

        return {"bug": traceback.format_exc()}


def serve() -> None:
    warnings.simplefilter("ignore")
    # Ctrl-C reaches the whole process group, and is testbite's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(json.dumps(reply_to(json.loads(line))).encode() + b"\n")
        sys.stdout.buffer.flush()
