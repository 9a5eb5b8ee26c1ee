"""A race as a picture: ground, tyre marks, dust and cars, through the camera."""

import math
import weakref
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.lighting import Lighting, ambient_of
from game.art.particles import Particles
from game.art.rain import draw_rain
from game.art.view import View
from game.drawing.camera import LivingCamera, RaceCamera, Shake, steady_zoom
from game.drawing.dust import dust_in_view
from game.race.live import MOST_CATCH_UP_S, Footage
from game.race.state import RaceState
from game.storage.preferences import Zoom
from physics.records import REAR_LEFT
from tracks.surfaces import Surface

SKETCHING_BUDGET_S = 0.025
"""The most that a pane spends on ground that is not painted yet, as after its camera has jumped."""
SURVEYED_SAMPLES = 1200
"""This much of the road from the start line is sketched before a race. It takes about half a second."""
GHOST_OPACITY = 145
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
_SMOKELESS_WATER = 0.25  # a tyre raises no smoke or dust in this much water

# Sparks grow from none to the most between these speeds of impact.
SPARKS_FROM_MS = 0.6
SPARKS_FULL_MS = 6.0

HARDEST_LANDING_M = 0.6
"""A jump this high ends in the most dust and shake."""
_MOST_LANDING_PUFFS = 4  # from each wheel

_RESET_M = 3  # a wheel that moves this much further than its speed explains was reset, and leaves no trace
_TRACE_MARGIN_M = 12  # traces are left this far outside the view
_CAR_MARGIN_M = 5  # a car this far outside the view may still show in it
_AIRBORNE_FROM_M = 0.08  # a car's body rises this far on its springs alone
_BRAKE_LIGHTS_FROM = 0.05  # share of full braking

F = TypeVar("F", bound=Footage)


class Scene(Generic[F]):
    """Follows the car `subject`. Each of the `others` has a pane of `size` too, and they share all of their art.

    With a `zoom` and one pane, it has a `LivingCamera`. A scene is slow to make, as it paints its whole first picture.
    """

    _on_show: ClassVar["weakref.ref[Scene[Any]] | None"] = None
    """Each scene has ground of its own, since the next is made on another thread while this one is drawn."""

    def __init__(self, live: F, size: tuple[int, int], subject: int, *others: int, zoom: Zoom | None = None) -> None:
        self.live = live
        self.subjects = [subject, *others]
        self.frame_s = 0.0
        """The time between the last two frames, for whatever eases into place as it is drawn."""
        self._wheels_before = self._wheel_positions()
        self._bursts_due = 0.5  # half way, so that frames at the rate of the bursts have one each
        self._unsparked_ms = np.zeros(len(live.race.cars))  # each car's hardest impact since the last burst
        self._zoom_choice = zoom
        self._shakes = [Shake() for _ in self.subjects]
        self._may_shake = False
        self._heights_m = _heights_m(live.race.cars)
        self._highest_m = np.zeros(len(self._heights_m))  # of each car's jump so far
        race = live.race
        self._lighting = Lighting(race.venue, race.light) if race.sky or race.light != "day" else None
        self._sprays = 0
        self._make_cameras(size)
        shown = Scene._on_show and Scene._on_show()
        self._make_art(inherited=shown._ground if shown else None)
        if isinstance(self._cameras[0], LivingCamera):  # which is close, and so meets new ground fast
            self._ground.survey(self.view, live.race.track.line[:SURVEYED_SAMPLES])
        for view in self.views:
            self._ground.prepare(view)

    @property
    def subject(self) -> int:
        return self.subjects[0]

    @subject.setter
    def subject(self, index: int) -> None:
        self.subjects[0] = index

    @property
    def view(self) -> View:
        return self.views[0]

    def make_camera(self, size: tuple[int, int]) -> RaceCamera:
        race = self.live.race
        panes = len(self.subjects)
        if self._zoom_choice and panes == 1:
            return LivingCamera(race.track, size, self._zoom_choice)
        return RaceCamera(race.track, size, steady_zoom(race.fastest_ms, size, panes), panes)

    def make_ground(self, px_per_m: float) -> GroundArt:
        return GroundArt(self.live.race.venue, px_per_m)

    def set_cameras(self, zoom: Zoom, shake: bool, overlay: bool, covered_share: float) -> None:
        """A steady camera takes no notice of `zoom`, or of whether the overlay is on."""
        self._may_shake = shake
        for camera in self._cameras:
            camera.covered_share = covered_share
            if isinstance(camera, LivingCamera):
                self._zoom_choice = camera.zoom = zoom
                camera.shows_overlay = overlay

    def resize(self, size: tuple[int, int]) -> None:
        """At a new zoom, the old ground is shown scaled until the frames that follow have painted it again."""
        self._make_cameras(size)
        if self._cameras[0].px_per_m != self._ground.px_per_m:
            self._make_art(inherited=self._ground)

    def update(self, dt: float, rate: float = 1.0) -> None:
        """`rate` is how fast the race's time passes, in a replay."""
        self.frame_s = dt
        self._move_cameras(dt)
        self.note_ground()
        self._heights_m = _heights_m(self.live.race.cars)
        if dt * rate:
            raced_s = min(dt, MOST_CATCH_UP_S) * rate
            self._bursts_due += raced_s * BURSTS_PER_S
            bursts = int(self._bursts_due)
            self._bursts_due -= bursts
            self._leave_traces(raced_s, bursts)
            self._throw_spray(bursts)
            self._feel_impacts(bursts)
            self._feel_landings()
            self._particles.update(dt * rate)

    def note_ground(self) -> None:
        """Tiles are most of the game's memory, so the scene shown before keeps only those that it would resume with."""
        before = Scene._on_show and Scene._on_show()
        if before and before is not self:
            before._ground.keep_only_near(before.views)
        Scene._on_show = weakref.ref(self)

    def draw_ground(self, surface: pygame.Surface, pane: int = 0) -> None:
        if surface.size != self.view.size:
            self.resize(surface.size)
        if pane == 0:  # here and not in `update`, so that it goes on behind the pause menu
            self._ground.paint_ahead(self.views, self.frame_s)
        self._ground.draw_within(surface, self.views[pane], SKETCHING_BUDGET_S)
        self._light_ground(surface, self.views[pane])
        wisps = dust_in_view(self.live.race, self.subjects[pane], self.views[pane])
        self._particles.draw_dust(surface, self.views[pane], wisps)

    def _light_ground(self, surface: pygame.Surface, view: View) -> None:
        if not self._lighting:
            return
        race = self.live.race
        cars = np.column_stack([self.poses, race.cars["braking"]])[race.cars["active"]]
        wetness = race.sky.wetness(max(race.time_s, 0.0)) if race.sky else 0.0
        self._lighting.apply(surface, view, race.water.depths if race.water else None, wetness, cars)

    def draw_ghost(self, surface: pygame.Surface, livery: int, x: float, y: float, angle: float) -> None:
        """A car like the one that is followed, which can be seen through."""
        if not self.view.sees(x, y, _CAR_MARGIN_M):
            return
        side = math.ceil((self.live.race.models[self.subject].spec.chassis.length_m + 3) * self.view.px_per_m)
        image = pygame.Surface((side, side), pygame.SRCALPHA)
        close_up = View(x, y, self.view.px_per_m, image.size)
        self._car_art[self.subject].draw(image, close_up, livery, x, y, angle)
        image.fill((GHOST_OPACITY,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
        corner = pygame.Vector2(self.view.origin) - close_up.origin
        surface.blit(image, corner, special_flags=pygame.BLEND_PREMULTIPLIED)

    def draw_cars(self, surface: pygame.Surface, pane: int = 0) -> None:
        """Shadows, then dust, then the cars with the highest on top, what they pass under, and the rain."""
        race = self.live.race
        cars = race.cars
        view = self.views[pane]
        poses = self.poses.tolist()
        heights_m = self._heights_m.tolist()
        braking = (cars["braking"] > _BRAKE_LIGHTS_FROM).tolist()
        seen = [i for i, (x, y, _) in enumerate(poses) if view.sees(x, y, _CAR_MARGIN_M) and not race.scores[i].retired]
        seen.sort(key=lambda i: heights_m[i])
        for i in seen:
            x, y, angle = poses[i]
            self._car_art[i].draw_shadow(surface, view, x, y, angle, heights_m[i])
        self._particles.draw(surface, view)
        for i in seen:
            self._car_art[i].draw(
                surface,
                view,
                race.scores[i].entrant.livery,
                *poses[i],
                steer_rad=float(cars["steer_rad"][i]),
                braking=braking[i],
                damage=float(cars["damage"][i]),
                height_m=heights_m[i],
            )
        self._ground.draw_overhead(surface, view, ambient_of(race.light))
        if race.sky and (rain := race.sky.rain(race.time_s)):
            draw_rain(surface, view, race.time_s, rain)

    def _make_cameras(self, size: tuple[int, int]) -> None:
        self._cameras = [self.make_camera(size) for _ in self.subjects]
        self._move_cameras(0.0)

    def _make_art(self, inherited: GroundArt | None) -> None:
        camera = self._cameras[0]
        self._ground = self.make_ground(camera.px_per_m)
        if inherited:
            self._ground.inherit(inherited)
            if inherited.px_per_m != camera.px_per_m:  # stand-ins are of use only where the cameras look
                self._ground.keep_only_near(self.views)
        self._car_art = _art_of_each_car(self.live.race, camera.sprite_px_per_m)
        self._particles = Particles(camera.sprite_px_per_m, ambient_of(self.live.race.light))

    def _move_cameras(self, dt: float) -> None:
        self.poses = self.live.poses()
        self.views: list[View] = []
        cars = self.live.race.cars
        for camera, shake, subject in zip(self._cameras, self._shakes, self.subjects, strict=True):
            x, y, _ = self.poses[subject].tolist()
            vx, vy, station_m = (field.item(subject) for field in (cars["vx"], cars["vy"], cars["lap"]["station_m"]))
            self.views.append(shake.applied(camera.follow(x, y, vx, vy, station_m, dt), dt))

    def _wheel_positions(self) -> np.ndarray:
        """[car, wheel, x and y]"""
        wheels = self.live.race.cars["wheels"]
        return np.stack([wheels["x"], wheels["y"]], axis=-1)

    def _leave_traces(self, raced_s: float, bursts: int) -> None:
        """Tyre marks and dust, from where each wheel was on the last frame to where it is."""
        cars = self.live.race.cars
        surfaces = cars["wheels"]["surface"]
        positions = self._wheel_positions()
        strengths = _trace_strengths(cars)
        for car, wheel in np.argwhere(strengths > 0).tolist():
            x0, y0 = self._wheels_before[car, wheel].tolist()
            x1, y1 = positions[car, wheel].tolist()
            if not any(view.sees(x1, y1, _TRACE_MARGIN_M) for view in self.views):
                continue
            vx, vy = cars["vx"].item(car), cars["vy"].item(car)
            if math.hypot(x1 - x0, y1 - y0) < _RESET_M + math.hypot(vx, vy) * raced_s:
                surface = Surface(surfaces[car, wheel])
                strength = float(strengths[car, wheel])
                self._ground.mark(x0, y0, x1, y1, surface, strength)
                for burst in range(bursts if cars["water"].item(car) < _SMOKELESS_WATER else 0):
                    back = burst / bursts  # the share of the way to where the wheel was
                    self._particles.emit(surface, x1 + back * (x0 - x1), y1 + back * (y0 - y1), vx, vy, strength)
        self._wheels_before = positions

    def _throw_spray(self, bursts: int) -> None:
        """From each car's two rear wheels in turn."""
        cars = self.live.race.cars
        if not self.live.race.sky:
            return
        strengths = np.minimum(cars["water"] * cars["speed_ms"] / _FULL_SPRAY_MS, 1) * (cars["support_n"] > 0)
        for _ in range(bursts):
            self._sprays += 1
            turn, waiting = divmod(self._sprays, _BURSTS_PER_SPRAY)
            for car in np.flatnonzero(strengths > _LEAST_SPRAY).tolist():
                x, y = self._wheels_before[car, REAR_LEFT + turn % 2].tolist()
                if car % _BURSTS_PER_SPRAY == waiting and any(view.sees(x, y, _CAR_MARGIN_M) for view in self.views):
                    self._particles.spray(x, y, cars["vx"].item(car), cars["vy"].item(car), strengths.item(car))

    def _feel_impacts(self, bursts: int) -> None:
        """An impact between two bursts is felt at the later one."""
        cars = self.live.race.cars
        impacts_ms = np.maximum(self._unsparked_ms, self.live.hardest_impacts, out=self._unsparked_ms)
        if not bursts:
            return
        for car in np.flatnonzero(impacts_ms > SPARKS_FROM_MS).tolist():
            strength = min(impacts_ms[car] / SPARKS_FULL_MS, 1.0)
            self._particles.sparks(cars["x"][car], cars["y"][car], strength)
            self._jolt(car, strength)
        impacts_ms[:] = 0

    def _feel_landings(self) -> None:
        for index in np.flatnonzero((self._highest_m > 0) & (self._heights_m == 0)).tolist():
            strength = min(self._highest_m[index] / HARDEST_LANDING_M, 1.0)
            car = self.live.race.cars[index]
            for x, y, surface in car["wheels"][["x", "y", "surface"]].tolist() * round(strength * _MOST_LANDING_PUFFS):
                self._particles.emit(surface, x, y, car.vx, car.vy, 1.0)
            self._jolt(index, strength)
        self._highest_m = np.where(self._heights_m > 0, np.maximum(self._highest_m, self._heights_m), 0)

    def _jolt(self, car: int, strength: float) -> None:
        for shake, subject in zip(self._shakes, self.subjects, strict=True):
            if subject == car and self._may_shake:
                shake.jolt(strength)


def _heights_m(cars: np.ndarray) -> np.ndarray:
    """Each car's height above the ground. It is zero for a car that is only up on its springs."""
    return np.maximum(cars["z"] - cars["wheels"]["ground_m"].mean(axis=1) - _AIRBORNE_FROM_M, 0)


def _art_of_each_car(race: RaceState, px_per_m: float) -> list[CarArt]:
    """Cars of one model share their art."""
    art = {
        model: CarArt(model, px_per_m, {score.entrant.livery for score in race.class_standings(model)})
        for model in race.classes
    }
    return [art[model] for model in race.models]


def _trace_strengths(cars: np.ndarray) -> np.ndarray:
    """How strong a mark and how much dust each wheel leaves, from 0 to 1, as [car, wheel]."""
    wheels = cars["wheels"]
    sliding = np.clip((wheels["skid_ms"] - SKID_FROM_MS) / (SKID_FULL_MS - SKID_FROM_MS), 0, 1)
    rolling = np.minimum(cars["speed_ms"] / _THROWN_FULL_MS, _MOST_THROWN)
    thrown = wheels["ground"]["looseness"] * rolling[:, None] * _REAR_WHEELS
    thrown[thrown <= _LEAST_THROWN] = 0
    return np.where(wheels["load_n"] > 0, np.maximum(sliding, thrown), 0)
