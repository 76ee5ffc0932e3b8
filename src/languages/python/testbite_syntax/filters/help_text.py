"""Ignores the help of a command line or a form, as argparse, Click, Typer and Django declare it."""

import ast
import re

from ..candidates import Candidate, Subject
from .filter import Filter, argument_of, as_argument

HELP = re.compile(
    r"(?:add_argument|add_option|option|argument|Option|Argument) (?:help|metavar)"
    r"|(?:ArgumentParser|add_parser|add_subparsers|add_argument_group) (?:help|description|epilog)"
    r"|(?:command|group|Typer) (?:help|short_help|epilog)"
    r"|(?:\w*Field|ForeignKey) help_text"
)
TRANSLATORS = {"_", "gettext", "gettext_lazy"}


def holds(found: Candidate, tree: Subject) -> bool:
    argument = argument_of(found, tree)
    if argument and argument.function in TRANSLATORS:
        argument = as_argument(tree.parent[found.node], tree)
    # `help=argparse.SUPPRESS` hides the option, and may do so on a condition.
    if not argument or isinstance(argument.value, ast.Attribute | ast.Name | ast.IfExp | ast.BoolOp):
        return False
    return HELP.fullmatch(f"{argument.function} {argument.key}") is not None


FILTER = Filter("help-text", ("KeywordArgument", "StringLiteral"), holds)
