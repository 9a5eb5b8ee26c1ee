"""Pictures as files. Pillow lets go of the interpreter while it compresses, so frames go on meanwhile."""

import io
import math
from collections.abc import Iterable

import numpy as np
import pygame
from PIL import Image

from assets.progress import report

FRAME_S = 0.06
"""Of a GIF, which counts in hundredths of a second."""
_PALETTE_FRAMES = 12
_COLOURS = 255  # and one for what has not changed since the frame before


def as_png(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    _as_image(surface).save(file, "PNG")
    return file.getvalue()


def as_gif(frames: Iterable[pygame.Surface]) -> tuple[bytes, int]:
    """The file, and how many frames it has. They share one palette, so what stands still is stored once."""
    images = list(map(_as_image, frames))
    report("Packing the GIF", 1.0)
    samples = images[:: math.ceil(len(images) / _PALETTE_FRAMES)]
    palette = Image.fromarray(np.concatenate([np.asarray(each) for each in samples])).quantize(
        _COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1
    )
    for number, image in enumerate(images):
        images[number] = image.quantize(palette=palette, dither=Image.Dither.NONE)
    file = io.BytesIO()
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=round(1000 * FRAME_S), loop=0)
    return file.getvalue(), getattr(Image.open(file), "n_frames", 1)


def _as_image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
