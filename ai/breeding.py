"""Breeding the shipped drivers: one run for each track and car gives a champion and a field of its ancestors."""

import numpy as np
from msgspec import structs

from ai.fitness import Style
from ai.library import Driver, Stable
from ai.search import Settings
from ai.training import Training, begin
from ai.trial import mean_lap
from ai.workers import Workers
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

GENERATIONS = 90
POPULATION = 64
SAMPLED_EVERY = 3
PROVING_SEEDS = range(1000, 1004)


def breed_stable(track: Track, model: CarModel, generations: int = GENERATIONS, style: Style = "balanced") -> Stable:
    """Up to a grid of drivers, from the first generations to the champion, that never cut and never touch a wall."""
    workers = Workers(0)
    training = Training(
        track, model, begin(track, model, Settings(style=style, population=POPULATION), workers), workers
    )
    leaders = []
    while training.generation < generations:
        training.step()
        if (generations - training.generation) % SAMPLED_EVERY == 0:
            leaders.append(training.leader())

    count = len(PROVING_SEEDS)
    genomes = [*(leader.genome for leader in leaders), np.array(training.checkpoint.baseline)]
    outcomes = workers.trials(
        track, model, [g for g in genomes for _ in PROVING_SEEDS], [*PROVING_SEEDS] * len(genomes)
    )
    baseline_s = mean_lap(outcomes[-count:]) or training.checkpoint.baseline_s
    sound: list[tuple[float, Driver]] = []
    for i, leader in enumerate(leaders):
        trials = outcomes[i * count : (i + 1) * count]
        if all(trial.valid.all() and not trial.barrier_hits for trial in trials):
            sound.append((round(mean_lap(trials) or baseline_s, 3), leader))
    sound = sorted((entry for entry in sound if entry[0] < baseline_s), key=lambda entry: entry[0])
    picks = np.unique(np.linspace(0, len(sound) - 1, min(GRID_SLOTS - 1, len(sound))).round().astype(int))
    drivers = tuple(
        structs.replace(driver, id=f"{track.id}-{model.id}-{rank + 1}", mean_s=mean_s)
        for rank, (mean_s, driver) in enumerate(sound[i] for i in picks)
    )
    return Stable(baseline_s=round(baseline_s, 3), drivers=drivers)
