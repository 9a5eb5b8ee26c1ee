"""The release that this is. `pyproject.toml`, the title screen and the download's name all take it from here."""

VERSION = "0.2.0"
