"""A faster search over the same genome: an evolution strategy that judges each waypoint by its own stretch of road.

A lap is many corners that hardly affect each other. Ranking whole laps learns one thing from each trial; ranking
every stretch separately learns about all of them at once.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ai.search.method import Move, Search, Settings
from ai.search.stretches import (
    LAPS,
    centred,
    column_means,
    end_splits,
    gains_s,
    splits_table,
    stretches_of,
    typical_speeds,
    useful_speed_range,
)
from ai.trials.fitness import Style
from ai.trials.trial import AGEING, FRESH_THEN_WORN, Outcome
from ai.trials.trial_step import SPLIT_M, TIMED_LAPS
from ai.waypoints.genome import CENTRE, SIZE, SPEED, TECHNIQUE, WAYPOINT_GENES, Genome, tables, tidy, tidy_technique
from ai.waypoints.technique import SLIDING_GENES, TECHNIQUE_GENES
from physics.car.setup import wing_speed_share
from physics.state import SETTINGS, Setup
from tracks.track import Track


class StyleWeights(NamedTuple):
    """How a style weighs the two laps that stand for its trial."""

    worn_share: float  # the weight of the lap on worn tyres; the lap on fresh tyres has the rest
    wear_laps: float  # what wearing out a set of tyres costs, in lap times
    floor: float  # changes never shrink below this share, which is what keeps a margin from the walls
    aversion: float  # the cost of a mishap, where 2 is the gap between the best and the worst time
    dust: float = 0.0  # the thickness that lies all round the worn lap
    ageing: float = AGEING  # how many laps of wear the worn lap's tyres have


STYLE_WEIGHTS: dict[Style, StyleWeights] = {
    "cautious": StyleWeights(worn_share=1.0, wear_laps=0.3, floor=0.25, aversion=3.0, dust=0.28),
    "balanced": StyleWeights(worn_share=0.55, wear_laps=0.15, floor=0.22, aversion=2.0, dust=0.2, ageing=8),
    "reckless": StyleWeights(worn_share=0.2, wear_laps=0.0, floor=0.25, aversion=1.0, ageing=2),
    "stunt": StyleWeights(worn_share=0.5, wear_laps=0.6, floor=0.5, aversion=4.0),
}

SIDEWAYS_M, LENGTHWAYS_M, RESIZE, SPEED_CHANGE, TECHNIQUE_CHANGE = 0.8, 1.0, 0.12, 0.03, 0.2
"""The standard deviations of the mutations at the start of a run."""
SETUP_CHANGE, SETUP_STEP, SETUP_MISHAP_S = 0.3, 2.0, 0.5
"""The set-up's mutation, how much further than a waypoint it moves, and what a trial with a mishap counts as losing."""
WING_USE = 0.7
"""The share of a wing's extra grip that the target speeds count on."""
SHRINK_GENERATIONS = 22
"""The time constant with which the mutations shrink towards the style's floor."""
NEIGHBOURS = 1.2
"""Half of each change is shared with this many waypoints on either side."""

STRETCH_AFTER_S = 4.0
"""At first, a waypoint is judged by the road that the car covers in this time after it."""
STRETCH_GROWTH_S, LONGEST_STRETCH_S = 0.08, 9.0
"""Stretches grow by this each generation. A short one learns quickly, but gains time that the next stretch loses."""
MISHAP_S = 3.0
"""What a mishap adds to the time of its stretch."""
JUMP_S_PER_M2 = 100.0
"""What a jump is worth to a stunt driver: so much that time only ranks the stretches where no child jumps."""
STEP = 0.32
"""How far the parent moves: this times the square root of the population, since more children point more surely."""
SETTLING_GENERATIONS = 60
"""After this many, `STEP` shrinks as one over the generation's square root, or the parent would wander for ever."""
TOLERATED_RISK, BACK_OFF = 0.25, 0.05
"""Where more children than this share have a mishap, ranks say little: the parent slows by `BACK_OFF` × the excess."""
HOPELESS_RISK = 0.6
"""From `TOLERATED_RISK` up to this share, the lap with more mishaps takes over the ranking of a stretch."""
KEPT = 12

_LAST_SPLITS = 1  # the finish lies beyond the last split
_MEANS_OF_LAST = (KEPT, 7, 4, 2)  # the mean of each of these many latest parents is a finalist
_FINALIST_PARENTS = slice(0, 6, 3)  # the newest, and the one three generations before it
# Where to look for a waypoint's sample, from that of the waypoint before.
_SEARCH_BEHIND_SAMPLES, _SEARCH_AHEAD_SAMPLES, _SEARCH_AHEAD_WAYPOINTS = 30, 100, 4


class Tuned(Search):
    """Keeps the parents of the last generations, newest first. Each generation is variations on one parent."""

    stint = FRESH_THEN_WORN._replace(forgives_missed_waypoints=True)
    _generation = 0  # of the last `ask`

    def __init__(self, track: Track, settings: Settings, weights: StyleWeights | None = None) -> None:
        """`weights` take the place of those that the settings give."""
        super().__init__(track, settings)
        self._weights = weights or _weights_for(settings)
        ageing = self._weights.ageing * min(settings.laps or TIMED_LAPS, TIMED_LAPS) / TIMED_LAPS
        self.stint = self.stint._replace(least_dust=self._weights.dust, ageing=ageing)
        self._technique_changes = np.full(TECHNIQUE_GENES, 0.0 if settings.technique == "none" else TECHNIQUE_CHANGE)
        if settings.technique == "no-slides":
            self._technique_changes[SLIDING_GENES] = 0

    def ask(self, kept: list[Genome], generation: int, rng: np.random.Generator) -> list[Genome]:
        parent = kept[0].table
        self._generation = generation
        noise = self._noise(parent, generation, rng)
        road = self.track.line[self._samples(kept[0])]
        along = np.column_stack([road["along_x"], road["along_y"]])
        left = np.column_stack([-road["along_y"], road["along_x"]])
        children = np.repeat(parent[None], len(noise), axis=0)
        children[..., CENTRE] += LENGTHWAYS_M * noise[..., :1] * along
        children[..., CENTRE] += SIDEWAYS_M * noise[..., 1:2] * left
        children[..., SIZE] *= np.exp(RESIZE * noise[..., SIZE])
        children[..., SPEED] *= np.exp(SPEED_CHANGE * noise[..., SPEED])
        children[..., TECHNIQUE] += self._technique_changes * noise[..., TECHNIQUE]
        setups = self._setups(kept[0].setup, len(children), generation, rng)
        children[..., SPEED] *= _wing_speed_shares(kept[0], setups)
        return [kept[0], *map(Genome.from_table, _tidied(children), setups)]

    def admit(self, kept: list[Genome], migrant: Genome) -> list[Genome]:
        return [migrant]

    def keep_founders(self, tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        self.moves = []
        return super().keep_founders(tried, outcomes)[:1]

    def tell(self, kept: list[Genome], tried: list[Genome], outcomes: list[Outcome]) -> list[Genome]:
        parent = kept[0].table
        length_m = self.track.length_m
        stations = self.track.line["station_m"][self._samples(kept[0])]
        splits = splits_table(outcomes, int(LAPS * length_m / SPLIT_M))
        speeds = typical_speeds(splits, length_m)
        if speeds is None:
            places_m = np.arange(0, length_m, SPLIT_M)
            worn_ms = np.interp(places_m, stations, parent[:, SPEED], period=length_m)
        else:
            worn_ms = speeds[-1]
        after_s = min(STRETCH_AFTER_S + STRETCH_GROWTH_S * self._generation, LONGEST_STRETCH_S)
        stretches = stretches_of(stations, worn_ms, after_s)
        merit, risk = self._merit_and_risk(splits, stretches)
        if self.settings.fitness:  # a fitness file scores a whole trial, so that one rank counts for every stretch
            ranks = np.argsort(self.ranking(outcomes)) / len(outcomes)
            merit[:] = -2 * (ranks - ranks.mean())[:, None]

        # Each waypoint moves by the sum of the children's changes to it, weighted by their merit on its stretch.
        step = STEP * np.sqrt(SETTLING_GENERATIONS / max(self._generation, SETTLING_GENERATIONS))
        changes = tables(tried) - parent
        changes[..., SPEED] -= parent[:, SPEED] * (_wing_speed_shares(kept[0], [each.setup for each in tried]) - 1)
        heir = parent + np.einsum("cw,cwf->wf", merit, changes) * step / np.sqrt(len(tried))
        setup = self._heirs_setup(tried, splits, merit, step)
        heir[:, SPEED] *= _wing_speed_shares(kept[0], [setup])[0]
        pulled_ms = np.zeros(len(heir))
        if speeds is not None:
            useful_ms = heir[:, SPEED].clip(*useful_speed_range(speeds, stations))
            pulled_ms = (useful_ms - heir[:, SPEED]) * bool(self.settings.mutation)
            heir[:, SPEED] = useful_ms
        heir[:, SPEED] *= 1 - BACK_OFF * np.maximum(risk - TOLERATED_RISK, 0)
        moved = _tidy_genome(heir, setup) if self.settings.mutation else kept[0]  # with no mutation, nothing may change
        changed = (moved.waypoints - kept[0].waypoints)[:, [0, 1, SPEED]].T
        table = np.column_stack([*stretches, gains_s(splits, stretches, merit), risk, *changed, pulled_ms])
        self.moves = [Move(*row) for row in table.round(3).tolist()]
        return [moved, *kept][:KEPT]

    def finalists(self, kept: list[Genome]) -> list[Genome]:
        """The parents wander round the best genome, so their means are often nearer to it than any of them."""
        parents = [parent.table for parent in kept]
        settings = [parent.setup.settings for parent in kept]
        means = [
            _tidy_genome(np.mean(parents[:count], axis=0), Setup.of(np.mean(settings[:count], axis=0)))
            for count in _MEANS_OF_LAST
        ]
        return means + kept[_FINALIST_PARENTS]

    def lap_s(self, outcome: Outcome) -> float | None:
        """Halfway between the fresh and the worn lap. Only their second halves are compared, to skip the start."""
        if not outcome.valid.all():
            return None
        times = outcome.splits["time_s"]
        places = [laps * self.track.length_m / SPLIT_M - _LAST_SPLITS for laps in (0.5, 1, 1.5, 2)]
        halfway_s, line_s, halfway_again_s, end_s = np.interp(places, np.arange(len(times)), times).tolist()
        fresh_s, worn_s = line_s - halfway_s, end_s - halfway_again_s
        return float(outcome.times[0] - (worn_s - fresh_s))

    def _mutation_size(self, generation: int) -> float:
        """The size of this generation's mutations, as a share of the standard deviations at the start."""
        floor = self._weights.floor
        return self.settings.mutation * (floor + (1 - floor) * np.exp(-generation / SHRINK_GENERATIONS))

    def _setups(self, parent: Setup, count: int, generation: int, rng: np.random.Generator) -> list[Setup]:
        """A set-up for each child. The two children of a mirrored pair share one, so their other changes cancel."""
        if self.settings.setup != "evolve":
            return [parent] * count
        noise = rng.normal(0, SETUP_CHANGE * self._mutation_size(generation), (self.settings.population // 2, SETTINGS))
        return list(map(Setup.of, parent.settings + np.tile(noise, (2, 1))[:count]))

    def _heirs_setup(self, tried: list[Genome], splits: np.ndarray, merit: np.ndarray, step: float) -> Setup:
        """A set-up counts all round the lap, so it moves towards the children that did best in their whole trials."""
        parent = tried[0].setup
        if self.settings.setup != "evolve":
            return parent
        end = splits[:, -1]
        lap_s = np.nan_to_num(end["time_s"]).max() / LAPS
        costs = end["time_s"] + self._weights.wear_laps * lap_s * end["wear"] + SETUP_MISHAP_S * (end["mishaps"] > 0)
        if self.settings.own_goal or self.settings.style == "stunt":
            costs = -merit.sum(axis=1)
        ranks = costs.argsort(kind="stable").argsort() / len(costs)
        changes = np.array([each.setup.settings for each in tried]) - parent.settings
        return Setup.of(parent.settings - SETUP_STEP * step * (ranks - ranks.mean()) @ changes / np.sqrt(len(tried)))

    def _noise(self, parent: np.ndarray, generation: int, rng: np.random.Generator) -> np.ndarray:
        """[child, waypoint, column], in standard deviations at the start. Children come in mirrored pairs."""
        population = self.settings.population
        own, shared = rng.normal(size=(2, population // 2, *parent.shape))
        shared = gaussian_filter1d(shared, NEIGHBOURS, axis=1, mode="wrap")
        sizes = np.full(parent.shape[1], self._mutation_size(generation))
        if self.settings.speed_change:
            sizes[SPEED] = self.settings.speed_change / SPEED_CHANGE
        noise = (own + shared / shared.std()) * sizes / np.sqrt(2)
        return np.concatenate([noise, -noise])[: population - 1]  # the parent is tried too

    def _samples(self, genome: Genome) -> np.ndarray:
        """The sample of the centre line beside each waypoint, found in order so that crossings do not mislead."""
        xs, ys = self.track.line["x"], self.track.line["y"]
        ahead = max(_SEARCH_AHEAD_SAMPLES, _SEARCH_AHEAD_WAYPOINTS * len(xs) // len(genome))
        nearby = np.arange(-_SEARCH_BEHIND_SAMPLES, ahead)
        window = np.arange(len(xs))
        samples = []
        for x, y in genome.waypoints[:, CENTRE]:
            nearest = window[np.hypot(xs[window] - x, ys[window] - y).argmin()]
            samples.append(nearest)
            window = (nearest + nearby) % len(xs)
        return np.array(samples)

    def _merit_and_risk(self, splits: np.ndarray, stretches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How much better than the mean each child did, as [child, stretch], and the share that had a mishap there."""
        weights = self._weights
        laps = [self._rank(splits, stretches + lap * self.track.length_m) for lap in range(LAPS)]
        risks = np.array([column_means(failed) for _, failed in laps])
        risk = risks.max(axis=0)
        alarm = np.interp(risk, (TOLERATED_RISK, HOPELESS_RISK), (0, 1))
        usual_shares = np.array([[1 - weights.worn_share], [weights.worn_share]])
        shares = (1 - alarm) * usual_shares + alarm * (risks == risk)
        merit = np.zeros((len(splits), len(risk)))
        for (ranks, failed), share in zip(laps, shares, strict=True):
            merit -= centred(2 * share * ranks + weights.aversion / 2 * failed)
        return merit, risk

    def _extras_s(self, splits: np.ndarray) -> np.ndarray:
        """What each child's cost has come to at each split, apart from its time, its wear and its mishaps."""
        if own := self.settings.weights:
            return own.extras_s(splits) - splits["time_s"] * (not own.of_laps)
        return -JUMP_S_PER_M2 * splits["jumps_m2"] * (self.settings.style == "stunt")

    def _rank(self, splits: np.ndarray, stretches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Ranks from 0 to 1, and whether there was a mishap, as [child, stretch]. NaN where a child never arrived."""
        enter, leave = end_splits(splits, stretches)

        def within(field: str) -> np.ndarray:
            return splits[field][:, leave] - splits[field][:, enter]

        mishaps = within("mishaps")
        lap_s = np.nan_to_num(splits["time_s"]).max() / LAPS
        costs = within("time_s") + self._weights.wear_laps * lap_s * within("wear") + MISHAP_S * mishaps
        extras_s = self._extras_s(splits)
        costs += extras_s[:, leave] - extras_s[:, enter]
        absent = np.isnan(splits["time_s"][:, enter])
        costs[np.isnan(costs) & ~absent] = np.inf  # the child entered the stretch, and never left it
        places = costs.argsort(axis=0, kind="stable").argsort(axis=0)
        ranks = places / np.maximum((~absent).sum(axis=0), 1)
        return np.where(absent, np.nan, ranks), np.where(absent, np.nan, mishaps != 0)


def _weights_for(settings: Settings) -> StyleWeights:
    own = settings.weights
    if not own:
        return STYLE_WEIGHTS[settings.style]
    worn_share = (own.mean / 2 + own.worst) / own.of_laps if own.of_laps else 0.5
    return STYLE_WEIGHTS["balanced"]._replace(worn_share=worn_share, wear_laps=0.0)


def _tidy_genome(table: np.ndarray, setup: Setup) -> Genome:
    return Genome.from_table(_tidied(table), setup)


def _wing_speed_shares(parent: Genome, setups: list[Setup]) -> np.ndarray:
    """[set-up, waypoint]: what a change of wing multiplies target speeds by. Without that, its grip would go unused."""
    changes = np.array([setup.wing - parent.setup.wing for setup in setups])
    return wing_speed_share(changes[:, None], parent.waypoints[:, SPEED] * WING_USE**0.5)


def _tidied(table: np.ndarray) -> np.ndarray:
    """A genome's table, or a stack of them."""
    return np.concatenate([tidy(table[..., :WAYPOINT_GENES]), tidy_technique(table[..., TECHNIQUE])], axis=-1)
