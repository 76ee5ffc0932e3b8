def _size(character: str) -> int:
    point = ord(character)
    if point < 0x80:
        return 1
    if point < 0x800:
        return 2
    return 3 if point < 0x10000 else 4


def split_text(text: str, limit: int) -> list[str]:
    """The parts in which a text is sent."""
    if limit < 4:
        raise ValueError("limit must be at least 4")
    parts: list[str] = []
    room = 0
    for character in text:
        size = _size(character)
        if size > room:
            parts.append("")
            room = limit
        parts[-1] += character
        room -= size
    return parts
