"""Where a race finds its rivals: shipped, or bred by the player for a track of their own."""

from pathlib import Path

from ai.library import FORMAT, Stable, setting_fingerprint, shipped_stable
from assets.files import read_json, to_json, write_file
from assets.folders import data_folder
from physics.specs import CarModel
from tracks.track import Track


def _path(track: Track, model: CarModel) -> Path:
    """Named by fingerprint, so that the rivals of an earlier layout are kept, and return if the edit is undone."""
    return data_folder() / "rivals" / f"{setting_fingerprint(track, model)}.json"


def stable_for(track: Track, model: CarModel) -> Stable | None:
    """The drivers bred for this very track, car and physics."""
    shipped = shipped_stable(track.id, model.id)
    if shipped and {driver.fingerprint for driver in shipped.drivers} == {setting_fingerprint(track, model)}:
        return shipped
    path = _path(track, model)
    return read_json(path, Stable, FORMAT) if path.is_file() else None


def save_stable(track: Track, model: CarModel, stable: Stable) -> None:
    write_file(_path(track, model), to_json(stable))
