"""Sounds that play once, and the loops of tyres on the ground."""

from collections.abc import Callable

import numpy as np

from game.audio.desk import RATE
from game.audio.synthesis import (
    decay,
    finish,
    grains,
    noise,
    pitch_hz,
    ring,
    saw,
    seconds,
    sine,
    sweep,
    turns,
    unit,
    wave,
)


def _chime(notes: list[int], gap_s: float, life_s: float, peak: float) -> np.ndarray:
    t, gap = seconds(4.5 * life_s), round(gap_s * RATE)
    sound = np.zeros(len(t) + gap * (len(notes) - 1), np.float32)
    for i, note in enumerate(notes):
        sound[i * gap : i * gap + len(t)] += finish(ring(t, [pitch_hz(note) * n for n in (1, 2, 3)], life_s))
    return finish(sound, peak)


def _beep(hz: float, length_s: float, peak: float) -> np.ndarray:
    return finish(saw(seconds(length_s) * hz, 3, 0.7), peak, 0.006)


def _bump() -> np.ndarray:
    t = seconds(0.3)
    panel = 0.35 * noise(t, 200, 1500) * decay(t, 0.03) + 0.4 * ring(t, (213, 347, 521, 829), 0.06)
    return finish(sweep(t, 170, 70, 0.03) * decay(t, 0.06) + panel, 0.7)


def _crash() -> np.ndarray:
    t = seconds(0.8)
    crumple = noise(t, 250, 2600) * (0.6 + 0.35 * noise(t, 15, 70)) * decay(t, 0.1)
    body = 1.6 * sweep(t, 140, 48, 0.04) * decay(t, 0.11) + 0.5 * ring(t, (187, 311, 467, 733, 1190, 1871), 0.18)
    glass = 0.07 * grains(t, 110, 3000, 8000) * decay(t, 0.25)
    return finish(np.tanh(0.8 * (body + crumple)) + glass, 0.9)


def _landing() -> np.ndarray:
    t = seconds(0.4)
    rattle = 0.1 * grains(t, 160, 500, 2000) * decay(t, 0.08)
    return finish(sweep(t, 120, 50, 0.04) * decay(t, 0.09) + 0.35 * noise(t, 80, 500) * decay(t, 0.05) + rattle, 0.8)


def _shift() -> np.ndarray:
    t = seconds(0.1)
    return finish(ring(t, (150, 410, 1250), 0.018) + 0.25 * noise(t, 900, 3500) * decay(t, 0.008), 0.2)


def _backfire() -> np.ndarray:
    t = seconds(0.16)
    return finish(np.tanh(2 * sweep(t, 240, 85, 0.012) * decay(t, 0.025) + noise(t, 250, 2200) * decay(t, 0.02)), 0.33)


def _turbo() -> np.ndarray:
    t = seconds(0.3)
    flutter = 1 + 0.5 * sine(t, 27)
    return finish((noise(t, 2500, 5000) * flutter + sweep(t, 3600, 2000, 0.15)) * decay(t, 0.09), 0.22, 0.015)


def _shot() -> np.ndarray:
    t = seconds(0.25)
    crack = 0.6 * noise(t, 700, 5000) * decay(t, 0.018)
    return finish(np.tanh(1.6 * sweep(t, 1300, 110, 0.025) * decay(t, 0.055) + crack), 0.4)


def _hit() -> np.ndarray:
    t = seconds(0.3)
    thud = sweep(t, 260, 110, 0.02) * decay(t, 0.04)
    return finish(
        thud + 0.6 * ring(t, (620, 1043, 1710, 2590), 0.07) + 0.4 * noise(t, 900, 5000) * decay(t, 0.012), 0.55
    )


def _wreck() -> np.ndarray:
    t = seconds(1.6)
    blast = 1.2 * noise(t, 35, 220) * decay(t, 0.35) + 0.8 * noise(t, 250, 2500) * decay(t, 0.11)
    debris = 0.05 * grains(t, 70, 900, 4500) * decay(t, 0.5)
    return finish(np.tanh(blast + 1.5 * sweep(t, 110, 36, 0.08) * decay(t, 0.25)) + debris, 0.85)


EFFECTS: dict[str, Callable[[], np.ndarray]] = {
    "move": lambda: _chime([81], 0, 0.016, 0.16),
    "select": lambda: _chime([77, 84], 0.055, 0.045, 0.26),
    "back": lambda: _chime([77, 72], 0.055, 0.04, 0.22),
    "refuse": lambda: _beep(147, 0.16, 0.18),
    "light": lambda: _beep(440, 0.25, 0.32),
    "go": lambda: _beep(880, 0.7, 0.34),
    "lap": lambda: _chime([79, 86], 0.09, 0.1, 0.35),
    "best": lambda: _chime([79, 83, 86, 91], 0.075, 0.13, 0.4),
    "finish": lambda: _chime([67, 71, 74, 79, 74, 79, 83], 0.11, 0.25, 0.5),
    "pickup": lambda: _chime([76, 83, 88], 0.045, 0.06, 0.36),
    "bump": _bump,
    "crash": _crash,
    "landing": _landing,
    "shift": _shift,
    "backfire": _backfire,
    "turbo": _turbo,
    "shot": _shot,
    "hit": _hit,
    "wreck": _wreck,
}

SQUEAL, STONES, BRUSH, KERB, ROAR, SCRAPE = range(6)


def loops() -> list[np.ndarray]:
    """In the order of the names above, each with an RMS of 1."""
    t = seconds(1.6)
    wander = noise(t, 3, 22)

    def squeal(hz: float, wobble: np.ndarray) -> np.ndarray:
        """Rubber that sticks and slips. The wobble sums to nothing, so the loop has a whole number of turns."""
        return wave(turns(hz * (1 + 0.018 * wobble)), (1, 0.45, 0.22, 0.08)) * (1 + 0.25 * wobble[::-1])

    stones, rumble = grains(t, 900, 700, 3500), noise(t, 50, 260)
    return [
        unit(squeal(860, wander) + 0.6 * squeal(1105, np.roll(wander, 30_000)) + 0.3 * noise(t, 700, 2200)),
        unit(stones * (1 + 0.25 * wander) + 0.9 * rumble),
        unit(noise(t, 500, 2400) * (1 + 0.2 * wander) + rumble),
        unit(saw(t * 45, 7) * (1 + 0.25 * rumble)),
        noise(t, 90, 650),
        unit(noise(t, 1200, 4200) * (1 + 0.4 * wander) + stones + squeal(1730, 2 * wander)),
    ]
