"""The band: one sample for each instrument, which the mixer plays at any pitch."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.audio.synthesis import decay, finish, noise, ring, saw, seconds, sine, sweep, turns


class Instrument(NamedTuple):
    make: Callable[[float], np.ndarray]  # given the pitch of `root`
    root: int  # the MIDI note at which it is sampled
    level: float
    release_s: float = 0.05  # for a note that is let go to fall by a factor of e
    echo: float = 0.0  # the share that is sent to the echo
    pan: float = 0.0  # from -1, left, to 1


def _bass(hz: float) -> np.ndarray:
    t = seconds(1.4)
    pluck = decay(t, 0.09)
    tone = saw(t * hz, 14) * pluck + saw(t * hz, 4.5) * (1 - pluck) + 0.3 * sine(t, hz)
    return finish(np.tanh(tone) * (0.6 * decay(t, 1.2) + 0.4 * pluck), attack_s=0.004)


def _pad(hz: float) -> np.ndarray:
    t = seconds(4.0)
    strings = saw(t * hz, 6) + 0.7 * saw(t * (hz * 1.0045) + 0.3, 7) + 0.7 * saw(t * (hz * 0.9962) + 0.7, 7)
    return finish(strings, attack_s=0.22)


def _lead(hz: float) -> np.ndarray:
    t = seconds(2.6)
    vibrato = 0.007 * sine(t, 5.2) * np.clip(t * 2.5 - 0.5, 0, 1)  # it sets in as the note is held
    phase = turns(hz * (1 + vibrato))
    tone = saw(phase, 4, 0.6) + 0.4 * saw(phase * 1.004, 5) + 0.5 * saw(phase, 8) * decay(t, 0.12)
    return finish(tone * (0.7 + 0.3 * decay(t, 0.2)), attack_s=0.009)


def _pluck(hz: float) -> np.ndarray:
    t = seconds(0.5)
    return finish(saw(t * hz, 8, 0.5) * decay(t, 0.04) + saw(t * hz, 2, 0.8) * decay(t, 0.13))


def _piano(hz: float) -> np.ndarray:
    """An electric piano: a sine whose phase is bent by another, less as it dies, and the ping of the tine."""
    t = seconds(2.6)
    tone = np.sin(2 * np.pi * hz * t + (0.5 + 1.3 * decay(t, 0.35)) * sine(t, hz))
    ping = 0.12 * sine(t, 7 * hz) * decay(t, 0.06)
    return finish((tone + ping) * decay(t, 1.0) * (1 + 0.1 * sine(t, 4.3)), attack_s=0.004)


def _vibes(hz: float) -> np.ndarray:
    t = seconds(2.2)
    bar = sine(t, hz) * decay(t, 0.9) + 0.25 * sine(t, 2 * hz) * decay(t, 0.5) + 0.3 * sine(t, 4 * hz) * decay(t, 0.15)
    return finish(bar * (1 + 0.18 * sine(t, 5)), attack_s=0.003)


def _kick(hz: float) -> np.ndarray:
    t = seconds(0.3)
    beater = 0.08 * noise(t, 1200, 4000) * decay(t, 0.006)
    return finish(np.tanh(1.6 * sweep(t, 170, hz, 0.024) * decay(t, 0.085)) + beater, attack_s=0.001)


def _snare(hz: float) -> np.ndarray:
    t = seconds(0.3)
    skin = sweep(t, 1.5 * hz, hz, 0.012) * decay(t, 0.045)
    return finish(np.tanh(skin + 0.5 * noise(t, 1100, 6000) * decay(t, 0.065)), attack_s=0.001)


def _tom(hz: float) -> np.ndarray:
    t = seconds(0.4)
    return finish(sweep(t, 1.6 * hz, hz, 0.04) * decay(t, 0.11) + 0.1 * noise(t, 400, 2500) * decay(t, 0.02))


def _rim(_: float) -> np.ndarray:
    t = seconds(0.12)
    return finish(ring(t, (440, 1650, 2310), 0.018) + 0.3 * noise(t, 1200, 5000) * decay(t, 0.022), attack_s=0.001)


def _cymbal(life_s: float, low_hz: float) -> Callable[[float], np.ndarray]:
    def make(_: float) -> np.ndarray:
        t = seconds(4 * life_s)
        metal = ring(t, (5270, 6830, 8110, 9470), life_s)
        return finish(noise(t, low_hz, 9000) * decay(t, life_s) + 0.3 * metal, attack_s=0.001)

    return make


def _riser(_: float) -> np.ndarray:
    t = seconds(1.8)
    return finish(noise(t, 1500, 5000) * t**3)


INSTRUMENTS = {
    "bass": Instrument(_bass, root=40, level=0.25, release_s=0.018),
    "pad": Instrument(_pad, root=62, level=0.085, release_s=0.14, echo=0.3),
    "lead": Instrument(_lead, root=72, level=0.24, release_s=0.04, echo=0.3),
    "pluck": Instrument(_pluck, root=72, level=0.16, release_s=0.06, echo=0.4),
    "piano": Instrument(_piano, root=62, level=0.105, release_s=0.07, echo=0.2),
    "vibes": Instrument(_vibes, root=74, level=0.26, release_s=0.14, echo=0.3, pan=0.1),
    "kick": Instrument(_kick, root=31, level=0.38),
    "snare": Instrument(_snare, root=54, level=0.3, echo=0.06),
    "tom": Instrument(_tom, root=47, level=0.3, echo=0.08),
    "rim": Instrument(_rim, root=60, level=0.24, echo=0.12, pan=-0.15),
    "hat": Instrument(_cymbal(life_s=0.02, low_hz=8000), root=60, level=0.18, pan=0.3),
    "open": Instrument(_cymbal(life_s=0.08, low_hz=7000), root=60, level=0.14, pan=0.3),
    "cymbal": Instrument(_cymbal(life_s=0.45, low_hz=4000), root=60, level=0.17, echo=0.1, pan=-0.3),
    "riser": Instrument(_riser, root=60, level=0.1, echo=0.3),
}
