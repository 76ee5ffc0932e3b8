"""Turns a file's bytes into text that means the same when it is written as UTF-8."""

import codecs
import re

from .problem import Problem

# The cookie counts on line 2 only when line 1 holds no code.
COOKIE = r"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"


def decode(data: bytes) -> str:
    body = data.removeprefix(codecs.BOM_UTF8)
    cookie = re.match(COOKIE.encode(), body)
    encoding = _normal_name(cookie[1].decode()) if cookie else "utf-8"
    if len(body) < len(data) and encoding != "utf-8":
        raise Problem("encoding", 1, f"it has a UTF-8 byte-order mark, but declares {encoding}")
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        raise Problem("encoding", body.count(b"\n", 0, error.start) + 1, str(error)) from None
    except (LookupError, UnicodeError) as error:
        raise Problem("encoding", 1, str(error)) from None
    declared = re.match(COOKIE, text, re.ASCII)
    if declared is None or codecs.lookup(encoding).name == "utf-8":
        return text
    return text[: declared.start(1)] + "utf-8" + text[declared.end(1) :]


def _normal_name(name: str) -> str:
    """Python lets these two encodings carry a suffix, such as Emacs's `-unix`."""
    plain = name.lower().replace("_", "-") + "-"
    if plain.startswith("utf-8-"):
        return "utf-8"
    return "latin-1" if plain.startswith(("latin-1-", "iso-8859-1-", "iso-latin-1-")) else name
