"""Kernels that paint anti-aliased shapes, their shadows and tyre marks into the ground's pixels.

(left_px, top_px) is the world pixel at an image's corner: metres times the zoom, with y down.
"""

import math

import numpy as np

from game.art.light import SHADOW_LOSS, SHADOW_M_PER_M, SUN_X, SUN_Y
from game.art.raster import crossing, span
from game.art.textures import WRAP
from physics.jit import Record, clamp, inline, kernel, least, most

_ROCKS, _SIDES = 16, 7


def _rock_faces() -> np.ndarray:
    """[rock, side]: an outward normal and a distance from the middle."""
    rng = np.random.default_rng(5)
    angles = (np.arange(_SIDES) + rng.uniform(-0.3, 0.3, (_ROCKS, _SIDES))) * 2 * np.pi / _SIDES
    return np.stack([np.cos(angles), np.sin(angles), rng.uniform(0.78, 1.0, angles.shape)], axis=-1)


_FACES = _rock_faces()


@inline
def _outline(shape: Record, u: float, v: float) -> tuple[float, float, float]:
    """Distance outside a shape from a point in its own axes, and the outward normal there."""
    if shape.facets:
        rock = int(shape.facets) % _ROCKS
        u, v = u / shape.half_length, v / shape.half_width
        furthest, normal_u, normal_v = -9.0, 0.0, 0.0
        for side in range(_SIDES):
            beyond = u * _FACES[rock, side, 0] + v * _FACES[rock, side, 1] - _FACES[rock, side, 2]
            if beyond > furthest:
                furthest, normal_u, normal_v = beyond, _FACES[rock, side, 0], _FACES[rock, side, 1]
        return furthest * least(shape.half_length, shape.half_width), normal_u, normal_v
    half_width = shape.half_width
    if shape.taper:
        half_width *= 1 - shape.taper * (0.5 + 0.5 * u / shape.half_length)
    a, b = abs(u) - shape.half_length + shape.radius, abs(v) - half_width + shape.radius
    if a > 0 and b > 0:
        length = math.sqrt(a * a + b * b)
        return length - shape.radius, math.copysign(a / length, u), math.copysign(b / length, v)
    if a > b:
        return a - shape.radius, math.copysign(1.0, u), 0.0
    return b - shape.radius, 0.0, math.copysign(1.0, v)


@inline
def _bounds(shape: Record, blur: float) -> tuple[float, float]:
    """Half the length and width of a box that holds all of a shape."""
    growth, spare = 1.25 if shape.facets else 1.0, blur + 2 * shape.rough
    return shape.half_length * growth + spare, shape.half_width * growth + spare


@inline
def _ink(words: np.ndarray, shape: Record, u: float, v: float, pixel_m: float) -> float:
    total = 0.0
    for tap in range(9):
        across = 0.5 + (u + (tap % 3 - 1) * pixel_m / 3) / (2 * shape.half_length)
        down = 0.5 - (v + (tap // 3 - 1) * pixel_m / 3) / (2 * shape.half_width)
        if 0 <= across < 1 and 0 <= down < 1:
            total += words[int(shape.word), int(down * words.shape[1]), int(across * words.shape[2])]
    return total / 9


@kernel
def paint_shapes(
    image: np.ndarray,
    left_px: int,
    top_px: int,
    px_per_m: float,
    shapes: np.ndarray,
    rough: np.ndarray,
    words: np.ndarray,
) -> None:
    pixel_m = 1 / px_per_m
    for number in range(len(shapes)):
        shape = shapes[number]
        if not shape.alpha:
            continue
        cos, sin = shape.cos, shape.sin
        if shape.word >= 0 and cos < -0.01:
            cos, sin = -cos, -sin
        length, width = _bounds(shape, shape.soft + pixel_m / 2)
        middle_x, middle_y = shape.x * px_per_m - left_px, -shape.y * px_per_m - top_px
        reach_px = (abs(sin) * length + abs(cos) * width) * px_per_m
        sun_u, sun_v = SUN_X * cos + SUN_Y * sin, SUN_Y * cos - SUN_X * sin
        sharpness = 1 / (pixel_m + 2 * shape.soft)
        for row in span(middle_y - reach_px, middle_y + reach_px, image.shape[0]):
            dy = (middle_y - row - 0.5) * pixel_m
            west, east = crossing(dy, cos, sin, length, width)
            noise_row = np.uint32((top_px + row + int(shape.height * 40)) & WRAP)
            for column in span(middle_x + west * px_per_m, middle_x + east * px_per_m, image.shape[1]):
                dx = (column + 0.5 - middle_x) * pixel_m
                u, v = dx * cos + dy * sin, dy * cos - dx * sin
                distance, normal_u, normal_v = _outline(shape, u, v)
                noise = rough[noise_row, np.uint32((left_px + column) & WRAP)]
                distance += noise * shape.rough
                cover = clamp(0.5 - distance * sharpness, 0.0, 1.0)
                if cover == 0:
                    continue
                if shape.word >= 0:
                    cover = _ink(words, shape, u, v, pixel_m)
                light = 1 + shape.tilt * sun_v + shape.mottle * noise
                if shape.bevel:
                    if shape.radius:
                        rim = clamp(1 + distance / shape.bevel, 0.0, 1.0)
                    else:
                        rim = clamp((distance + shape.bevel) * px_per_m + 0.5, 0.0, 1.0) * 0.75
                    light += rim * (0.38 * (normal_u * sun_u + normal_v * sun_v) - 0.12)
                cover *= shape.alpha
                image[row, column, 0] += (shape.red * light - image[row, column, 0]) * cover
                image[row, column, 1] += (shape.green * (0.04 + 0.96 * light) - image[row, column, 1]) * cover
                image[row, column, 2] += (shape.blue * (0.2 + 0.8 * light) - image[row, column, 2]) * cover


@kernel
def cast_shadows(
    image: np.ndarray,
    shade: np.ndarray,
    left_px: int,
    top_px: int,
    px_per_m: float,
    shapes: np.ndarray,
    rough: np.ndarray,
) -> None:
    """Darken the image under the shapes' shadows. They meet in `shade`, all zero, so that overlaps are no darker."""
    pixel_m = 1 / px_per_m
    for number in range(len(shapes)):
        shape = shapes[number]
        if shape.base < 0:
            continue
        cos, sin = shape.cos, shape.sin
        sweep = shape.height * SHADOW_M_PER_M * (1 - shape.base) / 2
        away = shape.height * SHADOW_M_PER_M - sweep
        blur = pixel_m + 0.08 + 0.03 * shape.height
        sun_u, sun_v = SUN_X * cos + SUN_Y * sin, SUN_Y * cos - SUN_X * sin
        length, width = _bounds(shape, 0.65 * blur)
        length, width = length + sweep * abs(sun_u), width + sweep * abs(sun_v)
        middle_x = (shape.x - SUN_X * away) * px_per_m - left_px
        middle_y = -(shape.y - SUN_Y * away) * px_per_m - top_px
        reach_px = (abs(sin) * length + abs(cos) * width) * px_per_m
        boxy = not (shape.radius or shape.facets or shape.taper)
        for row in span(middle_y - reach_px, middle_y + reach_px, image.shape[0]):
            dy = (middle_y - row - 0.5) * pixel_m
            west, east = crossing(dy, cos, sin, length, width)
            for column in span(middle_x + west * px_per_m, middle_x + east * px_per_m, image.shape[1]):
                if shade[row, column] == 1:
                    continue
                dx = (column + 0.5 - middle_x) * pixel_m
                u, v = dx * cos + dy * sin, dy * cos - dx * sin
                if boxy:  # a box swept along the light is a hexagon
                    distance = most(
                        most(
                            abs(u) - shape.half_length - sweep * abs(sun_u),
                            abs(v) - shape.half_width - sweep * abs(sun_v),
                        ),
                        abs(u * sun_v - v * sun_u) - shape.half_length * abs(sun_v) - shape.half_width * abs(sun_u),
                    )
                else:
                    slide = clamp(u * sun_u + v * sun_v, -sweep, sweep)
                    distance = _outline(shape, u - slide * sun_u, v - slide * sun_v)[0]
                    distance += shape.rough * rough[(top_px + row) & WRAP, (left_px + column) & WRAP]
                shade[row, column] = most(float(shade[row, column]), least(0.65 - distance / blur, 1.0))
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            image[row, column, 0] *= 1 - SHADOW_LOSS[0] * shade[row, column]
            image[row, column, 1] *= 1 - SHADOW_LOSS[1] * shade[row, column]
            image[row, column, 2] *= 1 - SHADOW_LOSS[2] * shade[row, column]


@kernel
def paint_mark(
    pixels: np.ndarray, x0: float, y0: float, x1: float, y1: float, half_width: float, colour: int, alpha: float
) -> None:
    """Blend a line into packed pixels, all in pixels. Its ends are square, so that segments join without beads."""
    length = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
    along_x, along_y = (x1 - x0) / length, (y1 - y0) / length
    for row in span(least(y0, y1) - half_width - 1, most(y0, y1) + half_width + 1, pixels.shape[0]):
        for column in span(least(x0, x1) - half_width - 1, most(x0, x1) + half_width + 1, pixels.shape[1]):
            dx, dy = column + 0.5 - x0, row + 0.5 - y0
            cover = alpha * least(half_width + 0.5 - abs(dy * along_x - dx * along_y), 1.0)
            if cover > 0 and 0 <= dx * along_x + dy * along_y < length:
                old, new = int(pixels[row, column]), 0
                for shift in range(0, 24, 8):
                    channel = old >> shift & 255
                    new |= int(channel + ((colour >> shift & 255) - channel) * cover + 0.5) << shift
                pixels[row, column] = new


@kernel
def pack_pixels(image: np.ndarray, pixels: np.ndarray) -> None:
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            packed = 0
            for channel in range(3):
                packed = packed << 8 | int(clamp(float(image[row, column, channel]), 0.0, 255.0))
            pixels[row, column] = packed
