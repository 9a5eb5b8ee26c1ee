from ai.racecraft.genes import named
from game.race.field.roster import ROSTER
from game.race.modes.saved_lessons import load_habits
from game.race.setup import RaceSetup
from game.screens.kit.error import ErrorScreen
from game.screens.modes.endurance import EnduranceScreen
from tests.game.window import autopilot, choose, give_up, press, run, settle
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
    give_up(game)

    choose(game, "Endurance")
    assert load_habits().rivals[name].lessons == 1
    again = {entrant.name: entrant.racer for entrant in racing.setup.plan().entrants}[name]
    assert named(again.genes) == named(taught.genes)
    assert again.genomes == taught.genomes

    choose(game, "Reset the rivals")
    settle(game)
    assert load_habits().rivals, "it asks first"
    choose(game, "Reset")
    settle(game)
    assert load_habits().rivals == {}


def test_a_lessons_lines_are_prepared_away_from_the_frames_thread(game):
    choose(game, "Endurance")
    press(game, "return")
    race = game.screen.race
    autopilot(game.screen, pace=0.3)
    run(game, 50)
    while not race.learning.coming_lines:
        game.update(0.02)
    game.jobs.run(lambda: None).wait()
    prepared = race.pilots._guide_for.cache_info().misses
    run(game, 5, lambda: race.learning.lessons)
    assert race.learning.lessons and race.pilots._guide_for.cache_info().misses == prepared


def test_an_unexpected_error_saves_the_lessons_first(game, monkeypatch):
    choose(game, "Endurance")
    press(game, "return")
    race = game.screen.race
    autopilot(game.screen, pace=0.3)
    run(game, 70, lambda: race.learning.lessons)
    monkeypatch.setattr(race, "step", lambda *_: 1 / 0)
    monkeypatch.setattr(ErrorScreen, "update", lambda *_: game.quit())
    game.run()
    settle(game)
    assert sum(habits.lessons for habits in load_habits().rivals.values()) == 1


def test_a_rival_keeps_its_call_sign_livery_and_temperament(road):
    cast = {(c.call_sign, c.livery, c.temperament.name) for c in ROSTER[:11]}
    setups = [RaceSetup(load_track(track), road, seed=seed) for seed, track in enumerate(("dirt", "quarry"))]
    grids = [[(e.name, e.livery, e.temperament) for e in setup.plan().entrants[:11]] for setup in setups]
    assert set(grids[0]) == set(grids[1]) == cast
    assert grids[0] != grids[1]
