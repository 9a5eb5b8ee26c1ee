from ai.parallel.workers import Workers
from ai.racecraft.genes import named
from game.drawing.feed import newest_notes
from game.race.field.roster import ROSTER
from game.race.modes.endurance import EnduranceSetup
from game.race.modes.rules import race_from
from game.race.modes.saved_lessons import load_habits
from game.race.session import Session
from game.race.setup import RaceSetup
from game.screens.kit.error import ErrorScreen
from game.screens.modes.endurance import EnduranceScreen
from physics.course import Course
from physics.specs import load_car
from tests.game.window import autopilot, choose, give_up, press, run, settle, wait_for
from tracks.track import load_track


def wait_for_lesson(game, race):
    """The race stands still whenever its next lines are late."""
    while not race.learning.lessons:
        assert race.time_s < 70
        game.update(0.1)


def test_rivals_learn_during_the_race_remember_it_and_can_be_reset(game, no_processes):
    game.preferences.difficulty = "easy"
    choose(game, "Endurance")
    press(game, "return")
    racing = game.screen
    race = racing.race
    assert isinstance(racing, EnduranceScreen)
    assert (race.laps, len(race.scores), set(race.cars["wear_rate"])) == (15, 12, {10 / 15})
    autopilot(racing, pace=0.3)
    wait_for_lesson(game, race)
    (lesson,) = race.learning.lessons
    assert race.chase.gains
    assert race.player.index not in (lesson.pupil, *lesson.teachers)
    name, taught = race.scores[lesson.pupil].entrant.name, race.pilots.racers[lesson.pupil]
    press(game, "escape")
    give_up(game)

    choose(game, "Endurance")
    assert load_habits().rivals[name].lessons == 1
    again = {entrant.name: entrant.racer for entrant in racing.setup.plan().entrants}[name]
    assert named(again.genes) == named(taught.genes)
    assert again.genomes == taught.genomes

    choose(game, "More options")
    choose(game, "Reset the rivals")
    settle(game)
    assert load_habits().rivals, "it asks first"
    choose(game, "Reset")
    settle(game)
    assert load_habits().rivals == {}


def test_new_lines_are_bred_and_prepared_away_from_the_frames_thread(game):
    choose(game, "Endurance")
    press(game, "return")
    race = game.screen.race
    autopilot(game.screen, pace=0.3)
    run(game, 4)
    turn = race.chase.turn
    wait_for(game, turn.has_ended.is_set)
    prepared = race.pilots._guide_for.cache_info().misses
    assert turn.bred
    run(game, 14, lambda: race.chase.gains)
    assert race.chase.gains and race.pilots._guide_for.cache_info().misses == prepared


def chased(course, laps, **options):
    setup = EnduranceSetup(course.track, course.model, laps, 4, "easy", remembers=False, **options)
    return Session(setup, race_from(setup.plan()))


def test_the_field_gets_quicker_and_stays_different_and_a_seed_fixes_that():
    clover = Course(load_track("clover"), load_car("rally"))
    races = [chased(clover, 4, players=0).race for _ in range(2)]
    list(races[0].run())
    while not races[1].over:  # as the window does it, ahead of time
        if (turn := races[1].chase.turn) and not turn.bred:
            turn.breed(Workers(0))
        races[1].step()
    first, second = ([score.laps for score in race.scores] for race in races)
    assert first == second
    assert 0.02 < races[0].chase.quicker_by < 0.07
    assert len({racer.genome.waypoints.tobytes() for racer in races[0].pilots.racers}) == 4


def test_rivals_take_corners_from_the_players_best_lap():
    session = chased(Course(load_track("clover"), load_car("rally")), 4, grid=1)
    race = session.race
    race.pilots.pilots["driving"] = True
    race.pilots.pilots["pace"][race.player.index] = 1.0
    while not any(gain.corner for gain in race.chase.gains) and not race.finished:
        session.advance(0.1)
    copier = next(race.scores[gain.car] for gain in race.chase.gains if gain.corner)
    assert copier.copied_waypoints
    assert any("took your line" in note.words for note in newest_notes(race))


def test_an_unexpected_error_saves_the_lessons_first(game, monkeypatch):
    choose(game, "Endurance")
    press(game, "return")
    race = game.screen.race
    autopilot(game.screen, pace=0.3)
    wait_for_lesson(game, race)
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
