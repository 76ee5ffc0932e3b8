"""A test process that has paused, and forks a child to go on from there for each job. Linux only."""

import fcntl
import gc
import os
import stat
import sys
from collections.abc import Callable
from typing import Any

from .channel import Channel, Message

_fork, _open = os.fork, os.open
_APPENDS = os.O_WRONLY | os.O_APPEND

#: The path of each file that is open only to be added to, by its descriptor.
Logs = dict[int, str]

_is_frozen = False


def open_logs(*folders: str) -> Logs:
    """Those in these folders. Each fork gets such a file as it was at the pause, and opens it again."""
    starts = tuple(folder + "/" for folder in folders)
    paths = {
        descriptor: os.readlink(f"/proc/self/fd/{descriptor}")
        for descriptor, found in _open_files()
        if stat.S_ISREG(found.st_mode) and found.st_nlink == 1
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_ACCMODE | os.O_APPEND) == _APPENDS
    }
    return {descriptor: path for descriptor, path in paths.items() if path.startswith(starts)}


def hazard(own_descriptor: int, tmp: str, logs: Logs) -> str | None:
    """Says what a forked child would lack, or would share with the others."""
    if len(sys._current_frames()) > 1 or _has_native_threads():
        return "a thread is running"
    if _read(f"/proc/self/task/{os.getpid()}/children").strip():
        return "a child process is running"
    if b" rw-s " in _read("/proc/self/maps"):
        return "memory is shared with other processes"
    for descriptor, found in _open_files():
        if descriptor in logs:
            continue
        is_private = stat.S_ISCHR(found.st_mode) or (stat.S_ISREG(found.st_mode) and _can_rewind(descriptor, found))
        if descriptor != own_descriptor and not is_private:
            is_named = stat.S_ISREG(found.st_mode) and found.st_nlink > 0
            name = os.path.basename(os.readlink(f"/proc/self/fd/{descriptor}"))
            return f"the file {name} is open for writing" if is_named else "a file, pipe or connection is open"
        if found.st_nlink > 0 and _is_temporary(f"fd/{descriptor}", tmp):
            return "a temporary file is open"
    if _is_temporary("cwd", tmp):
        return "the current folder is a temporary one"
    return None


def serve(channel: Channel, logs: Logs, prepare: Callable[[Message], None]) -> tuple[Channel, Message]:
    """Returns only in a child. The paused process ends when its channel does."""
    global _is_frozen
    # By now the copy may have been restored, which leaves a log with no name, as a file of captured output has.
    regular = [(number, found) for number, found in _open_files() if stat.S_ISREG(found.st_mode) and number not in logs]
    places = [(descriptor, os.lseek(descriptor, 0, os.SEEK_CUR), found.st_nlink) for descriptor, found in regular]
    # Python seeds a forked child anew, which would undo a seed that the tests have set.
    random: Any = sys.modules.get("random")
    chance = random and random.getstate()
    # A collection in the child would otherwise touch, and so copy, every page. What is made after the first pause
    # stays in sight, since a test may look for it, or wait for it to be collected.
    if not _is_frozen:
        _is_frozen = True
        gc.freeze()

    while (job := channel.receive()) is not None:
        handed = channel.handed.pop()
        prepare(job)
        pid = _fork()
        if pid == 0:
            channel.close()
            for descriptor, path in logs.items():
                anew = _open(path, _APPENDS)
                os.dup2(anew, descriptor, os.get_inheritable(descriptor))
                os.close(anew)
            for descriptor, offset, links in places:
                if links == 0:
                    os.ftruncate(descriptor, 0)
                os.lseek(descriptor, offset, os.SEEK_SET)
            if random:
                random.setstate(chance)
            return Channel(handed), job
        os.close(handed)
        if "pauseAt" not in job:
            channel.send({"code": os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])})
    os._exit(0)


def _has_native_threads() -> bool:
    """Libraries that are safe to fork, such as OpenBLAS, stop their threads for it."""
    if len(os.listdir("/proc/self/task")) == 1:
        return False
    import warnings

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pid = _fork()
    if pid == 0:
        os._exit(0)
    os.waitpid(pid, 0)
    return len(os.listdir("/proc/self/task")) > 1


def _is_temporary(link: str, tmp: str) -> bool:
    """Temporary files are made anew for each fork, so a hold on one would lead nowhere."""
    return os.readlink(f"/proc/self/{link}").startswith(os.path.realpath(tmp) + "/")


def _can_rewind(descriptor: int, found: os.stat_result) -> bool:
    """An empty file with no name is how test runners capture output."""
    is_read_only = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
    return found.st_nlink > 0 if is_read_only else found.st_nlink == 0 and found.st_size == 0


def _open_files() -> list[tuple[int, os.stat_result]]:
    found = []
    for name in os.listdir("/proc/self/fd"):
        try:
            found.append((int(name), os.fstat(int(name))))
        except OSError:
            continue  # It was the listing's own.
    return found


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
