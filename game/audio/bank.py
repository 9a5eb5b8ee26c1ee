"""Every sample and note, made once and laid out for the mixer."""

from functools import cache
from typing import Any

import numpy as np

from game.audio.arranger import arrange
from game.audio.desk import BLOCK, RATE, VOICE, new_desk
from game.audio.effects import EFFECTS, loops
from game.audio.engines import CHARACTERS, pack
from game.audio.instruments import INSTRUMENTS
from game.audio.pieces import PIECES, Piece
from game.audio.synthesis import pitch_hz

Span = tuple[int, int]
"""The start and length of a sample."""


def stereo(pan: Any) -> tuple[Any, Any]:
    """Left and right gains of equal power, for a place from -1 to 1, or an array of them."""
    return ((1 - pan) / 2) ** 0.5, ((1 + pan) / 2) ** 0.5


@cache
def stocked_desk() -> tuple[np.ndarray, dict[str, Span]]:
    """A desk to copy, and where each effect lies in its bank."""
    desk, end = new_desk(), 0

    def store(sample: np.ndarray) -> Span:
        nonlocal end
        start, end = end, end + len(sample) + 3
        desk["bank"][start:end] = np.r_[sample, sample[:3]]  # interpolation reads three samples on
        return start, len(sample)

    effects = {name: store(make()) for name, make in EFFECTS.items()}
    for i, sample in enumerate(loops()):
        sides = desk["loops"][2 * i : 2 * i + 2]
        sides["start"], sides["length"] = store(sample)
        sides["position"] = 0, 0.43 * len(sample)  # so that the two ears hear different noise
    desk["loops"]["rate"] = desk["loops"]["now_rate"] = 1
    desk["characters"] = [pack(kind) for kind in CHARACTERS.values()]
    band = {name: store(player.make(pitch_hz(player.root))) for name, player in INSTRUMENTS.items()}
    first = 0
    for number, piece in enumerate(PIECES.values(), 1):  # piece 0 is silence
        step_s = 15 / piece.beats_per_minute
        notes, steps = _voices(piece, step_s * RATE / BLOCK, band)
        desk["notes"][first : first + len(notes)] = notes
        desk["pieces"][number] = first, len(notes), round(steps * step_s * RATE / BLOCK), round(3 * step_s * RATE)
        first += len(notes)
    return desk, effects


def _voices(piece: Piece, blocks_per_step: float, band: dict[str, Span]) -> tuple[np.ndarray, int]:
    notes, total = arrange(piece)
    step, steps, names, pitch, strength, pan = (np.array(column) for column in zip(*notes, strict=True))
    voices = np.zeros(len(notes), VOICE)
    voices["due"] = (step + piece.swing * (step.astype(int) % 2)) * blocks_per_step
    voices["hold"] = steps * blocks_per_step
    strength = strength * np.random.default_rng(0).uniform(0.9, 1.0, len(notes))
    for name, player in INSTRUMENTS.items():
        own = names == name
        voices["start"][own], voices["length"][own] = band[name]
        voices["now_rate"][own] = 2 ** ((pitch[own] - player.root) / 12)
        gains = np.array(stereo(pan[own] + player.pan)) * strength[own] * player.level
        voices["now_left"][own], voices["now_right"][own] = gains
        voices["echo"][own], voices["release"][own] = player.echo, np.exp(-BLOCK / RATE / player.release_s)
    return voices[np.argsort(voices["due"], kind="stable")], total
