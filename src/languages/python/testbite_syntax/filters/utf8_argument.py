"""Ignores dropping `encoding="utf-8"` from a call that opens, reads, writes, encodes or decodes text."""

import ast

from ..candidates import Candidate, Subject
from .filter import Filter, argument_of

METHODS = {"decode", "encode", "read_text", "write_text"}


def holds(found: Candidate, tree: Subject) -> bool:
    match found.node, argument_of(found, tree):
        case ast.Call(func=callee), (_, "encoding", ast.Constant(value=str(name))) if name.lower() in ("utf-8", "utf8"):
            # Others need it to give text at all, as `subprocess.run` and `codecs.open` do.
            if isinstance(callee, ast.Attribute):
                return callee.attr in METHODS
            return isinstance(callee, ast.Name) and callee.id == "open" and tree.is_built_in(callee)
    return False


FILTER = Filter("utf8-argument", ("KeywordArgument",), holds)
