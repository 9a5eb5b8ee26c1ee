"""numba's cache files, made safe: a kernel whose file is damaged, or cannot be written, is just compiled again."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from assets.files import InputError, write_file
from assets.folders import ROOT
from physics.compiling.cache_folder import read_checked, with_checksum
from physics.compiling.ready_made import ready_made_folder

_ChosenFolder: Any = caching.CacheImpl._locator_classes[0]
"""numba's locator for `CACHE_DIR`. Its name changed in numba 0.62."""


class _Folder(_ChosenFolder):
    """Where a function's files go. They stay good when the game's folder is moved or copied."""

    @classmethod
    def get_suitable_cache_subpath(cls, source: str) -> str:
        folder = Path(source).resolve().parent
        if folder.is_relative_to(ROOT):
            return "-".join(folder.relative_to(ROOT).parts)
        return super().get_suitable_cache_subpath(source)

    def get_source_stamp(self) -> int:
        return zlib.crc32(Path(self._py_file).read_bytes())

    def ensure_cache_path(self) -> None:
        """Do nothing, as `write_file` makes the folder. On a full disk numba would raise, or use `__pycache__`."""


class _Files(caching.IndexDataCacheFile):
    """One function's files: an index (.nbi), and machine code (.nbc) for each key, which names its argument types."""

    def load(self, key: Any) -> Any:
        saved_key, code = super().load(key) or (None, None)
        # The index is written first, so a failed save or a second process can leave it pointing at other code.
        return code if saved_key == key else None

    def save(self, key: Any, code: Any) -> None:
        with suppress(InputError):
            super().save(key, (key, code))

    def _load_index(self) -> dict[Any, str]:
        return super()._load_index() if read_checked(Path(self._index_path)) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if read_checked(Path(self._data_path(name))) else None

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        buffer = io.BytesIO()
        yield buffer
        write_file(Path(path), with_checksum(buffer.getvalue()))  # numba's reader ignores what follows its data


class _ReadyMadeOrOwnFiles(_Files):
    """The download's kernels come first. One that is missing or damaged there is kept in the player's cache."""

    def __init__(self, cache_path: str, filename_base: str, source_stamp: int) -> None:
        super().__init__(cache_path, filename_base, source_stamp)
        folder = ready_made_folder()
        self._ready_made = folder and _Files(str(folder / Path(cache_path).name), filename_base, source_stamp)

    def load(self, key: Any) -> Any:
        return (self._ready_made and self._ready_made.load(key)) or super().load(key)


def _load_overload(cache: Any, signature: Any, context: Any) -> Any:
    """numba's own first loads its whole compiler, which takes a third of a second and is of no use to cached code."""
    with cache._guard_against_spurious_io_errors():
        return cache._load_overload(signature, context)


def keep_kernels_in(folder: Path) -> None:
    """Make numba cache everything in this folder from now on, C callbacks included."""
    numba.config.CACHE_DIR = str(folder)
    caching.CacheImpl._locator_classes.insert(0, _Folder)
    caching.IndexDataCacheFile = _ReadyMadeOrOwnFiles
    caching.Cache.load_overload = _load_overload
