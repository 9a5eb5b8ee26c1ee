"""Finding the player's own copy of a track or a car that came in a replay, in a ghost or from an online host."""

from contextlib import suppress

from assets.files import InputError, read_json
from physics.specs import CarModel, car_ids, load_car
from tracks.layout import FORMAT, Layout
from tracks.library import own_files
from tracks.track import Track, driving_fingerprint, has_track, load_track


def identical_track(track_id: str, layout: Layout) -> Track | None:
    """The track with this id, if it has exactly this layout."""
    track = _track_with_id(track_id)
    return track if track and track.layout == layout else None


def track_that_drives_like(track_id: str, layout: Layout) -> Track | None:
    """A track that drives the same as a layout, whatever its name and scenery. The track with this id comes first."""
    track = _track_with_id(track_id)
    if track and track.fingerprint == driving_fingerprint(layout):
        return track
    own_id = own_track_like(layout)
    return load_track(own_id) if own_id else None


def own_track_like(layout: Layout) -> str | None:
    """The id of a track that the player has made or imported, and that drives the same as a layout."""
    wanted = driving_fingerprint(layout)
    for track_id, path in own_files().items():
        with suppress(InputError):  # the list of tracks says which cannot be read
            if driving_fingerprint(read_json(path, Layout, FORMAT)) == wanted:
                return track_id
    return None


def has_identical_car(model: CarModel) -> bool:
    return model.id in car_ids() and load_car(model.id) == model


def car_that_drives_like(model: CarModel) -> CarModel | None:
    """A car that drives the same as this one, whatever its name. The car with the same id comes first."""
    same_id_first = sorted(car_ids(), key=lambda car_id: car_id != model.id)
    return next((car for car in map(load_car, same_id_first) if car.fingerprint == model.fingerprint), None)


def _track_with_id(track_id: str) -> Track | None:
    """The id comes from someone else, so it is never taken as the path of a file."""
    with suppress(InputError):
        if has_track(track_id):
            return load_track(track_id)
    return None
