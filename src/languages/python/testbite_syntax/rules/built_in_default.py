"""Dropping an argument that only spells out a built-in's default, as in `zip(a, b, strict=False)`."""

import ast

from ..candidates import Candidate, Subject
from .rule import equivalence

# Not `open` or `print`: tests replace those, and look at their arguments.
DEFAULTS: dict[tuple[str, str], object] = {
    ("enumerate", "start"): 0,
    ("max", "key"): None,
    ("min", "key"): None,
    ("sorted", "key"): None,
    ("sorted", "reverse"): False,
    ("sum", "start"): 0,
    ("zip", "strict"): False,
}


def holds(found: Candidate, tree: Subject) -> bool:
    match found.node, found.dropped:
        case ast.Call(func=ast.Name() as callee) as call, [ast.keyword(arg=str(name), value=ast.Constant(value=value))]:
            if (callee.id, name) not in DEFAULTS or repr(value) != repr(DEFAULTS[callee.id, name]):
                return False
            # An argument that is given twice is an error, which the edit would mend.
            could_repeat = any(keyword.arg is None for keyword in call.keywords) or (
                name == "start" and (len(call.args) != 1 or isinstance(call.args[0], ast.Starred))
            )
            return not could_repeat and tree.is_built_in(callee)
    return False


RULE = equivalence("built-in-default", ("KeywordArgument",), holds)
