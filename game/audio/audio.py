"""What the game calls. The package's docstring shows how."""

import math
import time
from collections.abc import Sequence
from random import Random

import numba
import numpy as np

from game.audio import device
from game.audio.bank import stereo, stocked_desk
from game.audio.desk import BLOCK, CUE_SLOTS, RATE
from game.audio.field import Field, Place
from game.audio.mixer import compiled
from game.audio.pieces import PIECES
from game.race.race import COUNTDOWN_S
from physics.specs import CarModel

LINGER_S = 0.15
"""The cars sound on for this long after the last `hear`, which carries them over a late frame."""
MUSIC_GAIN = 0.8
CLOSING_S = 0.12
_CENTRE = Place(*stereo(0.0), 1.0, 1.0)


class Audio:
    def __init__(self) -> None:
        if not numba.config.DISABLE_JIT:
            compiled()
        stocked, self._effects = stocked_desk()
        self._desk = stocked.copy()
        self._field, self._rng = Field(), Random(0)
        self._time_s = -math.inf
        self._played: dict[str, tuple[int, float]] = {}
        self.set_volumes()

    def open(self) -> bool:
        """Start playing. False if there is no audio device."""
        self._desk["cues_taken"] = self._desk["cues_sent"]
        return not numba.config.DISABLE_JIT and device.start(self._desk)

    def close(self) -> None:
        """Fade out, and let go of the device."""
        if device.is_playing(self._desk):
            self.set_volumes(0.0)
            time.sleep(CLOSING_S)
            device.stop()

    def set_volumes(self, master: float = 1.0, engines: float = 1.0, effects: float = 1.0, music: float = 1.0) -> None:
        """Each from 0 to 1. They are squared, so that equal steps sound about equal."""
        master, engines, effects, music = (min(1.0, max(0.0, v)) ** 2 for v in (master, engines, effects, music))
        self._desk["volumes"] = master * engines, master * effects, master * music * MUSIC_GAIN

    def play_music(self, piece: str | None) -> None:
        self._desk["wanted_piece"] = [None, *PIECES].index(piece)

    def play(self, effect: str, at: tuple[float, float] | None = None, strength: float = 1.0) -> None:
        if at is None:
            self._cue(effect, strength, _CENTRE, 1.0)
        else:
            self._cue(effect, strength, self._field.place(*at), self._rng.uniform(0.94, 1.06))

    def hear(self, cars: np.ndarray, model: CarModel, listeners: Sequence[int], time_s: float | None = None) -> None:
        """`time_s` is the race's clock, negative during the countdown."""
        desk, field = self._desk, self._field

        for event in field.listen(cars, model, listeners, time_s) if len(listeners) else ():
            self._cue(*event, self._rng.uniform(0.88, 1.12))
        if time_s is not None:
            self._count_down(time_s)
        if len(listeners):
            desk["aims"] = field.engines
            loops = desk["loops"]
            loops["left"][::2], loops["right"][1::2] = field.tyres.T
            loops["rate"][::2] = loops["rate"][1::2] = field.tyre_rates
            desk["heard_until"] = int(desk["clock"]) + round(LINGER_S * RATE / BLOCK)

    def render(self, length_s: float) -> np.ndarray:
        """The next stretch of sound as [sample, ear], from -1 to 1. For an `Audio` that is not open."""
        stream = np.zeros((round(length_s * RATE), 2), np.int16)
        device.fill(self._desk, stream)
        return stream / 32768

    def _count_down(self, time_s: float) -> None:
        before, self._time_s = self._time_s, time_s
        second = math.floor(time_s)
        if -COUNTDOWN_S <= second <= 0 and time_s - second < 0.3 and not second <= before < second + 1:
            self.play("light" if second else "go")

    def _cue(self, effect: str, strength: float, place: Place, rate: float) -> None:
        desk, (start, length) = self._desk, self._effects[effect]
        strength = min(1.0, max(0.0, strength))
        left, right, clock = place.left * strength, place.right * strength, int(desk["clock"])
        # Two cars in one collision, or a volley of shots, are one sound, unless the later is much louder.
        last_clock, last_level = self._played.get(effect, (-1, 0.0))
        if left + right < max(0.01, 1.5 * last_level if clock == last_clock else 0.0):
            return
        self._played[effect] = clock, left + right
        sent = int(desk["cues_sent"])
        desk["cues"][sent % CUE_SLOTS] = start, length, 0, 1 << 30, rate, left, right, 0, 1, 0, rate, left, right
        desk["cues_sent"] = sent + 1
