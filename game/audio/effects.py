"""Sounds that play once, and the loops of tyres on the ground.

Each is a recipe of the parts in `synthesis`, whose numbers are hertz, seconds and relative levels.
"""

from collections.abc import Callable
from enum import IntEnum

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
    """A bell struck at each of these MIDI notes in turn."""
    t = seconds(4.5 * life_s)
    gap = round(gap_s * RATE)
    sound = np.zeros(len(t) + gap * (len(notes) - 1), np.float32)
    for i, note in enumerate(notes):
        partials_hz = [pitch_hz(note) * harmonic for harmonic in (1, 2, 3)]
        sound[i * gap : i * gap + len(t)] += finish(ring(t, partials_hz, life_s))
    return finish(sound, peak)


def _beep(hz: float, length_s: float, peak: float) -> np.ndarray:
    return finish(saw(seconds(length_s) * hz, knee=3, hollow=0.7), peak, attack_s=0.006)


def _bump() -> np.ndarray:
    t = seconds(0.3)
    panel = 0.35 * noise(t, 200, 1500) * decay(t, 0.03) + 0.4 * ring(t, (213, 347, 521, 829), 0.06)
    thud = sweep(t, 170, 70, 0.03) * decay(t, 0.06)
    return finish(thud + panel, peak=0.7)


def _crash() -> np.ndarray:
    t = seconds(0.8)
    crumple = noise(t, 250, 2600) * (0.6 + 0.35 * noise(t, 15, 70)) * decay(t, 0.1)
    body = 1.6 * sweep(t, 140, 48, 0.04) * decay(t, 0.11) + 0.5 * ring(t, (187, 311, 467, 733, 1190, 1871), 0.18)
    glass = 0.07 * grains(t, 110, 3000, 8000) * decay(t, 0.25)
    return finish(np.tanh(0.8 * (body + crumple)) + glass, peak=0.9)


def _smash() -> np.ndarray:
    """A crack and a deep blow, then torn metal, glass, and pieces that clatter to rest."""
    t = seconds(1.5)
    crack = 1.4 * noise(t, 900, 7000) * decay(t, 0.014)
    blow = 2.8 * sweep(t, 130, 38, 0.05) * decay(t, 0.2) + 0.9 * noise(t, 40, 200) * decay(t, 0.22)
    tearing = noise(t, 220, 3200) * (0.7 + 0.45 * noise(t, 12, 60)) * decay(t, 0.17)
    panels = 0.7 * ring(t, (143, 251, 389, 617, 1010, 1630), 0.26)
    glass = 0.1 * grains(t, 150, 3200, 9000) * decay(t, 0.35)
    clatter = 0.06 * grains(t, 22, 500, 2200) * decay(t, 0.7)
    return finish(np.tanh(0.8 * (crack + blow + tearing + panels)) + glass + clatter, peak=0.95, attack_s=0.001)


def _bouncing(knock: np.ndarray, gaps_s: tuple[float, ...], peak: float) -> np.ndarray:
    """A knock, and then a weaker one after each gap."""
    starts = np.rint(np.cumsum((0, *gaps_s)) * RATE).astype(int)
    sound = np.zeros(starts[-1] + len(knock), np.float32)
    for bounce, start in enumerate(starts):
        sound[start : start + len(knock)] += finish(knock) * 0.4**bounce
    return finish(sound, peak)


def _cone() -> np.ndarray:
    t = seconds(0.14)
    hollow = ring(t, (390, 655, 1120), 0.028) + 0.4 * noise(t, 600, 3000) * decay(t, 0.008)
    return _bouncing(hollow, gaps_s=(0.3, 0.17), peak=0.45)


def _tyre() -> np.ndarray:
    t = seconds(0.22)
    thump = sweep(t, 190, 95, 0.025) * decay(t, 0.05) + 0.25 * noise(t, 150, 900) * decay(t, 0.02)
    return _bouncing(thump, gaps_s=(0.36, 0.2), peak=0.55)


def _landing() -> np.ndarray:
    t = seconds(0.4)
    rattle = 0.1 * grains(t, 160, 500, 2000) * decay(t, 0.08)
    thud = sweep(t, 120, 50, 0.04) * decay(t, 0.09)
    slap = 0.35 * noise(t, 80, 500) * decay(t, 0.05)
    return finish(thud + slap + rattle, peak=0.8)


def _shift() -> np.ndarray:
    t = seconds(0.1)
    click = 0.25 * noise(t, 900, 3500) * decay(t, 0.008)
    return finish(ring(t, (150, 410, 1250), 0.018) + click, peak=0.2)


def _backfire() -> np.ndarray:
    t = seconds(0.16)
    pop = 2 * sweep(t, 240, 85, 0.012) * decay(t, 0.025)
    crack = noise(t, 250, 2200) * decay(t, 0.02)
    return finish(np.tanh(pop + crack), peak=0.33)


def _turbo() -> np.ndarray:
    t = seconds(0.3)
    flutter = 1 + 0.5 * sine(t, 27)
    hiss = noise(t, 2500, 5000) * flutter
    whistle = sweep(t, 3600, 2000, 0.15)
    return finish((hiss + whistle) * decay(t, 0.09), peak=0.22, attack_s=0.015)


def _shot() -> np.ndarray:
    t = seconds(0.25)
    crack = 0.6 * noise(t, 700, 5000) * decay(t, 0.018)
    zap = 1.6 * sweep(t, 1300, 110, 0.025) * decay(t, 0.055)
    return finish(np.tanh(zap + crack), peak=0.4)


def _wrench() -> np.ndarray:
    """Two bursts of a wheel gun."""
    t = seconds(0.5)
    bursts = np.maximum(sine(t, 4), 0) ** 0.3
    return finish((saw(t * 38, knee=30) * noise(t, 900, 4000) + 0.5 * sweep(t, 900, 1500, 0.1)) * bursts, 0.3)


def _hit() -> np.ndarray:
    t = seconds(0.3)
    thud = sweep(t, 260, 110, 0.02) * decay(t, 0.04)
    clang = 0.6 * ring(t, (620, 1043, 1710, 2590), 0.07)
    crack = 0.4 * noise(t, 900, 5000) * decay(t, 0.012)
    return finish(thud + clang + crack, peak=0.55)


def _wreck() -> np.ndarray:
    t = seconds(1.6)
    blast = 1.2 * noise(t, 35, 220) * decay(t, 0.35) + 0.8 * noise(t, 250, 2500) * decay(t, 0.11)
    debris = 0.05 * grains(t, 70, 900, 4500) * decay(t, 0.5)
    boom = 1.5 * sweep(t, 110, 36, 0.08) * decay(t, 0.25)
    return finish(np.tanh(blast + boom) + debris, peak=0.85)


EFFECTS: dict[str, Callable[[], np.ndarray]] = {
    "move": lambda: _chime([81], gap_s=0, life_s=0.016, peak=0.16),
    "select": lambda: _chime([77, 84], gap_s=0.055, life_s=0.045, peak=0.26),
    "back": lambda: _chime([77, 72], gap_s=0.055, life_s=0.04, peak=0.22),
    "light": lambda: _beep(hz=440, length_s=0.25, peak=0.32),
    "go": lambda: _beep(hz=880, length_s=0.7, peak=0.34),
    "lap": lambda: _chime([79, 86], gap_s=0.09, life_s=0.1, peak=0.35),
    "best": lambda: _chime([79, 83, 86, 91], gap_s=0.075, life_s=0.13, peak=0.4),
    "finish": lambda: _chime([67, 71, 74, 79, 74, 79, 83], gap_s=0.11, life_s=0.25, peak=0.5),
    "fanfare": lambda: _chime([60, 64, 67, 72, 67, 72, 76, 79, 76, 79, 84, 88], gap_s=0.13, life_s=0.34, peak=0.55),
    "pickup": lambda: _chime([76, 83, 88], gap_s=0.045, life_s=0.06, peak=0.36),
    "wrench": _wrench,
    "bump": _bump,
    "crash": _crash,
    "smash": _smash,
    "cone": _cone,
    "tyre": _tyre,
    "landing": _landing,
    "shift": _shift,
    "backfire": _backfire,
    "turbo": _turbo,
    "shot": _shot,
    "hit": _hit,
    "wreck": _wreck,
}


class Loop(IntEnum):
    SQUEAL = 0
    STONES = 1
    BRUSH = 2
    KERB = 3
    ROAR = 4
    SCRAPE = 5
    SPRAY = 6
    RAIN = 7


def _squeal(hz: float, wobble: np.ndarray) -> np.ndarray:
    """Rubber that sticks and slips. The wobble sums to nothing, so the loop has a whole number of turns."""
    tone = wave(turns(hz * (1 + 0.018 * wobble)), (1, 0.45, 0.22, 0.08))
    return tone * (1 + 0.25 * wobble[::-1])


def loops() -> list[np.ndarray]:
    """In the order of `Loop`, each with an RMS of 1."""
    t = seconds(1.6)
    wander = noise(t, 3, 22)
    stones = grains(t, 900, 700, 3500)
    rumble = noise(t, 50, 260)
    two_tyres = _squeal(860, wander) + 0.6 * _squeal(1105, np.roll(wander, 30_000))
    samples = {
        Loop.SQUEAL: unit(two_tyres + 0.3 * noise(t, 700, 2200)),
        Loop.STONES: unit(stones * (1 + 0.25 * wander) + 0.9 * rumble),
        Loop.BRUSH: unit(noise(t, 500, 2400) * (1 + 0.2 * wander) + rumble),
        Loop.KERB: unit(saw(t * 45, knee=7) * (1 + 0.25 * rumble)),
        Loop.ROAR: noise(t, 90, 650),
        Loop.SCRAPE: unit(noise(t, 1200, 4200) * (1 + 0.4 * wander) + stones + _squeal(1730, 2 * wander)),
        Loop.SPRAY: unit(noise(t, 1400, 6000) * (1 + 0.2 * wander) + 0.5 * noise(t, 300, 1100)),
        Loop.RAIN: unit(grains(t, 260, 1800, 7000) + 0.8 * noise(t, 900, 8000) + 0.4 * rumble),
    }
    return [samples[loop] for loop in Loop]
