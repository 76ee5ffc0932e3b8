"""The names that the body of a module or a class binds, and what each stands for."""

import ast
from collections.abc import Iterator

from ..nodes import Function, dotted_name, is_private, last_name
from ..tree import Tree
from ..wire import Json, WriteSpan
from .bodies import body_of, is_stub, role_of

# These call the function that they are given, and do not give back another that stands for it.
CALLS_BACK = {"map", "filter", "reduce", "starmap", "iter", "defaultdict", "field", "Field", "submit", "Depends"}
ACCESSORS = ((0, "fget", None), (1, "fset", "setter"), (2, "fdel", "deleter"))


def statements_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those that may run on import, in every branch."""
    for node in block:
        if isinstance(node, ast.If):
            test = ast.unparse(node.test)
            is_skipped = test.endswith("TYPE_CHECKING") and not test.startswith("not ")
            yield from statements_in(
                node.orelse if is_skipped or test == "__name__ == '__main__'" else node.body + node.orelse
            )
        elif isinstance(node, ast.With):
            yield from statements_in(node.body)
        elif "finalbody" in node._fields:
            handled = [statement for handler in getattr(node, "handlers", []) for statement in handler.body]
            for part in (
                getattr(node, "body", []),
                handled,
                getattr(node, "orelse", []),
                getattr(node, "finalbody", []),
            ):
                yield from statements_in(part)
        else:
            yield node


def module_of(node: ast.ImportFrom) -> Json:
    return {"kind": "module", "specifier": "." * node.level + (node.module or "")}


class Namespace:
    def __init__(self, tree: Tree, owner: ast.Module | ast.ClassDef, write: WriteSpan) -> None:
        self._tree = tree
        self._owner = owner
        self._write = write
        self.slots: list[tuple[Json, ast.AST]] = []
        """Each with the statement, or the name in an import, that binds it."""
        for node in statements_in(owner.body):
            self._take(node)

    def value_of(self, node: ast.expr | None, name: str | None = None) -> Json | None:
        match node:
            case ast.Lambda():
                return _named({"kind": "function", "body": body_of(self._tree, node, self._write)}, name)
            case ast.Name(id=other):
                own = [slot for slot, _ in self.slots if slot["name"] == other]
                if own and isinstance(self._owner, ast.ClassDef):
                    return _each([slot.get("value") for slot in own])
                return {"kind": "local", "name": other}
            case ast.Attribute(value=owner, attr=attribute):
                of = self.value_of(owner)
                return of and {"kind": "member", "of": of, "name": attribute}
            case ast.IfExp(body=first, orelse=second):
                return _each([self.value_of(first, name), self.value_of(second, name)])
            case ast.Call():
                return self._result_of(node, name)
        return None

    def _result_of(self, call: ast.Call, name: str | None) -> Json:
        if dotted_name(call.func) == "property":
            return _each([self._accessor(call, *accessor) for accessor in ACCESSORS])
        made = self.value_of(call.func)
        given = self.value_of(call.args[0], name) if call.args and last_name(call.func) not in CALLS_BACK else None
        return _each([made and {"kind": "instance", "of": made}, given and {"kind": "wrapped", "of": given}])

    def _accessor(self, call: ast.Call, place: int, keyword: str, role: str | None) -> Json | None:
        given = [*call.args[place : place + 1], *(one.value for one in call.keywords if one.arg == keyword)]
        value = self.value_of(given[0]) if given else None
        if value and role and value["kind"] == "function":
            return {**value, "body": {**value["body"], "role": role}}
        return value

    def _take(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._bind(node.name, self._function(node), node, replaces=not role_of(node))
            case ast.ClassDef():
                self._bind(node.name, self._class(node), node, replaces=True)
            case ast.Assign(targets=targets, value=value):
                self._assign(targets, value, node)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign([target], value, node)
            case ast.Delete(targets=targets):
                gone = {dotted_name(target) for target in targets if isinstance(target, ast.Name)}
                self.slots = [(slot, binder) for slot, binder in self.slots if slot["name"] not in gone]
            case ast.Import(names=aliases):
                for alias in aliases:
                    specifier = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._bind(alias.asname or specifier, {"kind": "module", "specifier": specifier}, alias)
            case ast.ImportFrom(names=aliases):
                module = module_of(node)
                for alias in aliases:
                    inner = {**module, "specifier": f"{module['specifier']}{'.' if node.module else ''}{alias.name}"}
                    options = [{"kind": "member", "of": module, "name": alias.name}, inner]
                    if alias.name != "*":
                        self._bind(alias.asname or alias.name, {"kind": "first", "of": options}, alias)

    def _assign(self, targets: list[ast.expr], value: ast.expr, node: ast.stmt) -> None:
        for target in targets:
            if isinstance(target, ast.Name):
                self._bind(target.id, self.value_of(value, target.id), node)

    def _bind(self, name: str, value: Json | None, binder: ast.AST, *, replaces: bool = False) -> None:
        if replaces and self._tree.parent[binder] is self._owner:
            self.slots = [(slot, earlier) for slot, earlier in self.slots if slot["name"] != name]
        self.slots.append(({"name": name, "value": value} if value else {"name": name}, binder))

    def _function(self, node: Function) -> Json | None:
        bases = self._owner.bases if isinstance(self._owner, ast.ClassDef) else []
        if is_stub(node, in_protocol="Protocol" in map(last_name, bases)):
            return None
        return {"kind": "function", "name": node.name, "body": body_of(self._tree, node, self._write)}

    def _class(self, node: ast.ClassDef) -> Json:
        members = [
            {**slot, "isPrivate": is_private(slot["name"])}
            for slot, _ in Namespace(self._tree, node, self._write).slots
        ]
        bases = [self.value_of(base.value if isinstance(base, ast.Subscript) else base) for base in node.bases]
        return {"kind": "class", "name": node.name, "instanceSlots": members, "bases": list(filter(None, bases))}


def _each(values: list[Json | None]) -> Json:
    kept = list(filter(None, values))
    return kept[0] if len(kept) == 1 else {"kind": "each", "of": kept}


def _named(thing: Json, name: str | None) -> Json:
    return {**thing, "name": name} if name else thing
