"""Pictures as files. Pillow lets go of the interpreter while it compresses, so frames go on meanwhile."""

import io
import math
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from assets.files import WriteError
from assets.progress import report

FRAME_S = 0.06
"""How long one frame of a GIF lasts. A GIF counts time in hundredths of a second."""
_PALETTE_FRAMES = 12
_UNCHANGED = 255
"""The GIF's last colour is transparent, and stands for a pixel that has not changed since the frame before."""


class _Change(NamedTuple):
    """The pixels in which a frame differs from the one before. The first frame's change is all of them."""

    places: np.ndarray  # counted row by row
    colours: np.ndarray  # each is four bytes: red, green, blue and one that is unused


class _Reel:
    """A film in a file, as the change in each frame."""

    def __init__(self, frames: Iterable[pygame.Surface], file: IO[bytes]) -> None:
        self.frames = 0
        self._file = file
        before = None
        for frame in frames:
            pixels = np.frombuffer(pygame.image.tobytes(frame, "RGBX"), np.uint32)
            places = np.arange(len(pixels)) if before is None else np.flatnonzero(pixels != before)
            np.save(file, np.array([places, pixels[places]], np.uint32))
            before = pixels
            self.size = frame.size
            self.frames += 1

    def changes(self) -> Iterator[_Change]:
        self._file.seek(0)
        return (_Change(*np.load(self._file)) for _ in range(self.frames))


class _Patch(NamedTuple):
    """One frame of a GIF: the smallest rectangle that holds its change."""

    frame: int  # its number in the film
    image: Image.Image
    corner: tuple[int, int]


def as_png(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB")).save(file, "PNG")
    return file.getvalue()


def as_gif(frames: Iterable[pygame.Surface]) -> tuple[bytes, int]:
    """The file, and how many frames it has. They share one palette, so what stands still is stored once.

    The palette is only known after the last frame, so the frames wait on disk until then. Each is then encoded by
    itself, since Pillow's `save` would hold them all in memory.
    """
    try:
        with tempfile.TemporaryFile() as file:
            return _packed(_Reel(frames, file))
    except OSError as error:
        raise WriteError(f"cannot keep the film's frames in a temporary file: {error}") from error


def _packed(reel: _Reel) -> tuple[bytes, int]:
    report("Choosing the GIF's colours")
    palette = _palette_for(reel)
    screen = Image.new("P", reel.size)
    screen.putpalette(bytes(palette.getpalette() or ()).ljust(3 * (_UNCHANGED + 1), b"\0"))
    header, _ = GifImagePlugin.getheader(screen, info={"loop": 0})
    patches = _patches(reel, palette)
    on_show = next(patches)
    encoded = []
    for patch in patches:
        encoded.append(_encoded(on_show, until_frame=patch.frame))
        on_show = patch
    encoded.append(_encoded(on_show, until_frame=reel.frames))
    return b"".join([*header, *encoded, b";"]), len(encoded)


def _palette_for(reel: _Reel) -> Image.Image:
    """The colours that best cover a few frames from all along the film."""
    every = math.ceil(reel.frames / _PALETTE_FRAMES)
    samples = np.zeros((math.ceil(reel.frames / every), math.prod(reel.size)), np.uint32)
    pixels = samples[0].copy()
    for frame, change in enumerate(reel.changes()):
        pixels[change.places] = change.colours
        if frame % every == 0:
            samples[frame // every] = pixels
    colours = samples.ravel()
    colours.sort()  # Pillow finds the same palette in half the time
    return _as_row(colours).quantize(_UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=1)


def _patches(reel: _Reel, palette: Image.Image) -> Iterator[_Patch]:
    """A frame that looks like the one before has none."""
    width, height = reel.size
    shown = np.full(width * height, _UNCHANGED, np.uint8)
    for frame, change in enumerate(reel.changes()):
        report("Packing the GIF", frame / reel.frames)
        indices = np.asarray(_as_row(change.colours).quantize(palette=palette, dither=Image.Dither.NONE)).ravel()
        is_seen = indices != shown[change.places]
        shown[change.places] = indices
        if is_seen.any():
            yield _patch(frame, change.places[is_seen], indices[is_seen], width)


def _patch(frame: int, places: np.ndarray, indices: np.ndarray, width: int) -> _Patch:
    rows, columns = np.divmod(places, width)
    left, top = int(columns.min()), int(rows.min())
    patch = np.full((rows.max() - top + 1, columns.max() - left + 1), _UNCHANGED, np.uint8)
    patch[rows - top, columns - left] = indices
    return _Patch(frame, Image.fromarray(patch), (left, top))


def _encoded(patch: _Patch, until_frame: int) -> bytes:
    duration_ms = round(1000 * FRAME_S) * (until_frame - patch.frame)
    return b"".join(GifImagePlugin.getdata(patch.image, patch.corner, duration=duration_ms, transparency=_UNCHANGED))


def _as_row(colours: np.ndarray) -> Image.Image:
    return Image.frombytes("RGB", (len(colours), 1), colours.tobytes(), "raw", "RGBX")
