"""Sends the bytecode of code outside the copy to a folder that all the copies of one command share.

`PYTHONPYCACHEPREFIX` would be simpler, but it hides the bytecode that packages already have, and `-I` ignores it.
"""

from __future__ import annotations

import sys
from os import stat

from .guard_policy import Policy, is_within, link_target, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

_real_paths = {"": ""}


def install(policy: Policy) -> None:
    loader: Any = sys.modules["_frozen_importlib_external"].SourceFileLoader
    read, write = loader.get_data, loader.set_data
    pytest_is_redirected = False

    def get_data(self: Any, path: str) -> Any:
        nonlocal pytest_is_redirected
        # pytest imports more of itself after this module, and before it rewrites anything.
        if not pytest_is_redirected and hasattr(sys.modules.get("_pytest.assertion.rewrite"), "get_cache_dir"):
            pytest_is_redirected = True
            _redirect_pytest(policy, sys.modules["_pytest.assertion.rewrite"])
        if isinstance(path, str) and path.endswith(".pyc") and (folder := _shared_folder(policy, self.path)):
            try:
                return read(self, f"{folder}/{path.rpartition('/')[2]}")
            except OSError:
                pass
        return read(self, path)

    def set_data(self: Any, path: str, data: bytes, **options: Any) -> None:
        folder = _shared_folder(policy, self.path) if str(path).endswith(".pyc") else None
        if not folder:
            write(self, path, data, **options)
        elif _is_settled(policy, self.path):
            write(self, f"{folder}/{str(path).rpartition('/')[2]}", data, **options)

    loader.get_data, loader.set_data = get_data, set_data


def _redirect_pytest(policy: Policy, rewrite: Any) -> None:
    """pytest rewrites the assertions of its plugins too, and keeps that bytecode itself."""
    usual = rewrite.get_cache_dir

    def get_cache_dir(source: Path) -> Any:
        own = usual(source)
        folder = _shared_folder(policy, str(source))
        if not folder or not _is_settled(policy, str(source)):
            return own
        is_compiled = _modified(str(own / (source.stem + rewrite.PYC_TAIL))) >= _modified(str(source))
        return own if is_compiled else type(source)(folder)

    rewrite.get_cache_dir = get_cache_dir


def _shared_folder(policy: Policy, source: Any) -> str | None:
    real = _real(locate(str(source), False) if not str(source).startswith("/") else str(source))
    if is_within(real, policy.copy) or is_within(real, policy.cache):
        return None
    return f"{policy.cache}/__pycache__{real.rpartition('/')[0]}"


def _is_settled(policy: Policy, source: str) -> bool:
    """A module that a test has written may differ in the next run, at the same size and in the same second."""
    return _modified(source) < _modified(f"{policy.cache}/started") - 1


def _modified(path: str) -> float:
    try:
        return stat(path).st_mtime
    except OSError:
        return 0


def _real(path: str) -> str:
    """As `locate`, with one system call for each new path."""
    if path not in _real_paths:
        parent, _, name = path.rpartition("/")
        real = f"{_real(parent)}/{name}"
        _real_paths[path] = locate(real, True) if name in ("", ".", "..") or link_target(real) else real
    return _real_paths[path]
