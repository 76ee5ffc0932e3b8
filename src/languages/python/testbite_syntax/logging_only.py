"""Finds code that does nothing but log, or nothing but call what the config says to treat like logging."""

import ast
import re
from collections.abc import Callable

from .candidates import Candidate
from .nodes import Function, call_in, dotted_name
from .tree import Tree

# By method too: a `log` that is appended to is a list of records, and part of the program's work.
LOGGER = (
    r"(?:^|\.)(?i:_*log|logging|\w*logger)"
    r"\.(?:trace|debug|info|success|warn|warning|error|exception|critical|fatal|log|getLogger)$"
)


def only_calling(tree: Tree, callees: str) -> Callable[[Candidate], bool]:
    pattern = re.compile(callees)
    quiet: set[ast.AST] = set()
    for node in reversed(tree.nodes):
        if type(node) is ast.Call:
            if pattern.search(dotted_name(node.func)):
                quiet.add(node)
        elif type(node) is ast.Expr:
            if call_in(node) in quiet:
                quiet.add(node)
        elif type(node) is ast.If and quiet.issuperset(node.body + node.orelse):
            quiet.add(node)
    if quiet:
        for node in tree.nodes[1:]:
            if tree.parent[node] in quiet:
                quiet.add(node)
    return lambda found: quiet.issuperset(found.dropped if isinstance(found.node, Function) else [found.node])
