"""Where a file's functions, tests and imports lie."""

import ast

from .nodes import Function
from .tree import Tree


def outline(tree: Tree) -> dict[str, object]:
    functions = sorted((node for node in tree.nodes if isinstance(node, Function)), key=tree.start)
    tests = [node for node in functions if node.name.startswith("test") and not isinstance(tree.scope[node], Function)]
    return {
        "functions": [{"name": tree.names[node], "lines": tree.lines(node)} for node in functions],
        "tests": [tree.lines(node) for node in tests],
        "imports": [tree.lines(node) for node in tree.root.body if isinstance(node, ast.Import | ast.ImportFrom)],
    }
