"""What Linux's /proc tells of another process. Each answer is 0 or no where it has ended, or there is no /proc."""

import os
import signal

FUTEX = {"x86_64": "202", "aarch64": "98"}.get(os.uname().machine)
NO_TIMEOUT = "0x0"
WAKING_SIGNALS = 1 << signal.SIGALRM - 1 | 1 << signal.SIGUSR1 - 1 | 1 << signal.SIGUSR2 - 1


def is_deadlocked(pid: int) -> bool:
    """Every thread waits with no timeout for a lock that only another of them could release."""
    try:
        # The threads are read one by one, so it takes two equal looks to know that none ran meanwhile.
        first = _sleepers(pid)
        return first is not None and first == _sleepers(pid) and " rw-s " not in _read(f"/proc/{pid}/maps")
    except OSError:
        return False


def is_busy(pid: int) -> bool:
    """Whether it is computing, so that a signal interrupts no wait."""
    return _fields(pid, "stat")[:1] == ["R"]


def cpu_seconds(pid: int) -> float:
    """In user and system mode, and the same for its children that have ended."""
    return sum(map(int, _fields(pid, "stat")[11:15])) / os.sysconf("SC_CLK_TCK")


def queued_seconds(pid: int) -> float:
    """How long its main thread has waited for a core."""
    return sum(map(int, _fields(pid, "schedstat")[1:2])) / 1e9


def resident_bytes(pid: int) -> int:
    return sum(map(int, _fields(pid, "statm")[1:2])) * os.sysconf("SC_PAGE_SIZE")


def _fields(pid: int, name: str) -> list[str]:
    """Those after the program's name, where the file has that."""
    try:
        return _read(f"/proc/{pid}/{name}").rpartition(")")[2].split()
    except OSError:
        return []


def _sleepers(pid: int) -> list[str] | None:
    looks = []
    for thread in os.listdir(f"/proc/{pid}/task"):
        folder = f"/proc/{pid}/task/{thread}"
        call = _read(f"{folder}/syscall").split()
        if call[0] != FUTEX or call[4] != NO_TIMEOUT or _read(f"{folder}/children").strip():
            return None
        status = dict(line.split(":", 1) for line in _read(f"{folder}/status").splitlines())
        if not status["State"].strip().startswith("S") or int(status["SigCgt"], 16) & WAKING_SIGNALS:
            return None
        looks.append(f"{thread} {status['voluntary_ctxt_switches']} {status['nonvoluntary_ctxt_switches']}")
    return looks


def _read(path: str) -> str:
    with open(path, errors="replace") as file:
        return file.read()
