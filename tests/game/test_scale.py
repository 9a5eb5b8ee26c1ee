"""Work and memory grow no faster than the input. These tests count the work; `benchmarks.features` times it."""

import io
import threading
import tracemalloc
import weakref
from pathlib import Path

import numpy as np
import pygame
import pytest
from msgspec.structs import replace
from PIL import Image, ImageSequence

from ai.library import shipped_stable
from ai.trials.line import LinePoint
from ai.waypoints.genome import at_pace
from assets.files import to_json, write_file
from game.cli import tournament
from game.drawing.images import as_gif
from game.race.field.guests import chosen_guests
from game.race.laps.lap import Lap
from game.race.replays.saved import read_replay
from game.race.replays.telemetry import lap_trace, telemetry_csv
from game.screens.field.summary import FieldQuestion, summarise
from game.screens.kit.picker import tracks_on_offer
from game.storage import exchange
from game.storage.database import Database, database
from game.storage.drivers import baseline_driver
from game.storage.upkeep import tidy_data_folder
from physics.course import Course
from tests.game.window import choose, wait_for
from tracks import library, track
from tracks.library import own_folder
from tracks.track import load_track


@pytest.fixture
def calls_of(monkeypatch):
    """Returns the list that each later call's arguments are added to."""

    def watch(owner, name):
        calls = []
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or function(*arguments))
        return calls

    return watch


def keep_drivers(count, *track_ids):
    """So many for each track."""
    champions = [shipped_stable(track_id, "road").drivers[0] for track_id in track_ids] * count
    database().add_driver(*(replace(each, id=f"run-{number}") for number, each in enumerate(champions, 1)))


def test_choosing_the_field_reads_each_driver_a_few_times_and_says_that_it_is_reading(game, calls_of):
    keep_drivers(40, "foothills", "dirt")
    game.preferences.track = "foothills"
    choose(game, "Race")
    choose(game, "More options")
    choose(game, "Choose the field")
    wait_for(game, lambda: game.screen.lineup.summary and not game.jobs.busy)  # only the next page is counted
    decoded = calls_of(Database, "_decode")
    release = threading.Event()
    game.jobs.run(release.wait)
    choose(game, "Your drivers")
    waiting_text = game.screen.drivers.empty
    release.set()
    wait_for(game, lambda: game.screen.drivers.rows)
    assert waiting_text == "Reading your drivers…"
    assert 80 <= len(decoded) <= 3 * 80


def test_a_cup_reads_each_track_s_drivers_once_for_all_guests(road, calls_of):
    keep_drivers(10, "foothills", "dirt")
    reads = calls_of(Database, "drivers_on")
    ticks = {f"run-{number}": True for number in range(1, 21)}
    summary = summarise(FieldQuestion((load_track("foothills"), load_track("dirt")), (road,), ticks, ()))
    assert len(summary.borrowing) == 20 and len(reads) == 2


def test_a_race_reads_only_the_drivers_that_are_ticked(road, calls_of):
    keep_drivers(10, "foothills", "dirt")
    decoded = calls_of(Database, "_decode")
    guests = chosen_guests({"run-1": True, "run-2": True, "run-3": False}, [load_track("foothills")], [road])
    assert [guest.id for guest in guests] == ["run-2", "run-1"] and len(decoded) == 2


def test_starting_up_looks_through_the_drivers_once(calls_of):
    keep_drivers(1, "foothills")
    queries = calls_of(Database, "_rows")
    tidy_data_folder()
    assert len(queries) == 1


def test_listing_tracks_reads_each_once_and_does_not_list_the_folder_for_each(evolap, circuits, small, calls_of):
    for number in range(20):
        write_file(own_folder() / f"own-{number}.json", to_json(small.layout))
    reads, listings = calls_of(track, "read_circuit"), calls_of(library, "json_files")
    assert len(evolap("tracks")) == len(reads) > 20 > len(listings)


def test_a_second_screen_builds_only_the_tracks_that_have_changed(circuits, small, calls_of):
    for name in ("kept", "renamed"):
        write_file(own_folder() / f"{name}.json", to_json(small.layout))
    first = tracks_on_offer()
    write_file(own_folder() / "renamed.json", to_json(replace(small.layout, name="New name")))
    reads = calls_of(track, "read_circuit")
    second = tracks_on_offer()
    assert second["kept"] is first["kept"] and second["renamed"].name == "New name" and len(reads) == 1


def test_driver_files_are_driven_in_one_batch_and_keep_their_order(evolap, on_oval, small, road, calls_of):
    baseline = baseline_driver(Course(small, road))
    slower = baseline.with_genome(at_pace(baseline.genome, 0.9))
    for name, driver in {"a": baseline, "b": slower, "copy": baseline}.items():
        write_file(Path(f"{name}.json"), to_json(driver))
    batches = calls_of(exchange, "judge")
    rows = evolap(f"drivers import a.json b.json copy.json {on_oval}")
    assert [(row["name"], row["new"]) for row in rows] == [("a", True), ("b", True), ("a", False)]
    assert rows[0]["mean_s"] < rows[1]["mean_s"] and len(batches) == 1


def test_workers_give_a_tournament_the_same_races(evolap, on_oval, forked_workers, monkeypatch, calls_of):
    monkeypatch.setattr(tournament, "WORTH_WORKERS_M", 0)
    started = calls_of(tournament, "Workers")
    line = "tournament --drivers baseline,baseline,baseline --tracks oval.json --laps 1 --workers"
    alone, shared = evolap(f"{line} 1"), evolap(f"{line} 2")
    assert started == [(0,), (2,)] and alone["standings"] == shared["standings"]
    for paths in zip(alone["replays"], shared["replays"], strict=True):
        first, second = (read_replay(Path(path)) for path in paths)
        assert first.runners == second.runners and first.frames.tobytes() == second.frames.tobytes()


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_telemetry_comes_in_pieces_that_do_not_grow_with_the_race():
    def pieces(points):
        return list(telemetry_csv([lap_trace("A", Lap(1.0, np.zeros(points, LinePoint.dtype), None))], 1000))

    short, long = pieces(2000), pieces(9000)
    assert max(map(len, short)) == max(map(len, long)) and b"".join(long).count(b"\n") == 9001


def moving_square(lefts):
    surface = pygame.Surface((64, 48))
    for left in lefts:
        surface.fill("darkgreen")
        surface.fill("red", (left, 20, 8, 8))
        yield surface


def test_a_gif_shows_each_frame_and_holds_one_that_repeats():
    content, count = as_gif(moving_square([0, 10, 10, 10, 30, 0, 0]))
    gif = Image.open(io.BytesIO(content))
    shown = [(frame.convert("RGB").tobytes(), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    pictures = [pygame.image.tobytes(surface, "RGB") for surface in moving_square([0, 10, 30, 0])]
    assert shown == list(zip(pictures, [60, 180, 60, 120], strict=True))
    assert count == 4 and gif.info["loop"] == 0


def test_a_longer_film_keeps_no_more_frames_in_memory(monkeypatch):
    images = weakref.WeakValueDictionary()
    most_alive = 0
    make = Image.Image.__init__

    def note(image):
        nonlocal most_alive
        make(image)
        images[id(image)] = image
        most_alive = max(most_alive, len(images))

    def flicker():
        surface = pygame.Surface((128, 128))
        for frame in range(200):
            surface.fill("red" if frame % 2 else "blue")
            yield surface

    monkeypatch.setattr(Image.Image, "__init__", note)
    assert peak_bytes(lambda: as_gif(flicker())) < 50 * 128 * 128 * 4 and 0 < most_alive < 20
