"""What cars leave behind them in a picture: tyre marks, smoke, spray, dust, sparks and wreckage."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pygame

from assets.records import zeros_2d
from game.art.drifts import draw_drifts, paint_drifts
from game.art.ground import GroundArt
from game.art.lighting import ambient_of
from game.art.loose import LooseKind, draw_loose
from game.art.particles import Particles
from game.art.view import View
from game.drawing.dust import FAINTEST, dust_in_view
from game.drawing.touches import Moment
from game.drawing.wreckage import Wreckage
from game.race.live import MOST_CATCH_UP_S, Footage
from game.race.replays.playback import Playback
from physics.records import REAR_LEFT
from tracks.surfaces import Surface

BURSTS_PER_S = 60
"""How often a sliding wheel may raise a puff, and a scraping car throw sparks, whatever the frame rate."""

# A tyre's trace grows from nothing to full strength between these sliding speeds.
SKID_FROM_MS = 2.6
SKID_FULL_MS = 8.0

# The rear wheels throw up loose ground even when they only roll.
_REAR_WHEELS = (0, 0, 1, 1)
_THROWN_FULL_MS = 90  # the speed at which that would leave a trace of full strength, but for the next limit
_MOST_THROWN = 0.25
_LEAST_THROWN = 0.1

_FULL_SPRAY_MS, _LEAST_SPRAY = 24.0, 0.15  # the speed at which a puddle gives the most spray
_BURSTS_PER_SPRAY = 3
_FULL_DUST_MS = 45.0  # the speed at which the thickest dust gives the densest cloud
_SMOKELESS_WATER = 0.25  # a tyre raises no smoke or dust in this much water

HARDEST_IMPACT_MS = 14.0
"""An impact this hard gives the most sparks, flash and shake. A wall that is met at 60 mph and 30° gives more."""
_KNOCK_MS = 0.6  # a lighter impact than this gives sparks only if the car is scraping along a barrier
_SCRAPING_FROM_MS = 6.0
_FLASH_FROM_MS = 3.0
_MOST_IMPACT_PUFFS = 7
_SOUNDS = {LooseKind.FALLEN_CONE: "cone", LooseKind.TYRE: "tyre"}

HARDEST_LANDING_M = 0.6
"""A jump this high ends in the most dust and shake."""
_LANDING_JOLT = 0.45  # the hardest landing's jolt, as a share of the hardest impact's
_MOST_LANDING_PUFFS = 4  # from each wheel

_RESET_M = 3  # a wheel that moves this much further than its speed explains was reset, and leaves no trace
_TRACE_MARGIN_M = 12  # traces are left this far outside the view
_SPRAY_MARGIN_M = 5
_SEEK_S = 1.0  # the race's clock moves this far in one frame only when a replay or a race skips
_AIRBORNE_FROM_M = 0.08  # a car's body rises this far on its springs alone


class Traces:
    """Draws the traces of a race, which it only reads. Call `use_art` before anything else."""

    def __init__(self, live: Footage) -> None:
        self.heights_m = _heights_m(live.race.cars)
        """Each car's height above the ground."""
        self.sounds: list[tuple[str, tuple[float, float]]] = []
        self.shows_crashes = True
        """Whether a hit gives a flash and leaves wreckage, as well as sparks."""
        self._live = live
        self._time_s = live.race.time_s
        self._now = zeros_2d(Moment, 1, len(live.race.cars))
        self._views: Sequence[View] = ()
        self._wheels_before = self._wheel_positions()
        self._bursts_due = 0.5  # half way, so that frames at the rate of the bursts have one each
        self._unsparked_ms = np.zeros(len(live.race.cars))  # each car's hardest impact since the last burst
        self._highest_m = np.zeros(len(self.heights_m))  # the greatest height of each car's jump so far
        self._sprays = 0

    def use_art(self, ground: GroundArt, sprite_px_per_m: float) -> None:
        """The ground that takes the marks, and the zoom that sprites are painted at."""
        self._ground = ground
        self.particles = Particles(sprite_px_per_m, ambient_of(self._live.race.light))
        _ = self._wreckage  # build it now: that reads through a whole replay, which no frame should wait for
        if self._live.race.dust:
            paint_drifts()

    def update(self, views: Sequence[View], dt: float, rate: float) -> np.ndarray:
        """Returns how hard each car was jolted, from 0 to 1. `rate` is how fast the race's time passes."""
        self._views = views
        self.heights_m = _heights_m(self._live.race.cars)
        jolts = np.zeros(len(self.heights_m))
        self._follow_clock()
        if dt * rate:
            raced_s = min(dt, MOST_CATCH_UP_S) * rate
            self._bursts_due += raced_s * BURSTS_PER_S
            bursts = int(self._bursts_due)
            self._bursts_due -= bursts
            self._leave_traces(raced_s, bursts)
            self._throw_spray_or_dust(bursts)
            self._feel_impacts(bursts, jolts)
            self._feel_landings(jolts)
            self.particles.update(dt * rate)
        return jolts

    def draw_on_ground(self, surface: pygame.Surface, view: View, subject: int) -> None:
        """Draw the dust and wreckage on the ground round the car `subject`. Call it before the ground is lit."""
        draw_drifts(surface, view, dust_in_view(self._live.race, subject, view))
        draw_loose(surface, view, self._wreckage.lying(self._time_s, view))

    def draw_under_cars(self, surface: pygame.Surface, view: View) -> None:
        self.particles.draw_puffs(surface, view)

    def draw_over_cars(self, surface: pygame.Surface, view: View) -> None:
        draw_loose(surface, view, self._wreckage.flying(self._time_s), ambient_of(self._live.race.light))
        self.particles.draw_sparks(surface, view)

    @cached_property
    def _wreckage(self) -> Wreckage:
        live = self._live
        return Wreckage(live.race, self._ground.dressing, live.replay if isinstance(live, Playback) else None)

    def _follow_clock(self) -> None:
        """Bring the wreckage to the race's time. Going back wipes the tyre marks, and any seek clears the air."""
        live = self._live
        before_s, self._time_s = self._time_s, live.race.time_s
        for name in ("x", "y", "angle", "vx", "vy"):
            self._now[name] = live.race.cars[name]
        self._now["time_s"], self._now["impact_ms"] = self._time_s, live.hardest_impacts
        if self.shows_crashes and self._time_s > before_s and not isinstance(live, Playback):
            self._wreckage.watch(self._now)
        if self._time_s < before_s:
            self._ground.wipe_marks()
        if 0 <= self._time_s - before_s < _SEEK_S:
            thrown = self._wreckage.thrown(before_s, self._time_s)
            self.sounds = [(_SOUNDS[look.kind], (x, y)) for look, x, y, *_ in thrown if look.kind in _SOUNDS]
        else:
            self.sounds = []
            self.particles.clear()

    def _wheel_positions(self) -> np.ndarray:
        """[car, wheel, x and y]"""
        wheels = self._live.race.cars["wheels"]
        return np.stack([wheels["x"], wheels["y"]], axis=-1)

    def _leave_traces(self, raced_s: float, bursts: int) -> None:
        """Tyre marks and dust, from where each wheel was on the last frame to where it is."""
        cars = self._live.race.cars
        surfaces = cars["wheels"]["surface"]
        positions = self._wheel_positions()
        strengths = _trace_strengths(cars)
        for car, wheel in np.argwhere(strengths > 0).tolist():
            x0, y0 = self._wheels_before[car, wheel].tolist()
            x1, y1 = positions[car, wheel].tolist()
            if not any(view.sees(x1, y1, _TRACE_MARGIN_M) for view in self._views):
                continue
            vx, vy = cars["vx"].item(car), cars["vy"].item(car)
            if math.hypot(x1 - x0, y1 - y0) < _RESET_M + math.hypot(vx, vy) * raced_s:
                surface = Surface(surfaces[car, wheel])
                strength = float(strengths[car, wheel])
                self._ground.mark(x0, y0, x1, y1, surface, strength)
                for burst in range(bursts if cars["water"].item(car) < _SMOKELESS_WATER else 0):
                    back = burst / bursts  # the share of the way to where the wheel was
                    self.particles.emit(surface, x1 + back * (x0 - x1), y1 + back * (y0 - y1), vx, vy, strength)
        self._wheels_before = positions

    def _throw_spray_or_dust(self, bursts: int) -> None:
        """Each car throws up the water or dust that it is driving in, so a cloud shows which cars are short of grip."""
        race = self._live.race
        cars = race.cars
        if race.sky:
            self._throw(cars["water"] * cars["speed_ms"] / _FULL_SPRAY_MS, bursts)
        elif race.dust:
            thickness = race.dust.thickness(cars["lap"]["distance_m"])
            if thickness.max() > FAINTEST:
                strengths = thickness * (thickness > FAINTEST) * cars["speed_ms"] / _FULL_DUST_MS
                self._throw(strengths, bursts, Surface.SNOW if self._wreckage.has_snow_banks else Surface.DIRT)

    def _throw(self, shares: np.ndarray, bursts: int, dust: Surface | None = None) -> None:
        """Throw puffs from each car's two rear wheels in turn. `shares` has each car's share of the densest cloud."""
        cars = self._live.race.cars
        strengths = np.minimum(shares, 1) * (cars["support_n"] > 0)
        for _ in range(bursts):
            self._sprays += 1
            turn, waiting = divmod(self._sprays, _BURSTS_PER_SPRAY)
            for car in np.flatnonzero(strengths > _LEAST_SPRAY).tolist():
                if car % _BURSTS_PER_SPRAY != waiting:
                    continue
                x, y = self._wheels_before[car, REAR_LEFT + turn % 2].tolist()
                if any(view.sees(x, y, _SPRAY_MARGIN_M) for view in self._views):
                    vx, vy = cars["vx"].item(car), cars["vy"].item(car)
                    self.particles.spray(x, y, vx, vy, strengths.item(car), dust)

    def _feel_impacts(self, bursts: int, jolts: np.ndarray) -> None:
        """An impact between two bursts is felt at the later one."""
        impacts_ms = np.maximum(self._unsparked_ms, self._live.hardest_impacts, out=self._unsparked_ms)
        if not bursts:
            return
        for car in np.flatnonzero(impacts_ms).tolist():
            jolts[car] = self._show_impact(car, impacts_ms.item(car))
        impacts_ms[:] = 0

    def _show_impact(self, index: int, impact_ms: float) -> float:
        """Sparks, a flash and smoke, at the point of contact. Returns the car's jolt."""
        car = self._now[0, index]
        touch = self._wreckage.touch(self._now[0], index)
        x, y, velocity = touch.place.real, touch.place.imag, complex(car.vx, car.vy)
        strength = min(impact_ms / HARDEST_IMPACT_MS, 1.0)
        if impact_ms < _KNOCK_MS and not (touch.is_solid and abs(velocity) > _SCRAPING_FROM_MS):
            return 0.0
        is_snow = touch.is_solid and self._wreckage.has_snow_banks
        for _ in range(round(strength * _MOST_IMPACT_PUFFS) + is_snow):
            self.particles.emit(Surface.SNOW if is_snow else Surface.TARMAC, x, y, car.vx / 2, car.vy / 2, 0.5)
        if not is_snow:
            self.particles.sparks(x, y, strength, touch.away, velocity)
            if self.shows_crashes and impact_ms > _FLASH_FROM_MS:
                self.particles.flash(x, y, strength)
        return strength

    def _feel_landings(self, jolts: np.ndarray) -> None:
        for index in np.flatnonzero((self._highest_m > 0) & (self.heights_m == 0)).tolist():
            strength = min(self._highest_m[index] / HARDEST_LANDING_M, 1.0)
            car = self._live.race.cars[index]
            for x, y, surface in car["wheels"][["x", "y", "surface"]].tolist() * round(strength * _MOST_LANDING_PUFFS):
                self.particles.emit(surface, x, y, car.vx, car.vy, 1.0)
            jolts[index] = max(jolts[index], _LANDING_JOLT * strength)
        self._highest_m = np.where(self.heights_m > 0, np.maximum(self._highest_m, self.heights_m), 0)


def _heights_m(cars: np.ndarray) -> np.ndarray:
    """Each car's height above the ground. It is zero for a car that is only up on its springs."""
    return np.maximum(cars["z"] - cars["wheels"]["ground_m"].mean(axis=1) - _AIRBORNE_FROM_M, 0)


def _trace_strengths(cars: np.ndarray) -> np.ndarray:
    """How strong a mark and how much dust each wheel leaves, from 0 to 1, as [car, wheel]."""
    wheels = cars["wheels"]
    sliding = np.clip((wheels["skid_ms"] - SKID_FROM_MS) / (SKID_FULL_MS - SKID_FROM_MS), 0, 1)
    rolling = np.minimum(cars["speed_ms"] / _THROWN_FULL_MS, _MOST_THROWN)
    thrown = wheels["ground"]["looseness"] * rolling[:, None] * _REAR_WHEELS
    thrown[thrown <= _LEAST_THROWN] = 0
    return np.where(wheels["load_n"] > 0, np.maximum(sliding, thrown), 0)
