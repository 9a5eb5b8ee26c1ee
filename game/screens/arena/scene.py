"""A round as a picture: the whole lot, with its shots, cans and explosions."""

import math

import pygame

from game.arena.lot import HALF_LENGTH_M, HALF_WIDTH_M
from game.arena.match import PLAYER_KIT, MatchEvent
from game.arena.referee import CLEARED, FIRED, HIT, PICKED_UP, RAN_DRY, RICOCHET, SHIELD_S, WRECKED
from game.arena.round import Round
from game.art.ground import GroundArt
from game.art.view import View
from game.drawing.camera import RaceCamera
from game.drawing.scene import Scene
from game.race.live import LiveRace
from game.screens.arena import sprites
from game.screens.arena.grounds import ground_art
from game.widgets.canvas import TITLE, Canvas, Point, layout_scale
from game.widgets.palette import ACCENT, LOSS, NIGHT, TEXT, WARNING, Colour
from physics.road.terrain import ray_length_m
from tracks.surfaces import Surface

# The room that the lot leaves for the HUD, in layout units.
ABOVE = 88
BELOW = 54
BESIDE = 40

EFFECT_S = {FIRED: 0.05, HIT: 0.12, WRECKED: 0.55, PICKED_UP: 0.275, CLEARED: 0.55}
"""How long each kind of event is shown for."""
POINTS_SHOWN_S = 1.0

TRACER_S = 0.035
"""A shot's tail is as long as its flight in this time."""
RECOIL_M_PER_S = 2.5
"""A gun sits this far back for each second until it has reloaded."""
MOST_CANS_SHOWN = 6
"""A scavenger has an icon over it for each can that it has taken, up to this many."""
SPARK_STRENGTHS = {RICOCHET: 0.05, HIT: 0.22, WRECKED: 0.5}
SMOKE_PUFFS = {WRECKED: 8, RAN_DRY: 4}
HOSTILE: Colour = (255, 50, 70)
SHIELD: Colour = (150, 225, 255)


class _StillCamera(RaceCamera):
    def follow(self, *_: float) -> View:
        north_m = (ABOVE - BELOW) / 2 * layout_scale(self._size) / self.px_per_m
        return View(0.0, north_m, self.px_per_m, self._size)


class LotScene(Scene[LiveRace]):
    def __init__(self, match: Round, size: tuple[int, int]) -> None:
        self.match = match
        self._effects: list[tuple[float, MatchEvent]] = []  # each with the time at which it began
        super().__init__(LiveRace(match), size, match.you)
        self._traces.shows_crashes = False  # among so many cars, flashes and bits would be mistaken for shots

    def make_camera(self, size: tuple[int, int]) -> RaceCamera:
        width_px = size[0] - 2 * BESIDE * layout_scale(size)
        height_px = size[1] - (ABOVE + BELOW) * layout_scale(size)
        camera = _StillCamera(self.match.lot, size, min(width_px / HALF_LENGTH_M, height_px / HALF_WIDTH_M) / 2)
        sprites.fireball(camera.px_per_m)  # paint it now, so that the first wreck does not stall a frame
        return camera

    def make_ground(self, px_per_m: float) -> GroundArt:
        return ground_art(self.match.lot, px_per_m)

    def show(self, event: MatchEvent) -> None:
        kind, _, x, y, *_ = event
        if kind in SPARK_STRENGTHS:
            self._traces.particles.sparks(x, y, SPARK_STRENGTHS[kind])
        for _ in range(SMOKE_PUFFS.get(kind, 0)):
            self._traces.particles.emit(Surface.TARMAC, x, y, 0.0, 0.0, 1.0)
        if kind in EFFECT_S:
            self._effects.append((self.match.time_s, event))

    def place(self, car: int) -> Point:
        return self.view.to_screen(*self.poses[car, :2].tolist())

    def place_from(self, car: int, distance_m: float, bearing: float = 0.0) -> Point:
        """The pixel at a distance from a car. A bearing is in radians to the left of the way that the car faces."""
        x, y, heading = self.poses[car].tolist()
        angle = heading + bearing
        return self.view.to_screen(x + distance_m * math.cos(angle), y + distance_m * math.sin(angle))

    def reach_m(self, car: int, most_m: float, bearing: float = 0.0) -> float:
        """How far a car can see, or shoot."""
        x, y, heading = self.poses[car].tolist()
        return ray_length_m(self.match.lot.ground, x, y, heading + bearing, float(most_m))

    def draw_floor(self, surface: pygame.Surface) -> None:
        """All that lies under the cars."""
        match = self.match
        zoom = self.view.px_per_m
        self.draw_ground(surface)
        if len(match.cans):
            _put(surface, sprites.base(zoom), self.view.to_screen(0, 0))
        for x, y in match.cans.tolist():
            _put(surface, sprites.glow(3.2 * zoom, (255, 244, 200), 0.6), self.view.to_screen(x, y))
            _put(surface, sprites.can(zoom), self.view.to_screen(x, y))
        if not match.fighters["wrecked_s"][match.you]:
            self._mark_player(surface)

    def _mark_player(self, surface: pygame.Surface) -> None:
        """A ring round the car, and a dotted line where its gun points."""
        you = self.match.you
        zoom = self.view.px_per_m
        _put(surface, sprites.glow(5.5 * zoom, ACCENT, 0.6), self.place(you))
        pygame.draw.aacircle(surface, ACCENT, self.place(you), 3.2 * zoom, max(round(zoom / 5), 1))
        for ahead_m in range(6, int(self.reach_m(you, PLAYER_KIT.range_m)), 3):
            pygame.draw.aacircle(surface, (255, 236, 170), self.place_from(you, ahead_m), zoom * (0.24 - ahead_m / 400))

    def draw_cars(self, surface: pygame.Surface, pane: int = 0) -> None:
        """Each car that can shoot has a gun on its roof."""
        super().draw_cars(surface, pane)
        match = self.match
        for car in range(len(self.poses)) if match.game == "hunters" else [match.you]:
            kick_m = RECOIL_M_PER_S * max(match.fighters["reload_s"][car], 0.0)
            step = round(self.poses[car, 2] / math.tau * sprites.GUN_ANGLES) % sprites.GUN_ANGLES
            _put(surface, sprites.gun(self.view.px_per_m, step), self.place_from(car, -kick_m))

    def draw_action(self, canvas: Canvas) -> None:
        """The cars, and all that flies over them."""
        self.draw_cars(canvas.surface)
        self._draw_states(canvas.surface)
        self._draw_shots(canvas.surface)
        now_s = self.match.time_s
        self._effects = [(began_s, event) for began_s, event in self._effects if now_s - began_s < POINTS_SHOWN_S]
        for began_s, event in self._effects:
            age_s = now_s - began_s
            if age_s < EFFECT_S[event.kind]:
                self._draw_effect(canvas.surface, event, age_s / EFFECT_S[event.kind])
            if event.points:
                self._draw_points(canvas, event, age_s)

    def _draw_states(self, surface: pygame.Surface) -> None:
        """Soot on a wreck, a shield round a new car, and cans over a thief."""
        zoom = self.view.px_per_m
        for car, (age_s, wrecked_s, cans) in enumerate(self.match.fighters[["age_s", "wrecked_s", "cans"]].tolist()):
            if wrecked_s:
                _put(surface, sprites.glow(3.6 * zoom, NIGHT, 0.9), self.place(car))
                continue
            if 0 < age_s < SHIELD_S:
                pygame.draw.aacircle(surface, SHIELD, self.place(car), 2.8 * zoom, 1)
            count = min(cans, MOST_CANS_SHOWN)
            for can in range(count):
                x, y = self.place(car)
                _put(surface, sprites.can(zoom / 2.2), (x + (can - (count - 1) / 2) * zoom, y - 2.7 * zoom))

    def _draw_shots(self, surface: pygame.Surface) -> None:
        """Shots move only once a tick, so each is drawn where it would be at the moment that the cars show."""
        zoom = self.view.px_per_m
        since_tick_s = self.live.shown_s - self.match.last_tick_s
        for tick_x, tick_y, vx, vy, left_s, owner, *_ in self.match.shots.tolist():
            if left_s <= 0:
                continue
            x, y = tick_x + vx * since_tick_s, tick_y + vy * since_tick_s
            colour = ACCENT if owner == self.match.you else HOSTILE
            head = self.view.to_screen(x, y)
            tail = self.view.to_screen(x - vx * TRACER_S, y - vy * TRACER_S)
            _put(surface, sprites.glow(1.4 * zoom, colour, 0.9), head)
            pygame.draw.aaline(surface, colour, tail, head, max(round(0.4 * zoom), 1))
            pygame.draw.aacircle(surface, TEXT, head, 0.26 * zoom)

    def _draw_effect(self, surface: pygame.Surface, event: MatchEvent, share: float) -> None:
        """`share` is how much of the effect's time has passed."""
        zoom = self.view.px_per_m
        at = self.view.to_screen(event.x, event.y)
        if event.kind == FIRED:
            _put(surface, sprites.glow(1.8 * zoom, (255, 240, 190), 1.3), self.place_from(event.car, sprites.GUN_M))
        elif event.kind == HIT:
            colour = WARNING if event.car == self.match.you else TEXT
            _put(surface, sprites.glow(4.0 * zoom, colour, 1.0), self.place(event.car))
        elif event.kind == WRECKED:
            _put(surface, sprites.fireball(zoom)[int(share * sprites.FIREBALL_FRAMES)], at)
        elif event.kind == PICKED_UP:
            pygame.draw.aacircle(surface, LOSS, at, (2 + 2 * share) * zoom, 2)
        elif event.kind == CLEARED:  # a glow round the car that replaces the wreck
            _put(surface, sprites.glow(round(4 - 2 * share) * zoom, SHIELD, 1.0), self.place(event.car))

    def _draw_points(self, canvas: Canvas, event: MatchEvent, age_s: float) -> None:
        """The points rise from where they were earned, over a shadow."""
        x, y = canvas.units(self.view.to_screen(event.x, event.y))
        for shift, ink in ((1.5, NIGHT), (0, ACCENT)):
            canvas.text(f"+{event.points}", (x + shift, y + shift - 24 - 26 * age_s), 21, ink, TITLE, "center")


def _put(surface: pygame.Surface, image: pygame.Surface, centre: Point) -> None:
    surface.blit(image, image.get_rect(center=centre))
