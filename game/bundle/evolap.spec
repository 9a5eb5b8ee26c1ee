# PyInstaller's recipe for the download. `game.bundle.building` runs it, with the folder that it has prepared.
# ruff: noqa: F821 (PyInstaller defines Analysis, PYZ, EXE, COLLECT and BUNDLE)

import sys
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parents[1]))

from assets.folders import PACKAGES, ROOT
from game.bundle.contents import (
    copied_whole,
    game_modules,
    is_wanted,
    library_modules,
    windows_version,
)
from game.bundle.libraries import modules_left_out
from game.version import VERSION

scratch = Path(sys.argv[1])
icon = str(scratch / "icon.png")

analysis = Analysis(
    [str(ROOT / "game" / "bundle" / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[(str(scratch / "game"), "."), *copied_whole()],
    hiddenimports=[*game_modules(), *library_modules()],
    excludes=[*(name for name in modules_left_out() if name not in PACKAGES), "distributed"],
    module_collection_mode=dict.fromkeys(PACKAGES, "py"),
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
)
binaries = [entry for entry in analysis.binaries if is_wanted(entry[0])]
(scratch / "binaries.txt").write_text("\n".join(str(Path(source).resolve()) for _, source, _ in binaries), "utf-8")

program = EXE(
    PYZ(analysis.pure),
    # matplotlib's start-up hook would give it a new folder, and so a new search for fonts, on every launch.
    [script for script in analysis.scripts if script[0] != "pyi_rth_mplconfig"],
    exclude_binaries=True,
    name="evolap",
    icon=icon if sys.platform != "linux" else None,
    version=windows_version() if sys.platform == "win32" else None,
    # One program is both the game and its commands. On Windows a double click opens a console, which is hidden.
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,
    upx=False,
)
folder = COLLECT(program, binaries, analysis.datas, name="Evolap", upx=False)
BUNDLE(folder, name="Evolap.app", icon=icon, version=VERSION, bundle_identifier="evolap")
