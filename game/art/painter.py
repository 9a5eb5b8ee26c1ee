"""Kernels that paint anti-aliased shapes, their shadows and tyre marks into the ground's pixels.

(u, v) is a point in a shape's own axes: metres from its middle, along its length and to its left.
`rough` is the noise of `Grain.ROUGH`.
"""

import math

import numpy as np

from assets.records import Array
from game.art.light import SHADOW_LOSS, SHADOW_M_PER_M, SUN_X, SUN_Y
from game.art.raster import Strip, crossing, span
from game.art.shapes import ROCK_OVERHANG, ROCKS, SHADOW_BLUR_M_PER_M, PlacedShape
from game.art.textures import WRAP
from physics.compiling.jit import clamp, inline, kernel, least, most, routine

_ROCK_SIDES = 7
_LEAST_SHADOW_BLUR_M = 0.08
_SHADE_AT_OUTLINE = 0.65  # the share of full shade on a shadow's outline
_NOISE_ROWS_PER_M = 40  # shapes at different heights read different rows of noise, so that they fray differently
_BEVEL_SHADING = 0.38  # the light that a rim gains if it faces the sun
_BEVEL_DIMMING = 0.12  # the light that it loses whichever way it faces


def _rock_faces() -> np.ndarray:
    """[rock, side]: the u and v of an outward normal, and a distance from the middle."""
    rng = np.random.default_rng(5)
    angles = (np.arange(_ROCK_SIDES) + rng.uniform(-0.3, 0.3, (ROCKS, _ROCK_SIDES))) * 2 * np.pi / _ROCK_SIDES
    return np.stack([np.cos(angles), np.sin(angles), rng.uniform(0.78, 1.0, angles.shape)], axis=-1)


_FACES = _rock_faces()


@inline
def _outline(shape: PlacedShape, u: float, v: float) -> tuple[float, float, float]:
    """How far a point is outside a shape, in metres, and the u and v of the outward normal there."""
    if shape.facets:  # a rock: the face that the point is furthest beyond
        rock = int(shape.facets) % ROCKS
        u, v = u / shape.half_length, v / shape.half_width
        furthest = -9.0
        normal_u, normal_v = 0.0, 0.0
        for side in range(_ROCK_SIDES):
            face_u, face_v = _FACES[rock, side, 0], _FACES[rock, side, 1]
            beyond = u * face_u + v * face_v - _FACES[rock, side, 2]
            if beyond > furthest:
                furthest = beyond
                normal_u, normal_v = face_u, face_v
        return furthest * least(shape.half_length, shape.half_width), normal_u, normal_v

    half_width = shape.half_width
    if shape.taper:
        half_width *= 1 - shape.taper * (0.5 + 0.5 * u / shape.half_length)
    # From the centre of the nearest rounded corner.
    past_end = abs(u) - shape.half_length + shape.radius
    past_side = abs(v) - half_width + shape.radius
    if past_end > 0 and past_side > 0:
        distance = math.sqrt(past_end * past_end + past_side * past_side)
        return distance - shape.radius, math.copysign(past_end / distance, u), math.copysign(past_side / distance, v)
    if past_end > past_side:
        return past_end - shape.radius, math.copysign(1.0, u), 0.0
    return past_side - shape.radius, 0.0, math.copysign(1.0, v)


@inline
def _bounds(shape: PlacedShape, blur_m: float) -> tuple[float, float]:
    """Half the length and width of a box that holds all of a shape."""
    growth = ROCK_OVERHANG if shape.facets else 1.0
    spare_m = blur_m + 2 * shape.rough
    return shape.half_length * growth + spare_m, shape.half_width * growth + spare_m


@inline
def _ink(words: np.ndarray, shape: PlacedShape, u: float, v: float, pixel_m: float) -> float:
    """The share of a pixel that a shape's word covers, from three by three samples."""
    total = 0.0
    for j in range(3):
        for i in range(3):
            across = 0.5 + (u + (i - 1) * pixel_m / 3) / (2 * shape.half_length)
            down = 0.5 - (v + (j - 1) * pixel_m / 3) / (2 * shape.half_width)
            if 0 <= across < 1 and 0 <= down < 1:
                total += words[int(shape.word), int(down * words.shape[1]), int(across * words.shape[2])]
    return total / 9


@routine
def paint_shapes(strip: Strip, shapes: Array[PlacedShape], rough: np.ndarray, words: np.ndarray) -> None:
    """Paint shapes in order, each over those before."""
    image, left_px, top_px, px_per_m = strip
    pixel_m = 1 / px_per_m
    for number in range(len(shapes)):
        shape = shapes[number]
        if not shape.alpha:
            continue
        cos, sin = shape.cos, shape.sin
        if shape.word >= 0 and cos < -0.01:  # it would be upside down
            cos, sin = -cos, -sin
        half_length, half_width = _bounds(shape, shape.soft + pixel_m / 2)
        middle_x, middle_y = shape.x * px_per_m - left_px, -shape.y * px_per_m - top_px
        half_height_px = (abs(sin) * half_length + abs(cos) * half_width) * px_per_m
        sun_u, sun_v = SUN_X * cos + SUN_Y * sin, SUN_Y * cos - SUN_X * sin
        sharpness = 1 / (pixel_m + 2 * shape.soft)
        for row in span(middle_y - half_height_px, middle_y + half_height_px, image.shape[0]):
            dy = (middle_y - row - 0.5) * pixel_m
            west, east = crossing(dy, cos, sin, half_length, half_width)
            noise_row = np.uint32((top_px + row + int(shape.height * _NOISE_ROWS_PER_M)) & WRAP)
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
                cover *= shape.alpha

                light = 1 + shape.tilt * sun_v + shape.mottle * noise
                if shape.bevel:
                    if shape.radius:  # a dome, steepest at its outline
                        slope = clamp(1 + distance / shape.bevel, 0.0, 1.0)
                    else:  # a flat chamfer
                        slope = clamp((distance + shape.bevel) * px_per_m + 0.5, 0.0, 1.0) * 0.75
                    light += slope * (_BEVEL_SHADING * (normal_u * sun_u + normal_v * sun_v) - _BEVEL_DIMMING)

                # Red follows the light most and blue least, so that sunny faces are warm and shaded ones cool.
                image[row, column, 0] += (shape.red * light - image[row, column, 0]) * cover
                image[row, column, 1] += (shape.green * (0.04 + 0.96 * light) - image[row, column, 1]) * cover
                image[row, column, 2] += (shape.blue * (0.2 + 0.8 * light) - image[row, column, 2]) * cover


@routine
def cast_shadows(strip: Strip, shade: np.ndarray, shapes: Array[PlacedShape], rough: np.ndarray) -> None:
    """Darken a strip under the shapes' shadows. They meet in `shade`, all zero, so that overlaps are no darker.

    A shadow is its shape swept away from the sun.
    """
    image, left_px, top_px, px_per_m = strip
    pixel_m = 1 / px_per_m
    for number in range(len(shapes)):
        shape = shapes[number]
        if shape.shadow_from < 0:
            continue
        cos, sin = shape.cos, shape.sin
        sun_u, sun_v = SUN_X * cos + SUN_Y * sin, SUN_Y * cos - SUN_X * sin
        half_sweep_m = shape.height * SHADOW_M_PER_M * (1 - shape.shadow_from) / 2
        sweep_u, sweep_v = half_sweep_m * abs(sun_u), half_sweep_m * abs(sun_v)
        away_m = shape.height * SHADOW_M_PER_M - half_sweep_m  # from the shape's middle to its shadow's
        blur_m = pixel_m + _LEAST_SHADOW_BLUR_M + SHADOW_BLUR_M_PER_M * shape.height
        half_length, half_width = _bounds(shape, _SHADE_AT_OUTLINE * blur_m)
        half_length += sweep_u
        half_width += sweep_v
        middle_x = (shape.x - SUN_X * away_m) * px_per_m - left_px
        middle_y = -(shape.y - SUN_Y * away_m) * px_per_m - top_px
        half_height_px = (abs(sin) * half_length + abs(cos) * half_width) * px_per_m
        plain_box = not (shape.radius or shape.facets or shape.taper)
        for row in span(middle_y - half_height_px, middle_y + half_height_px, image.shape[0]):
            dy = (middle_y - row - 0.5) * pixel_m
            west, east = crossing(dy, cos, sin, half_length, half_width)
            for column in span(middle_x + west * px_per_m, middle_x + east * px_per_m, image.shape[1]):
                if shade[row, column] == 1:
                    continue
                dx = (column + 0.5 - middle_x) * pixel_m
                u, v = dx * cos + dy * sin, dy * cos - dx * sin
                if plain_box:  # swept, it is a hexagon: two ends, two sides, and two edges along the light
                    past_end = abs(u) - shape.half_length - sweep_u
                    past_side = abs(v) - shape.half_width - sweep_v
                    across_light = abs(u * sun_v - v * sun_u)
                    past_edge = across_light - shape.half_length * abs(sun_v) - shape.half_width * abs(sun_u)
                    distance = most(most(past_end, past_side), past_edge)
                else:  # the distance to the shape at the nearest point of its sweep
                    along_light = clamp(u * sun_u + v * sun_v, -half_sweep_m, half_sweep_m)
                    distance = _outline(shape, u - along_light * sun_u, v - along_light * sun_v)[0]
                    distance += shape.rough * rough[(top_px + row) & WRAP, (left_px + column) & WRAP]
                depth = least(_SHADE_AT_OUTLINE - distance / blur_m, 1.0)
                shade[row, column] = most(np.float64(shade[row, column]), depth)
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
    length = math.sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
    along_x, along_y = (x1 - x0) / length, (y1 - y0) / length
    for row in span(least(y0, y1) - half_width - 1, most(y0, y1) + half_width + 1, pixels.shape[0]):
        for column in span(least(x0, x1) - half_width - 1, most(x0, x1) + half_width + 1, pixels.shape[1]):
            dx, dy = column + 0.5 - x0, row + 0.5 - y0
            cover = alpha * least(half_width + 0.5 - abs(dy * along_x - dx * along_y), 1.0)
            if cover > 0 and 0 <= dx * along_x + dy * along_y < length:
                blended = 0
                for shift in range(0, 24, 8):
                    ground = int(pixels[row, column]) >> shift & 255
                    mark = colour >> shift & 255
                    blended |= int(ground + (mark - ground) * cover + 0.5) << shift
                pixels[row, column] = blended


@routine
def pack_pixels(image: np.ndarray, pixels: np.ndarray) -> None:
    """Write a strip's image as 0xRRGGBB."""
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            packed = 0
            for channel in range(3):
                packed = packed << 8 | int(clamp(np.float64(image[row, column, channel]), 0.0, 255.0))
            pixels[row, column] = packed
