"""Keeping the memory managers and thread pools beneath us out of the way of large files."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from threadpoolctl import threadpool_limits

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8


@contextmanager
def without_collection() -> Iterator[None]:
    """JSON makes millions of objects and no cycles, and Python would keep searching them all for one."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This moves them to the oldest generation without a look.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def release_memory() -> None:
    """Arrow keeps what it has freed for itself, where NumPy cannot use it."""
    gc.collect()
    pa.default_memory_pool().release_unused()


def reuse_freed_memory() -> None:
    """For a process that will soon end. Otherwise the kernel clears fresh pages for every large array."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((_TRIM_THRESHOLD, 2**30), (_MMAP_MAX, 0), (_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)


def multiply_on_one_core() -> None:
    """The products are small, and BLAS's idle threads would spin on the cores that other work needs."""
    threadpool_limits(1, "blas")
