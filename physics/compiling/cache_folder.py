"""The folder for compiled kernels and kept results. Its name is a digest of their sources, so it cannot go stale.

Nothing slow is imported, since a launch looks in the folder before it loads numba.
"""

import hashlib
import os
import re
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from assets.folders import PACKAGES, ROOT, data_folder

_LIBRARIES = ("numba", "numpy", "pymunk")
_UNUSED_FOLDER_LIFE_S = 7 * 24 * 3600
_CHECKSUM_BYTES = 4

# Parsing every module would add half a second to the start of each process.
_COMPILED_FUNCTION = re.compile(r"@(?:jit\.)?(?:kernel|background_kernel|inline|routine|over_\w+)\s+def ")
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) )?import (\([^)]*\)|.*)")


def cached_sources(root: Path = ROOT) -> dict[str, str]:
    """The source of each module that defines compiled code or keeps results, and of all that those modules import.

    numba itself only watches a kernel's own file, though it freezes in helpers and constants from others.
    """
    sources = dict(_read_modules(root))
    waiting = [module for module, source in sources.items() if _fills_the_cache(source)]
    needed: dict[str, str] = {}
    while waiting:
        module = waiting.pop()
        if module in sources and module not in needed:
            needed[module] = sources[module]
            waiting += _imported_names(sources[module])
    return needed


def _read_modules(root: Path) -> Iterator[tuple[str, str]]:
    """Each module's name and source. The newline in front lets `_IMPORT` match a first line."""
    for package in PACKAGES:
        for folder, subfolders, files in os.walk(root / package):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            parent = ".".join(Path(folder).relative_to(root).parts)
            for file in files:
                if file.endswith(".py"):
                    module = f"{parent}.{file.removesuffix('.py')}".removesuffix(".__init__")
                    yield module, "\n" + Path(folder, file).read_bytes().decode("latin-1")


def _fills_the_cache(source: str) -> bool:
    # Looking for the word first spares most modules the slower reading of their imports.
    keeps_results = "cache" in source and "physics.compiling.cache" in _imported_names(source)
    return keeps_results or bool(_COMPILED_FUNCTION.search(source))


def _imported_names(source: str) -> Iterator[str]:
    """Every dotted name that an import may mean: `from a import b` gives `a` and `a.b`. Imports are never relative."""
    for package, listed in _IMPORT.findall(source):
        names = re.findall(r"[\w.]+", listed)
        if package:
            yield package
            yield from (f"{package}.{name}" for name in names)
        else:
            yield from names


def cache_key(root: Path = ROOT) -> str:
    """A digest that changes whenever anything in the cache might come out differently."""
    versions = [sys.implementation.cache_tag, *map(version, _LIBRARIES)]
    digest = hashlib.sha256(" ".join(versions).encode())
    for module, source in sorted(cached_sources(root).items()):
        digest.update(f"{module}{source}".encode())
    return digest.hexdigest()[:16]


CACHE_NAME = f"evolap-{cache_key()}"


def _open_folder() -> Path | None:
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or data_folder() / "cache")
    folder = parent.absolute() / CACHE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    with suppress(OSError):
        folder.touch()
        for other in parent.glob("evolap-*"):
            if other.stat().st_mtime < time.time() - _UNUSED_FOLDER_LIFE_S:
                shutil.rmtree(other, ignore_errors=True)
    return folder


CACHE = _open_folder()
"""The cache's folder, or None if it cannot be made."""


def with_checksum(content: bytes) -> bytes:
    """What to write to a file of the cache. Damaged machine code would crash the game, so every file is checked."""
    return content + zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def read_checked(path: Path) -> bytes | None:
    """The content that `with_checksum` was given, or None if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content = stored[:-_CHECKSUM_BYTES]
    return content if content and with_checksum(content) == stored else None
