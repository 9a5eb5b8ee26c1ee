"""The mixing desk: the one block of memory that the game and the audio thread share.

There is no lock. Each field has one writer, and whatever mixture of old and new values the audio thread reads is safe
to play, because it glides towards what the game asks for.
"""

import numpy as np

from physics.jit import Record
from physics.state import record

RATE = 48_000
BLOCK = 64
"""Samples between two looks at what the game asks for."""
ENGINES, EFFECTS, MUSIC, ECHO = range(4)
"""The buses."""
ENGINE_SLOTS, LOOP_SLOTS, EFFECT_SLOTS, NOTE_SLOTS, CUE_SLOTS = 8, 12, 24, 48, 32
CYCLE, PIPE, ROOM, ECHO_LINE = 2048, 1024, 4096, 32768
"""Lengths of tables and delay lines, all powers of two."""


def _numbers(names: str, kind: str = "f8") -> list[tuple[str, str]]:
    return [(name, kind) for name in names.split()]


VOICE = record(
    [
        *_numbers("start length", "i8"),  # of its sample in the bank; a length of 0 is a free voice
        *_numbers("due hold", "i8"),  # for a note, the block where it begins; and the blocks until it is let go
        *_numbers("rate left right echo"),
        ("release", "f8"),  # share of its level that each block keeps after that
        *_numbers("position now_rate now_left now_right"),
    ]
)

CHARACTER = record(
    [
        ("pulses", "f8", CYCLE + 1),  # exhaust pressure over two turns of the crank
        ("pipe", "i8"),  # samples for a pulse to run down the exhaust and back
        *_numbers("boom_hz bark_hz bark rasp lumpiness drive open_hz"),
    ]
)

ENGINE_AIM = record([("character", "i8"), *_numbers("rpm load clarity left right")])

ENGINE = record(
    [
        *_numbers("character cursor noise", "i8"),
        *_numbers("rpm load clarity left right phase lump returned boom boom_low bark bark_low soft softer offset"),
        ("pipe", "f8", PIPE),
    ]
)

PIECE = record(_numbers("first count blocks echo", "i8"))
"""Its notes, its length, and the samples between its echoes."""

DESK = record(
    [
        # Written once.
        ("bank", "f4", 1 << 21),
        ("notes", VOICE, 1 << 14),
        ("pieces", PIECE, 4),
        ("characters", CHARACTER, 3),
        # Written by the game.
        ("volumes", "f8", 3),
        ("aims", ENGINE_AIM, ENGINE_SLOTS),
        ("loops", VOICE, LOOP_SLOTS),  # their `rate`, `left` and `right`
        ("cues", VOICE, CUE_SLOTS),
        *_numbers("cues_sent heard_until wanted_piece", "i8"),
        # Written by the audio thread.
        *_numbers("clock cues_taken piece piece_clock next_note cursor", "i8"),
        *_numbers("presence fade limit earlier_limit"),
        ("now_volumes", "f8", 3),
        ("engines", ENGINE, ENGINE_SLOTS),
        ("effects", VOICE, EFFECT_SLOTS),
        ("sounding", VOICE, NOTE_SLOTS),
        ("buses", "f8", (4, BLOCK, 2)),
        ("room", "f8", (4, ROOM)),
        ("damped", "f8", 6),
        ("echoes", "f8", (2, ECHO_LINE)),
        ("ahead", "f8", (BLOCK, 2)),
        ("ready", "i2", (BLOCK, 2)),
    ]
)


def new_desk() -> Record:
    """A silent desk, as an array of no dimensions, so that its fields are views."""
    desk = np.zeros((), DESK)
    desk["engines"]["noise"] = np.arange(ENGINE_SLOTS) * 7919 + 1
    desk["engines"]["phase"] = np.arange(ENGINE_SLOTS) * 0.37 % 1
    desk["limit"] = desk["earlier_limit"] = 1.0
    return desk
