"""A faster search over the same genome: an evolution strategy that judges each waypoint by its own stretch of road.

A lap is many corners that hardly affect each other. Ranking whole laps learns one thing from each trial; ranking
every stretch separately learns about all of them at once.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.fitness import cost
from ai.genome import CENTRE, SIZE, SPEED, Genome, tidy
from ai.search import Search
from ai.trial import SPLIT_M, TIMED_LAPS, Outcome, Stint

# Standard deviations at the start. They shrink towards a floor, which is what keeps a margin from the walls.
SIDEWAYS_M, LENGTHWAYS_M, RESIZE, SPEED_CHANGE = 0.7, 1.3, 0.10, 0.045
FLOOR = {"cautious": 0.6, "balanced": 0.45, "reckless": 0.3, "stunt": 0.45}
SHRINK_GENERATIONS = 45
NEIGHBOURS = 1.2
"""Half of each change is shared with this many waypoints on either side."""

STRETCH_BEFORE_M, STRETCH_AFTER_M, STRETCH_AFTER_S = 40.0, 80.0, 4.0
"""A waypoint answers for the road this far before it, and for the longer of these two after it."""
MISHAP_S = 3.0
WEAR_S = 5.0
"""What wearing out a set of tyres on a stretch is taken to cost later in the trial."""
JUMP_S_PER_M2 = 100.0
"""For a stunt driver, so much that time only ranks the stretches where nobody jumps."""
MISHAP_AVERSION = 4.0
STEP = 0.225
"""Times the square root of the population, since more children point the way more surely."""
HEADROOM = 1.12
"""A target far above the speed reached does nothing, and so could not be learned from."""
TOLERATED_RISK, BACK_OFF = 0.25, 0.1
"""Where more children than this share come to grief, they tell little apart, and the parent slows by rule."""
KEPT = 16


class Tuned(Search):
    """Keeps the parents of the last generations, newest first. Each generation is variations on one parent."""

    def stint(self, generation: int) -> Stint:
        """Two laps. The second is on tyres as at the start, the middle or the end of a full trial, in turn."""
        return Stint(laps=1, wear_rate=0.35 * TIMED_LAPS * (generation % 3))

    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        parent, floor = kept[0], FLOOR[self.settings.style]
        noise, shared = rng.normal(size=(2, self.settings.population // 2, *parent.shape))
        shared = gaussian_filter1d(shared, NEIGHBOURS, axis=1, mode="wrap")
        noise = (noise + shared / shared.std()) * (floor + (1 - floor) * np.exp(-generation / SHRINK_GENERATIONS))
        noise = np.concatenate([noise, -noise])[: self.settings.population - 1] / np.sqrt(2)  # mirrored pairs

        noise *= self.settings.mutation

        road = self.track.line[self._samples(parent)]
        along = np.column_stack([road["along_x"], road["along_y"]])
        children = np.repeat(parent[None], len(noise), axis=0)
        children[..., CENTRE] += LENGTHWAYS_M * noise[..., :1] * along
        children[..., CENTRE] += SIDEWAYS_M * noise[..., 1:2] * along[:, ::-1] * (-1, 1)
        children[..., SIZE] *= np.exp(RESIZE * noise[..., SIZE])
        children[..., SPEED] *= np.exp(SPEED_CHANGE * noise[..., SPEED])
        return [parent, *map(tidy, children)]

    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        return [migrant, *kept][:KEPT]

    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> tuple[list[Genome], Outcome]:
        parent, length = kept[0], self.track.length_m
        stations = self.track.line["station_m"][self._samples(parent)]
        starts, ends = (
            stations - STRETCH_BEFORE_M,
            stations + np.maximum(STRETCH_AFTER_M, STRETCH_AFTER_S * parent[:, SPEED]),
        )
        merits, risks = zip(*(self._merit(outcomes, starts + lap, ends + lap) for lap in (0, length)), strict=True)
        heir = parent + np.einsum("cw,cwf->wf", np.mean(merits, axis=0), np.array(tried) - parent) * STEP / np.sqrt(
            len(tried)
        )
        heir[:, SPEED] = np.minimum(heir[:, SPEED], HEADROOM * _fastest_seen(outcomes, stations + length))
        heir[:, SPEED] *= 1 - BACK_OFF * np.maximum(np.max(risks, axis=0) - TOLERATED_RISK, 0)
        best = min(outcomes, key=lambda outcome: cost(outcome, self.settings.style))
        return [tidy(heir), *kept][:KEPT], best

    def _samples(self, genome: Genome) -> np.ndarray:
        """The sample of the centre line beside each waypoint, found in order so that crossings do not mislead."""
        line = self.track.line
        samples, window = [], np.arange(len(line))
        for x, y in genome[:, CENTRE]:
            samples.append(window[np.hypot(line["x"][window] - x, line["y"][window] - y).argmin()])
            window = (samples[-1] + np.arange(-30, max(100, 4 * len(line) // len(genome)))) % len(line)
        return np.array(samples)

    def _merit(self, outcomes: list[Outcome], starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each stretch: how each child that got there ranks, and the share that had a mishap."""
        last = int(2 * self.track.length_m / SPLIT_M) - 1
        enter, leave = np.clip(np.array([starts, ends]) // SPLIT_M, 0, last).astype(int)
        costs, failed = np.full((2, len(outcomes), len(starts)), np.nan)
        for child, outcome in enumerate(outcomes):
            splits, there = outcome.splits, enter < len(outcome.splits)
            start, end = splits.take(enter[there]), splits.take(leave[there], mode="clip")
            mishaps = end["mishaps"] - start["mishaps"] + 10 * (leave[there] >= len(splits))
            spent = end["time_s"] - start["time_s"] + WEAR_S * (end["wear"] - start["wear"])
            if self.settings.style == "stunt":
                spent -= JUMP_S_PER_M2 * (end["jumps_m2"] - start["jumps_m2"])
            costs[child, there], failed[child, there] = spent + MISHAP_S * mishaps, mishaps > 0
        arrived = np.maximum((~np.isnan(costs)).sum(axis=0), 1)
        ranks = costs.argsort(axis=0, kind="stable").argsort(axis=0)  # NaN sorts last
        merit = -2 * ranks / arrived - MISHAP_AVERSION * failed
        return np.nan_to_num(merit - np.nansum(merit, axis=0) / arrived), np.nansum(failed, axis=0) / arrived


def _fastest_seen(outcomes: list[Outcome], distances: np.ndarray) -> np.ndarray:
    """The typical speed at its highest on the approach to each distance; infinite if no child got round."""
    times = [outcome.splits["time_s"] for outcome in outcomes if outcome.finished]
    if not times:
        return np.full(len(distances), np.inf)
    shortest = min(map(len, times))
    speeds = SPLIT_M / np.median(np.diff([each[:shortest] for each in times]), axis=0)
    return np.max([speeds.take((distances // SPLIT_M).astype(int) - back, mode="clip") for back in range(4)], axis=0)
