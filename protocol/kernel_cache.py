"""numba's cache on disk, made safe against damage: whatever cannot be read is compiled again."""

import contextlib
import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

compiling = logging.getLogger("protocol.kernels")
"""Told at level INFO of each kernel that must be compiled."""

_CHECKSUM_BYTES = 4


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES, "little")


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Damaged machine code would crash the process, so a checksum follows each pickle, where unpickling ignores it."""

    def _dump(self, value: object) -> bytes:
        content: bytes = super()._dump(value)
        return content + _checksum(content)

    def _load_data(self, name: str) -> Any:
        content = Path(self._data_path(name)).read_bytes()
        is_whole = _checksum(content[:-_CHECKSUM_BYTES]) == content[-_CHECKSUM_BYTES:]
        return super()._load_data(name) if is_whole else None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # a damaged pickle can raise anything
            return {}


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Raises RuntimeError if no folder can be written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file.__class__ = _CheckedFiles

    def load_overload(self, signature: object, context: object) -> Any:
        compiled = super().load_overload(signature, context)
        if compiled is None:
            compiling.info("compiling %s", self._py_func.__qualname__)
        return compiled

    def save_overload(self, signature: object, compiled: object) -> None:
        with contextlib.suppress(OSError):  # the disk is full, or the folder has just been deleted
            super().save_overload(signature, compiled)
