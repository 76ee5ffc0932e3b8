"""How a module looks from outside: its declarations with no body, and the names that it imports and exports."""

import ast

from ..claims.namespace import module_of
from ..claims.shape import shape
from ..tree import Tree
from ..wire import Json
from .declarations import Declarations, statements_of
from .docs import docstring


def module(request: Json) -> Json:
    tree = Tree(request["text"])
    statements = list(statements_of(tree.root.body))
    links = [link for node in statements for link in _imported_by(node)]
    declarations = []
    for one in Declarations(tree, request["file"]).within(tree.root):
        if "same" in one and not one.get("isWrapped"):
            links.append({"name": one["name"], "to": one["same"]})
        # `except ImportError: fast = None` does not hide the import.
        elif not (one["after"] == " = None" and any(link["name"] == one["name"] for link in links)):
            declarations.append(one)

    is_package = request["file"].rpartition("/")[2].startswith("__init__.")
    public = shape({"text": request["text"], "isPackage": is_package}, lambda _span: {})["exports"]
    doc = docstring(tree, next(iter(tree.root.body), None))
    return {
        **({"doc": {**doc, "file": request["file"]}} if doc else {}),
        "declarations": declarations,
        "links": [link for link in links if link["name"] != "*"],
        "wildcards": [link["to"]["from"] for link in links if link["name"] == "*"],
        "exports": [
            {
                "name": slot["name"],
                "to": {"path": [slot["name"]]},
                **({"lines": slot["lines"]} if "lines" in slot else {}),
            }
            for slot in public["slots"]
            if not slot.get("isBorrowed")
        ],
        "stars": [
            value["specifier"]
            for spread in public["spreads"]
            for value in [spread["value"], *spread["value"].get("of", [])]
            if value["kind"] == "module"
        ],
    }


def _imported_by(node: ast.stmt) -> list[Json]:
    if isinstance(node, ast.ImportFrom):
        source = module_of(node)["specifier"]
        return [{"name": one.asname or one.name, "to": {"from": source, "path": [one.name]}} for one in node.names]
    found = []
    for one in node.names if isinstance(node, ast.Import) else []:
        source = one.name if one.asname else one.name.partition(".")[0]
        found.append({"name": one.asname or source, "to": {"from": source, "path": []}})
    return found
