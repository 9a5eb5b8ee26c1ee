"""The music's echo, which crosses from side to side, and its room, of four delays that feed each other."""

from game.audio.desk import BLOCK, ECHO, ECHO_LINE, LEFT, MUSIC, RIGHT, ROOM_LINE, ROOM_LINES, Desk, Reverb
from physics.compiling.jit import inline

ABOVE_SUBNORMAL = 1e-12
"""Added to a level that dies away, to keep it out of subnormal numbers, which are slow."""

# Shares of the way to its input that a line's damping filter goes in one sample.
_ECHO_DAMPING_STEP = 0.35
_ROOM_DAMPING_STEP = 0.45

_ECHO_INPUT = 0.5
_ECHO_LEFT_TO_RIGHT = 0.7
_ECHO_RIGHT_TO_LEFT = 0.5
_ROOM_DELAYS = (1433, 2015, 2733, 3587)  # in samples
_ROOM_INPUT = 0.3
_ROOM_FEEDBACK = 0.42  # at 0.5 the room would ring for ever
_ROOM_LEVEL = 0.6


@inline
def reverberate(desk: Desk) -> None:
    """Empty the echo's bus into the delay lines, and add what comes out of them to the music's bus."""
    reverb = desk.reverb
    echo_samples = desk.pieces[desk.piece].echo_samples
    for i in range(BLOCK):
        now = desk.clock * BLOCK + i
        sent = desk.buses[ECHO, i, LEFT] + ABOVE_SUBNORMAL  # this bus is mono
        desk.buses[ECHO, i, LEFT] = 0.0
        _step_echo(reverb, now, echo_samples, sent)
        _step_room(reverb, now, sent)
        room = reverb.room_out
        desk.buses[MUSIC, i, LEFT] += reverb.echo_out[LEFT] + _ROOM_LEVEL * (room[0] + room[3])
        desk.buses[MUSIC, i, RIGHT] += reverb.echo_out[RIGHT] + _ROOM_LEVEL * (room[1] + room[2])


@inline
def silence_reverb(reverb: Reverb) -> None:
    reverb.echo_lines.fill(0.0)
    reverb.echo_out.fill(0.0)
    reverb.room_lines.fill(0.0)
    reverb.room_out.fill(0.0)


@inline
def _step_echo(reverb: Reverb, now: int, delay: int, sent: float) -> None:
    lines = reverb.echo_lines
    out = reverb.echo_out
    for ear in range(2):
        out[ear] += (lines[ear, (now - delay) & (ECHO_LINE - 1)] - out[ear]) * _ECHO_DAMPING_STEP
    at = now & (ECHO_LINE - 1)
    lines[LEFT, at] = _ECHO_INPUT * sent + _ECHO_RIGHT_TO_LEFT * out[RIGHT]
    lines[RIGHT, at] = _ECHO_LEFT_TO_RIGHT * out[LEFT]


@inline
def _step_room(reverb: Reverb, now: int, sent: float) -> None:
    """A feedback delay network: each line takes all four outputs, with the signs of a Hadamard matrix."""
    lines = reverb.room_lines
    out = reverb.room_out
    for line in range(ROOM_LINES):
        out[line] += (lines[line, (now - _ROOM_DELAYS[line]) & (ROOM_LINE - 1)] - out[line]) * _ROOM_DAMPING_STEP
    a, b, c, d = out[0], out[1], out[2], out[3]
    at = now & (ROOM_LINE - 1)
    lines[0, at] = _ROOM_FEEDBACK * (a + b + c + d) + _ROOM_INPUT * sent
    lines[1, at] = _ROOM_FEEDBACK * (a - b + c - d) - _ROOM_INPUT * sent
    lines[2, at] = _ROOM_FEEDBACK * (a + b - c - d) + _ROOM_INPUT * reverb.echo_out[LEFT]
    lines[3, at] = _ROOM_FEEDBACK * (a - b - c + d) + _ROOM_INPUT * reverb.echo_out[RIGHT]
