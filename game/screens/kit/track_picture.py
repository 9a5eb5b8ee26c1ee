"""A small picture of a whole track, in the colours of its theme."""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import FRect

from game.art.themes import SURFACE_MATERIALS, WATER, Style, palette, style_of
from game.drawing.outline import TrackMap
from game.widgets.canvas import Canvas, Point
from game.widgets.palette import ACCENT, NIGHT, TEXT, WARNING, Colour
from tracks.surfaces import Surface
from tracks.track import Track

SUPERSAMPLE = 2
MOSAIC_GAP = 3
MARGIN_SHARE = 0.25
"""The room above and below the road's centre line together, as a share of the picture's height."""
SEA_SHARE = 0.1
"""The share of the picture's height that a track on a waterfront gives up to the sea."""
MAP_BORDERS = 20
"""The layout units of that margin which a `TrackMap` leaves by itself."""
ROAD_HALF_WIDTH_SHARE, LEAST_HALF_WIDTH = 0.028, 3.0
"""A share of the picture's height, and layout units. A road drawn to scale would be too thin to show its surface."""
KERB_CURVATURE = 1 / 70
"""Per metre. A tarmac bend that is tighter than this has kerbs."""
KERB_STRIPE_DISCS = 4
AREA_PER_BUSH = 330
"""The area of the picture for each bush, in square layout units."""
SHORE_GAP, STAND_GAP, STAND_PITCH = 1.7, 2.6, 4.0
"""In halves of the road's width: from the centre line to the sea and to a stand, and from one stand to the next."""
SEA_WALL, SEATS = (206, 200, 186), (226, 214, 196)
SHADOW = 0.72
"""The share of its brightness that ground keeps in shadow."""


def paint_tracks(tracks: Sequence[Track], size: Point, scale: float) -> pygame.Surface:
    """One track fills the picture, and several make a mosaic of two rows. `size` is in layout units."""
    canvas = Canvas.blank(size, scale)
    rows = 2 if len(tracks) > 2 else 1
    columns = max(math.ceil(len(tracks) / rows), 1)
    across, down = (size[0] + MOSAIC_GAP) / columns, (size[1] + MOSAIC_GAP) / rows
    for index, track in enumerate(tracks):
        row, column = divmod(index, columns)
        picture = _paint_track(track, (across - MOSAIC_GAP, down - MOSAIC_GAP), scale)
        canvas.image(picture, (column * across, row * down), "topleft")
    rounded = Canvas.blank(size, scale)
    rounded.panel(FRect((0, 0), size), (255, 255, 255), 255, 8)
    canvas.surface.blit(rounded.surface, special_flags=pygame.BLEND_RGBA_MULT)
    return canvas.surface


def _paint_track(track: Track, size: Point, scale: float) -> pygame.Surface:
    large = Canvas.blank(size, SUPERSAMPLE * scale)
    style = style_of(track.layout)
    rng = np.random.default_rng(len(track.layout.theme))
    margin = MARGIN_SHARE * size[1] - MAP_BORDERS
    room = FRect((0, 0), size).inflate(-margin, -margin)
    room.height -= SEA_SHARE * size[1] * style.waterfront
    track_map = TrackMap(large, track, room)
    half_width = max(ROAD_HALF_WIDTH_SHARE * size[1], LEAST_HALF_WIDTH)
    stride = max(int(0.3 * half_width / track_map.scale), 1)  # samples are a metre apart
    line = track.line[::stride]
    road = np.column_stack(track_map.place(line["x"], line["y"]))
    _paint_land(large.surface, style, rng)
    shore = road[:, 1].max() + SHORE_GAP * half_width if style.waterfront else math.inf
    _paint_bushes(large, style, road, half_width, rng)
    _paint_sea(large, style, shore, half_width, rng)
    _paint_stands(large, style, line, road, half_width)
    _paint_road(large, style, line, road, half_width)
    _paint_start(large, road, half_width)
    return pygame.transform.smoothscale(large.surface, [max(round(side * scale), 1) for side in size])


def _shaded(colour: Sequence[float], share: float = 1.0) -> Colour:
    red, green, blue = (min(round(part * share), 255) for part in colour)
    return red, green, blue


def _disc(canvas: Canvas, at: Point, radius: float, colour: Colour) -> None:
    pygame.draw.circle(canvas.surface, colour, canvas.pixels(at), radius * canvas.scale)


def _paint_land(surface: pygame.Surface, style: Style, rng: np.random.Generator) -> None:
    """A few cells of the land's colours, blurred by scaling them up."""
    colours = np.array([style.land.dark, style.land.light, style.patches.dark])
    cells = rng.choice(colours, (16, 9), p=(0.45, 0.4, 0.15))
    surface.blit(pygame.transform.smoothscale(pygame.surfarray.make_surface(cells), surface.size))


def _paint_bushes(canvas: Canvas, style: Style, road: np.ndarray, half_width: float, rng: np.random.Generator) -> None:
    size = canvas.width, canvas.height
    places = rng.uniform((0, 0), size, (int(size[0] * size[1] / AREA_PER_BUSH), 2))
    clearances = np.linalg.norm(places[:, None] - road, axis=2).min(axis=1)
    for x, y in places[clearances > 3.5 * half_width].tolist():
        radius = half_width * rng.uniform(0.35, 0.8)
        colour = _shaded(style.patches.dark, rng.uniform(0.7, 0.9))
        _disc(canvas, (x + 0.4 * radius, y + 0.4 * radius), radius, _shaded(style.land.dark, SHADOW))
        _disc(canvas, (x, y), radius, colour)
        _disc(canvas, (x - 0.25 * radius, y - 0.25 * radius), 0.6 * radius, _shaded(colour, 1.2))


def _paint_sea(canvas: Canvas, style: Style, shore: float, half_width: float, rng: np.random.Generator) -> None:
    """Paint the sea below `shore`, with a sea wall and boats."""
    if shore > canvas.height:
        return
    sea = FRect(0, shore, canvas.width + 1, canvas.height - shore + 1)
    canvas.panel(sea, _shaded(palette(style)[WATER]["light"].tolist()), 255, 0)
    canvas.line([sea.topleft, sea.topright], SEA_WALL, 0.5 * half_width)
    for x in rng.uniform(0, canvas.width, int(canvas.width / (5 * half_width))).tolist():
        canvas.panel(FRect(x, shore + 0.5 * half_width, 0.6 * half_width, 1.4 * half_width), TEXT, 255, half_width)


def _paint_stands(canvas: Canvas, style: Style, line: np.ndarray, road: np.ndarray, half_width: float) -> None:
    """Stands go on the outside of the road: at the start or, in a stadium, wherever there is room."""
    points = road @ (1, 1j)  # as complex numbers, so that a product with 1j turns a direction to its right
    along = np.cumsum(np.abs(np.diff(points, prepend=points[0]))) / half_width
    outside = 1j if line["curvature"].sum() > 0 else -1j
    places = np.array([0, STAND_PITCH, along[-1] - STAND_PITCH])
    if style.lined_with_stands:
        places = np.arange(0, along[-1] - STAND_PITCH / 2, STAND_PITCH)
    for index in np.searchsorted(along, places).clip(max=len(points) - 2).tolist():
        ahead = half_width * np.exp(1j * np.angle(points[index + 1] - points[index]))
        middle = points[index] + STAND_GAP * ahead * outside
        if np.abs(points - middle).min() > 0.9 * STAND_GAP * half_width:
            _paint_stand(canvas, middle, ahead, ahead * outside, _shaded(style.barrier_paint))


def _paint_stand(canvas: Canvas, middle: complex, ahead: complex, away: complex, roof: Colour) -> None:
    """Seats beside the road, and a roof behind them. `ahead` and `away` are each half the road's width long."""
    shadow = 0.3 * abs(ahead) * (1 + 1j)
    for offset, near, far, colour in ((shadow, -0.8, 0.8, NIGHT), (0, -0.8, 0, SEATS), (0, 0, 0.8, roof)):
        corners = [
            middle + offset + ahead * x + away * y for x, y in ((-1.7, near), (1.7, near), (1.7, far), (-1.7, far))
        ]
        pygame.draw.polygon(canvas.surface, colour, [canvas.pixels((each.real, each.imag)) for each in corners])


def _paint_road(canvas: Canvas, style: Style, line: np.ndarray, road: np.ndarray, half_width: float) -> None:
    """Three rows of discs: the shadow, the edge and the surface."""
    materials = SURFACE_MATERIALS | dict(style.surfaces)
    places = road.tolist()
    surfaces = line["surface"].tolist()
    has_kerb = (np.abs(line["curvature"]) > KERB_CURVATURE) & (line["surface"] == Surface.TARMAC)
    shadow = _shaded(style.land.dark, SHADOW)
    for place in (road + 0.35 * half_width).tolist():
        _disc(canvas, place, 1.5 * half_width, shadow)
    for index, (place, surface) in enumerate(zip(places, surfaces, strict=True)):
        edge = TEXT if surface in (Surface.TARMAC, Surface.DUSTY_TARMAC) else _shaded(materials[surface].dark, 0.35)
        is_red = has_kerb[index] and index // KERB_STRIPE_DISCS % 2
        _disc(canvas, place, 1.35 * half_width, WARNING if is_red else edge)
    colours = {surface: _shaded(materials[surface].dark) for surface in set(surfaces)}
    for place, surface in zip(places, surfaces, strict=True):
        _disc(canvas, place, half_width, colours[surface])


def _paint_start(canvas: Canvas, road: np.ndarray, half_width: float) -> None:
    """A disc on the start line, with an arrowhead in the direction of the race."""
    start = pygame.Vector2(*road[0])
    ahead = pygame.Vector2(*(road[1] - road[0]))
    radius = 2 * half_width
    _disc(canvas, (start.x, start.y), 1.15 * radius, NIGHT)
    _disc(canvas, (start.x, start.y), radius, ACCENT)
    ahead.scale_to_length(0.7 * radius)
    corners = (start + ahead.rotate(degrees) for degrees in (0, 130, -130))
    pygame.draw.polygon(canvas.surface, NIGHT, [canvas.pixels((x, y)) for x, y in corners])
