"""Fitness in traffic, its loopholes, and evolution in mid-race."""

from functools import cache

import numpy as np
import pytest

from ai.parallel.workers import Workers
from ai.racecraft.genes import RANGES, SCHOOLED, from_names
from ai.racecraft.learning import OLD_ENOUGH_S, Learning
from ai.racecraft.merit import DODGE_S_PER_M, ENOUGH_M, HARM_S_PER_MS, PLACE_S, Merits
from ai.racecraft.pilots import Pilots, Racer
from ai.racecraft.school import school
from ai.search.origins import smooth_start
from ai.search.realtime import child_of, pick_parents, weakest
from ai.trials.baseline import centre_line_genome
from physics.course import Course
from physics.state import Controls
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.track import load_track

YARDSTICK_MS = 20.0


def meeting(road, plan, seconds=5):
    """The merits of a car that sets off at 20 m/s towards one parked 50 m on. `plan` gives its controls."""
    track = load_track("grandprix")
    world = World(track, road, 2, traffic=True)
    world.start(0, 0, 0, 20)
    world.start(1, 50)
    merits = Merits(world, np.full(len(track.line), YARDSTICK_MS))
    for _ in range(seconds * STEPS_PER_SECOND):
        world.control(0, plan(world.cars[0]))
        world.step()
        merits.step()
    return merits, world


@cache
def straight_angle():
    return load_track("grandprix").pose_at(0).angle


def swerve(car):
    wanted_m = 4.5 if car.lap.distance_m > 28 else 0.0
    heading = car.angle - straight_angle()
    return Controls(np.clip(0.06 * (wanted_m - car.lap.offset_m) - 0.9 * heading, -0.2, 0.2), 0.3)


def test_each_term_of_the_fitness_against_a_pass_worked_by_hand(road):
    merits, world = meeting(road, swerve)
    mine, parked = merits.terms
    progress_s = world.cars[0].lap.distance_m / YARDSTICK_MS
    assert (mine.places, parked.places, mine.harm_ms) == (1, -1, 0)
    assert mine.progress_s == pytest.approx(progress_s, rel=0.01)
    assert 2 < mine.dodge_m <= ENOUGH_M
    assert merits.fitness[0] == pytest.approx(progress_s + PLACE_S + DODGE_S_PER_M * mine.dodge_m, rel=0.01)
    assert parked.dodge_m == parked.progress_s == 0, "being missed earns nothing"

    crash, _ = meeting(road, lambda car: Controls(throttle=0.3))
    assert crash.terms[0].harm_ms == pytest.approx(20 / 2 * 1.16, rel=0.15), "equal masses, restitution 0.16"
    assert crash.terms[0].dodge_m <= 0
    assert crash.fitness[0] < crash.terms[0].progress_s - 0.8 * HARM_S_PER_MS * 10


def test_parking_far_away_or_stopping_short_does_not_beat_passing(road):
    passing, _ = meeting(road, swerve)
    parking, _ = meeting(road, lambda car: Controls(throttle=0.01, brake=1))
    teasing, _ = meeting(road, lambda car: Controls(throttle=0.01, brake=float(car.lap.distance_m > 17)))
    assert max(parking.fitness[0], teasing.fitness[0]) < passing.fitness[0] / 2


def start(course, racers):
    world = World(course.track, course.model, len(racers), traffic=True)
    for slot in range(len(racers)):
        world.start(slot, *course.track.grid_slot(slot))
    return world, Pilots(world, racers, 50)


def race_to_first_lesson(world, pilots, learning):
    while not learning.lessons:
        pilots.drive()
        world.step()
        learning.step()


def test_hanging_back_does_not_beat_racing(small, road):
    line = smooth_start(Course(small, road))
    fitness = []
    for pace in (1.0, 0.75):
        world, pilots = start(Course(small, road), [*[Racer(line, 0.8)] * 3, Racer(line, pace)])
        merits = Merits(world, np.full(len(small.line), YARDSTICK_MS))
        for _ in range(60 * STEPS_PER_SECOND):
            pilots.drive()
            world.step()
            merits.step()
        fitness.append(merits.fitness[-1])
    assert fitness[0] > fitness[1] + 5


def test_the_weakest_old_enough_rival_learns_from_fitter_ones_and_others_are_left_alone(small, road):
    fast = smooth_start(Course(small, road))
    slow = centre_line_genome(Course(small, road), 0.45)
    lessons = []
    for _ in range(2):
        world, pilots = start(
            Course(small, road), [Racer(fast), Racer(fast), Racer(slow, boldness=0.7), Racer(slow, 0.8)]
        )
        learning = Learning(world, pilots, pupils=[0, 1, 2], seed=3)
        race_to_first_lesson(world, pilots, learning)
        lessons.append((learning.lessons, pilots.racers[2].genes.tolist()))
    ((time_s, pupil, teachers, gene, change),) = learning.lessons
    assert time_s > OLD_ENOUGH_S
    assert pupil == 2
    assert set(teachers) <= {0, 1}
    taught = pilots.racers[2]
    assert (taught.genome, taught.boldness) == (slow, 0.7)
    assert change == (taught.racecraft - Racer(slow).racecraft)[list(RANGES).index(gene)] != 0
    assert learning.merits.terms[2].age_s == 0
    assert pilots.racers[3].genome is slow
    assert lessons[0] == lessons[1], "a seed fixes it"


def test_with_nobody_to_watch_expectations_are_passed_on_unchanged(small, road):
    known = from_names({"expects_braking": 0.5})
    world, pilots = start(Course(small, road), [Racer(smooth_start(Course(small, road)), genes=known)] * 3)
    learning = Learning(world, pilots, pupils=[0, 1, 2], seed=0)
    race_to_first_lesson(world, pilots, learning)
    assert pilots.racers[learning.lessons[0].pupil].genes.tolist() != known.tolist()
    assert learning.expectations == {"expects_line": 0, "expects_inside": 0, "expects_braking": 0.75}


def test_replacement_goes_by_rate_among_the_eligible():
    rates = np.array([0.1, 0.9, 0.4, 0.8, 2.0, 0.5])
    eligible = np.array([0, 1, 1, 1, 0, 1], bool)
    rng = np.random.default_rng(0)
    assert weakest(rates, eligible) == 2
    assert weakest(rates, rates > 1) is None
    assert {tuple(pick_parents(rates, eligible, rng)) for _ in range(50)} == {(1,), (3,), (1, 3)}
    child = child_of([np.zeros(9), np.ones(9)], 0.01, rng)
    assert child.round().tolist() == sorted(child.round().tolist())
    assert (round(child[0]), round(child[-1])) == (0, 1)
    assert 0 < np.abs(child - child.round()).max() < 0.05


def test_the_school_breeds_the_same_genes_for_a_seed(small, road):
    venues = [(Course(small, road), [smooth_start(Course(small, road))])]
    first, again = (school(venues, Workers(0), rounds=1) for _ in range(2))
    assert first == again
    assert (list(first.genes), first.races) == (list(SCHOOLED), 2)
    assert any(first.genes.values())
