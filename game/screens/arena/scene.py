"""A round as a picture: the whole lot, with its shots, cans and explosions."""

import math
from typing import NamedTuple, cast

import pygame

from ai.arena.senses import open_for
from game.arena.lot import HALF_LENGTH_M, HALF_WIDTH_M
from game.arena.match import PLAYER_KIT, Event
from game.arena.referee import BORN, FIRED, HIT, MUZZLE_M, PICKED_UP, RAN_DRY, RICOCHET, SHIELD_S, WRECKED
from game.arena.round import Round
from game.art.view import View
from game.drawing.camera import Camera, snap_zoom
from game.drawing.scene import Scene
from game.race.live import LiveRace
from game.race.race import Race
from game.screens.arena import sprites
from game.widgets.canvas import HEIGHT, TITLE, WIDTH, Canvas
from game.widgets.palette import ACCENT, LOSS, NIGHT, TEXT, WARNING, Colour
from tracks.surfaces import Surface

ABOVE, BELOW, BESIDE = 88, 54, 40
"""The room that the lot leaves for the HUD."""
EFFECT_S, POPUP_S, TRACER_S, MOST_PIPS = 0.55, 1.0, 0.035, 6
HOSTILE: Colour = (255, 50, 70)
SHIELD: Colour = (150, 225, 255)


class Effect(NamedTuple):
    kind: int
    car: int
    x: float
    y: float
    began_s: float
    points: int


class _StillCamera(Camera):
    def __init__(self, size: tuple[int, int]) -> None:
        scale = min(size[0] / WIDTH, size[1] / HEIGHT)
        across, down = size[0] - 2 * BESIDE * scale, size[1] - (ABOVE + BELOW) * scale
        self.px_per_m = snap_zoom(min(across / (2 * HALF_LENGTH_M), down / (2 * HALF_WIDTH_M)))
        self._view = View(0.0, (ABOVE - BELOW) / 2 * scale / self.px_per_m, self.px_per_m, size)

    def follow(self, *_: float) -> View:
        return self._view


class LotScene(Scene[LiveRace]):
    def __init__(self, match: Round, size: tuple[int, int]) -> None:
        self.match, self._effects = match, list[Effect]()
        super().__init__(LiveRace(cast(Race, match)), size, match.you)  # a round is stepped just as a race is

    def make_camera(self, size: tuple[int, int]) -> Camera:
        camera = _StillCamera(size)
        sprites.fireball(camera.px_per_m)  # now, and not at the first wreck
        return camera

    def show(self, event: Event, points: int) -> None:
        kind, car, x, y, _ = event
        if kind in (HIT, RICOCHET, WRECKED):
            self._particles.sparks(x, y, {RICOCHET: 0.05, HIT: 0.45, WRECKED: 1.0}[kind])
        for _ in range({WRECKED: 8, RAN_DRY: 4}.get(kind, 0)):
            self._particles.emit(Surface.TARMAC, x, y, 0.0, 0.0, 1.0)
        if kind in (FIRED, HIT, WRECKED, PICKED_UP, BORN):
            self._effects.append(Effect(kind, car, x, y, self.match.time_s, points))

    def place(self, car: int) -> tuple[float, float]:
        return self.view.to_screen(*self.poses[car, :2].tolist())

    def reach_m(self, car: int, angle: float, most_m: float) -> float:
        """How far a car can see, or shoot, in a direction."""
        ground, (x, y) = self.match.lot.ground, self.poses[car, :2].tolist()
        return open_for(ground.tiles, ground.numbers, self.match.world.rules[0], x, y, angle, float(most_m))

    def draw_floor(self, surface: pygame.Surface) -> None:
        """All that lies under the cars."""
        self.draw_ground(surface)
        match, zoom = self.match, self.view.px_per_m
        if len(match.cans):
            _put(surface, sprites.base(zoom), self.view.to_screen(0, 0))
        for x, y in match.cans.tolist():
            _put(surface, sprites.glow(3.2 * zoom, (255, 244, 200), 0.6), self.view.to_screen(x, y))
            _put(surface, sprites.can(zoom), self.view.to_screen(x, y))
        if not match.fighters["wrecked_s"][-1]:
            x, y, angle = self.poses[match.you].tolist()
            _put(surface, sprites.glow(5.5 * zoom, ACCENT, 0.6), self.place(match.you))
            pygame.draw.aacircle(surface, ACCENT, self.place(match.you), 3.2 * zoom, max(round(zoom / 5), 1))
            for out_m in range(6, int(self.reach_m(match.you, angle, PLAYER_KIT.range_m)), 3):
                dot = self.view.to_screen(x + out_m * math.cos(angle), y + out_m * math.sin(angle))
                pygame.draw.aacircle(surface, (255, 236, 170), dot, zoom * (0.24 - out_m / 400))

    def draw_action(self, canvas: Canvas) -> None:
        """The cars, and all that flies over them."""
        surface, match, zoom = canvas.surface, self.match, self.view.px_per_m
        self.draw_cars(surface)
        for i, (age_s, wrecked_s, cans) in enumerate(match.fighters[["age_s", "wrecked_s", "cans"]].tolist()):
            if wrecked_s:
                _put(surface, sprites.glow(3.6 * zoom, NIGHT, 0.9), self.place(i))
            elif 0 < age_s < SHIELD_S:
                pygame.draw.aacircle(surface, SHIELD, self.place(i), 2.8 * zoom, 1)
            for pip in range(count := 0 if wrecked_s else min(cans, MOST_PIPS)):
                x, y = self.place(i)
                _put(surface, sprites.can(zoom / 2.2), (x + (pip - (count - 1) / 2) * zoom, y - 2.7 * zoom))
        for x, y, vx, vy, left_s, owner, *_ in match.shots.tolist():
            if left_s > 0:
                colour = ACCENT if owner == match.you else HOSTILE
                head, tail = self.view.to_screen(x, y), self.view.to_screen(x - vx * TRACER_S, y - vy * TRACER_S)
                _put(surface, sprites.glow(1.4 * zoom, colour, 0.9), head)
                pygame.draw.aaline(surface, colour, tail, head, max(round(0.4 * zoom), 1))
                pygame.draw.aacircle(surface, TEXT, head, 0.26 * zoom)
        self._effects = [effect for effect in self._effects if match.time_s - effect.began_s < POPUP_S]
        for effect in self._effects:
            self._draw_effect(canvas, effect, match.time_s - effect.began_s)

    def _draw_effect(self, canvas: Canvas, effect: Effect, age_s: float) -> None:
        surface, zoom, life = canvas.surface, self.view.px_per_m, age_s / EFFECT_S
        at = self.view.to_screen(effect.x, effect.y)
        if effect.kind == FIRED and age_s < 0.05:
            x, y, angle = self.poses[effect.car].tolist()
            muzzle = self.view.to_screen(x + MUZZLE_M * math.cos(angle), y + MUZZLE_M * math.sin(angle))
            _put(surface, sprites.glow(1.8 * zoom, (255, 240, 190), 1.3), muzzle)
        elif effect.kind == HIT and age_s < 0.12:
            colour = WARNING if effect.car == self.match.you else TEXT
            _put(surface, sprites.glow(4.0 * zoom, colour, 1.0), self.place(effect.car))
        elif effect.kind == WRECKED and life < 1:
            _put(surface, sprites.fireball(zoom)[int(life * sprites.FIREBALL_FRAMES)], at)
        elif effect.kind == PICKED_UP and life < 0.5:
            pygame.draw.aacircle(surface, LOSS, at, (2 + 4 * life) * zoom, 2)
        elif effect.kind == BORN and life < 1:
            _put(surface, sprites.glow(round(4 - 2 * life) * zoom, SHIELD, 1.0), self.place(effect.car))
        if effect.points:
            x, y = canvas.units(at)
            for shift, ink in ((1.5, NIGHT), (0, ACCENT)):
                canvas.text(f"+{effect.points}", (x + shift, y + shift - 24 - 26 * age_s), 21, ink, TITLE, "center")


def _put(surface: pygame.Surface, image: pygame.Surface, centre: tuple[float, float]) -> None:
    surface.blit(image, image.get_rect(center=centre))
