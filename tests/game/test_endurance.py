import numpy as np
import pytest

from ai.racecraft.genes import named
from assets.files import InputError
from game.race.roster import ROSTER
from game.race.setup import RaceSetup
from game.screens.endurance import EnduranceScreen
from game.storage.profile import load_profile, remember, remembered
from tests.game.window import autopilot, choose, press, run
from tracks.track import load_track


def test_rivals_learn_during_the_race_remember_it_and_can_be_reset(game):
    choose(game, "Endurance")
    press(game, "return")
    racing = game.screen
    race = racing.race
    assert isinstance(racing, EnduranceScreen)
    assert (race.laps, len(race.scores), set(race.cars["wear_rate"])) == (15, 12, {10 / 15})
    autopilot(racing, pace=0.3)
    run(game, 70, lambda: race.learning.lessons)
    (lesson,) = race.learning.lessons
    assert race.player.index not in (lesson.pupil, *lesson.teachers)
    name, taught = race.scores[lesson.pupil].entrant.name, race.pilots.racers[lesson.pupil]
    press(game, "escape")
    choose(game, "Main menu")

    choose(game, "Endurance")
    assert load_profile(game.notify).rivals[name].lessons == 1
    again = {entrant.name: entrant.racer for entrant in remembered(racing.setup, game.notify)}[name]
    assert named(again.genes) == named(taught.genes)
    assert np.array_equal(again.genomes, taught.genomes)

    choose(game, "Reset the rivals")
    game.saver.wait()
    assert load_profile(game.notify).rivals, "it asks first"
    press(game, "return")
    game.saver.wait()
    assert load_profile(game.notify).rivals == {}


def test_a_damaged_profile_is_set_aside_and_a_newer_one_is_left_alone(small, road, home):
    setup, path, said = RaceSetup(small, road, rivals=2), home / "endurance" / "racecraft.json", []
    racers = {entrant.name: entrant.racer for entrant in setup.entrants()[:2]}
    path.parent.mkdir(parents=True)
    path.write_text('{"rivals": {"Finch": {"lessons": 1, "genes": {"inside": 7}}}}')
    remember(setup, racers, ["Helix", "Helix"], said.append)
    assert "racecraft.damaged-1.json" in said[0]
    assert load_profile(said.append).rivals["Helix"].lessons == 2
    path.write_text('{"format": 2}')
    with pytest.raises(InputError, match="was not saved"):
        remember(setup, racers, ["Finch"], said.append)
    assert path.read_text() == '{"format": 2}'


def test_a_rival_keeps_its_call_sign_livery_and_temperament(road):
    cast = {(c.call_sign, c.livery, c.temperament.name) for c in ROSTER[:11]}
    setups = [RaceSetup(load_track(track), road, seed=seed) for seed, track in enumerate(("dirt", "quarry"))]
    grids = [[(e.name, e.livery, e.temperament) for e in setup.entrants()[:11]] for setup in setups]
    assert set(grids[0]) == set(grids[1]) == cast
    assert grids[0] != grids[1]
