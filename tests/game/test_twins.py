"""Finding the player's own copy of a track or a car that came from someone else."""

from msgspec.structs import replace

from assets.files import to_json
from game.storage.twins import car_that_drives_like, has_identical_car, identical_track, track_that_drives_like
from physics.specs import CarModel
from tests.scenes import modified, oval
from tracks.library import add_track
from tracks.track import load_track


def test_a_renamed_track_drives_the_same_but_is_not_identical(small):
    own = load_track(add_track(small.layout, "mine"))
    renamed = replace(small.layout, name="Another name")
    assert identical_track("mine", small.layout) is own
    assert identical_track("mine", renamed) is identical_track("theirs", small.layout) is None
    assert track_that_drives_like("mine", renamed) is track_that_drives_like("theirs", renamed) is own
    assert track_that_drives_like("mine", oval(margin_m=9.0).layout) is None


def test_a_track_of_the_day_is_known_by_its_id(small_days):
    track = load_track("daily-2027-01-02")
    assert identical_track(track.id, track.layout) is track


def test_an_id_is_never_read_as_a_path(small, tmp_path):
    (path := tmp_path / "oval.json").write_bytes(to_json(small.layout))
    assert identical_track(str(path), small.layout) is track_that_drives_like(str(path), small.layout) is None


def test_a_renamed_car_drives_the_same_but_is_not_identical(road):
    renamed = CarModel("theirs", replace(road.spec, name="Another name"))
    assert has_identical_car(road) and not has_identical_car(renamed)
    assert car_that_drives_like(renamed) == road
    assert car_that_drives_like(modified(chassis={"mass_kg": 1234.0})) is None
