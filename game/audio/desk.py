"""The mixing desk: the one block of memory that the game and the audio thread share.

There is no lock. Each field has one writer, and whatever mixture of old and new values the audio thread reads is safe
to play, because it glides towards what the game asks for.
"""

from typing import Annotated

import numpy as np

from assets.records import Array, Float32, Int16, TypedRecord

RATE = 48_000
"""Samples a second."""
BLOCK = 64
"""Samples between two looks at what the game asks for."""
LEFT, RIGHT = 0, 1
ENGINES, EFFECTS, MUSIC, ECHO = range(4)
"""The buses. The first three each have a volume."""

# How many of each can sound, or wait to sound, at once.
ENGINE_SLOTS = 8
LOOP_SLOTS = 16  # a left and a right voice for each loop
FIRST_NOTE_SLOT = LOOP_SLOTS + 24  # the voices of effects come after the loops,
VOICE_SLOTS = FIRST_NOTE_SLOT + 48  # and those of notes last
CUE_SLOTS = 32

# Room for what is made at launch.
BANK_SAMPLES = 2_500_000
MOST_NOTES = 1 << 13  # in a piece
MOST_PIECES = 4  # the first is silence
MOST_ENGINE_KINDS = 6

# Lengths in samples of a table and of the delay lines. All are powers of two, so that a mask wraps an index.
CYCLE = 2048
PIPE = 1024
ROOM_LINE = 4096
ECHO_LINE = 32768
ROOM_LINES = 4


class Voice(TypedRecord):
    """A sample being played, or waiting to be."""

    start: int  # of its sample in the bank
    length: int  # 0 for a voice that is free
    due: int  # for a note, the block of its piece at which it begins
    hold: int  # the blocks until it is let go
    release: float  # the share of its level that each block keeps after that
    echo: float  # the share that it sends to the echo
    position: float  # in its sample
    rate: float  # 1 plays the sample at its own pitch
    left: float  # the gain in each ear
    right: float
    aim_rate: float  # for a loop, what the game asks those three to glide towards
    aim_left: float
    aim_right: float


class PackedEngineKind(TypedRecord):
    """An `engines.EngineKind`, which explains the other fields."""

    pulses: Annotated[Array[float], CYCLE + 1]  # exhaust pressure over two turns of the crank
    pipe_samples: int
    boom_hz: float
    bark_hz: float
    bark: float
    rasp: float
    lumpiness: float
    overdrive: float
    open_hz: float


class EngineAim(TypedRecord):
    """How the game wants an engine to sound."""

    kind: int
    rpm: float
    load: float  # from 0 to 1
    clarity: float  # from 0 to 1: how far the muffler is open
    left: float  # the gain in each ear
    right: float


class Engine(EngineAim):
    """How an engine sounds, on its way towards its aim, and the state of its filters."""

    phase: float  # through the cycle of pulses, from 0 to 1
    noise_state: int
    lump: float  # slow noise, which varies the strength of the firings
    pipe: Annotated[Array[float], PIPE]
    pipe_cursor: int
    reflection: float  # from the pipe's open end
    boom: float  # the band-pass and low-pass outputs of each resonance
    boom_low: float
    bark: float
    bark_low: float
    muffled_once: float
    muffled_twice: float
    offset: float  # the mean level, which is taken out


class PackedPiece(TypedRecord):
    notes: Annotated[Array[Voice], MOST_NOTES]  # in the order in which they are due
    note_count: int
    blocks: int  # its length
    echo_samples: int  # between its echoes


class Reverb(TypedRecord):
    """Delay lines, and what is coming out of each with its treble damped."""

    echo_lines: Annotated[Array[float], (2, ECHO_LINE)]  # [ear, sample]
    echo_out: Annotated[Array[float], 2]
    room_lines: Annotated[Array[float], (ROOM_LINES, ROOM_LINE)]
    room_out: Annotated[Array[float], ROOM_LINES]


class Desk(TypedRecord):
    # Written once.
    bank: Annotated[Array[Float32], BANK_SAMPLES]  # every sample, end to end
    pieces: Annotated[Array[PackedPiece], MOST_PIECES]
    engine_kinds: Annotated[Array[PackedEngineKind], MOST_ENGINE_KINDS]

    # Written by the game.
    aim_volumes: Annotated[Array[float], ECHO]  # by bus
    engine_aims: Annotated[Array[EngineAim], ENGINE_SLOTS]
    cues: Annotated[Array[Voice], CUE_SLOTS]  # a ring of effects to start
    cues_sent: int
    heard_until: int  # the block at which the cars begin to fade out
    wanted_piece: int

    # Written by the audio thread.
    clock: int  # blocks mixed
    cues_taken: int
    presence: float  # 1 while the cars are heard, and otherwise 0
    piece: int
    piece_clock: int  # blocks into the piece
    next_note: int
    music_fade: float  # from 0 to 1
    volumes: Annotated[Array[float], ECHO]
    engines: Annotated[Array[Engine], ENGINE_SLOTS]
    voices: Annotated[Array[Voice], VOICE_SLOTS]  # except for the aims of the loops, which the game writes
    buses: Annotated[Array[float], (4, BLOCK, 2)]  # [bus, sample, ear]
    reverb: Reverb
    mix: Annotated[Array[float], (BLOCK, 2)]  # the sum of the buses
    delayed_mix: Annotated[Array[float], (BLOCK, 2)]  # the block before, which is the one that goes out
    limiter_gain: float
    delayed_gain_limit: float  # the most gain that `delayed_mix` can take
    output: Annotated[Array[Int16], (BLOCK, 2)]
    output_cursor: int


def new_desk() -> np.ndarray:
    """A silent `Desk`, as an array of no dimensions, so that its fields are views."""
    desk = np.zeros((), Desk.dtype)
    # Each engine has noise of its own, and fires out of step with the others.
    desk["engines"]["noise_state"] = np.arange(ENGINE_SLOTS) * 7919 + 1
    desk["engines"]["phase"] = np.arange(ENGINE_SLOTS) * 0.37 % 1
    desk["limiter_gain"] = 1.0
    desk["delayed_gain_limit"] = 1.0
    return desk
