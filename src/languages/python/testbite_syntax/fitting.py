"""The text that goes on disk for an edit. It moves no other code to another line, since the runner goes by lines."""

import ast
import re

from .operators.operator import Change
from .tree import LINE_END, Span, Tree

NO_MORE_CODE = re.compile(r"[ \t\f]*(?:[#\r\n]|\Z)")


def texts_of(tree: Tree, change: Change, *, is_statement: bool) -> tuple[str, str]:
    """The replacement as a reader is shown it, and as it goes on disk."""
    shown = padded = ""
    at = change.span.start
    for start, end, text in change.cuts:
        kept = tree.text[at:start] + text
        lost = LINE_END.findall(tree.text, start, end)
        shown += kept
        padded += kept + (_statement_padding(tree, end, lost) if is_statement else "".join(lost))
        at = end
    rest = tree.text[at : change.span.end]
    if change.bracketed:
        return f"({shown}{rest})", f"({padded}{rest})"
    return shown + rest, padded + rest if is_statement or padded == shown else f"({padded}{rest})"


def fit_foreign(tree: Tree, span: Span, node: ast.AST | None, text: str) -> str:
    """Other tools mean their replacement as a node, whatever its precedence and its number of lines."""
    ends = LINE_END.findall(tree.text, *span)
    if isinstance(node, ast.stmt):
        return text + _statement_padding(tree, span.end, ends[len(LINE_END.findall(text)) :])
    expression = parse_expression(f"({text}\n)") if node and text.strip() else None
    if expression is None:
        return text
    if "#" in text or len(LINE_END.findall(text)) > len(ends):
        text = ast.unparse(expression)
    padding = "".join(ends[len(LINE_END.findall(text)) :])
    text = text if is_atom(text) else f"({text})"
    return f"({text}{padding})" if padding else text


def parse_expression(text: str) -> ast.expr | None:
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError):
        return None


def is_atom(text: str) -> bool:
    """Whether it is one expression wherever it stands."""
    return isinstance(parse_expression(f"{text} .attribute"), ast.Attribute)


def _statement_padding(tree: Tree, end: int, lost: list[str]) -> str:
    joint = "" if NO_MORE_CODE.match(tree.text, end) else " \\"
    return "".join(joint + line_end for line_end in lost)
