"""What a name in a test can stand for, besides an expression that may go into a seed."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field

from ..nodes import Function
from .modules import Module, Symbol


@dataclass(eq=False)
class Scope:
    """A name that holds `None` is known to be unusable."""

    module: Module
    names: "dict[str, Value | None]" = field(default_factory=dict)
    outer: "Scope | None" = None


@dataclass(eq=False)
class Helper:
    """A function of the tests. It is inlined where it is called, and becomes a lambda where it is passed."""

    node: Function | ast.Lambda
    scope: Scope
    #: Its first arguments: `self`, and those of a `partial`.
    bound: "list[Value | None]" = field(default_factory=list)


@dataclass(eq=False)
class Instance:
    """Of a class of the tests: the test case itself, or a stub."""

    kind: Symbol | None
    attributes: "dict[str, Value | None]" = field(default_factory=dict)
    is_stub: bool = False


@dataclass(eq=False)
class Lazy:
    """A fixture, which is built only when it is used."""

    make: "Callable[[], Value]"


# A `Symbol` is a class of the tests, and a `Module` is one of theirs.
Value = ast.expr | Helper | Instance | Symbol | Module | Lazy
