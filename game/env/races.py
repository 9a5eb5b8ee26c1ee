"""Episodes that are races, from the green light."""

import math
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import structs

from ai.bots.hands import STEPS_PER_DECISION, new_hands
from ai.bots.senses import Strategy
from ai.bots.sensors import Sensors
from ai.pits.calls import shipped_pit_genes
from ai.racecraft.guide import Guide
from ai.trials.line import Line
from assets.records import zeros
from game.env.episodes import EpisodeCar, Episodes
from game.env.memo import Memo
from game.env.rewards import Account, new_account, pay_rewards
from game.env.terms import EpisodeStart, Terms
from game.liveries import GUEST_LIVERIES, PLAYER_LIVERIES
from game.race.events import Retire
from game.race.pits import bred_strategist
from game.race.plan import ENDLESS, RacePlan
from game.race.race import Race
from game.race.setup import RaceSetup
from physics.compiling.jit import bind
from physics.state import Compound
from physics.units import STEPS_PER_SECOND
from tracks.track import Track

_KEPT_GUIDES = 1000
_LEARNER_LIVERIES = (*PLAYER_LIVERIES, *GUEST_LIVERIES)

_PitCall = tuple[int, int, Compound | None]
"""How many steps had been taken, the learner, and the tyres that it called for."""


class LearnersRace:
    """A race with a learner in each of the `slots`. A copy of it is made by driving it again from the start."""

    def __init__(self, terms: Terms, plan: RacePlan, slots: Sequence[int]) -> None:
        self._terms = terms
        self.slots = slots
        self.race = race = Race(plan)
        if race.pits:
            race.pits.strategists.update({slot: bred_strategist(shipped_pit_genes()) for slot in slots})
        while race.time_s < 0:
            race.step(STEPS_PER_SECOND)
        hands = new_hands(slots, terms.assists)
        race.hold(hands)
        self._wanted = hands["wanted"]
        self.sensors = Sensors(race.venue, race.cars, slots, traffic=True)
        lap_m = race.track.length_m
        self.accounts = zeros(Account, len(slots))
        for learner, slot in enumerate(slots):
            began_m = race.cars[slot].lap.distance_m
            lap_ends_m = lap_m if terms.ends_at_the_flag else began_m + lap_m
            self.accounts[learner] = new_account(slot, began_m, terms.goal_m(lap_m), lap_ends_m)
        self._pay = bind(pay_rewards, race.cars, self.accounts, lap_m)
        self._note_places()
        self._all_controls = array("d")
        self._pit_calls: list[_PitCall] = []

    def step(self, controls: np.ndarray) -> None:
        self._all_controls.frombytes(controls.tobytes())
        self._wanted[:] = controls
        race = self.race
        decided_at = race.steps + STEPS_PER_DECISION
        while race.steps < decided_at:
            race.step(decided_at - race.steps)
        self._pay()
        if self._terms.ends_at_the_flag:
            self._end_learners()
        self._note_places()

    def call_pit(self, learner: int, tyres: Compound | None) -> None:
        self._pit_calls.append((self.race.steps // STEPS_PER_DECISION, learner, tyres))
        pits, car = self.race.pits, self.slots[learner]
        assert pits
        pits.strategists[car] = lambda _prospect: pits.called_for(car)
        pits.call(car, tyres)

    def _end_learners(self) -> None:
        """A car that is stuck is taken off the track, so that the others can race on. A finisher drives itself."""
        for account, slot in zip(self.accounts, self.slots, strict=True):
            account.is_done = self.race.scores[slot].time_s is not None
            account.is_stuck &= not account.is_done
            if account.is_stuck:
                self.race.request(Retire(slot))

    def _note_places(self) -> None:
        order = [score.index for score in self.race.standings()]
        self.accounts["place"] = [order.index(slot) + 1 for slot in self.slots]

    def __reduce__(self) -> tuple[Any, ...]:
        return LearnersRace, (self._terms, self.race.plan, self.slots), (self._all_controls, self._pit_calls)

    def __setstate__(self, state: tuple[array, list[_PitCall]]) -> None:
        all_controls, pit_calls = state
        steps = iter(np.array(all_controls).reshape(-1, *self._wanted.shape))
        for called_at, learner, tyres in pit_calls:
            while self.race.steps < called_at * STEPS_PER_DECISION:
                self.step(next(steps))
            self.call_pit(learner, tyres)
        for controls in steps:
            self.step(controls)


class RaceEpisodes(Episodes):
    """Consecutive episodes share a race, as many as the terms have `learners`."""

    def __init__(self, terms: Terms, count: int) -> None:
        super().__init__(terms, count)
        self._races: dict[int, LearnersRace] = {}  # by the number of the first of its episodes
        self._guides: Memo[Line, Guide] = Memo(_KEPT_GUIDES)
        """The guides of recent rivals' lines. While a guide is kept here, the next race does not make it again."""

    def seat(self, number: int) -> EpisodeCar:
        shared, learner = self._find(number)
        race = shared.race
        return EpisodeCar(race.world, shared.slots[learner], [score.entrant.livery for score in race.scores])

    def strategy(self, number: int) -> Strategy:
        shared, learner = self._find(number)
        return shared.race.strategy_of(shared.slots[learner])

    def call_pit(self, number: int, tyres: Compound | None) -> None:
        shared, learner = self._find(number)
        shared.call_pit(learner, tyres)

    def begin(self, number: int, rng: np.random.Generator, start: EpisodeStart) -> None:
        terms = self.terms
        track = terms.circuits.draw(rng)
        seed = int(rng.integers(2**31))
        free_slots = list(range(terms.learners + terms.rivals))
        drawn_slots = [free_slots.pop(rng.integers(len(free_slots))) for _ in range(terms.learners)]
        slots = [slot - 1 for slot in start.grid] if start.grid else drawn_slots
        self._races[number] = shared = LearnersRace(terms, _plan(terms, track, seed, slots), slots)
        pilots = shared.race.pilots
        for car, lines in enumerate(pilots.lines):
            for line in lines:
                self._guides[line] = pilots.prepare(line, car)
        self.track_ids[number : number + terms.learners] = track.id
        self._collect(number, shared)

    def step(self, controls: np.ndarray) -> None:
        for first, shared in self._races.items():
            shared.step(controls[first : first + self.terms.learners])
            self._collect(first, shared)  # now, while this race is in the processor's cache

    def _collect(self, first: int, shared: LearnersRace) -> None:
        numbers = slice(first, first + self.terms.learners)
        self.accounts[numbers] = shared.accounts
        self._readings[numbers] = shared.sensors.read()

    def _find(self, number: int) -> tuple[LearnersRace, int]:
        """An episode's race, and which of its learners the episode is."""
        learner = number % self.terms.learners
        return self._races[number - learner], learner


def _plan(terms: Terms, track: Track, seed: int, slots: Sequence[int]) -> RacePlan:
    """The learners are players in their slots, and stock rivals fill the rest of the grid."""
    laps = math.ceil(terms.laps) if terms.has_flag else ENDLESS
    setup = RaceSetup(
        track,
        terms.model,
        laps,
        terms.rivals,
        terms.difficulty,
        seed,
        damage=False,
        weather=terms.weather,
        tyres=terms.tyres,
        stops=terms.pits,
    )
    plan = setup.plan()
    *grid, player = plan.entrants
    for slot, livery in sorted(zip(slots, _LEARNER_LIVERIES, strict=False)):
        grid.insert(slot, structs.replace(player, livery=livery))
    return structs.replace(plan, entrants=tuple(grid))
