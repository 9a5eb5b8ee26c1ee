"""The steps from a checkout to an archive."""

import compileall
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Callable
from multiprocessing.pool import ThreadPool
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import Final, NamedTuple

import pygame
from PIL import Image

from ai.parallel.processors import cores
from assets.files import InputError
from assets.folders import PACKAGES, ROOT
from game.art.icon import window_icon
from game.bundle.licences import write_licences
from game.version import VERSION
from physics.compiling.cache_folder import CACHE_NAME
from physics.compiling.ready_made import FOLDER_NAME, ProcessorLevel, levels_of_this_processor

NAME = "Evolap"
"""Of the folder in the archive."""
ICON_PX = 512
LOG_LINES_SHOWN = 15
XZ_PRESET: Final = 2
"""The usual 6 takes several times as long."""


class System(NamedTuple):
    name: str
    program: str  # what PyInstaller builds, which is a folder
    launcher: str  # inside the folder `NAME`
    pack: Callable[[Path, Path], Path]


def pack_zip(folder: Path, stem: Path) -> Path:
    return Path(shutil.make_archive(str(stem), "zip", folder.parent, folder.name))


def pack_tar(folder: Path, stem: Path) -> Path:
    """It keeps the links and permissions that Linux and macOS need. With gzip it would be a quarter larger."""
    path = Path(f"{stem}.tar.xz")
    with tarfile.open(path, "w:xz", preset=XZ_PRESET) as archive:
        archive.add(folder, folder.name, filter=_without_owner)
    return path


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


SYSTEMS = {
    "linux": System("linux", NAME, "evolap", pack_tar),
    "win32": System("windows", NAME, "evolap.exe", pack_zip),
    "darwin": System("macos", f"{NAME}.app", f"{NAME}.app/Contents/MacOS/evolap", pack_tar),
}
WORK = ROOT / "build" / sysconfig.get_platform()
"""Kept between builds, so that a second one reuses the kernels."""


def build(out: Path) -> tuple[Path, str]:
    """Returns the archive, and the launcher's path inside it."""
    system = SYSTEMS[sys.platform]
    try:
        out.mkdir(parents=True, exist_ok=True)
        WORK.mkdir(parents=True, exist_ok=True)
        # The archive is written here, and only takes the place of an earlier one when it is whole.
        with tempfile.TemporaryDirectory(dir=out) as drafts, tempfile.TemporaryDirectory(dir=WORK) as scratch:
            folder = _assemble(system, Path(scratch))
            _announce("Packing the archive")
            stem = f"{NAME}-{VERSION}-{system.name}-{platform.machine().lower()}"
            draft = system.pack(folder, Path(drafts, stem))
            return draft.replace(out / draft.name), f"{NAME}/{system.launcher}"
    except OSError as error:
        raise InputError(f"cannot build the download: {error}") from error


def _assemble(system: System, scratch: Path) -> Path:
    """Returns the folder that a player unpacks."""
    game = scratch / "game"
    copy_packages(game)
    levels = levels_of_this_processor()
    _announce(f"Compiling the kernels for {', '.join(level.name for level in levels)}")
    with ThreadPool(cores()) as pool:
        caches = pool.map(_compile_kernels, levels, chunksize=1)
    for level, cache in zip(levels, caches, strict=True):
        shutil.copytree(cache, game / FOLDER_NAME / level.name, ignore=shutil.ignore_patterns("driven"))

    _announce("Gathering Python and the libraries")
    _draw_icon(scratch / "icon.png")
    folders = ["--distpath", str(scratch / "dist"), "--workpath", str(scratch / "work")]
    _run("pyinstaller", ["PyInstaller", *folders, str(Path(__file__).with_name("evolap.spec")), "--", str(scratch)], {})
    folder = scratch / "archive" / NAME
    shutil.move(scratch / "dist" / system.program, folder if system.program == NAME else folder / system.program)
    for runtime in folder.glob("_internal/ucrtbase.dll"):
        runtime.rename(folder / runtime.name)  # Wine lacks parts of the C runtime, and takes this one only from here

    binaries = (scratch / "binaries.txt").read_text("utf-8").splitlines()
    write_licences(folder / "Licences", map(Path, binaries))
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "README.md", folder)
    shutil.copy(scratch / "icon.png", folder / "evolap.png")
    return folder


def copy_packages(to: Path) -> None:
    """With their sources, which numba checks its cache against, and bytecode, which a read-only folder cannot gain."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, to / package, ignore=shutil.ignore_patterns("__pycache__", ".*", "bundle"))
    # Unpacking changes the files' dates, so the bytecode must not depend on them.
    compileall.compile_dir(to, quiet=2, stripdir=str(to), invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)


def _compile_kernels(level: ProcessorLevel) -> Path:
    caches = WORK / level.name
    with tempfile.TemporaryDirectory() as home:
        environment = level.environment | {"NUMBA_CACHE_DIR": str(caches), "EVOLAP_HOME": home}
        _run(level.name, ["game.compiling.rehearsals"], environment)
    return caches / CACHE_NAME


def _draw_icon(path: Path) -> None:
    """PyInstaller turns the PNG into each system's own format."""
    icon = window_icon(ICON_PX)
    Image.frombytes("RGBA", icon.size, pygame.image.tobytes(icon, "RGBA")).save(path)


def _run(step: str, module: list[str], environment: dict[str, str]) -> None:
    log = WORK / f"{step}.log"
    command = [sys.executable, "-m", *module]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    log.write_bytes(done.stdout)
    if done.returncode:
        print(*done.stdout.decode(errors="replace").splitlines()[-LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
        raise InputError(f"{module[0]} failed. All that it printed is in {log}")


def _announce(step: str) -> None:
    print(f"{step}...", file=sys.stderr, flush=True)
