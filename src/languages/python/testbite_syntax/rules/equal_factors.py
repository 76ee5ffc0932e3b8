"""In a product of integers, such as `24 * 60 * 60`, raising either of two equal factors gives the same value."""

import ast

from ..candidates import Candidate, Subject
from ..nodes import number_in
from .rule import Rule, edit_by


def same_as(found: Candidate, tree: Subject) -> Candidate | None:
    if tree.field[found.node] != "right":
        return None
    factors: list[ast.AST] = []
    rest = tree.parent[found.node]
    while isinstance(rest, ast.BinOp) and isinstance(rest.op, ast.Mult):
        factors.append(rest.right)
        rest = rest.left
    factors.append(rest)
    if not all(isinstance(number_in(factor), int) for factor in factors):
        return None
    twin = next((factor for factor in factors[1:] if number_in(factor) == number_in(found.node)), None)
    return edit_by(tree, twin, "NumberLiteral") if twin else None


RULE = Rule("equal-factors", ("NumberLiteral",), same_as)
