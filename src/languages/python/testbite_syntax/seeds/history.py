"""The statements that a test has run so far, and the slice of them that an expression needs."""

import ast
from collections import Counter
from typing import Any, NamedTuple

from .forms import Variable, parts_of, rebuilt, root_of, variables_in

MOST_STATEMENTS = 14


class Seed(NamedTuple):
    setup: list[ast.stmt]
    expression: ast.expr
    #: Its point is what it does to them.
    keeps_variables: bool = False
    expects_error: bool = False


class Step(NamedTuple):
    statement: ast.stmt
    #: The variables that it sets or may change, and all that it names.
    touched: set[Variable]
    named: set[Variable]
    #: The test only looks at its result, which may still change an object.
    is_look: bool


class History:
    def __init__(self) -> None:
        self._steps: list[Step] = []

    def add(self, statement: ast.stmt, is_look: bool = False) -> None:
        named = set(variables_in(statement))
        if not named:
            return
        chains = [part for part in parts_of(statement) if isinstance(part, ast.Call)]
        targets = [*getattr(statement, "targets", []), *filter(None, [getattr(statement, "target", None)])]
        roots = [root_of(part) for part in chains + targets]
        roots += [part for target in targets if isinstance(target, ast.Tuple) for part in target.elts]
        touched = {root for root in roots if isinstance(root, Variable)}
        if isinstance(statement, ast.Expr) and not is_look and not touched:
            touched = named
        if touched:
            self._steps.append(Step(statement, touched, named, is_look))

    def seed(self, expression: ast.expr, keeps_variables: bool = False) -> Seed | None:
        for steps in (self._steps, [step for step in self._steps if not step.is_look]):
            needed = set(variables_in(expression))
            while more := {name for step in steps if step.touched & needed for name in step.named} - needed:
                needed |= more
            setup = [step.statement for step in steps if step.touched & needed]
            if len(setup) <= MOST_STATEMENTS:
                return Seed(setup, expression, keeps_variables)
        return None


def inlined(seed: Seed) -> Seed:
    """A variable that is read once gives way to its value, unless it is the object of a call or that moves a call."""
    setup, expression = seed.setup, seed.expression
    if seed.keeps_variables:
        return seed
    nodes: list[ast.AST] = [*setup, expression]
    uses = Counter(variable for node in nodes for variable in variables_in(node))
    receivers = {root_of(part) for node in nodes for part in parts_of(node) if isinstance(part, ast.Attribute)}
    values: dict[ast.AST, ast.expr] = {}

    def inline(node: Any) -> Any:
        return values.get(node) or rebuilt(node, inline)

    kept = []
    for at, statement in enumerate(setup):
        match statement:
            case ast.Assign(targets=[Variable() as variable], value=value) if uses[variable] == 2:
                user = next(node for node in nodes[at + 1 :] + nodes if variable in variables_in(node))
                is_next = user is nodes[at + 1] or not variables_in(value)
                is_changed = any(variable in variables_in(target) for target in getattr(user, "targets", []))
                if is_next and variable not in receivers and not is_changed and isinstance(user, ast.Assign | ast.expr):
                    values[variable] = inline(value)
                    continue
        kept.append(inline(statement))
    return Seed(kept, inline(expression))
