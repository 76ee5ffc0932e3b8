"""Writes a value as source text for an equal one."""

import math
import re

ADDRESS = re.compile(r"(?: at| @)? 0x[0-9a-fA-F]{8,}")
LONGEST_SHOWN = 200
BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    dict: ("{", "}"),
}


def literal_of(value: object, room: int, depth: int = 0) -> str | None:
    """`None` where there is no such text, or none that fits the room. It runs no code of the user's."""
    if value is None or type(value) is bool:
        text: str | None = repr(value)
    elif type(value) is int:
        text = repr(value) if value.bit_length() < 4 * room else None
    elif type(value) is float:
        text = None if math.isnan(value) else f"float('{value}')" if math.isinf(value) else repr(value)
    elif type(value) is str or type(value) is bytes:
        text = repr(value) if len(value) < room else None
    elif type(value) in BRACKETS and depth < 6:
        text = _collection(value, room, depth + 1)
    else:
        text = None
    return text if text is not None and len(text) <= room else None


def _collection(value: object, room: int, depth: int) -> str | None:
    assert isinstance(value, list | tuple | set | frozenset | dict)
    if not value:
        return repr(value)
    parts = []
    for item in value:
        part = literal_of(item, room, depth)
        if part is not None and isinstance(value, dict):
            held = literal_of(value[item], room, depth)
            part = held and f"{part}: {held}"
        if part is None:
            return None
        parts.append(part)
        room -= len(part) + 2
    if isinstance(value, set | frozenset):
        parts.sort(key=lambda part: (len(part), part))
    opening, closing = BRACKETS[type(value)]
    return opening + ", ".join(parts) + ("," if type(value) is tuple and len(parts) == 1 else "") + closing


def shown(text: str) -> str:
    """A `repr` for a person to read."""
    line = " ".join(ADDRESS.sub("", text).splitlines())
    return line if len(line) <= LONGEST_SHOWN else f"{line[: LONGEST_SHOWN - 1]}…"
