"""The names that a test file uses. Comments, strings and the file's own variables mention nothing."""

import ast

from ..nodes import name_bound_by
from ..tree import Tree


def mentions(request: dict[str, str]) -> dict[str, list[str]]:
    tree = Tree(request["text"])
    own = {name_bound_by(node) for node in tree.nodes if not isinstance(node, ast.alias)}
    identifiers: set[str] = set()
    members: set[str] = set()
    for node in tree.nodes:
        match node:
            case ast.ImportFrom(names=aliases):
                identifiers.update(alias.name for alias in aliases)
            case ast.Name(id=name) if name not in own:
                identifiers.add(name)
            case (
                ast.Attribute(attr=name)
                | ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(value=str(name)), *_])
            ):
                members.add(name)
    return {"identifiers": sorted(identifiers), "members": sorted(members), "defaults": []}
