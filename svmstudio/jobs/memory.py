"""Keeps a long session's memory near to what it uses.

glibc gives threads arenas of their own, each of which keeps tens of megabytes that were freed.
"""

import ctypes
import gc
import sys

_M_ARENA_MAX = -8


def _ask_glibc(function: str, *numbers: int) -> None:
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), function):
        getattr(libc, function)(*numbers)


def share_arenas() -> None:
    _ask_glibc("mallopt", _M_ARENA_MAX, 2)


def collect(generation: int = 2) -> None:
    """A full collection also gives freed memory back to the system."""
    gc.collect(generation)
    if generation == 2:
        _ask_glibc("malloc_trim", 0)
