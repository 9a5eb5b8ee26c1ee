"""Writing down what cars do, 20 times a second. Lines, replays and telemetry are all sampled by this."""

import math
import mmap
from collections.abc import Callable

import numpy as np

from physics.units import DT

STEPS_PER_FRAME = 6
FRAME_S = STEPS_PER_FRAME * DT


class Sampler:
    """A growing array of frames. A frame has one record of `dtype` for each car, and `write` fills it in.

    Past `most_frames`, every second frame is dropped and the rate is halved, so the start is never lost.
    Frames are never changed once they are written, so `frames` can be handed to another thread without a copy.
    """

    def __init__(
        self,
        dtype: np.dtype,
        cars: int,
        write: Callable[[np.ndarray], object],
        expected_s: float = 60.0,
        most_frames: float = math.inf,
    ) -> None:
        self.steps_per_frame = STEPS_PER_FRAME
        self._write = write
        self._most_frames = most_frames
        self._buffer = _empty_frames(dtype, math.ceil(min(expected_s / FRAME_S, most_frames)), cars)
        self._buffer.view(np.uint8).fill(0)  # takes the memory now, and not bit by bit during a race
        self._count = 0
        self._steps = 0

    @property
    def frames(self) -> np.ndarray:
        """The frames so far, as [frame, car]."""
        return self._buffer[: self._count]

    def step(self) -> None:
        """Call after each step of the world."""
        self._steps += 1
        if self._count == self._most_frames:
            self._move(self.frames[::2], room=self._count)
            self.steps_per_frame *= 2
        if self._steps % self.steps_per_frame == 0:
            self.take()

    def take(self) -> None:
        """Write a frame now. Call it before the first step to have a frame of the start."""
        if self._count == len(self._buffer):
            self._move(self.frames, room=int(min(2 * self._count, self._most_frames)))
        self._write(self._buffer[self._count])
        self._count += 1

    def _move(self, frames: np.ndarray, room: int) -> None:
        """Go on from these frames, in a new buffer. They are copied as plain bytes, which numpy does far faster."""
        self._count, cars = frames.shape
        self._buffer = _empty_frames(frames.dtype, room, cars)
        self.frames.view(np.uint8)[:] = frames.view(np.uint8)


def _empty_frames(dtype: np.dtype, count: int, cars: int) -> np.ndarray:
    """A buffer in mapped memory, which goes back to the system when freed. Memory from malloc would not."""
    memory = mmap.mmap(-1, count * cars * dtype.itemsize)
    return np.frombuffer(memory, dtype).reshape(count, cars)
