"""Decides whether a process in a private copy may write a path, by the rules of runtime/guard/policy.cts."""

from __future__ import annotations

import sys

# Bound now, since tests replace what is in `os`.
from io import FileIO
from os import W_OK, access, fsdecode, getcwd, lstat, readlink, statvfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    #: `change` needs something to be there already, as deleting does.
    Intent = Literal["create", "change", "make-folder"]
    #: `denied` is what the system would say to the plain tests too. `absent` changes nothing that the process can see.
    Ruling = Literal["inside", "harmless", "outside", "blocked", "denied", "absent"]

_MAX_LINKS = 40
_READ_ONLY_MOUNT = 1


class Policy:
    def __init__(
        self,
        *,
        copy: str,
        project: str,
        allowed: list[str],
        tolerated: str,
        confined: int,
        journal: str,
        orders: str,
        cache: str,
    ) -> None:
        self.copy = copy
        self.project = project
        self.allowed = allowed
        self.tolerated = tolerated
        self.confined = bool(confined)
        self.journal = journal
        self.orders = orders
        self.cache = cache
        self._created_here: set[str] = set()

    def rule(self, path: str, intent: Intent) -> Ruling:
        if is_within(path, self.copy):
            return "inside"
        # With no sandbox, /dev/shm is a folder that the whole machine shares.
        is_shared = not self.confined and not self.tolerated and is_within(path, "/dev/shm")
        if (is_within(path, "/dev") and not is_shared) or is_within(path, "/proc") or path == self.journal:
            return "harmless"
        present = _exists(path)
        if intent == ("make-folder" if present else "change"):
            return "harmless" if present else "absent"
        if any(is_within(path, folder) for folder in self.allowed):
            return "outside"
        if not present and _is_denied(path):
            return "denied"
        if is_within(path, self.project) or not self.tolerated or not is_within(path, self.tolerated):
            return "blocked"

        mutated, habits = self._read_orders()
        # A new name beside one that the unmutated tests wrote is most likely a random one, and costs no file.
        is_habit = path in habits if present else any(_parent(path) == _parent(habit) for habit in habits)
        if mutated and not is_habit and not any(is_within(path, own) for own in tuple(self._created_here)):
            return "blocked"
        if not present:
            self._created_here.add(path)
        return "outside"

    def _read_orders(self) -> tuple[bool, list[str]]:
        from json import JSONDecoder

        with FileIO(self.orders) as file:
            orders = JSONDecoder().decode(file.readall().decode())
        return orders["mutated"], orders["habits"]


def locate(path: str, follow: bool) -> str:
    """Where a write to `path` would land. `follow` says whether a link at its very end leads on."""
    located = "" if path.startswith("/") else getcwd().rstrip("/")
    names = path.split("/")[::-1]
    links = 0
    while names:
        name = names.pop()
        if name == "..":
            located = located.rpartition("/")[0]
        elif name not in ("", "."):
            target = link_target(f"{located}/{name}") if (names or follow) and links < _MAX_LINKS else None
            if target is None:
                located = f"{located}/{name}"
            else:
                links += 1
                located = "" if target.startswith("/") else located
                names += target.split("/")[::-1]
    return located or "/"


def link_target(path: str) -> str | None:
    try:
        return readlink(path)
    except (OSError, ValueError):
        return None


def folder_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return fsdecode(readlink(f"/proc/self/fd/{descriptor}"))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder if folder == "/" else folder + "/")


def _parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def _exists(path: str) -> bool:
    try:
        lstat(path)
    except OSError:
        return False
    return True


def _is_denied(path: str) -> bool:
    """Whether permissions forbid making `path`. A read-only mount is the sandbox's doing, and does not count."""
    while not _exists(path):
        path = _parent(path)
    return not access(path, W_OK) and not statvfs(path).f_flag & _READ_ONLY_MOUNT
