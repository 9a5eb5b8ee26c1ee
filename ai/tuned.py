"""A faster search over the same genome: an evolution strategy that judges each waypoint by its own stretch of road.

A lap is many corners that hardly affect each other. Ranking whole laps learns one thing from each trial; ranking
every stretch separately learns about all of them at once.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.fitness import Style
from ai.genome import CENTRE, SIZE, SPEED, Genome, tidy
from ai.search import Search
from ai.trial import FRESH_THEN_WORN, SPLIT, SPLIT_M, Outcome


class Taste(NamedTuple):
    """How a style weighs the two laps that stand for its trial."""

    worn_share: float  # of the time that counts, the rest being on fresh tyres
    wear_laps: float  # what wearing out a set of tyres costs, in lap times
    floor: float  # changes never shrink below this share, which is what keeps a margin from the walls
    aversion: float  # to a mishap, where 2 is the gap between the best and the worst time


TASTES: dict[Style, Taste] = {
    "cautious": Taste(0.9, 1.2, 0.4, 3.5),
    "balanced": Taste(0.5, 0.6, 0.3, 3.0),
    "reckless": Taste(0.0, 0.0, 0.22, 1.0),
    "stunt": Taste(0.5, 0.6, 0.5, 4.0),
}

SIDEWAYS_M, LENGTHWAYS_M, RESIZE, SPEED_CHANGE = 0.8, 1.0, 0.12, 0.03
"""Standard deviations at the start."""
SHRINK_GENERATIONS = 22
NEIGHBOURS = 1.2
"""Half of each change is shared with this many waypoints on either side."""

STRETCH_BEFORE_M, STRETCH_AFTER_M, STRETCH_AFTER_S = 40.0, 80.0, 4.0
"""A waypoint answers for the road this far before it, and for the longer of these two after it."""
MISHAP_S = 3.0
JUMP_S_PER_M2 = 100.0
"""For a stunt driver, so much that time only ranks the stretches where nobody jumps."""
STEP = 0.32
"""Times the square root of the population, since more children point the way more surely."""
HEADROOM = 1.12
"""A target far above the speed reached does nothing, and so could not be learned from."""
TOLERATED_RISK, BACK_OFF = 0.25, 0.1
"""Where more children than this share come to grief, they tell little apart, and the parent slows by rule."""
KEPT = 12


class Tuned(Search):
    """Keeps the parents of the last generations, newest first. Each generation is variations on one parent."""

    stint = FRESH_THEN_WORN

    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        parent, floor = kept[0], TASTES[self.settings.style].floor
        noise, shared = rng.normal(size=(2, self.settings.population // 2, *parent.shape))
        shared = gaussian_filter1d(shared, NEIGHBOURS, axis=1, mode="wrap")
        size = self.settings.mutation * (floor + (1 - floor) * np.exp(-generation / SHRINK_GENERATIONS))
        noise = (noise + shared / shared.std()) * size / np.sqrt(2)
        noise = np.concatenate([noise, -noise])[: self.settings.population - 1]  # mirrored pairs

        road = self.track.line[self._samples(parent)]
        along = np.column_stack([road["along_x"], road["along_y"]])
        children = np.repeat(parent[None], len(noise), axis=0)
        children[..., CENTRE] += LENGTHWAYS_M * noise[..., :1] * along
        children[..., CENTRE] += SIDEWAYS_M * noise[..., 1:2] * along[:, ::-1] * (-1, 1)
        children[..., SIZE] *= np.exp(RESIZE * noise[..., SIZE])
        children[..., SPEED] *= np.exp(SPEED_CHANGE * noise[..., SPEED])
        return [parent, *tidy(children)]

    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        return [migrant]

    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        parent, length, taste = kept[0], self.track.length_m, TASTES[self.settings.style]
        stations = self.track.line["station_m"][self._samples(parent)]
        stretches = stations + np.array(
            np.broadcast_arrays(-STRETCH_BEFORE_M, np.maximum(STRETCH_AFTER_M, STRETCH_AFTER_S * parent[:, SPEED]))
        )
        splits = _tabulate(outcomes, int(2 * length / SPLIT_M))
        merit, risk = np.zeros((len(tried), len(parent))), np.zeros(len(parent))
        for lap, share in enumerate((1 - taste.worn_share, taste.worn_share)):
            ranks, failed = self._judge(splits, stretches + lap * length)
            merit -= _centred(2 * share * ranks + taste.aversion / 2 * failed)
            risk = np.maximum(risk, _mean(failed))
        heir = parent + np.einsum("cw,cwf->wf", merit, np.array(tried) - parent) * STEP / np.sqrt(len(tried))
        heir[:, SPEED] = np.minimum(heir[:, SPEED], HEADROOM * _fastest_seen(splits, stations, length))
        heir[:, SPEED] *= 1 - BACK_OFF * np.maximum(risk - TOLERATED_RISK, 0)
        return [tidy(heir), *kept][:KEPT]

    def finalists(self, kept: list[Genome]) -> list[Genome]:
        """The parents wander round the best genome, so their means are often nearer to it than any of them."""
        return [*(tidy(np.mean(kept[:count], axis=0)) for count in (KEPT, 7, 4, 2)), *kept[:6:3]]

    def lap_s(self, outcome: Outcome) -> float | None:
        """Halfway between its two laps."""
        if not outcome.valid.all():
            return None
        times = outcome.splits["time_s"]
        fresh_s = np.interp(self.track.length_m / SPLIT_M, np.arange(len(times)), times) - times[0]
        return float(fresh_s + outcome.times[0]) / 2

    def _samples(self, genome: Genome) -> np.ndarray:
        """The sample of the centre line beside each waypoint, found in order so that crossings do not mislead."""
        xs, ys = self.track.line["x"], self.track.line["y"]
        ahead = np.arange(-30, max(100, 4 * len(xs) // len(genome)))
        samples, window = [], np.arange(len(xs))
        for x, y in genome[:, CENTRE]:
            samples.append(window[np.hypot(xs[window] - x, ys[window] - y).argmin()])
            window = (samples[-1] + ahead) % len(xs)
        return np.array(samples)

    def _judge(self, splits: np.ndarray, stretches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[child, stretch]: its rank from 0 to 1, and whether it had a mishap. NaN if it never got there."""
        enter, leave = np.clip(stretches // SPLIT_M, 0, splits.shape[1] - 1).astype(int)
        time_s, mishaps, wear, jumps_m2 = (
            splits[name][:, leave] - splits[name][:, enter] for name in SPLIT.names or ()
        )
        lap_s = np.nan_to_num(splits["time_s"]).max() / 2
        costs = time_s + TASTES[self.settings.style].wear_laps * lap_s * wear + MISHAP_S * mishaps
        if self.settings.style == "stunt":
            costs -= JUMP_S_PER_M2 * jumps_m2
        absent = np.isnan(splits["time_s"][:, enter])
        costs[np.isnan(costs) & ~absent] = np.inf
        ranks = costs.argsort(axis=0, kind="stable").argsort(axis=0) / np.maximum((~absent).sum(axis=0), 1)
        return np.where(absent, np.nan, ranks), np.where(absent, np.nan, mishaps != 0)


def _tabulate(outcomes: list[Outcome], count: int) -> np.ndarray:
    """`SPLIT`[child, place]; NaN beyond where a child got to."""
    splits = np.full((len(outcomes), count * SPLIT.itemsize // 8), np.nan)
    for row, outcome in zip(splits, outcomes, strict=True):
        reached = outcome.splits[:count].view(float)
        row[: len(reached)] = reached
    return splits.view(SPLIT)


def _mean(values: np.ndarray) -> np.ndarray:
    return np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)


def _centred(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values - _mean(values))


def _fastest_seen(splits: np.ndarray, stations: np.ndarray, length_m: float) -> np.ndarray:
    """The typical speed at its highest on the approach to each station; infinite if no child got round."""
    times = splits["time_s"][~np.isnan(splits["time_s"][:, -1])]
    if not len(times):
        return np.full(len(stations), np.inf)
    speeds = SPLIT_M / np.median(np.diff(times), axis=0)
    places = [((stations + lap) // SPLIT_M).astype(int) - back for lap in (0, length_m) for back in range(4)]
    return speeds.take(places, mode="clip").max(axis=0)
