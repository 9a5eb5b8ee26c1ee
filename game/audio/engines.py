"""What makes each body's engine its own: its cylinders, its exhaust, and its noise on a gear change."""

from typing import NamedTuple

import numpy as np

from game.audio.desk import CYCLE, RATE, PackedEngineKind

_HARMONICS = 150


class EngineKind(NamedTuple):
    firings: tuple[float, ...]  # the strength of each cylinder, in firing order
    lags: tuple[float, ...]  # how late each one's pulse arrives, as a share of the gap between firings
    pulse_width: float  # as a share of that gap
    pipe_millis: float  # for a pulse to run down the exhaust and back
    boom_hz: float  # the exhaust's lower resonance
    bark_hz: float  # and its higher one
    bark: float  # the level of the higher one
    rasp: float  # the level of the gas's hiss
    lumpiness: float  # how much one firing's strength differs from the next
    overdrive: float  # the gain into the saturation: more is grittier
    open_hz: float  # how far the muffler's cut-off rises at full clarity and load
    gain: float
    upshift_effect: str


ENGINE_KINDS = {
    # A turbocharged straight four: even, nasal and buzzy.
    "hatchback": EngineKind(
        firings=(1, 0.82, 0.94, 0.76),
        lags=(0, 0.02, -0.01, 0.03),
        pulse_width=0.06,
        pipe_millis=4.6,
        boom_hz=190,
        bark_hz=780,
        bark=0.55,
        rasp=0.3,
        lumpiness=0.1,
        overdrive=0.8,
        open_hz=3800,
        gain=1.1,
        upshift_effect="turbo",
    ),
    # A cross-plane V8. One bank is heard more than the other, and each fires unevenly, which is the burble.
    "muscle": EngineKind(
        firings=(1, 0.45, 1, 0.45, 0.5, 0.95, 0.4, 1),
        lags=(0, 0.22, 0, 0.22, 0.22, 0, 0.22, 0),
        pulse_width=0.17,
        pipe_millis=8.3,
        boom_hz=95,
        bark_hz=390,
        bark=0.4,
        rasp=0.28,
        lumpiness=0.2,
        overdrive=1.25,
        open_hz=2700,
        gain=0.85,
        upshift_effect="backfire",
    ),
    # A V10, whose banks of five put a second note an octave under the scream.
    "sports": EngineKind(
        firings=(1, 0.5, 0.78, 0.72, 1, 0.45, 0.7, 0.62, 0.95, 0.8),
        lags=(0, 0.12, 0.04, 0.16, -0.03, 0.09, 0.02, 0.14, 0, 0.07),
        pulse_width=0.1,
        pipe_millis=2.9,
        boom_hz=300,
        bark_hz=1450,
        bark=0.55,
        rasp=0.2,
        lumpiness=0.07,
        overdrive=0.75,
        open_hz=5200,
        gain=1.0,
        upshift_effect="backfire",
    ),
    # A turbocharged straight five on an open pipe: a hard, off-beat warble.
    "rally": EngineKind(
        firings=(1, 0.62, 0.9, 0.55, 0.8),
        lags=(0, 0.1, -0.05, 0.14, 0.03),
        pulse_width=0.08,
        pipe_millis=5.7,
        boom_hz=150,
        bark_hz=980,
        bark=0.7,
        rasp=0.42,
        lumpiness=0.16,
        overdrive=1.35,
        open_hz=4300,
        gain=0.85,
        upshift_effect="turbo",
    ),
    # A flat-plane V8 with short pipes. It fires evenly, so all of its voice is in one high note.
    "formula": EngineKind(
        firings=(1, 0.92, 0.97, 0.9, 1, 0.88, 0.95, 0.93),
        lags=(0, 0.01, 0, 0.02, 0, 0.01, 0, 0.02),
        pulse_width=0.07,
        pipe_millis=1.9,
        boom_hz=420,
        bark_hz=2300,
        bark=0.65,
        rasp=0.14,
        lumpiness=0.04,
        overdrive=0.9,
        open_hz=6500,
        gain=0.85,
        upshift_effect="backfire",
    ),
    # A big V6 whose cylinders fire in pairs, through long pipes: a low, coarse drone.
    "truck": EngineKind(
        firings=(1, 0.7, 0.9, 0.6, 1, 0.5),
        lags=(0, -0.25, 0, -0.25, 0, -0.25),
        pulse_width=0.2,
        pipe_millis=11,
        boom_hz=70,
        bark_hz=290,
        bark=0.35,
        rasp=0.38,
        lumpiness=0.26,
        overdrive=1.5,
        open_hz=2000,
        gain=0.85,
        upshift_effect="backfire",
    ),
}
"""The kind of engine for each body of car."""


def pack(kind: EngineKind, packed: PackedEngineKind) -> None:
    """Fill in the record that the mixer reads."""
    packed["pulses"] = _pulses(kind)
    packed.pipe_samples = round(kind.pipe_millis * RATE / 1000)
    for name in set(EngineKind._fields).intersection(PackedEngineKind.dtype.names or ()):
        packed[name] = getattr(kind, name)


def _pulses(kind: EngineKind) -> np.ndarray:
    """One cycle, and its first sample again. It is built from its harmonics, so that high revs do not alias."""
    cylinders = len(kind.firings)
    orders = np.arange(1, _HARMONICS + 1)
    moments = (np.arange(cylinders) + kind.lags) / cylinders
    firing_spectrum = np.exp(-2j * np.pi * orders[:, None] * moments) @ kind.firings
    taper = np.cos(np.pi / 2 * orders / _HARMONICS)
    pulse_spectrum = (1 + 2j * np.pi * orders * kind.pulse_width / cylinders) ** -2 * taper
    cycle = np.fft.irfft(np.append(0, firing_spectrum * pulse_spectrum), CYCLE)
    return np.append(cycle, cycle[0]) / cycle.std()
