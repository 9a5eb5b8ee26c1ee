import time
from contextlib import closing
from random import Random

import numpy as np
import pygame
import pytest

from game.audio.arranger import BAR, chord, tune
from game.audio.audio import Audio
from game.audio.desk import RATE, new_desk
from game.audio.effects import EFFECTS, loops
from game.audio.field import HeardField
from game.audio.instruments import INSTRUMENTS
from game.audio.mixer import CEILING
from game.audio.pieces import PIECES
from game.audio.synthesis import pitch_hz
from physics.compiling.lanes import allocate
from physics.records import Car
from physics.specs import load_car
from physics.state import Controls
from physics.world import World
from tests.scenes import drive, on_pad
from tracks.surfaces import Surface

FRAME_S = 1 / 60
RACING_S = 5.0


def cars_at(*xs, **fields):
    cars = allocate(Car.dtype, len(xs))[0][: len(xs)]
    cars["x"] = xs
    cars["active"] = True
    cars["since_impact_s"] = np.inf
    cars["wheels"]["load_n"] = 3000
    for name, value in ({"rpm": 3000, "pull_n": 1000, "drive_n": 1000, "support_n": 12000} | fields).items():
        cars[name] = value
    return cars


def heard(cars, model, listeners=(0,), length_s=0.5, **volumes):
    audio = Audio()
    audio.set_volumes(**volumes)
    stretches = []
    for _ in range(3 + round(length_s * 10)):
        audio.hear(cars, [model] * len(cars), listeners, RACING_S)
        stretches.append(audio.render(0.1))
    return np.concatenate(stretches[3:])


def rms(sound):
    return np.sqrt(np.mean(sound**2))


def spectrum(sound):
    mono = sound.mean(axis=1)
    return np.fft.rfftfreq(len(mono), 1 / RATE), np.abs(np.fft.rfft(mono * np.hanning(len(mono))))


def pitch(sound, low_hz=0, high_hz=RATE):
    hz, level = spectrum(sound)
    return hz[np.argmax(level * (hz > low_hz) * (hz < high_hz))]


def sharpest(sound):
    """A step of height h gives 6h here, and smooth sound almost nothing."""
    return np.abs(np.diff(sound, 5, axis=0)).max()


@pytest.mark.parametrize(("car", "cylinders"), [("road", 4), ("muscle", 8), ("sports", 10)])
def test_an_engine_sings_at_its_firing_rate_and_louder_under_load(car, cylinders):
    model = load_car(car)
    for rpm in (3000, 6000):
        firing_hz = rpm / 120 * cylinders
        sound = heard(cars_at(0, rpm=rpm), model)
        assert pitch(sound, 0.7 * firing_hz, 1.4 * firing_hz) == pytest.approx(firing_hz, rel=0.025)
    assert rms(sound) > 1.5 * rms(heard(cars_at(0, rpm=6000, drive_n=-100), model)) > 0.02


def test_a_rival_is_on_its_side_fades_with_distance_and_drops_in_pitch_as_it_passes(road):
    def rival(x, vx=0):
        return heard(cars_at(0, x, active=(False, True), vx=(0, vx), rpm=6000), road)

    east = rival(15)
    west = rival(-15)
    assert rms(east[:, 1]) > 2 * rms(east[:, 0]) and rms(west[:, 0]) > 2 * rms(west[:, 1])
    assert rms(east) > 2 * rms(rival(50)) > 0 == rms(rival(200))
    assert pitch(rival(-15, 30), 160, 250) > 1.12 * pitch(rival(15, 30), 160, 250)


def test_two_players_are_heard_on_their_own_sides_however_far_apart(road):
    sound = heard(cars_at(900, 0, rpm=(4800, 6000)), road, listeners=(0, 1))
    assert [pitch(sound[:, [ear]], 140, 220) for ear in (0, 1)] == pytest.approx([160, 200], rel=0.025)


def test_tyres_sound_by_slip_and_surface_and_not_in_the_air(road):
    def tyres(surface, skid_ms=0, load_n=3000):
        cars = cars_at(0, speed_ms=25)
        cars["wheels"]["surface"] = surface
        cars["wheels"]["skid_ms"] = skid_ms
        cars["wheels"]["load_n"] = load_n
        return heard(cars, road, length_s=0.2, engines=0)

    quiet = rms(tyres(Surface.TARMAC))
    assert 600 < pitch(tyres(Surface.TARMAC, 8)) < 1200
    assert all(rms(tyres(surface, 8)) > 3 * quiet > 0 for surface in Surface)
    assert all(rms(tyres(surface)) > 1.5 * quiet for surface in (Surface.GRAVEL, Surface.KERB, Surface.GRASS))
    assert rms(tyres(Surface.GRAVEL, 8, load_n=0)) == pytest.approx(quiet)


def events(world, frames, steps_per_frame):
    field = HeardField(new_desk())
    found = []
    for _ in range(frames):
        found += [event.effect for event, _ in field.listen(world.cars[:1], world.models, [0], 0.0)]
        drive(world, steps_per_frame / 120, throttle=1)
    return found


@pytest.mark.parametrize("steps", [2, 7])
def test_crashes_landings_and_gear_changes_sound_once_at_any_frame_rate(road, small, steps):
    for speed_ms, effect in ((7, "crash"), (14, "smash")):
        world = World(small, road, 1)
        world.start(0, 0)
        world.place(0, 0, 0, -np.pi / 2, speed_ms)
        world.control(0, Controls())
        assert [each for each in events(world, 210 // steps, steps) if each in ("crash", "smash")] == [effect]

    world, car = on_pad(road, 8)
    car.z += 0.8
    found = events(world, 480 // steps, steps)
    assert sorted(found) == ["landing", "shift", "turbo"]


def test_cars_that_leave_the_grid_have_not_landed(road, small):
    world = World(small, road, 1)
    field = HeardField(new_desk())
    found = []
    world.start(0, 0)
    for frame in range(-30, 10):
        if frame > 0:
            drive(world, FRAME_S, throttle=1)
        found += field.listen(world.cars[:1], [road], [0], frame * FRAME_S)
    assert found == []


def test_each_start_light_sounds_once(road):
    audio = Audio()
    cars = cars_at(0, rpm=0)
    stretches = []
    audio.set_volumes(engines=0)
    for frame in range(-60, 30):
        audio.hear(cars, [road], [0], frame / 20)
        stretches.append(audio.render(0.05))
    loud = np.array([rms(stretch) > 0.02 for stretch in stretches], int)
    assert np.flatnonzero(np.diff(loud, prepend=0) > 0).tolist() == [0, 20, 40, 60]
    assert pitch(stretches[62]) == pytest.approx(2 * pitch(stretches[42]), rel=0.05)


def test_a_replay_needs_only_places_and_speeds(road):
    cars = allocate(Car.dtype, 1)[0][:1]
    cars["active"] = True
    cars["speed_ms"] = 12
    slow = pitch(heard(cars, road, effects=0), 110, 230)
    cars["speed_ms"] = 14
    assert pitch(heard(cars, road, effects=0), 110, 230) == pytest.approx(slow * 14 / 12, rel=0.03)


def test_a_posed_car_sounds_like_a_driven_one(road):
    posed = cars_at(0, speed_ms=20, pull_n=0, drive_n=0, since_impact_s=0)
    posed["controls"]["throttle"] = 1
    assert np.array_equal(heard(posed, road), heard(cars_at(0, speed_ms=20), road))
    field = HeardField(new_desk())
    assert not field.listen(posed, [road], [0], 5.0)
    posed["impact_ms"] = 9
    assert [event.effect for event, _ in field.listen(posed, [road], [0], 5.02)] == ["crash"]


def test_samples_begin_and_end_in_silence_and_loops_have_no_seam():
    samples = [make() for make in EFFECTS.values()] + [each.make(pitch_hz(each.root)) for each in INSTRUMENTS.values()]
    for sample in samples:
        assert abs(sample[0]) < 1e-4 and abs(sample[-1]) < 1e-4 and 0.1 < np.abs(sample).max() < 1.001
    for loop in loops():
        assert sharpest(np.r_[loop[-5:], loop[:5]]) < sharpest(loop)


def test_nothing_the_game_does_clicks(road):
    """Engines at idle are so smooth that a step of 0.3% of full scale would stand out."""
    audio = Audio()
    rng = Random(1)
    stretches = []
    models = [road, load_car("muscle")]
    for _ in range(60):
        action = rng.randrange(4)
        if action == 0:
            audio.set_volumes(rng.choice([0, 1, 1]), rng.choice([0, 1, 1]))
        elif action:  # otherwise a pause, or a late frame
            count = rng.randint(1, 14)
            cars = cars_at(*(rng.uniform(-30, 30) for _ in range(count)), rpm=1000, drive_n=0)
            audio.hear(cars, [rng.choice(models)] * count, [rng.randrange(count)], RACING_S)
        stretches.append(audio.render(rng.choice([0.003, FRAME_S, 0.05, 0.3])))
    sound = np.concatenate(stretches)
    assert rms(sound) > 0.01 and sharpest(sound) < 6 * 0.003
    audio.render(0.6)
    assert not audio.render(0.1).any()


def test_changing_the_music_fades_it():
    audio = Audio()
    audio.play_music("race")
    assert rms(audio.render(1.5)) > 0.02
    audio.play_music(None)
    levels = [rms(audio.render(0.1)) for _ in range(6)]
    assert levels[0] > levels[2] > levels[3] > 0 == levels[5]


def test_the_loudest_pile_up_is_limited_and_never_clipped(road):
    audio = Audio()
    cars = cars_at(*range(30), rpm=6500, speed_ms=40)
    stretches = []
    cars["wheels"]["skid_ms"] = 20
    audio.play_music("race")
    for _ in range(40):
        audio.hear(cars, [road] * 30, [0, 29], RACING_S)
        for effect in EFFECTS:
            audio.play(effect, at=(0, 0))
        stretches.append(audio.render(FRAME_S))
    level = np.abs(np.concatenate(stretches))
    assert 0.8 < level.max() <= CEILING
    assert (level > 0.99 * CEILING).mean() < 0.003


@pytest.mark.parametrize("alone", ["engines", "effects", "music"])
def test_each_volume_rules_its_own_sounds(road, alone):
    def level(**volumes):
        audio = Audio()
        audio.set_volumes(**volumes)
        audio.play_music("menu" if alone == "music" else None)
        if alone == "engines":
            audio.hear(cars_at(0), [road], [0], RACING_S)
        if alone == "effects":
            audio.play("wreck")
        return rms(audio.render(0.3))

    others = {name: 0 for name in ("engines", "effects", "music") if name != alone}
    assert level(**others) == pytest.approx(level(), rel=1e-3)
    assert level(**{alone: 0.5}) == pytest.approx(level() / 4, rel=0.05)
    assert level(**{alone: 0}) == level(master=0) == 0 < level()


def test_a_car_with_broken_numbers_is_left_out(road):
    assert rms(heard(cars_at(0, 5, rpm=(3000, np.nan), vx=(0, np.inf)), road)) == rms(heard(cars_at(0), road))


@pytest.mark.parametrize("name", PIECES)
def test_tunes_fill_their_bars_and_rest_on_their_chords(name):
    for section in PIECES[name].sections:
        chords = section.strain.chords.split()
        bars = section.strain.tune.split("|")
        assert [sum(int(word.split(":")[1]) for word in bar.split()) for bar in bars] == [BAR] * len(chords)
        assert {len(pattern) for pattern in section.patterns.values()} == {BAR}
        for step, steps, note in tune(section.strain.tune):
            assert steps < 6 or note % 12 in {tone % 12 for tone in chord(chords[step // BAR])}


def test_with_no_device_the_game_runs_silently(monkeypatch, road):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    audio = Audio()
    assert not audio.open()
    for _ in range(100):
        audio.hear(cars_at(0), [road], [0], 0)
        audio.play("crash")
    audio.close()
    assert pygame.mixer.get_init() is None


def test_a_device_that_comes_later_is_used(window, monkeypatch, tmp_path):
    def follow_events():
        for event in pygame.event.get():
            audio.follow_devices(event)

    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "later" / "sound.raw"))
    with closing(Audio()) as audio:
        assert not audio.open()
        assert pygame.event.peek(pygame.AUDIODEVICEADDED), "SDL goes on watching"
        follow_events()
        assert not pygame.event.peek(pygame.AUDIODEVICEADDED), "a device that will not open is not tried for ever"
        assert pygame.mixer.get_init() is None
        (tmp_path / "later").mkdir()
        pygame.event.post(pygame.Event(pygame.AUDIODEVICEADDED, which=0, iscapture=0))
        follow_events()
        assert pygame.mixer.get_init()


def test_a_device_plays_the_mix_and_ends_in_silence(monkeypatch, tmp_path):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(file := tmp_path / "sound.raw"))
    audio = Audio()
    twin = Audio()
    for each in (audio, twin):
        each.play_music("race")
    assert audio.open()
    with closing(audio):
        # Only its size is watched, since on Windows nothing can open the file while SDL has it.
        enough_bytes = file.stat().st_size + RATE  # a quarter of a second
        deadline = time.monotonic() + 10
        while file.stat().st_size < enough_bytes and time.monotonic() < deadline:
            time.sleep(0.02)
    played = np.fromfile(file, np.int16) / 32768
    wanted = twin.render(0.1).ravel()
    wanted = wanted[np.flatnonzero(wanted)[0] :]
    assert np.array_equal(played[np.flatnonzero(played)[0] :][: len(wanted)], wanted)
    assert np.abs(played[-64:]).max() < 0.003
