"""The expressions of a seed: Python's own nodes, with three more kinds of leaf. No tree is ever changed in place."""

import ast
import keyword
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Node = TypeVar("Node", bound=ast.AST)


class UnusableError(Exception):
    """The code cannot stand outside its test."""


class Import(NamedTuple):
    """The name `*` is the module itself."""

    source: str
    name: str
    local: str


class Imported(ast.expr):
    def __init__(self, source: str, name: str, local: str = "") -> None:
        self.origin = Import(source, name, local or name)


class Variable(ast.expr):
    """It is set by a statement of the setup. Two of the same name are still two."""

    def __init__(self, name: str, value: ast.expr | None = None) -> None:
        self.name = name
        self.value = value


class Either(ast.expr):
    """The first option stands, until the search chooses another."""

    def __init__(self, options: list[ast.expr]) -> None:
        self.options = options


def either(options: list[ast.expr]) -> ast.expr:
    return options[0] if len(options) == 1 else Either(options)


def rebuilt(node: Node, change: Callable[[Any], Any]) -> Node:
    """A copy in which each child has gone through `change`."""

    def changed(value: object) -> object:
        if isinstance(value, list):
            return [changed(item) for item in value]
        return change(value) if isinstance(value, ast.AST) else value

    if not node._fields:
        return node
    return type(node)(**{field: changed(getattr(node, field, None)) for field in node._fields})


def children_of(node: ast.AST) -> list[ast.AST]:
    return [*node.options] if isinstance(node, Either) else list(ast.iter_child_nodes(node))


def parts_of(node: ast.AST) -> list[ast.AST]:
    """The node, and all that is in it. A tree never changes and is asked about often, so it keeps the answer."""
    if "parts" not in node.__dict__:
        node.__dict__["parts"] = [node, *(part for child in children_of(node) for part in parts_of(child))]
    parts: list[ast.AST] = node.__dict__["parts"]
    return parts


def variables_in(node: ast.AST) -> list[Variable]:
    return [part for part in parts_of(node) if isinstance(part, Variable)]


def root_of(node: ast.AST) -> ast.AST:
    """What a chain of calls, attributes and subscripts starts with."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node


def call(function: ast.expr, *args: ast.expr, **keywords: ast.expr) -> ast.Call:
    return ast.Call(function, list(args), [ast.keyword(name, value) for name, value in keywords.items()])


def member(owner: ast.expr, name: str) -> ast.Attribute:
    return ast.Attribute(owner, name, ast.Load())


def parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def is_name(text: object) -> bool:
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


def is_from(node: ast.AST, source: str, name: str) -> bool:
    """Whether it is that member of that module, however it was imported."""
    if isinstance(node, ast.Attribute):
        return node.attr == name and isinstance(node.value, Imported) and node.value.origin[:2] == (source, "*")
    return isinstance(node, Imported) and node.origin[:2] == (source, name)
