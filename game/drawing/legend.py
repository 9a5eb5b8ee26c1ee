"""The overlay's symbols, and the keys that explain them."""

from functools import lru_cache
from itertools import product

import numpy as np
import pygame
from pygame import FRect

from game.drawing.readouts import speed_in
from game.drawing.speed_colours import speed_colours
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.palette import ACCENT, MUTED, NIGHT, TEXT, Colour

WAYPOINT_BLUE: Colour = (84, 200, 255)
JUNK_GREY: Colour = (132, 140, 152)
TARGET_COLOUR = ACCENT
AIM_PINK: Colour = (255, 120, 190)
UNEVOLVED_VIOLET: Colour = (190, 160, 255)
GIFT_GREEN: Colour = (96, 255, 140)
"""The colour of a waypoint that a rival has copied from the player's lap."""
_RIM: Colour = (24, 62, 96)
_TINT_OPACITY = {TARGET_COLOUR: 76, WAYPOINT_BLUE: 38, JUNK_GREY: 16}
_MARKED_OPACITY = 64  # the opacity of a tint in any other colour
_TINT_PX = 256
"""A waypoint of any size is tinted with copies of one square this wide, so no frame has to make a surface."""


@lru_cache(maxsize=8)
def _tint(colour: Colour) -> pygame.Surface:
    square = pygame.Surface((_TINT_PX, _TINT_PX), pygame.SRCALPHA)
    square.fill((*colour, _TINT_OPACITY.get(colour, _MARKED_OPACITY)))
    return square


def draw_waypoint(canvas: Canvas, box: FRect, colour: Colour) -> None:
    """A tinted rectangle."""
    left, top = canvas.pixels(box.topleft)
    pixels = pygame.Rect(round(left), round(top), round(box.width * canvas.scale), round(box.height * canvas.scale))
    visible = pixels.clip(canvas.surface.get_rect())
    for x, y in product(range(visible.left, visible.right, _TINT_PX), range(visible.top, visible.bottom, _TINT_PX)):
        canvas.surface.blit(_tint(colour), (x, y), (0, 0, visible.right - x, visible.bottom - y))
    if colour != JUNK_GREY:  # a dark rim, to show on sand as well as on tarmac
        pygame.draw.rect(canvas.surface, _RIM, pixels.inflate(2, 2), 1)
    thickness = 2.6 if colour == TARGET_COLOUR else 1.2
    pygame.draw.rect(canvas.surface, colour, pixels, max(round(thickness * canvas.scale), 1))


def draw_centre(canvas: Canvas, at: Point, colour: Colour) -> None:
    canvas.image(_cross(colour, canvas.scale), at)


@lru_cache(maxsize=16)
def _cross(colour: Colour, scale: float) -> pygame.Surface:
    thickness = max(round(1.4 * scale), 1)
    arm = round(3.5 * scale)
    side = 2 * arm + thickness
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill(colour, (0, arm, side, thickness))
    image.fill(colour, (arm, 0, thickness, side))
    return image


def draw_aim(canvas: Canvas, at: Point) -> None:
    """A point that a car steers at, which is not a waypoint."""
    draw_ring(canvas, at, AIM_PINK)


def draw_ring(canvas: Canvas, at: Point, colour: Colour) -> None:
    for radius, ink in ((7, colour), (4.8, NIGHT), (2, colour)):
        canvas.dot(at, radius, ink)


def _badge_width(canvas: Canvas, number: int) -> float:
    return canvas.measure(str(number), 12, BOLD) + 10


@lru_cache(maxsize=256)
def waypoint_label(number: int, speed: str, colour: Colour, scale: float) -> pygame.Surface:
    """A waypoint's label as one cached picture, since a frame may show dozens."""
    ruler = Canvas.blank((1, 1), scale)
    size = _badge_width(ruler, number) + ruler.measure(speed, 12, MEDIUM) + 10, 17
    canvas = Canvas.blank(size, scale)
    draw_waypoint_label(canvas, FRect((0, 0), size), number, speed, colour)
    return canvas.surface


def draw_waypoint_label(canvas: Canvas, box: FRect, number: int, speed: str, colour: Colour) -> None:
    """Draw a waypoint's number on a coloured badge, and then its target speed."""
    badge = FRect(box.topleft, (_badge_width(canvas, number), box.height))
    canvas.panel(box, NIGHT, 255, 4)
    canvas.panel(badge, colour, 255, 4)
    canvas.text(str(number), badge.center, 12, NIGHT, BOLD, "center")
    ink = JUNK_GREY if colour == JUNK_GREY else TEXT
    canvas.text(speed, ((badge.right + box.right) / 2, box.centery), 12, ink, MEDIUM, "center")


def draw_waypoint_key(canvas: Canvas, top_left: Point, units: str) -> None:
    """Two rows: a sample label, and what the waypoints' colours mean."""
    x, top = top_left
    draw_waypoint_label(canvas, FRect(x, top, 70, 17), 8, f"60 {units}", WAYPOINT_BLUE)
    canvas.text("Waypoint, target speed", (x + 77, top + 8), 12)
    draw_waypoint(canvas, FRect(x, top + 25, 15, 15), JUNK_GREY)
    draw_centre(canvas, (x + 7, top + 32), JUNK_GREY)
    canvas.text("Junk: never aimed at", (x + 21, top + 33), 12)


def draw_path_key(canvas: Canvas, at: Point, outline_every_s: float) -> None:
    """One row: what the car's outlines are."""
    x, y = at
    car = ((0, -4), (12, -4), (15, 0), (12, 4), (0, 4), (0, -4))
    canvas.line([(x + dx, y + dy) for dx, dy in car], TEXT)
    interval = "second" if outline_every_s == 1 else f"{outline_every_s:g} s"
    canvas.text(f"Car, every {interval}", (x + 21, y), 12)


@lru_cache(maxsize=4)
def _speed_ramp(width: int, height: int) -> pygame.Surface:
    colours = np.array(speed_colours(np.linspace(0, 1, width), 0, 1))
    return pygame.surfarray.make_surface(np.repeat(colours[:, None], height, axis=1))


def draw_speed_key(canvas: Canvas, bar: FRect, slowest_ms: float, fastest_ms: float, units: str, caption: str) -> None:
    """A bar of the path's colours, with the speeds at its ends written under it."""
    y = bar.bottom + 13
    canvas.image(_speed_ramp(round(bar.width * canvas.scale), round(bar.height * canvas.scale)), bar.center)
    canvas.text(f"{speed_in(slowest_ms, units):.0f}", (bar.left, y), 12)
    canvas.text(caption, (bar.centerx - 10, y), 12, MUTED, anchor="center")
    canvas.text(f"{speed_in(fastest_ms, units):.0f} {units}", (bar.right, y), 12, anchor="midright")
