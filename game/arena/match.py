"""A player and a population in a lot, for as long as it is stepped. Every wreck comes back."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from ai.arena.hunters import drive_hunters
from ai.arena.motor import ease_throttles
from ai.arena.population import (
    DEFAULT_ENEMIES,
    DEFAULT_LOT,
    MAX_SPELLS,
    SPECIES,
    SPELL_S,
    Game,
    Population,
    Selection,
    starting_brains,
    successor,
)
from ai.arena.scavengers import drive_scavengers
from ai.arena.scripted import STRATEGIES, drive_script
from ai.arena.state import NOBODY, STEPS_PER_TICK, Can, Fighter, Gunshot
from assets.records import zeros
from game.arena.lot import BASE_M
from game.arena.lots import lot_named
from game.arena.referee import CLEARED, HIT, KIT, MOST_TANKS, PICKED_UP, SHIELD_S, EventRecord, Kit, referee
from game.liveries import PAINTS, scheme_of
from game.race.events import Event
from game.race.plan import ENDLESS, Entrant, LocalPlayer
from game.race.race import Controller
from game.race.state import SteppedRace
from game.storage.identity import DEFAULT_IDENTITY, Identity
from physics.compiling.jit import bind
from physics.specs import CarModel
from physics.units import DT, STEPS_PER_SECOND
from physics.world import World

PLAYER_KIT = Kit(harm=1 / 75, size_m=1.9, magazine=8, rounds_per_s=2.5, reload_s=0.16, shot_ms=85, range_m=48)
ENEMY_KITS: dict[Game, Kit] = {
    "hunters": Kit(harm=0.5, size_m=2.0, tank_s=7, refill_s=14, magazine=6, reload_s=0.16, shot_ms=52, range_m=60),
    "scavengers": Kit(harm=1.0, size_m=1.9, tank_s=12, refill_s=4),
}
_PLAYER_SHOTS = 6  # the most of the player's shots that can be in flight at once
_SHOTS_PER_HUNTER = 4

CANS = 12
_CANS_BEYOND_M = 2 * BASE_M  # cans lie at least this far from the middle of the lot
_CAN_SCATTER_M = 1.5  # the most by which a can lies east, west, north or south of its spot

RAM_MS = 7.0  # an enemy that meets the player's nose at this closing speed is wrecked
NOSE_M = 1.5  # an enemy meets the nose if its centre is this far ahead of the player's

# How a car enters the lot.
START = (-54.0, 0.0, 0.0)  # the player's first x, y and angle
ROOM_M = 5.0  # a new car is this far from every other car, if any spot has so much room
_ROOM_MERIT = 100  # having that room outweighs all else about a spot
BIRTH_MS = 4.0
BIRTH_TURN_RAD = 0.5  # the most by which a new car's heading varies
BIRTH_DISTANCE_M = 36.0  # how far from the player a hunter appears
BIRTH_BAND_M = 12.0  # the most by which that distance varies
_LEAST_FILL, _MOST_FILL = 0.75, 1.25  # a new car's fuel, as a share of its kit's tank

FAMILY_LIVERIES = (2, 3, 5, 6, 7, 8, 10)
"""No reds, which are for cans and hostile shots, and no orange, which is too like a yellow player."""
_LEAST_UNLIKE = 100  # the least distance, in red, green and blue, from a family's colour to the player's


class MatchEvent(NamedTuple):
    """A copy of an `EventRecord`, which the referee will write over, with the points that the event earned."""

    kind: int
    car: int
    x: float
    y: float
    other: int
    points: int = 0


@dataclass(frozen=True)
class MatchTerms:
    enemies: int = DEFAULT_ENEMIES
    selection: Selection = "survival"
    seed: int = 0
    frozen: bool = False
    """A wreck comes back as usual, but with the brain that it had."""
    strategy: str | None = None
    """One of `STRATEGIES`, if a script drives the player's car."""
    lot: str = DEFAULT_LOT
    identity: Identity = DEFAULT_IDENTITY


class Match(SteppedRace):
    fastest_ms = 20.0  # about the most that a car reaches in a lot

    def __init__(self, population: Population, model: CarModel, terms: MatchTerms, countdown_s: int = 0) -> None:
        count = terms.enemies
        self.game = population.game
        self.terms = terms
        self.lot = lot_named(terms.lot)
        self.world = World(self.lot, model, count + 1, traffic=True)
        super().__init__(self.lot, _entrants(self.game, count, model, terms.identity), ENDLESS, self.world.cars)
        self.you = count
        """The player's car, which comes after the enemies."""
        self.brains = starting_brains(population, count)
        self.minds = np.zeros(count, SPECIES[self.game].brain)
        """The working state of each of `brains`."""
        self.controller: Controller | None = None
        """Drives the player's car, unless a script does."""
        hunters = self.game == "hunters"
        self.fighters = zeros(Fighter, count + 1)
        self.shots = zeros(Gunshot, _PLAYER_SHOTS + (_SHOTS_PER_HUNTER * count if hunters else 0))
        self.cans = zeros(Can, 0 if hunters else CANS)
        self.spells = [0]
        """The population's score in each `SPELL_S`: hits on the player, or cans. The last is still running."""
        self._first_population = population
        self._liveries = _liveries_unlike(terms.identity.paint)
        self._steps = -countdown_s * STEPS_PER_SECOND
        # Breeding has its own stream, so that a frozen match starts just as an evolving one does.
        self._placing_rng, self._breeding_rng = np.random.default_rng(terms.seed).spawn(2)

        self._events = zeros(EventRecord, len(self.shots) + count + 1)
        self._pilots = self._bind_pilots()
        kits = np.array([ENEMY_KITS[self.game], PLAYER_KIT], KIT)
        self._referee = bind(
            referee, self.world.cars, self.fighters, kits, self.shots, self.cans, self._events, self.lot.ground
        )
        self._set_out()

    def _bind_pilots(self) -> list[Callable[[], Any]]:
        """The kernels that work the controls: the enemies', and the scripted player's if there is one."""
        cars = self.world.cars
        if self.game == "hunters":
            pilots = [bind(drive_hunters, cars, self.fighters, self.minds, self.lot.ground)]
        else:
            pilots = [bind(drive_scavengers, cars, self.fighters, self.minds, self.cans, self.shots)]
        if self.terms.strategy:
            strategy = STRATEGIES.index(self.terms.strategy)
            pilots.append(bind(drive_script, cars, self.fighters, strategy, self.lot.line, self.lot.ground))
        driven = len(cars) if self.terms.strategy else self.you
        return [*pilots, bind(ease_throttles, cars, self.world.specs, driven)]

    def _set_out(self) -> None:
        self.world.start(self.you, 0.0)
        self.world.place(self.you, *START)
        self._equip(self.you)
        for enemy in range(self.terms.enemies):
            self._enter(enemy)
        for can in range(len(self.cans)):
            self._drop_can(can)

    @property
    def time_s(self) -> float:
        return self._steps * DT

    def intent(self, index: int) -> None:
        """Nobody here follows waypoints."""

    @property
    def history(self) -> tuple[int, ...]:
        return (*self._first_population.history, *self.spells[:-1])[-MAX_SPELLS:]

    def population(self) -> Population:
        """The brains in the lot, and then the population's brains for which the lot had no place."""
        resting = self._first_population.brains[len(self.brains) :]
        return structs.replace(self._first_population, brains=(*self.brains, *resting), history=self.history)

    @property
    def last_tick_s(self) -> float:
        """When the shots last moved."""
        return self.time_s - self._steps % STEPS_PER_TICK * DT

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds * STEPS_PER_SECOND)):
            self.step()

    def step(self) -> list[Event]:
        """A player fires by setting the `trigger` of the last of `fighters`. A wreck takes no controls.

        The list is always empty: a match has none of a race's events, and gives its own to `handle_event`.
        """
        if self.controller and not self.terms.strategy and self.fighters["wrecked_s"][self.you] == 0:
            self.controller.drive()
        self._steps += 1
        if self._steps > 0:
            self.world.step()
            if self._steps % STEPS_PER_TICK == 0:
                self._tick()
        return []

    def _tick(self) -> None:
        if self.world.contacts:
            self._wreck_rammed_enemies()
        for pilot in self._pilots:
            pilot()
        if count := self._referee():
            for fields in self._events[:count].tolist():
                self.handle_event(MatchEvent(*fields))
        if self._steps % (SPELL_S * STEPS_PER_SECOND) == 0:
            self.spells.append(0)

    def handle_event(self, event: MatchEvent) -> None:
        """Called for everything that happens, in order."""
        if event.kind == PICKED_UP:
            self.spells[-1] += 1
            self._drop_can(event.other)
        elif event.kind == HIT and event.car == self.you:
            self.spells[-1] += 1
        elif event.kind == CLEARED:
            self._bring_back(event.car)

    def _bring_back(self, i: int) -> None:
        """A wreck returns as a new car and, if it is an enemy, with a child of the living for a brain."""
        if i != self.you and not self.terms.frozen:
            child = successor(self.game, self.terms.selection, self.brains, self.fighters[:-1], self._breeding_rng)
            self.brains[i] = child or self.brains[i]
        self._enter(i)

    def _wreck_rammed_enemies(self) -> None:
        player = self.world.cars[self.you]
        for first, second, closing_ms in self.world.contacts:
            if self.you not in (first, second) or closing_ms <= RAM_MS:
                continue
            enemy = min(first, second)
            car = self.world.cars[enemy]
            ahead_m = (car.x - player.x) * player.cos + (car.y - player.y) * player.sin
            if ahead_m > NOSE_M and self.fighters[enemy].age_s > SHIELD_S:
                self.fighters[enemy].damage = 1.0
        self.world.contacts.clear()

    def _enter(self, i: int) -> None:
        spot, heading = self._entry(i)
        angle = cmath.phase(heading) + self._placing_rng.uniform(-BIRTH_TURN_RAD, BIRTH_TURN_RAD)
        self.world.start(i, 0.0)
        self.world.place(i, spot.real, spot.imag, angle, BIRTH_MS)
        self._equip(i)
        if i != self.you:
            brain = self.brains[i]
            SPECIES[self.game].wire(self.minds, i, np.array(brain.genes))
            livery = self._liveries[brain.family % len(self._liveries)]
            self.scores[i].entrant = structs.replace(self.scores[i].entrant, livery=livery)

    def _entry(self, i: int) -> tuple[complex, complex]:
        """The spot with the most merit for a car to enter at, and the way that it faces, both as x + iy."""
        spots = self.lot.spots
        rng = self._placing_rng
        places = self.cars["x"] + 1j * self.cars["y"]
        room_m = np.abs(spots[:, None] - places[self.cars["active"]]).min(axis=1)
        to_player = places[self.you] - spots
        if i == self.you:  # where it is quietest, facing the middle
            merit = room_m
            headings = -spots
        elif self.game == "scavengers":  # on their base, or beside it if it is full, facing out
            merit = rng.random(len(spots)) - np.abs(spots) / BASE_M + np.where(np.abs(spots) < BASE_M, 1, 0)
            headings = spots
        elif self._steps <= 0:  # the first hunters are far off and face any way, or all would attack at once
            merit = rng.random(len(spots)) + np.where(np.abs(to_player) > BIRTH_DISTANCE_M, 1, 0)
            headings = np.exp(1j * rng.uniform(0, cmath.tau, len(spots)))
        else:  # later hunters come in at the player
            in_band = np.abs(np.abs(to_player) - BIRTH_DISTANCE_M) < BIRTH_BAND_M
            merit = rng.random(len(spots)) + np.where(in_band, 1, 0)
            headings = to_player
        best = (merit + np.where(room_m > ROOM_M, _ROOM_MERIT, 0)).argmax()
        return spots[best], headings[best]

    def _equip(self, i: int) -> None:
        """Make fighter `i` new, and forget the shots of its last life and those aimed at it."""
        kit = PLAYER_KIT if i == self.you else ENEMY_KITS[self.game]
        # The first cars' tanks differ widely, or they would all run dry at once.
        most_fill = _MOST_FILL if self._steps > 0 else MOST_TANKS
        self.fighters[i] = 0
        fighter = self.fighters[i]
        fighter.tank_s = kit.tank_s * self._placing_rng.uniform(_LEAST_FILL, most_fill)
        fighter.rounds = kit.magazine
        self.shots["left_s"][self.shots["owner"] == i] = 0
        self.shots["target"][self.shots["target"] == i] = NOBODY

    def _drop_can(self, can: int) -> None:
        """Put a can at a random spot well outside the scavengers' base."""
        spots = self.lot.spots
        spot = self._placing_rng.choice(spots[np.abs(spots) > _CANS_BEYOND_M])
        spot += complex(*self._placing_rng.uniform(-_CAN_SCATTER_M, _CAN_SCATTER_M, 2))
        self.cans[can] = spot.real, spot.imag


def _liveries_unlike(paint: str) -> list[int]:
    """The families' liveries, less any that could be taken for the player's."""
    return [each for each in FAMILY_LIVERIES if math.dist(scheme_of(each).colour, PAINTS[paint]) > _LEAST_UNLIKE]


def _entrants(game: Game, enemies: int, model: CarModel, player: Identity) -> list[Entrant]:
    title = game.removesuffix("s").title()
    entrants = [Entrant(f"{title} {i + 1}", 0, model) for i in range(enemies)]
    return [*entrants, Entrant(player.name, player.livery, model, LocalPlayer())]


def minute_scores(match: Match) -> list[float]:
    """The population's score in each minute so far. A last part of a minute is scaled up to a whole one."""
    spells_per_minute = 60 // SPELL_S
    scores = []
    for first in range(0, len(match.spells), spells_per_minute):
        played_s = min(match.time_s - first * SPELL_S, 60)
        if played_s > DT / 2:
            scores.append(round(sum(match.spells[first : first + spells_per_minute]) * 60 / played_s, 2))
    return scores
