"""What a module exports: the names in `__all__`, or else those with no leading underscore."""

import ast

from ..nodes import dotted_name
from ..tree import Tree
from ..wire import Json, WriteSpan
from .namespace import Namespace, module_of, statements_in


def shape(request: Json, write: WriteSpan) -> Json:
    tree = Tree(request["text"])
    namespace = Namespace(tree, tree.root, write)
    statements = list(statements_in(tree.root.body))
    stars = [node for node in statements if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"]
    listed = Listed(tree, namespace)
    for node in statements:
        listed.take(node)

    slots, spreads = listed.slots, listed.spreads
    # What cannot be read of `__all__` may name anything that would be public without it.
    if not listed.exists or listed.is_computed:
        spreads += [{"value": module_of(node), "lines": tree.lines(node)} for node in stars]
        for slot, binder in namespace.slots:
            if slot["name"].startswith("_"):
                continue
            exported = _exported(slot["name"])
            if isinstance(binder, ast.alias):
                exported["isBorrowed"] = not request["isPackage"] and binder.asname != binder.name
                if not exported["isBorrowed"]:
                    exported["lines"] = tree.lines(binder)
            slots.append(exported)
    return {
        "locals": [slot for slot, _ in namespace.slots],
        "exports": {"kind": "object", "slots": slots, "spreads": spreads},
        "wildcards": [module_of(node) for node in stars],
    }


class Listed:
    """Follows the statements that build `__all__`."""

    def __init__(self, tree: Tree, namespace: Namespace) -> None:
        self._tree = tree
        self._namespace = namespace
        self.exists = False
        self.is_computed = False
        self.slots: list[Json] = []
        self.spreads: list[Json] = []

    def take(self, node: ast.stmt) -> None:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id="__all__")], value=value)
                | ast.AnnAssign(target=ast.Name(id="__all__"), value=ast.expr() as value)
                | ast.AugAssign(target=ast.Name(id="__all__"), value=value)
            ):
                self.exists = True
                self._add(value)
            case ast.Expr(value=ast.Call(func=func, args=[argument])) if dotted_name(func).startswith("__all__."):
                if dotted_name(func) == "__all__.remove":
                    self.slots = [slot for slot in self.slots if slot["name"] != getattr(argument, "value", None)]
                else:
                    self._add(argument)
            case ast.ImportFrom(names=aliases) if "__all__" in (alias.asname or alias.name for alias in aliases):
                self.exists = True
                self.spreads.append({"value": module_of(node), "lines": self._tree.lines(node)})
            case ast.For() if "__all__" in map(dotted_name, ast.walk(node)):
                self.is_computed |= any(
                    dotted_name(part) in ("__all__.append", "__all__.extend") for part in ast.walk(node)
                )

    def _add(self, node: ast.expr) -> None:
        match node:
            case ast.Constant(value=str(name)):
                self.slots.append({**_exported(name), "lines": self._tree.lines(node)})
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                for part in parts:
                    self._add(part)
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                self._add(left)
                self._add(right)
            case ast.Starred(value=inner) | ast.Call(func=ast.Name(id="list" | "tuple" | "sorted"), args=[inner]):
                self._add(inner)
            case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(names)), attr="split"), args=[]):
                self.slots += [{**_exported(name), "lines": self._tree.lines(node)} for name in names.split()]
            case ast.Attribute(value=module, attr="__all__"):
                # `from .core import *` in a package binds `core` too.
                options = [self._namespace.value_of(module), {"kind": "module", "specifier": f".{dotted_name(module)}"}]
                value = {"kind": "first", "of": list(filter(None, options))}
                self.spreads.append({"value": value, "lines": self._tree.lines(node)})
            case ast.Name(id="__all__"):
                pass
            case _:
                self.is_computed = True


def _exported(name: str) -> Json:
    return {"name": name, "value": {"kind": "local", "name": name}}
