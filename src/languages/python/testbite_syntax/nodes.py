"""Questions about a syntax node that need no source text."""

import ast

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

READERS_OF_LOCALS = {"locals", "vars", "dir", "eval", "exec"}


def dotted_name(node: ast.AST) -> str:
    """`a.b.c`, looking through calls and subscripts; empty when the chain does not start with a name."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Call | ast.Subscript):
        if isinstance(node, ast.Attribute):
            parts.append(node.attr)
        node = node.func if isinstance(node, ast.Call) else node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    return dotted_name(node).rpartition(".")[2]


def is_private(name: str) -> bool:
    return name.startswith("_") and not (name.startswith("__") and name.endswith("__"))


def name_bound_by(node: ast.AST) -> str | None:
    """`*` for an import of everything."""
    if type(node) is ast.Name:
        return None if type(node.ctx) is ast.Load else node.id
    if type(node) is ast.alias:
        return node.asname or node.name.partition(".")[0]
    if type(node) is ast.arg:
        return node.arg
    # A definition, an exception handler, a capture in a pattern or a type parameter.
    name = getattr(node, "rest" if type(node) is ast.MatchMapping else "name", None)
    return name if isinstance(name, str) else None


def number_in(node: ast.AST) -> int | float | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def is_interpolated(node: ast.AST) -> bool:
    """An f-string, or a t-string, whose class only Python 3.14 has."""
    return type(node).__name__ in ("JoinedStr", "TemplateStr")


def is_string(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str | bytes))


def is_idle(node: ast.AST) -> bool:
    """A statement that does nothing when it runs."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.AnnAssign):
        return node.value is None and isinstance(node.target, ast.Name)
    return isinstance(node, ast.Pass | ast.Global | ast.Nonlocal)


def after_docstring(node: Definition | ast.Module) -> list[ast.stmt]:
    return node.body if ast.get_docstring(node, clean=False) is None else node.body[1:]


def call_in(statement: ast.AST) -> ast.Call | None:
    """The call that is all of a statement, awaited or not."""
    if not isinstance(statement, ast.Expr):
        return None
    value = statement.value.value if isinstance(statement.value, ast.Await) else statement.value
    return value if isinstance(value, ast.Call) else None
