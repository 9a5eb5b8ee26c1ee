"""Drawing in layout units: a window is at least 1280 × 720 of them, whatever its pixels."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame import FRect

from game.fonts import Face
from game.widgets.palette import ACCENT, MUTED, PANEL, RAISED, TEXT, Colour
from game.widgets.system_fonts import in_roboto
from game.widgets.typesetting import typeset

WIDTH, HEIGHT = 1280, 720

Point = tuple[float, float]
BODY: Face = "Roboto"
MEDIUM: Face = "RobotoMedium"
BOLD: Face = "RobotoBold"
TITLE: Face = "RobotoBlackItalic"
_LEAST_HINTED_PIXELS = 10
"""Hinting breaks smaller letters up, so they are drawn large and scaled down."""
_OVERSAMPLING, _LEAST_PIXELS = 4, 3
_VEIL_STRIP_PIXELS = 64
"""A veil is laid in strips of this height, so that the cache of plates holds nothing the size of the window."""


def _lettering(text: str, face: Face, pixels: int, colour: Colour, wrap: int) -> pygame.Surface:
    try:
        return _kept_lettering(text, face, pixels, colour, wrap)
    except TimeoutError:  # the letters whose font is still being looked for appear in a later frame
        return _kept_lettering("".join(filter(in_roboto, text)), face, pixels, colour, wrap)


@lru_cache(maxsize=1024)
def _kept_lettering(text: str, face: Face, pixels: int, colour: Colour, wrap: int) -> pygame.Surface:
    if pixels < _LEAST_HINTED_PIXELS:
        large = _kept_lettering(text, face, _OVERSAMPLING * max(pixels, _LEAST_PIXELS), colour, _OVERSAMPLING * wrap)
        return pygame.transform.smoothscale(large, [math.ceil(side / _OVERSAMPLING) for side in large.size])
    try:
        return typeset(text.replace("\0", ""), face, pixels, colour, wrap)
    except (pygame.error, UnicodeError):  # only invisible characters, or a file name that is not Unicode
        return typeset(ascii(text)[1:-1], face, pixels, colour, wrap)


@lru_cache(maxsize=16)
def _disc(radius: int, colour: Colour, alpha: int) -> pygame.Surface:
    """Drawn four times too large and scaled down, for a smooth edge."""
    large = pygame.Surface((radius * 8, radius * 8), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.circle(large, (*colour, alpha), large.get_rect().center, radius * 4)
    return pygame.transform.smoothscale(large, (radius * 2, radius * 2))


@lru_cache(maxsize=256)
def _plate(size: tuple[int, int], radius: int, colour: Colour, alpha: int) -> pygame.Surface:
    """A translucent rectangle with rounded corners, each cut by a quarter of a disc."""
    plate = pygame.Surface(size, pygame.SRCALPHA)
    plate.fill((*colour, alpha))
    width, height = size
    radius = min(radius, width // 2, height // 2)
    if radius:
        for plate_x, disc_x in ((0, 0), (width - radius, radius)):
            for plate_y, disc_y in ((0, 0), (height - radius, radius)):
                quarter = (disc_x, disc_y, radius, radius)
                plate.blit(_disc(radius, colour, alpha), (plate_x, plate_y), quarter, pygame.BLEND_RGBA_MIN)
    return plate


def layout_scale(size: tuple[int, int]) -> float:
    """Pixels per layout unit, on a surface of this size."""
    return min(size[0] / WIDTH, size[1] / HEIGHT)


class Canvas:
    """`centred` gives exactly 1280 × 720 in the middle of the surface; otherwise it reaches the edges."""

    def __init__(self, surface: pygame.Surface, centred: bool = False, zoom: float = 1.0) -> None:
        self.surface = surface
        width, height = surface.size
        self.scale = zoom * layout_scale(surface.size)
        self.width: float = WIDTH if centred else width / self.scale
        self.height: float = HEIGHT if centred else height / self.scale
        self._left = (width - self.width * self.scale) / 2
        self._top = (height - self.height * self.scale) / 2

    @classmethod
    def blank(cls, size: Point, scale: float) -> "Canvas":
        """A canvas on a clear surface of its own, to make a picture for `image`. `size` is in layout units."""
        canvas = cls(pygame.Surface([max(round(side * scale), 1) for side in size], pygame.SRCALPHA))
        canvas.scale = scale
        canvas.width, canvas.height = size
        return canvas

    @classmethod
    def at_scale(cls, surface: pygame.Surface, scale: float) -> "Canvas":
        """A canvas with `scale` pixels to the layout unit, whatever the surface's size."""
        return cls(surface, zoom=scale / layout_scale(surface.size))

    def pixels(self, point: Point) -> Point:
        return self._left + point[0] * self.scale, self._top + point[1] * self.scale

    def pixel_box(self, box: FRect) -> FRect:
        return FRect(self.pixels(box.topleft), (box.width * self.scale, box.height * self.scale))

    def units(self, pixel: Point) -> Point:
        return (pixel[0] - self._left) / self.scale, (pixel[1] - self._top) / self.scale

    def measure(self, text: str, size: float, face: Face = BODY) -> float:
        return _lettering(text, face, round(size * self.scale), TEXT, 0).width / self.scale

    def extent(self, text: str, size: float, face: Face = BODY, wrap: float = 0) -> Point:
        """The width and height of text that may wrap."""
        image = _lettering(text, face, round(size * self.scale), TEXT, round(wrap * self.scale))
        return image.width / self.scale, image.height / self.scale

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        colour: Colour = TEXT,
        face: Face = BODY,
        anchor: str = "midleft",
        wrap: float = 0,
        fit: float = 0,
    ) -> FRect:
        """Write text, wrapped at a width or shrunk to fit one. `anchor` names an attribute of a rectangle."""
        if fit:
            size *= min(1.0, fit / max(self.measure(text, size, face), 1))
        return self.image(
            _lettering(text, face, round(size * self.scale), colour, round(wrap * self.scale)), at, anchor
        )

    def image(self, image: pygame.Surface, at: Point, anchor: str = "center") -> FRect:
        """Blit a picture that was made at this canvas's scale."""
        scale = self.scale  # a frame comes here a hundred times, so it does without `pixels` and `units`
        box = image.get_rect()
        setattr(box, anchor, (round(self._left + at[0] * scale), round(self._top + at[1] * scale)))
        self.surface.blit(image, box)
        left, top, width, height = box
        return FRect((left - self._left) / scale, (top - self._top) / scale, width / scale, height / scale)

    def panel(self, box: FRect, colour: Colour = PANEL, alpha: int = 228, radius: float = 10) -> None:
        size = max(round(box.width * self.scale), 1), max(round(box.height * self.scale), 1)
        x, y = self.pixels(box.topleft)
        self.surface.blit(_plate(size, round(radius * self.scale), colour, alpha), (round(x), round(y)))

    def bar(self, box: FRect, share: float | None, colour: Colour = ACCENT) -> None:
        """Filled from the left to a share of its width. It is empty while the share is not known."""
        self.panel(box, RAISED, 255, box.height / 2)
        if share and share > 0:
            self.panel(FRect(box.topleft, (box.width * min(share, 1), box.height)), colour, 255, box.height / 2)

    def help_beside(self, control: FRect, text: str, focused: bool) -> None:
        """A line of help that fills the row to the right of a control."""
        if text:
            box = FRect(control.right + 7, control.top, 1209 - control.right, control.height)
            self.panel(box, alpha=228 if focused else 170, radius=8)
            self.text(text, (box.left + 18, box.centery), 15, TEXT if focused else MUTED, wrap=box.width - 36)

    def note(self, box: FRect, text: str) -> None:
        """A strip with one line of text, which is shrunk if it is too long."""
        self.panel(box, radius=8)
        self.text(text, (box.left + 18, box.centery), 16, fit=box.width - 36)

    def veil(self, colour: Colour, alpha: int) -> None:
        """Dim the whole surface."""
        for top in range(0, self.surface.height, _VEIL_STRIP_PIXELS):
            self.surface.blit(_plate((self.surface.width, _VEIL_STRIP_PIXELS), 0, colour, alpha), (0, top))

    def line(self, points: Iterable[Point], colour: Colour, width: float = 1) -> None:
        thickness = max(round(width * self.scale), 1)
        for start, end in pairwise(map(self.pixels, points)):
            pygame.draw.aaline(self.surface, colour, start, end, thickness)

    def dot(self, at: Point, radius: float, colour: Colour) -> None:
        pygame.draw.aacircle(self.surface, colour, self.pixels(at), radius * self.scale)

    def chevron(self, at: Point, direction: int, colour: Colour) -> None:
        """An arrowhead that points right if `direction` is 1, and left if it is -1."""
        x, y = at
        self.line([(x - 3 * direction, y - 6), (x + 3 * direction, y), (x - 3 * direction, y + 6)], colour, 2)

    def hints(self, hints: Iterable[tuple[str, str]], at: Point, backed: bool = False) -> FRect:
        """A row of keys and what they do, centred on a point."""
        sized = [(key, use, self.measure(key, 12, BOLD) + 14, self.measure(use, 14)) for key, use in hints]
        total = sum(key_width + use_width + 25 for _, _, key_width, use_width in sized) - 18
        x, y = at[0] - total / 2, at[1]
        box = FRect(x - 12, y - 19, total + 26, 38)
        if backed:
            self.panel(box)
        for key, use, key_width, use_width in sized:
            self.panel(FRect(x, y - 11, key_width, 22), RAISED, 255, 5)
            self.text(key, (x + key_width / 2, y), 12, TEXT, BOLD, "center")
            self.text(use, (x + key_width + 7, y), 14, MUTED)
            x += key_width + use_width + 25
        return box
