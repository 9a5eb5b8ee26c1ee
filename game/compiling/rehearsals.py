"""For each task, the least that makes numba compile its kernels for the types that the game will pass.

Each imports only what it needs, since a process does just some of them. Run as a program, this does them all, which
is how the download gets its kernels.
"""

from game.compiling.tasks import FIRST_RACE, LATER

_PX_PER_M = 2.0


def sound() -> None:
    from game.audio.mixer import compiled

    compiled()


def physics() -> None:
    """The world, and the small kernels that share its helpers: measuring a car, and the player's controls."""
    from game.input.keyboard import HeldKeys, KeyboardPilot
    from game.storage.preferences import Preferences
    from physics.measure import measure
    from physics.specs import DEFAULT_CAR, load_car
    from physics.world import World
    from tracks.pad import proving_ground

    model = load_car(DEFAULT_CAR)
    measure(model)
    world = World(proving_ground(), model, 1)
    world.start(0, 0.0)
    KeyboardPilot(HeldKeys(), world, 0, Preferences()).controls()


def trials() -> None:
    """The arguments are made up to match those of `GenomeTrials`, which could not be built until `physics` was done."""
    import numpy as np

    from ai.trials.trial import new_trial_arrays
    from ai.trials.trial_step import Draws, drive, seat_first_trials
    from ai.waypoints.genome import PackedWaypoint
    from assets.records import zeros, zeros_2d
    from physics.arrays import new_arrays
    from physics.compiling.jit import bind
    from physics.specs import DEFAULT_CAR, load_car
    from tracks.pad import proving_ground

    world = new_arrays(proving_ground(), [load_car(DEFAULT_CAR)])
    arrays = new_trial_arrays(count=1, laps=1, splits=1, draws=zeros(Draws, 1), started_cars=np.zeros((1, 1)), cars=1)
    bind(seat_first_trials, world, arrays)
    bind(drive, world, arrays, zeros_2d(PackedWaypoint, 1, 1), later=(0,))


def pilots() -> None:
    """As for `trials`, the arguments are made up. They match those of a `Race`."""
    import numpy as np

    from ai.bots.hands import new_hands
    from ai.pits.lane_driver import closed_pits
    from ai.racecraft.driving import drive
    from ai.racecraft.pilots import new_pilot_arrays
    from assets.records import zeros
    from game.race.stepping import Marshal, stepper
    from physics.arrays import new_arrays
    from physics.compiling.jit import bind
    from physics.specs import DEFAULT_CAR, load_car
    from tracks.pad import proving_ground

    world = new_arrays(proving_ground(), [load_car(DEFAULT_CAR)])
    field = new_pilot_arrays(count=1, most_waypoints=1)
    bind(drive, world, field)
    stepper(world, field, closed_pits(), zeros(Marshal, 1), np.zeros(0), new_hands(()))


def ground() -> None:
    import pygame

    from game.art.ground import GroundArt
    from game.art.view import View
    from tracks.track import DEFAULT_TRACK, load_track

    surface = pygame.Surface((2, 2))
    GroundArt(load_track(DEFAULT_TRACK), _PX_PER_M).draw(surface, View(0.0, 0.0, _PX_PER_M, surface.size))


def car_art() -> None:
    from game.art.cars import CarArt
    from physics.specs import DEFAULT_CAR, load_car

    CarArt(load_car(DEFAULT_CAR), _PX_PER_M)


def wreckage() -> None:
    from assets.records import zeros, zeros_2d
    from game.drawing.touches import CarOutline, Moment, Target, first_strike, touch_of
    from physics.road.terrain import ray_length_m
    from tracks.pad import proving_ground

    ground_map, frames, bodies = proving_ground().ground, zeros_2d(Moment, 1, 1), zeros(CarOutline, 1)
    first_strike(frames, bodies, zeros(Target, 1))
    touch_of(ground_map, frames[0], bodies, 0)
    ray_length_m(ground_map, 0.0, 0.0, 0.0, 1.0)


def arena() -> None:
    from ai.arena.population import GAMES, MIN_ENEMIES, random_population
    from ai.arena.scripted import STRATEGIES
    from game.arena.match import Match, MatchTerms
    from physics.specs import DEFAULT_CAR, load_car

    for game in GAMES:
        population = random_population(game, MIN_ENEMIES, seed=0)
        Match(population, load_car(DEFAULT_CAR), MatchTerms(MIN_ENEMIES, strategy=STRATEGIES[0]))


def bots() -> None:
    from ai.bots.hands import new_hands, work_hands
    from ai.bots.sensors import Sensors
    from ai.trials.trial import Trials
    from physics.course import Course
    from physics.specs import DEFAULT_CAR, load_car
    from tracks.pad import proving_ground

    trial = Trials(Course(proving_ground(), load_car(DEFAULT_CAR)), seeds=[0])
    trial.step()
    world = trial.world
    Sensors(world.track, world.cars, [0], traffic=True)
    work_hands(world.cars, world.specs, new_hands([0]))
    world.park(0)


def brains() -> None:
    import numpy as np

    from ai.brains.driving import Brains
    from ai.brains.network import SHAPE
    from ai.brains.outing import Outing, OutingStart
    from physics.course import Course
    from physics.specs import DEFAULT_CAR, load_car
    from tracks.pad import proving_ground

    course, weights = Course(proving_ground(), load_car(DEFAULT_CAR)), np.zeros((1, *SHAPE))
    outing = Outing(course, weights, [OutingStart(0.0)], np.random.default_rng(0))
    Brains(outing.world, {0: weights[0]})


def strategy() -> None:
    from ai.pits.lane_driver import closed_pits, drive_pit_lane
    from ai.racecraft.pilots import new_pilot_arrays
    from game.art.lighting import Lighting
    from physics.compiling.jit import bind
    from physics.specs import DEFAULT_CAR, load_car
    from physics.world import World
    from tracks.pad import proving_ground

    world = World(proving_ground(), load_car(DEFAULT_CAR), 1)
    world.start(0, 0.0)
    world.equip(0, "soft")
    world.resume()
    bind(drive_pit_lane, world.arrays, new_pilot_arrays(count=1, most_waypoints=1).pilots, closed_pits())
    Lighting(world.track, "night")


def endurance() -> None:
    import numpy as np

    from ai.racecraft.guide import GuideSample
    from ai.racecraft.merit import Merits
    from ai.racecraft.scouting import Scout
    from assets.records import zeros
    from physics.specs import DEFAULT_CAR, load_car
    from physics.world import World
    from tracks.pad import proving_ground

    world = World(proving_ground(), load_car(DEFAULT_CAR), 1)
    Merits(world, yardstick_ms=np.ones(1))
    Scout(world, watched=np.arange(1), guide=zeros(GuideSample, 1))


if __name__ == "__main__":
    for task in (*FIRST_RACE, *LATER):
        globals()[task.name]()
