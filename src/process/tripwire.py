"""Tells which paths below a folder may have changed, by Linux's inotify.

Node.js cannot do this: it hears of no write through a memory map, and hides a lost event. Here any file that has
been opened counts as changed from then on. Each file has a watch of its own, so that a hard link is no way round.

Arguments: the folder, and another for the answers. It makes `ready` there, and then, for each line of its input, a
file of that name with a JSON list of the newly touched paths. When it cannot be sure, it ends.
"""

from __future__ import annotations

import ctypes
import errno
import json
import os
import select
import struct
import sys
from contextlib import suppress

MODIFY, ATTRIB, CLOSE_WRITE, OPEN, MOVE, CREATE, DELETE = 0x2, 0x4, 0x8, 0x20, 0xC0, 0x100, 0x200
DONT_FOLLOW, ONCE = 0x2000000, 0x80000000
FOR_FOLDERS = ATTRIB | MOVE | CREATE | DELETE | DONT_FOLLOW
FOR_FILES = MODIFY | ATTRIB | CLOSE_WRITE | OPEN | DONT_FOLLOW | ONCE
EVENT = struct.Struct("iIII")


class Tripwire:
    def __init__(self, top: bytes) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._libc.inotify_add_watch.argtypes = [ctypes.c_int, ctypes.c_char_p, ctypes.c_uint32]
        self.events: int = self._libc.inotify_init1(os.O_NONBLOCK)
        self._paths: dict[int, list[bytes]] = {}
        #: A folder stands for all below it.
        self.touched: set[bytes] = set()
        self._watch(top, True)

    def _watch(self, path: bytes, is_folder: bool) -> None:
        watch = self._libc.inotify_add_watch(self.events, path, FOR_FOLDERS if is_folder else FOR_FILES)
        if watch < 0:
            if ctypes.get_errno() not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES):
                raise OSError("no more watches")
            self.touched.add(path)
            return
        self._paths.setdefault(watch, []).append(path)
        if not is_folder:
            return
        try:
            entries = list(os.scandir(path))
        except OSError:
            self.touched.add(path)
            return
        for entry in entries:
            if not entry.is_symlink():
                self._watch(entry.path, entry.is_dir())

    def drain(self) -> None:
        with suppress(BlockingIOError):
            while True:
                data, at = os.read(self.events, 1 << 16), 0
                while at < len(data):
                    watch, _mask, _cookie, length = EVENT.unpack_from(data, at)
                    if watch < 0:
                        raise OSError("events were lost")
                    at += EVENT.size + length
                    name = data[at - length : at].rstrip(b"\0")
                    self.touched.update(path + b"/" + name if name else path for path in self._paths[watch])


def serve(top: str, answers: str) -> None:
    def answer(name: str, paths: list[str]) -> None:
        with open(f"{answers}/draft", "w") as draft:
            json.dump(paths, draft)
        os.rename(draft.name, f"{answers}/{name}")

    tripwire = Tripwire(os.fsencode(top))
    answer("ready", [])
    while True:
        is_asked = 0 in select.select([0, tripwire.events], [], [])[0]
        tripwire.drain()
        if is_asked:
            name = os.read(0, 64).decode().strip()
            if not name:
                return
            answer(name, [os.fsdecode(path) for path in tripwire.touched])
            tripwire.touched.clear()


if __name__ == "__main__":
    serve(*sys.argv[1:])
