"""The typefaces, and where their files are."""

from pathlib import Path
from typing import Literal

import font_roboto

Face = Literal["Roboto", "RobotoMedium", "RobotoBold", "RobotoBlack", "RobotoBlackItalic"]


def font_file(face: Face) -> Path:
    """Not from `font_roboto.font_files`, which is found by a glob, and so is empty under a folder with brackets."""
    style = face.removeprefix("Roboto") or "Regular"
    return Path(font_roboto.font_directory) / f"Roboto-{style}.ttf"
