"""A player and a population in a lot, for as long as it is stepped. Every wreck comes back."""

import cmath
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from ai.arena.hunters import drive_hunters
from ai.arena.population import (
    DEFAULT_ENEMIES,
    MAX_SPELLS,
    SPECIES,
    SPELL_S,
    Game,
    Population,
    Selection,
    fielded,
    successor,
)
from ai.arena.scavengers import drive_scavengers
from ai.arena.scripted import STRATEGIES, drive_script
from ai.arena.state import CAN, FIGHTER, SHOT, STEPS_PER_TICK
from ai.racecraft.pilots import Racer
from game.arena.lot import BASE_M, lot_for
from game.arena.referee import BORN, CLEARED, EVENT, FULLEST, HIT, KIT, PICKED_UP, SHIELD_S, Kit, referee
from game.race.field import Entrant
from game.race.race import ENDLESS, RaceState
from physics.jit import bind
from physics.specs import CarModel
from physics.state import Controls
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World

PLAYER_KIT = Kit(1 / 25, 1.9, grace_s=0.5, magazine=8, rounds_per_s=2.5, reload_s=0.16, shot_ms=85, range_m=48)
ENEMY_KITS: dict[Game, Kit] = {
    "hunters": Kit(0.5, 2.0, tank_s=7, refill_s=14, magazine=6, reload_s=0.16, shot_ms=52, range_m=60),
    "scavengers": Kit(1.0, 1.9, tank_s=12, refill_s=4),
}
CANS = 12
RAM_MS, NOSE_M = 7.0, 1.5
"""An enemy that meets the player's nose at this closing speed is wrecked."""
ROOM_M, BIRTH_MS, BIRTH_TURN_RAD = 5.0, 4.0, 0.5
BIRTH_DISTANCE_M, BIRTH_BAND_M = 36.0, 12.0
"""How far from the player a hunter appears, and by how much that varies."""
START = -54.0, 0.0, 0.0
FAMILY_LIVERIES = (2, 3, 5, 6, 7, 8, 10)
"""No reds, which are for cans and hostile shots, and no orange, which is too like the player."""
_NO_WAYPOINTS = Racer(np.zeros((0, 5)))

Event = tuple[int, int, float, float, int]
"""As `referee.EVENT`."""


@dataclass(frozen=True)
class Terms:
    enemies: int = DEFAULT_ENEMIES
    selection: Selection = "survival"
    seed: int = 0
    frozen: bool = False
    """A wreck comes back as usual, but with the brain that it had."""
    strategy: str | None = None
    """The scripted player's, if one drives."""


class Match(RaceState):
    def __init__(self, population: Population, model: CarModel, terms: Terms, countdown_s: int = 0) -> None:
        self.game, self.terms, self.lot, count = population.game, terms, lot_for(population.game), terms.enemies
        self.world = world = World(self.lot, model, count + 1, traffic=True)
        names = [*(f"{self.game[:-1]} {i + 1}".title() for i in range(count)), "You"]
        entrants = [Entrant(name, 0, _NO_WAYPOINTS, is_player=name == "You") for name in names]
        super().__init__(self.lot, model, entrants, ENDLESS, world.cars)
        self.you = count
        self.brains = fielded(population, count)
        self.minds = np.zeros(count, SPECIES[self.game].brain)
        """The brains at work."""
        hunters = self.game == "hunters"
        self.fighters, self.shots = np.zeros(count + 1, FIGHTER), np.zeros(6 + 4 * count * hunters, SHOT)
        self.cans = np.zeros(0 if hunters else CANS, CAN)
        self.kits = np.array([ENEMY_KITS[self.game], PLAYER_KIT], KIT)
        self.spells = [0]
        """The population's score in each `SPELL_S`: hits on the player, or cans. The last is still running."""
        self._origin, self._steps = population, -countdown_s * STEPS_PER_SECOND
        self._events = np.zeros(len(self.shots) + count + 1, EVENT)
        # Breeding has its own stream, so that a frozen match starts just as an evolving one does.
        self._placing, self._breeding = np.random.default_rng(terms.seed).spawn(2)

        state, ground = (world.cars, self.fighters), (self.lot.ground.tiles, self.lot.ground.numbers, world.rules)
        senses = ground if hunters else (self.cans, self.shots)
        self._drivers = [bind(drive_hunters if hunters else drive_scavengers, *state, self.minds, *senses)]
        if terms.strategy:
            self._drivers.append(bind(drive_script, *state, STRATEGIES.index(terms.strategy), self.lot.line, *ground))
        self._referee = bind(referee, *state, self.kits, self.shots, self.cans, self._events, *ground)
        world.start(count, 0.0)
        world.place(count, *START)
        self._equip(count)
        for i in range(count):
            self._enter(i)
        for k in range(len(self.cans)):
            self._drop_can(k)

    @property
    def time_s(self) -> float:
        return self._steps * DT

    @property
    def fastest_ms(self) -> float:
        return 20.0

    def intent(self, index: int) -> None:
        """Nobody here follows waypoints."""

    @property
    def history(self) -> tuple[int, ...]:
        return (*self._origin.history, *self.spells[:-1])[-MAX_SPELLS:]

    def population(self) -> Population:
        return structs.replace(self._origin, brains=tuple(self.brains), history=self.history)

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self.step()

    def step(self, controls: Controls | None = None) -> None:
        """A player fires by setting the `trigger` of the last of `fighters`."""
        self._steps += 1
        if self._steps <= 0:
            return
        if controls and not (self.terms.strategy or self.fighters["wrecked_s"][-1]):
            self.world.control(self.you, controls)
        self.world.step()
        if self._steps % STEPS_PER_TICK:
            return
        if self.world.contacts:
            self._ram()
        for driver in self._drivers:
            driver()
        if count := self._referee():
            for event in self._events[:count].tolist():
                self.befall(event)
        if self._steps % (SPELL_S * STEPS_PER_SECOND) == 0:
            self.spells.append(0)

    def befall(self, event: Event) -> None:
        """Sees everything that happens."""
        kind, car, _, _, other = event
        if kind == PICKED_UP:
            self._drop_can(other)
        if kind == PICKED_UP or (kind == HIT and car == self.you):
            self.spells[-1] += 1
        elif kind == CLEARED:
            if car != self.you and not self.terms.frozen:
                child = successor(self.game, self.terms.selection, self.brains, self.fighters[:-1], self._breeding)
                self.brains[car] = child or self.brains[car]
            self._enter(car)
            self.befall((BORN, car, float(self.cars["x"][car]), float(self.cars["y"][car]), car))

    def _ram(self) -> None:
        for first, second, closing_ms in self.world.contacts:
            enemy = min(first, second)
            if self.you in (first, second) and closing_ms > RAM_MS and self.fighters["age_s"][enemy] > SHIELD_S:
                own, other, fighter = self.cars[-1], self.cars[enemy], self.fighters[enemy]
                ahead = (other.x - own.x) * own.cos + (other.y - own.y) * own.sin
                fighter.damage = 1.0 if ahead > NOSE_M else fighter.damage
        self.world.contacts.clear()

    def _enter(self, i: int) -> None:
        """Scavengers leave their base, hunters come in at the player, and the player returns where it is quietest."""
        spots, rng = self.lot.spots, self._placing
        places = self.cars["x"] + 1j * self.cars["y"]
        room_m = np.abs(spots[:, None] - places[self.cars["active"]]).min(axis=1)
        if i == self.you:
            merit, facing = room_m, -spots
        elif self.game == "hunters" and self._steps <= 0:  # not a whole field at once, though
            merit = rng.random(len(spots)) + (np.abs(spots - places[-1]) > BIRTH_DISTANCE_M)
            facing = np.exp(1j * rng.uniform(0, cmath.tau, len(spots)))
        elif self.game == "hunters":
            facing = places[-1] - spots
            merit = rng.random(len(spots)) + (np.abs(np.abs(facing) - BIRTH_DISTANCE_M) < BIRTH_BAND_M)
        else:
            merit, facing = rng.random(len(spots)) - np.abs(spots) / BASE_M, spots
        k = (merit + 100 * (room_m > ROOM_M)).argmax()
        angle = cmath.phase(facing[k]) + rng.uniform(-BIRTH_TURN_RAD, BIRTH_TURN_RAD)
        self.world.start(i, 0.0)
        self.world.place(i, spots[k].real, spots[k].imag, angle, BIRTH_MS)
        self._equip(i)
        if i != self.you:
            brain, score = self.brains[i], self.scores[i]
            SPECIES[self.game].wire(self.minds, i, np.array(brain.genes))
            score.entrant = replace(score.entrant, livery=FAMILY_LIVERIES[brain.family % len(FAMILY_LIVERIES)])

    def _equip(self, i: int) -> None:
        """The first cars' tanks differ widely, or they would all run dry at once."""
        fighter, kit = self.fighters[i], self.kits[int(i == self.you)]
        self.fighters[i : i + 1].view(np.uint8)[:] = 0
        fill = self._placing.uniform(0.75, 1.25 if self._steps > 0 else FULLEST)
        fighter.tank_s, fighter.rounds = kit.tank_s * fill, kit.magazine
        self.shots["left_s"][self.shots["owner"] == i] = 0
        self.shots["target"][self.shots["target"] == i] = -1

    def _drop_can(self, k: int) -> None:
        """Anywhere outside the base."""
        spots, rng = self.lot.spots, self._placing
        spot = rng.choice(spots[np.abs(spots) > 2 * BASE_M]) + complex(*rng.uniform(-1.5, 1.5, 2))
        self.cans[k] = spot.real, spot.imag


def minute_scores(match: Match) -> list[float]:
    """The population's score in each minute so far. A last part of a minute is scaled up to a whole one."""
    spells = 60 // SPELL_S
    starts = [start for start in range(0, len(match.spells), spells) if match.time_s - start * SPELL_S > DT / 2]
    return [round(sum(match.spells[s : s + spells]) * 60 / min(match.time_s - s * SPELL_S, 60), 2) for s in starts]
