"""A race as a picture: ground, tyre marks, dust and cars, through the camera."""

import math
import weakref
from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pygame

from game.art.cars import CarArt
from game.art.ground import GroundArt
from game.art.lighting import Lighting, ambient_of
from game.art.rain import draw_rain
from game.art.view import View
from game.drawing.camera import LivingCamera, RaceCamera, steady_zoom
from game.drawing.shake import Shake
from game.drawing.traces import Traces
from game.race.live import Footage
from game.race.state import RaceState
from game.storage.preferences import Zoom

SKETCHING_BUDGET_S = 0.025
"""The most that a pane spends on ground that is not painted yet, as after its camera has jumped."""
SURVEYED_SAMPLES = 1200
"""The ground beside this many samples of road from the start line is sketched before a race."""
GHOST_OPACITY = 145
_CAR_MARGIN_M = 5  # a car this far outside the view may still show in it
_BRAKE_LIGHTS_FROM = 0.05  # share of full braking

F = TypeVar("F", bound=Footage)
Framing = Callable[[View, np.ndarray, float], View]
"""Makes a view from the usual camera's, the cars' poses and the time since the last frame."""


class Scene(Generic[F]):
    """Follows the car `subject`. Each of the `others` has a pane of `size` too, and they share all of their art.

    With a `zoom` and one pane, it has a `LivingCamera`. A scene is slow to make, as it paints its whole first picture.
    """

    _on_show: ClassVar["weakref.ref[Scene[Any]] | None"] = None
    """The scene that was updated last.

    Each scene has its own ground, since the next scene is made on another thread while this one is drawn.
    """

    def __init__(self, live: F, size: tuple[int, int], subject: int, *others: int, zoom: Zoom | None = None) -> None:
        self.live = live
        self.subjects = [subject, *others]
        self.frame_s = 0.0
        """The time between the last two frames, for whatever eases into place as it is drawn."""
        self.framing: Framing | None = None
        """A function that replaces the usual camera's view, in a scene with one pane."""
        self.coming: list[View] = []
        """Where the camera will soon cut to, so that the ground there can be painted in time."""
        self._traces = Traces(live)
        self._zoom_choice = zoom
        self._shakes = [Shake() for _ in self.subjects]
        self._may_shake = False
        race = live.race
        self._lighting = Lighting(race.venue, race.light) if race.sky or race.light != "day" else None
        self._make_cameras(size)
        shown = Scene._on_show and Scene._on_show()
        self._make_art(inherited=shown._ground if shown else None)
        if isinstance(self._cameras[0], LivingCamera):  # this camera is close to the road, so it meets new ground fast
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

    @property
    def sounds(self) -> list[tuple[str, tuple[float, float]]]:
        """The effect and the place for each cone or tyre that was knocked in the last update."""
        return self._traces.sounds

    def make_camera(self, size: tuple[int, int]) -> RaceCamera:
        race = self.live.race
        panes = len(self.subjects)
        if self._zoom_choice and panes == 1:
            return LivingCamera(race.track, size, self._zoom_choice)
        return RaceCamera(race.track, size, steady_zoom(race.fastest_ms, size, panes))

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
        jolts = self._traces.update(self.views, dt, rate)
        if self._may_shake:
            for shake, subject in zip(self._shakes, self.subjects, strict=True):
                shake.jolt(jolts.item(subject))

    def note_ground(self) -> None:
        """Tiles are most of the game's memory, so the scene shown before keeps only those that it would resume with."""
        before = Scene._on_show and Scene._on_show()
        if before and before is not self:
            before._ground.keep_only_near(before.views)
        Scene._on_show = weakref.ref(self)

    def draw_ground(self, surface: pygame.Surface, pane: int = 0) -> None:
        if surface.size != self.view.size:
            self.resize(surface.size)
        if pane == 0:  # painting is ordered here and not in `update`, so that it goes on behind the pause menu
            self._ground.paint_ahead([*self.views, *self.coming], self.frame_s)
        self._ground.draw_within(surface, self.views[pane], SKETCHING_BUDGET_S)
        self._traces.draw_on_ground(surface, self.views[pane], self.subjects[pane])
        self._light_ground(surface, self.views[pane])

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
        """Shadows, then smoke, the cars with the highest on top, sparks, what they pass under, and the rain."""
        race = self.live.race
        cars = race.cars
        view = self.views[pane]
        poses = self.poses.tolist()
        heights_m = self._traces.heights_m.tolist()
        braking = (cars["braking"] > _BRAKE_LIGHTS_FROM).tolist()
        seen = [i for i, (x, y, _) in enumerate(poses) if view.sees(x, y, _CAR_MARGIN_M) and not race.scores[i].retired]
        seen.sort(key=lambda i: heights_m[i])
        for i in seen:
            x, y, angle = poses[i]
            self._car_art[i].draw_shadow(surface, view, x, y, angle, heights_m[i])
        self._traces.draw_under_cars(surface, view)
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
        self._traces.draw_over_cars(surface, view)
        self._ground.draw_overhead(surface, view, ambient_of(race.light))
        if race.rain:
            draw_rain(surface, view, race.time_s, race.rain)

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
        self._traces.use_art(self._ground, camera.sprite_px_per_m)

    def _move_cameras(self, dt: float) -> None:
        self.poses = self.live.poses()
        self.views: list[View] = []
        cars = self.live.race.cars
        for camera, shake, subject in zip(self._cameras, self._shakes, self.subjects, strict=True):
            x, y, _ = self.poses[subject].tolist()
            vx, vy, station_m = (field.item(subject) for field in (cars["vx"], cars["vy"], cars["lap"]["station_m"]))
            view = camera.follow(x, y, vx, vy, station_m, dt)
            if self.framing and len(self.subjects) == 1:
                view = self.framing(view, self.poses, dt)
            self.views.append(shake.applied(view, dt))


def _art_of_each_car(race: RaceState, px_per_m: float) -> list[CarArt]:
    """Cars of one model share their art."""
    art = {
        model: CarArt(model, px_per_m, {score.entrant.livery for score in race.class_standings(model)})
        for model in race.classes
    }
    return [art[model] for model in race.models]
