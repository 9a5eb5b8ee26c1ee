"""All that the game calls: effects, music, volumes, the cars and the start lights."""

import math
import time
from collections.abc import Sequence
from random import Random

import numba
import numpy as np
import pygame

from game.audio import device
from game.audio.bank import stocked_desk
from game.audio.desk import BLOCK, CUE_SLOTS, RATE
from game.audio.field import HeardField
from game.audio.listeners import CENTRE, HeardPlace
from game.audio.mixer import compiled
from game.audio.pieces import PIECES
from game.race.race import COUNTDOWN_S
from physics.specs import CarModel

LINGER_S = 0.15
"""The cars sound on for this long after the last `hear`, which carries them over a late frame."""
MUSIC_GAIN = 0.8
CLOSING_S = 0.12
"""How long the fade at closing takes to play."""
LATEST_LIGHT_S = 0.3
"""A start light that came on longer ago than this, as after a seek, makes no sound."""
# The ranges of pitch, as multiples of a sample's own, that keep repeated sounds from being alike.
_PLACED_RATES = (0.94, 1.06)
_INCIDENT_RATES = (0.88, 1.12)
_QUIETEST_LEVEL = 0.01
_MUCH_LOUDER = 1.5
_HELD_TO_THE_END = 1 << 30


class Audio:
    """Any thread may make an `Audio`, which compiles the mixer and makes the samples. Without a device it is silent."""

    def __init__(self) -> None:
        if not numba.config.DISABLE_JIT:
            compiled()
        stocked, self._effects = stocked_desk()
        self._desk = stocked.copy()
        self._field = HeardField(self._desk)
        self._rng = Random(0)
        self._race_time_s = -math.inf
        self._last_played: dict[str, tuple[int, float]] = {}  # by effect: the mixer's clock, and the level
        self.set_volumes()

    def open(self) -> bool:
        """Start playing, from the main thread. False if there is no audio device."""
        self._desk["cues_taken"] = self._desk["cues_sent"]  # drop the effects that were asked for in silence
        return not numba.config.DISABLE_JIT and device.start(self._desk)

    def follow_devices(self, event: pygame.Event) -> None:
        """Open the default device when one goes, and when one comes while the game is silent."""
        # Where the sound system itself was missing SDL announces nothing, so a return to the window counts too.
        may_have_come = event.type in (pygame.AUDIODEVICEADDED, pygame.WINDOWFOCUSGAINED)
        if event.type == pygame.AUDIODEVICEREMOVED or (may_have_come and not device.is_playing(self._desk)):
            self.open()
            pygame.event.clear(pygame.AUDIODEVICEADDED)  # opening makes SDL announce every device again

    def close(self) -> None:
        """Fade out, and let go of the device."""
        if device.is_playing(self._desk):
            self.set_volumes(0.0)
            time.sleep(CLOSING_S)
            device.stop()

    def set_volumes(self, master: float = 1.0, engines: float = 1.0, effects: float = 1.0, music: float = 1.0) -> None:
        """Each volume is from 0 to 1. Volumes are squared, so that equal steps sound about equal."""
        master, engines, effects, music = (_share(volume) ** 2 for volume in (master, engines, effects, music))
        self._desk["aim_volumes"] = master * engines, master * effects, master * music * MUSIC_GAIN

    def play_music(self, piece: str | None) -> None:
        """Play one of `PIECES`, or None for silence. Asking for the piece that is playing changes nothing."""
        self._desk["wanted_piece"] = [None, *PIECES].index(piece)

    def play(self, effect: str, at: tuple[float, float] | None = None, strength: float = 1.0) -> None:
        """Play one of `effects.EFFECTS`. `at` places it in the world, for the listeners of the last `hear`."""
        if at is None:
            self._cue(effect, strength, CENTRE, rate=1.0)
        else:
            self._cue(effect, strength, self._field.listeners.place(*at), self._rng.uniform(*_PLACED_RATES))

    def hear(
        self, cars: np.ndarray, models: Sequence[CarModel], listeners: Sequence[int], time_s: float, rain: float = 0.0
    ) -> None:
        """Call once a frame while the cars should be heard. When the calls stop, the cars fade out.

        `listeners` are the indices of the followed cars. `time_s` is the race's clock, negative in the countdown.
        """
        for incident, place in self._field.listen(cars, models, listeners, time_s, rain):
            self._cue(incident.effect, incident.strength, place, self._rng.uniform(*_INCIDENT_RATES))
        self._desk["heard_until"] = int(self._desk["clock"]) + round(LINGER_S * RATE / BLOCK)
        self._sound_start_lights(time_s)

    def render(self, length_s: float) -> np.ndarray:
        """The next stretch of sound as [sample, ear], from -1 to 1. For an `Audio` that is not open."""
        stream = np.zeros((round(length_s * RATE), 2), np.int16)
        device.fill(self._desk, stream)
        return stream / 32768

    def _sound_start_lights(self, time_s: float) -> None:
        second = math.floor(time_s)
        already_heard = second <= self._race_time_s < second + 1
        self._race_time_s = time_s
        if -COUNTDOWN_S <= second <= 0 and time_s - second < LATEST_LIGHT_S and not already_heard:
            self.play("go" if second == 0 else "light")

    def _cue(self, effect: str, strength: float, place: HeardPlace, rate: float) -> None:
        """Queue an effect.

        Repeats within one block, as from two cars in a collision, play only if they are much louder.
        """
        left, right = place.left * _share(strength), place.right * _share(strength)
        clock, level = int(self._desk["clock"]), left + right
        last_clock, last_level = self._last_played.get(effect, (0, 0.0))
        if level < _QUIETEST_LEVEL or (clock == last_clock and level < _MUCH_LOUDER * last_level):
            return
        self._last_played[effect] = clock, level
        sent = int(self._desk["cues_sent"])
        cue = self._desk["cues"][sent % CUE_SLOTS]
        cue["start"], cue["length"] = self._effects[effect]
        cue["left"], cue["right"] = left, right
        cue["rate"] = rate
        cue["hold"] = _HELD_TO_THE_END
        self._desk["cues_sent"] = sent + 1  # last, so that the mixer never takes half a cue


def _share(value: float) -> float:
    return min(1.0, max(0.0, value))
