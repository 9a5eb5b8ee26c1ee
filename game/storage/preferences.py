"""The player's choices, kept from one launch to the next."""

import itertools
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from assets.files import InputError, NewerFormatError, read_json, to_json, write_file
from assets.folders import data_folder

FORMAT = 1


class Preferences(Struct, kw_only=True):
    format: int = FORMAT
    track: str = "foothills"
    car: str = "road"
    laps: Annotated[int, Meta(ge=1, le=99)] = 3
    rivals: Annotated[int, Meta(ge=0, le=11)] = 11
    difficulty: Literal["beginner", "easy", "medium", "hard", "champion"] = "easy"
    damage: bool = True
    units: Literal["mph", "km/h"] = "mph"
    traction: bool = True
    anti_lock: bool = True
    counter_steer: bool = True


class PreferenceFile:
    """Loads without ever failing: `problem` says what went wrong, and a file that cannot be read is never lost."""

    def __init__(self) -> None:
        self.path: Path | None = data_folder() / "settings.json"
        self.values, self.problem = Preferences(), ""
        try:
            if self.path.exists():
                self.values = read_json(self.path, Preferences, FORMAT)
        except NewerFormatError as error:
            self.path, self.problem = None, f"{error}. Changes to the settings will not be saved."
        except (InputError, OSError) as error:
            self.problem = f"{error}. {self._set_aside(data_folder() / 'settings.json')}"
        self._saved = to_json(self.values)

    def save(self) -> None:
        content = to_json(self.values)
        if self.path and content != self._saved:
            write_file(self.path, content)
            self._saved = content

    def _set_aside(self, path: Path) -> str:
        try:
            spares = (path.with_name(f"settings.damaged-{n}.json") for n in itertools.count(1))
            return f"It was kept as {path.rename(next(s for s in spares if not s.exists())).name}."
        except OSError:
            self.path = None
            return "Changes to the settings will not be saved."
