"""Water, dusk and night, laid over the painted ground on each frame.

Light and water are worked out on a coarse grid of nodes, and blended between those. The bare numbers here are the
picture, and carry no rule.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from assets.records import Array
from game.art.light import Colour
from game.art.view import View
from game.race.plan import Light
from physics.compiling.jit import background_kernel, clamp, disjoint_routine, inline, least, most
from physics.road.terrain import cell_at
from physics.road.water import water_at
from tracks.centreline import Sample, beside
from tracks.ground import GroundMap
from tracks.puddles import FILM, no_water
from tracks.track import Track

_RED, _GREEN, _BLUE, _SHEEN = range(4)
"""What a node holds: a gain for each colour, and how much of the sky it mirrors."""
_NODE_M, _MOST_NODE_PX = 0.4, 10
_LAMPS_APART_M, _LAMP_REACH_M = 34, 21.0
_MAST_M, _PIT_MAST_M = 2.2, 5.0
_MAST, _BULB = (34, 36, 44), (255, 236, 190)
_BEAM_M = 30.0
# Pixels are lit in whole numbers of 16 bits, of which a vector instruction takes twice as many as of floats.
_LEVEL_BITS = 6  # bits for the fraction of a colour's level
_UNIT_GAIN = 256 << _LEVEL_BITS
_HALF_LEVEL = 1 << _LEVEL_BITS - 1
_MOST_GAIN = 2.9  # any more would overflow
_NO_CARS = np.zeros((0, 4))


class _Hour(NamedTuple):
    ambient: Colour  # gains for red, green and blue
    sky: Colour  # what a puddle mirrors
    lamps: float  # the strength of headlights and floodlights


_HOURS: dict[Light, _Hour] = {
    "day": _Hour((1.0, 1.0, 1.0), (92.0, 118.0, 146.0), 0.0),
    "dusk": _Hour((0.82, 0.64, 0.62), (116.0, 84.0, 92.0), 0.4),
    "night": _Hour((0.25, 0.3, 0.46), (50.0, 74.0, 116.0), 1.0),
}
_OVERCAST = (0.8, 0.85, 0.92)


def ambient_of(light: Light) -> Colour:
    return _HOURS[light].ambient


class _Grid(NamedTuple):
    """Nodes keep their places on the ground as the view moves, or their edges would shimmer."""

    nodes: np.ndarray  # [channel, row, column]
    west_m: float  # where the first node is
    north_m: float
    step_m: float
    step_px: int
    skipped_x: int  # pixels from the first node to the surface's corner
    skipped_y: int


class _Frame(NamedTuple):
    bytes: np.ndarray  # [row, byte] of the whole window, of which the surface may be a part
    left: int
    top: int
    width: int
    height: int
    shifts: tuple[int, int, int]  # the bit positions of red, green and blue in a pixel


class _Lines(NamedTuple):
    """Room for the light along the two rows of nodes that a row of pixels lies between."""

    words: np.ndarray  # [row, gain and added light, pixel]; a word has a field for each byte of its pixel
    fields: np.ndarray  # the same memory, with a field in place of a pixel
    nodes: np.ndarray  # [gain and added light, node], as words


class Lighting:
    def __init__(self, track: Track, light: Light = "day") -> None:
        self._track = track
        self._hour = _HOURS[light]
        road = track.line[::_LAMPS_APART_M]
        to_barrier_m = np.where(np.arange(len(road)) % 2, road["left_m"], -road["right_m"]).clip(-4, 4)
        masts_m = to_barrier_m + np.copysign(road["half_width_m"] + 0.5, to_barrier_m)
        masts = [beside(road, masts_m), beside(road, masts_m + np.copysign(_MAST_M, masts_m))]
        self._lamps = np.hstack(masts)
        """Each row is the x and y of a lamp, and then of the foot of its mast."""
        if track.has_open_pits:
            lane = track.pit_lane
            feet_m = np.minimum(lane.outer_m, lane.path_m + _PIT_MAST_M)
            masts = [lane.points(feet_m - _MAST_M), lane.points(feet_m)]
            self._lamps = np.vstack([self._lamps, np.hstack(masts)[: lane.exit : 28]])
        self.apply(pygame.Surface((2, 2), 0, 32), View(0.0, 0.0, 1.0, (2, 2)))  # loads the kernels

    def apply(
        self,
        surface: pygame.Surface,
        view: View,
        water: np.ndarray | None = None,
        wetness: float = 0.0,
        cars: np.ndarray = _NO_CARS,
    ) -> None:
        """`water` is a map of depths. Each row of `cars` is an x, a y, an angle and how hard that car is braking."""
        track, hour = self._track, self._hour
        grid = _grid_for(view)
        overcast = (1 + wetness * (gain - 1) for gain in _OVERCAST)
        red, green, blue = (own * gain for own, gain in zip(hour.ambient, overcast, strict=True))
        lamps = self._lamps[view.sees(self._lamps[:, 0], self._lamps[:, 1], _LAMP_REACH_M)]
        _light_nodes(grid, (red, green, blue), hour.lamps, lamps, cars)
        depths = water if water is not None and wetness else no_water()
        _wet_nodes(grid, track.ground, track.line, track.length_m, depths, float(wetness))
        window = surface.get_abs_parent()
        window_bytes = np.asarray(window.get_buffer()).reshape(window.height, -1)
        frame = _Frame(window_bytes, *surface.get_abs_offset(), *surface.size, window.get_shifts()[:3])
        columns = grid.nodes.shape[2]
        words = np.empty((2, 2, columns * grid.step_px), np.uint64)
        _blend(frame, grid, hour.sky, _Lines(words, words.view(np.uint16), np.empty((2, columns), np.uint64)))
        for x, y, foot_x, foot_y in lamps.tolist() if hour.lamps else ():
            head, foot = pygame.Vector2(view.to_screen(x, y)), pygame.Vector2(view.to_screen(foot_x, foot_y))
            for share, width_m, colour in ((1.0, 0.2, _MAST), (0.45, 0.55, _MAST), (0.38, 0.36, _BULB)):
                pygame.draw.aaline(
                    surface, colour, head, head.lerp(foot, share), max(round(width_m * view.px_per_m), 1)
                )


def _grid_for(view: View) -> _Grid:
    step_px = min(max(round(_NODE_M * view.px_per_m), 1), _MOST_NODE_PX)
    left, top = view.origin
    skipped_x, skipped_y = -left % step_px, -top % step_px
    columns, rows = (side // step_px + 3 for side in view.size)
    west_m, north_m = (-skipped_x - left) / view.px_per_m, (top + skipped_y) / view.px_per_m
    nodes = np.empty((_SHEEN + 1, rows, columns), np.float32)
    return _Grid(nodes, west_m, north_m, step_px / view.px_per_m, step_px, skipped_x, skipped_y)


@inline
def _unit(value: float) -> float:
    return clamp(value, 0.0, 1.0)


@inline
def _rows_near(grid: _Grid, y: float, reach_m: float) -> range:
    middle, reach = (grid.north_m - y) / grid.step_m, reach_m / grid.step_m
    return range(max(int(middle - reach), 0), min(int(middle + reach) + 2, grid.nodes.shape[1]))


@inline
def _columns_near(grid: _Grid, x: float, reach_m: float) -> tuple[int, int]:
    middle, reach = (x - grid.west_m) / grid.step_m, reach_m / grid.step_m
    first = max(int(middle - reach), 0)
    return first, max(min(int(middle + reach) + 2, grid.nodes.shape[2]), first)


@background_kernel
def _light_nodes(grid: _Grid, ambient: Colour, strength: float, lamps: np.ndarray, cars: np.ndarray) -> None:
    nodes = grid.nodes
    for row in range(nodes.shape[1]):
        for column in range(nodes.shape[2]):
            nodes[_RED, row, column], nodes[_GREEN, row, column], nodes[_BLUE, row, column] = ambient
            nodes[_SHEEN, row, column] = 0
    if not strength:
        return
    for i in range(len(lamps)):
        _add_floodlight(grid, lamps[i, 0], lamps[i, 1], strength)
    for i in range(len(cars)):
        _add_car_lights(grid, cars[i, 0], cars[i, 1], cars[i, 2], cars[i, 3], strength)


@inline
def _add_floodlight(grid: _Grid, x: float, y: float, strength: float) -> None:
    first, end = _columns_near(grid, x, _LAMP_REACH_M)
    for row in _rows_near(grid, y, _LAMP_REACH_M):
        north_m = grid.north_m - row * grid.step_m - y
        red, green, blue = grid.nodes[0, row, first:end], grid.nodes[1, row, first:end], grid.nodes[2, row, first:end]
        for i in range(end - first):
            east_m = grid.west_m + (first + i) * grid.step_m - x
            squared_m2 = east_m * east_m + north_m * north_m
            pool = most(1 - squared_m2 * (1 / _LAMP_REACH_M**2), 0.0)
            light = strength * 0.62 * pool * pool
            red[i] += light
            green[i] += 0.85 * light
            blue[i] += 0.5 * light


@inline
def _add_car_lights(grid: _Grid, x: float, y: float, angle: float, braking: float, strength: float) -> None:
    """Beams do not add up in full, or a pack would bleach the road."""
    cos, sin = math.cos(angle), math.sin(angle)
    reach_m = 0.62 * _BEAM_M
    first, end = _columns_near(grid, x + 0.45 * _BEAM_M * cos, reach_m)
    for row in _rows_near(grid, y + 0.45 * _BEAM_M * sin, reach_m):
        north_m = grid.north_m - row * grid.step_m - y
        red, green, blue = grid.nodes[0, row, first:end], grid.nodes[1, row, first:end], grid.nodes[2, row, first:end]
        for i in range(end - first):
            east_m = grid.west_m + (first + i) * grid.step_m - x
            ahead_m, left_m = east_m * cos + north_m * sin - 1.6, north_m * cos - east_m * sin
            aside = left_m / (1.1 + 0.3 * abs(ahead_m))
            across, along = most(1 - aside * aside, 0.0), _unit(1 - ahead_m * (1 / (_BEAM_M - 3)))
            beam = strength * across * across * along * along * _unit(ahead_m) * most(1.65 - green[i], 0.0)
            tail = most(1 - ((ahead_m + 4.0) ** 2 + left_m * left_m) * 0.22, 0.0)
            red[i] += 0.85 * beam + strength * tail * tail * (0.6 + 1.6 * braking)
            green[i] += 0.82 * beam
            blue[i] += 0.66 * beam


@background_kernel
def _wet_nodes(
    grid: _Grid, ground: GroundMap, line: Array[Sample], lap_m: float, depths: np.ndarray, wetness: float
) -> None:
    """Water darkens the road, so a line that has dried is paler. A puddle also mirrors the sky."""
    if not len(depths):
        return
    nodes = grid.nodes
    for row in range(nodes.shape[1]):
        y = grid.north_m - row * grid.step_m
        for column in range(nodes.shape[2]):
            x = grid.west_m + column * grid.step_m
            gain = 1 - 0.14 * wetness
            cell = cell_at(ground, x, y)
            if cell.edge_m < 1.2:
                at = line[int(most(cell.station_m, 0.0) / lap_m * len(line) + 0.5) % len(line)]
                station_m = at.station_m + (x - at.x) * at.along_x + (y - at.y) * at.along_y
                offset_m = (y - at.y) * at.along_x - (x - at.x) * at.along_y
                depth = water_at(depths, station_m / lap_m, offset_m / at.half_width_m)
                on_road = _unit((at.half_width_m - abs(offset_m)) * 2.5 + 0.3)
                puddle = _unit((depth / wetness - FILM - 0.09) * 7) * least(1.6 * wetness, 1.0) * on_road
                gain += on_road * (1 - 0.62 * least(depth, FILM) - gain)
                gain *= 1 - 0.45 * puddle
                if puddle:
                    lamplight = nodes[_GREEN, row, column]
                    clouds = 0.17 * math.sin(0.45 * x + 0.8 * y + 1.6 * math.sin(0.5 * x - 0.3 * y))
                    nodes[_SHEEN, row, column] = puddle * (0.56 + 0.3 * lamplight + clouds) * (0.6 + 0.4 * depth)
            for colour in range(_SHEEN):
                nodes[colour, row, column] *= gain


@inline
def _field(value: float, pixel_shift: int) -> np.uint64:
    """A value in the field for one byte of a pixel."""
    return np.uint64(np.uint64(np.int32(value + 0.5)) << np.uint64(2 * pixel_shift & 63))


@inline
def _spread(grid: _Grid, row: int, sky: Colour, shifts: tuple[int, int, int], lines: _Lines) -> None:
    """Fill a line of words from a row of nodes.

    A node's word is divided by the pixels in a square of nodes, so that blending needs only whole multiples of words.
    """
    step = grid.step_px
    per_gain, per_level = _UNIT_GAIN / (step * step), (1 << _LEVEL_BITS) / (step * step)
    spare_shift = 0 + 8 + 16 + 24 - shifts[0] - shifts[1] - shifts[2]
    for column in range(grid.nodes.shape[2]):
        gains, added = _field(per_gain, spare_shift), np.uint64(0)
        for colour in range(_SHEEN):
            gains |= _field(per_gain * least(grid.nodes[colour, row, column], _MOST_GAIN), shifts[colour])
            added |= _field(per_level * grid.nodes[_SHEEN, row, column] * sky[colour], shifts[colour])
        lines.nodes[0, column], lines.nodes[1, column] = gains, added
    for part in range(2):
        nodes, line = lines.nodes[part], lines.words[row & 1, part]
        for column in range(len(nodes) - 1):
            word, rise = nodes[column] * np.uint64(step), nodes[column + 1] - nodes[column]
            for i in range(step):
                line[np.uint64(column * step + i)] = word
                word += rise


@background_kernel
def _blend(frame: _Frame, grid: _Grid, sky: Colour, lines: _Lines) -> None:
    _spread(grid, 0, sky, frame.shifts, lines)
    for row in range(frame.height):
        node_row, past = divmod(row + grid.skipped_y, grid.step_px)
        if not (past and row):
            _spread(grid, node_row + 1, sky, frame.shifts, lines)
        painted = frame.bytes[frame.top + row, 4 * frame.left : 4 * (frame.left + frame.width)]
        above, below = lines.fields[node_row & 1], lines.fields[(node_row + 1) & 1]
        _blend_row(painted, above, below, 4 * grid.skipped_x, np.uint16(grid.step_px - past), np.uint16(past))


@disjoint_routine
def _blend_row(
    painted: np.ndarray, above: np.ndarray, below: np.ndarray, first: int, of_above: np.uint16, of_below: np.uint16
) -> None:
    """Each step is cut to the fewest bits, so that the loop vectorises well."""
    for i in range(len(painted)):
        at = np.uint64(first + i)
        gain = np.uint16(np.uint16(above[0, at] * of_above) + np.uint16(below[0, at] * of_below))
        added = np.uint16(np.uint16(above[1, at] * of_above) + np.uint16(below[1, at] * of_below))
        lit = np.uint16(np.uint32(np.uint32(painted[i]) * np.uint32(gain)) >> np.uint32(8))
        level = np.uint16(np.uint16(lit + added + np.uint16(_HALF_LEVEL)) >> np.uint16(_LEVEL_BITS))
        painted[i] = min(level, np.uint16(255))
