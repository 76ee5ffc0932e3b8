"""Answers the requests of helper.ts, a line of JSON for a line of JSON, until its input closes."""

import binascii
import json
import signal
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

from .decoding import decode
from .mutating import answer_candidates, answer_fit, answer_instrument, answer_pieces, subject_of
from .outline import outline
from .problem import Problem
from .tree import Tree
from .wire import Json, Utf16


def answer_seeds(request: Json) -> object:
    from .seeds import find_seeds

    sources = request["sources"]
    return find_seeds(request, [(subject_of(one["text"]), Utf16(one["text"]).edits(one)) for one in sources])


def answer_capabilities(request: Json) -> object:
    mutated = [*map(Utf16(request["text"]).read, request["mutated"])]
    return _part("purity.module").ModuleFacts(Tree(request["text"]), mutated).facts


def _part(name: str) -> Any:
    """Loaded when first asked for, since most runs need few of them."""
    return import_module(f".{name}", __package__)


ANSWERS: dict[str, Callable[[Json], object]] = {
    "decode": lambda request: decode(binascii.a2b_base64(request["base64"])),
    "candidates": answer_candidates,
    "fit": answer_fit,
    "pieces": answer_pieces,
    "capabilities": answer_capabilities,
    "callCapabilities": lambda request: [*map(_part("purity.mentions").code_of_call, request["texts"])],
    "harmless": lambda _request: _part("purity.harmless").harmless_names(),
    "tests": lambda request: _part("placebos").declared_tests(request),
    "instrument": answer_instrument,
    "seeds": answer_seeds,
    "outline": lambda request: outline(subject_of(request["text"])),
    "shape": lambda request: _part("claims.shape").shape(request, Utf16(request["text"]).write),
    "draft": lambda request: _part("drafts").draft(request, Utf16(request["text"]).write),
    "plain": lambda request: _part("drafts.plain").answer(request),
    "declarations": lambda request: _part("facade").module(request),
    "marks": lambda request: _part("grid.marks").marks(request),
    "traits": lambda request: _part("grid.traits").traits(subject_of(request["text"]).root),
    "mentions": lambda request: _part("claims.mentions").mentions(request),
}


def reply_to(request: Json) -> object:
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
