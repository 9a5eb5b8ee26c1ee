"""Every sample and note, made once and laid out for the mixer."""

from functools import cache
from typing import NamedTuple

import numpy as np

from game.audio.arranger import MusicNote, arrange
from game.audio.desk import BLOCK, LOOP_SLOTS, RATE, Voice, new_desk
from game.audio.effects import EFFECTS, loops
from game.audio.engines import ENGINE_KINDS, pack
from game.audio.instruments import INSTRUMENTS
from game.audio.listeners import stereo
from game.audio.pieces import PIECES, Piece
from game.audio.synthesis import OCTAVE, pitch_hz

_READ_AHEAD = 3
"""The mixer's interpolation reads this many samples past its position."""
_RIGHT_EAR_LEAD = 0.43
"""The share of a loop by which the right ear is ahead, so that the two ears hear different noise."""
_ECHO_STEPS = 3
"""Sixteenths between the music's echoes."""
_SOFTEST_TOUCH = 0.9
"""Each note is played at a random share of its strength, from this up, as a musician would."""


class Span(NamedTuple):
    """Where a sample lies in the bank."""

    start: int
    length: int


class _Bank:
    """Lays samples end to end."""

    def __init__(self, memory: np.ndarray) -> None:
        self._memory = memory
        self._used = 0

    def store(self, sample: np.ndarray) -> Span:
        start = self._used
        self._used += len(sample) + _READ_AHEAD
        self._memory[start : self._used] = np.append(sample, sample[:_READ_AHEAD])
        return Span(start, len(sample))


@cache
def stocked_desk() -> tuple[np.ndarray, dict[str, Span]]:
    """A desk to copy, and where each effect lies in its bank."""
    desk = new_desk()
    bank = _Bank(desk["bank"])
    effects = {name: bank.store(make()) for name, make in EFFECTS.items()}
    _stock_loops(desk, bank)
    _stock_music(desk, bank)
    for number, kind in enumerate(ENGINE_KINDS.values()):
        pack(kind, desk["engine_kinds"][number])
    return desk, effects


def _stock_loops(desk: np.ndarray, bank: _Bank) -> None:
    for ears, sample in zip(desk["voices"][:LOOP_SLOTS].reshape(-1, 2), loops(), strict=True):
        ears["start"], ears["length"] = bank.store(sample)
        ears["position"] = 0, _RIGHT_EAR_LEAD * len(sample)
        ears["rate"] = 1
        ears["aim_rate"] = 1


def _stock_music(desk: np.ndarray, bank: _Bank) -> None:
    samples = {name: bank.store(instrument.make(pitch_hz(instrument.root))) for name, instrument in INSTRUMENTS.items()}
    for number, piece in enumerate(PIECES.values(), 1):  # piece 0 is silence
        notes, steps = arrange(piece)
        packed = desk["pieces"][number]
        packed["notes"][: len(notes)] = _voices(piece, notes, samples)
        packed["note_count"] = len(notes)
        packed["blocks"] = round(steps * piece.step_s * RATE / BLOCK)
        packed["echo_samples"] = round(_ECHO_STEPS * piece.step_s * RATE)


def _voices(piece: Piece, notes: list[MusicNote], samples: dict[str, Span]) -> np.ndarray:
    """A `Voice` for each note, in the order in which they are due."""
    step, steps, names, pitch, strength, pan = (np.array(column) for column in zip(*notes, strict=True))
    blocks_per_step = piece.step_s * RATE / BLOCK
    swing = np.where(step.astype(int) % 2 == 1, piece.swing, 0.0)
    strength = strength * np.random.default_rng(0).uniform(_SOFTEST_TOUCH, 1.0, len(notes))
    voices = np.zeros(len(notes), Voice.dtype)
    voices["due"] = (step + swing) * blocks_per_step
    voices["hold"] = steps * blocks_per_step
    for name, instrument in INSTRUMENTS.items():
        own = names == name
        gains = np.array(stereo(pan[own] + instrument.pan)) * strength[own] * instrument.level
        voices["start"][own], voices["length"][own] = samples[name]
        voices["rate"][own] = 2 ** ((pitch[own] - instrument.root) / OCTAVE)
        voices["left"][own], voices["right"][own] = gains
        voices["echo"][own] = instrument.echo
        voices["release"][own] = np.exp(-BLOCK / RATE / instrument.release_s)
    return voices[np.argsort(voices["due"], kind="stable")]
