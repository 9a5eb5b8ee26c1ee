"""Where shipped data is read from and where the player's data is written."""

import os
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("assets", "tracks", "physics", "ai", "game")
CARS = ROOT / "assets" / "cars"
DRIVERS = ROOT / "assets" / "drivers"
BRAINS = ROOT / "assets" / "brains"
SUITED = ROOT / "assets" / "suited.json"
RACECRAFT = ROOT / "assets" / "racecraft.json"
PIT_CALLS = ROOT / "assets" / "pit_calls.json"
CIRCUITS = ROOT / "tracks" / "circuits"


def data_folder() -> Path:
    """The one folder Evolap writes to: `EVOLAP_HOME`, else `saves/` in a checkout, else the user's data folder."""
    if home := os.environ.get("EVOLAP_HOME"):
        return Path(home).expanduser()
    if (ROOT / "run.py").is_file() and (ROOT / "saves").is_dir():
        return ROOT / "saves"
    return platformdirs.user_data_path("evolap", appauthor=False)
