"""What makes each body's engine its own: its cylinders, its exhaust, and its noise on a gear change."""

from typing import NamedTuple

import numpy as np

from game.audio.desk import CYCLE, RATE

_HARMONICS = 150


class Character(NamedTuple):
    firings: tuple[float, ...]  # the strength of each cylinder, in firing order
    lags: tuple[float, ...]  # how late each one's pulse arrives, as a share of the gap between firings
    width: float  # of a pulse, as a share of that gap
    pipe_ms: float
    boom_hz: float
    bark_hz: float
    bark: float
    rasp: float
    lumpiness: float
    drive: float
    open_hz: float
    gain: float
    on_shift: str


CHARACTERS = {
    # A turbocharged straight four: even, nasal and buzzy.
    "hatchback": Character(
        (1, 0.82, 0.94, 0.76), (0, 0.02, -0.01, 0.03), 0.06, 4.6, 190, 780, 0.55, 0.3, 0.1, 0.8, 3800, 1.1, "turbo"
    ),
    # A cross-plane V8. One bank is heard more than the other, and each fires unevenly, which is the burble.
    "muscle": Character(
        (1, 0.45, 1, 0.45, 0.5, 0.95, 0.4, 1),
        (0, 0.22, 0, 0.22, 0.22, 0, 0.22, 0),
        *(0.17, 8.3, 95, 390, 0.4, 0.28, 0.2, 1.25, 2700, 0.85, "backfire"),
    ),
    # A V10, whose banks of five put a second note an octave under the scream.
    "sports": Character(
        (1, 0.5, 0.78, 0.72, 1, 0.45, 0.7, 0.62, 0.95, 0.8),
        (0, 0.12, 0.04, 0.16, -0.03, 0.09, 0.02, 0.14, 0, 0.07),
        *(0.1, 2.9, 300, 1450, 0.55, 0.2, 0.07, 0.75, 5200, 1.0, "backfire"),
    ),
}


def pack(kind: Character) -> tuple:
    """As a `desk.CHARACTER`. The pulses are built from their harmonics, so that high revs do not alias."""
    count, orders = len(kind.firings), np.arange(1, _HARMONICS + 1)
    moments = (np.arange(count) + kind.lags) / count
    comb = np.exp(-2j * np.pi * orders[:, None] * moments) @ kind.firings
    pulse = (1 + 2j * np.pi * orders * kind.width / count) ** -2 * np.cos(np.pi / 2 * orders / _HARMONICS)
    cycle = np.fft.irfft(np.r_[0, comb * pulse], CYCLE)
    voicing = kind.boom_hz, kind.bark_hz, kind.bark, kind.rasp, kind.lumpiness, kind.drive, kind.open_hz
    return np.r_[cycle, cycle[0]] / cycle.std(), round(kind.pipe_ms * RATE / 1000), *voicing
