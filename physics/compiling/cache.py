"""Results that take some driving to work out, kept beside the compiled kernels and dropped with them."""

import io
from contextlib import suppress
from pathlib import Path

import numba
import numpy as np

from assets.files import InputError, write_file
from physics.compiling.cache_folder import CACHE, read_checked, with_checksum

MOST_FILES = 500
_FOLDER = CACHE / "driven" if CACHE and not numba.config.DISABLE_JIT else None  # uncompiled code rounds differently

_unwritten: dict[str, bytes] = {}
"""Results that could not go to disk, oldest first. They last as long as the process."""


def recall(key: str) -> np.ndarray | None:
    """The values that `keep` stored under a key. None if they have gone or are damaged."""
    content = _unwritten.get(key) or _read(key)
    return np.load(io.BytesIO(content)) if content else None


def keep(key: str, values: np.ndarray) -> None:
    """Store a result under a key that can be a file's name. A full or read-only disk is no error."""
    buffer = io.BytesIO()
    np.save(buffer, values)
    _unwritten.pop(key, None)
    if not _write(key, buffer.getvalue()):
        _unwritten[key] = buffer.getvalue()
        for oldest in list(_unwritten)[:-MOST_FILES]:
            _unwritten.pop(oldest, None)


def _read(key: str) -> bytes | None:
    if not _FOLDER:
        return None
    path = _FOLDER / f"{key}.npy"
    content = read_checked(path)
    if content:
        with suppress(OSError):
            path.touch()  # its date says when it was last used
    return content


def _write(key: str, content: bytes) -> bool:
    if not _FOLDER:
        return False
    try:
        write_file(_FOLDER / f"{key}.npy", with_checksum(content))
    except InputError:
        return False
    _drop_least_recently_used(_FOLDER)
    return True


def _drop_least_recently_used(folder: Path) -> None:
    with suppress(OSError):  # another process may be doing the same
        paths = list(folder.iterdir())
        if len(paths) > MOST_FILES:
            for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns)[:-MOST_FILES]:
                path.unlink()
