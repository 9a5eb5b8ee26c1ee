"""Small parts from which the samples are built. Everything is mono, at `RATE`, and seeded."""

from collections.abc import Iterable

import numpy as np
from scipy import fft

from game.audio.desk import RATE

OCTAVE = 12
"""The semitones in an octave."""
_A4_NOTE = 69
_A4_HZ = 440
_TABLE = 4096
"""Samples in one turn of a wave."""
_MOST_HARMONICS = 59
_LONGEST_DECAY = 30
"""A decay stops after this many times its `life_s`, short of subnormal numbers, which are slow."""


def seconds(length_s: float) -> np.ndarray:
    """The time of each sample."""
    return np.arange(round(length_s * RATE), dtype=np.float32) / np.float32(RATE)


def pitch_hz(note: float) -> float:
    """The pitch of a MIDI note number."""
    return _A4_HZ * 2 ** ((note - _A4_NOTE) / OCTAVE)


def decay(t: np.ndarray, life_s: float) -> np.ndarray:
    """An envelope that falls from 1, by a factor of e in each `life_s`."""
    return np.exp(np.maximum(t * (-1 / life_s), -_LONGEST_DECAY))


def sine(t: np.ndarray, hz: float) -> np.ndarray:
    return np.sin(t * (2 * np.pi * hz))


def turns(hz: np.ndarray) -> np.ndarray:
    """The phase, in turns, of a pitch that changes."""
    return np.cumsum(hz, dtype=np.float64) / RATE


def sweep(t: np.ndarray, from_hz: float, to_hz: float, life_s: float) -> np.ndarray:
    """A sine whose pitch settles, as a struck skin's does."""
    phase = to_hz * t + (from_hz - to_hz) * life_s * (1 - decay(t, life_s))
    return sine(phase, 1)


def wave(phase: np.ndarray, harmonics: Iterable[float]) -> np.ndarray:
    """A tone with these strengths of harmonics, at a phase in turns."""
    table = fft.irfft(np.array([0, *harmonics]) * (-0.5j * _TABLE), _TABLE).astype(np.float32)
    return table[(phase * _TABLE).astype(np.int64) & (_TABLE - 1)]


def saw(phase: np.ndarray, knee: float, hollow: float = 0.0) -> np.ndarray:
    """A sawtooth that is dulled above harmonic `knee`. At a `hollow` of 1 it is a square wave."""
    orders = np.arange(1, min(int(knee * 4) + 1, _MOST_HARMONICS) + 1)  # to two octaves above the knee
    strengths = np.where(orders % 2 == 0, 1 - hollow, 1.0) / orders
    return wave(phase, strengths / np.sqrt(1 + (orders / knee) ** 4))


def noise(t: np.ndarray, low_hz: float, high_hz: float) -> np.ndarray:
    """A band of noise with an RMS of 1. Its end joins its start, so it can loop."""
    rng = np.random.default_rng([0, int(low_hz), int(high_hz)])  # each band has noise of its own
    white = rng.random(len(t), np.float32) - np.float32(0.5)
    return unit(band(white, low_hz, high_hz))


def band(signal: np.ndarray, low_hz: float, high_hz: float) -> np.ndarray:
    """Filter a signal as if it were a loop, by 12 dB an octave on each side."""
    squared = (np.arange(len(signal) // 2 + 1, dtype=np.float32) * (RATE / len(signal))) ** 2
    response = squared / (squared + low_hz**2) / (1 + squared / high_hz**2)
    return fft.irfft(fft.rfft(signal) * response, len(signal))


def grains(t: np.ndarray, per_s: float, low_hz: float, high_hz: float) -> np.ndarray:
    """Scattered ticks of uneven size, with an RMS of 1: stones, glass, embers."""
    rng = np.random.default_rng(int(per_s))
    ticks = np.zeros(len(t), np.float32)
    count = round(per_s * len(t) / RATE)
    ticks[rng.integers(0, len(t), count)] = rng.uniform(-1, 1, count)
    return unit(band(band(ticks, low_hz, high_hz), low_hz, high_hz))


def ring(t: np.ndarray, partials_hz: Iterable[float], life_s: float) -> np.ndarray:
    """Struck metal: each partial is weaker than the last, and dies sooner."""
    sound = np.zeros_like(t)
    for i, hz in enumerate(partials_hz):
        sound += sine(t, hz) * decay(t, life_s / (1 + 0.3 * i)) / (1 + 0.5 * i)
    return sound


def unit(signal: np.ndarray) -> np.ndarray:
    """Scaled to an RMS of 1."""
    return signal / np.sqrt(np.mean(signal * signal))


def finish(signal: np.ndarray, peak: float = 1.0, attack_s: float = 0.002) -> np.ndarray:
    """Scale a sample, and make it rise from silence and return to it."""
    signal = signal * (peak / np.abs(signal).max())
    rise = round(attack_s * RATE)
    fall = len(signal) // 5
    signal[:rise] *= np.sin(np.linspace(0, np.pi / 2, rise)) ** 2
    signal[-fall:] *= np.cos(np.linspace(0, np.pi / 2, fall)) ** 2
    return signal
