"""The audio thread's work, compiled to a C function that needs nothing of Python, not even its lock."""

from functools import cache
from typing import Any

import numba

from game.audio.desk import (
    BLOCK,
    CUE_SLOTS,
    DESK,
    ECHO,
    ECHO_LINE,
    EFFECT_SLOTS,
    EFFECTS,
    ENGINE_SLOTS,
    LOOP_SLOTS,
    MUSIC,
    NOTE_SLOTS,
    ROOM,
)
from game.audio.exhaust import SILENT, run_engine
from physics.jit import CACHE, Record, inline, least, most

CEILING = 0.89
"""No sample is louder than this share of full scale, which leaves room for the system's resampling."""
_GLIDE, _FADE_STEP, _RECOVERY = 0.04, 0.004, 0.002  # per block


@cache
def compiled() -> Any:
    """`void (*)(desk, stream, bytes)`, which fills the stream with 16-bit stereo."""
    signature = numba.void(numba.from_dtype(DESK), numba.types.CPointer(numba.int16), numba.intc)
    return numba.cfunc(signature, cache=CACHE is not None, error_model="numpy", _nrt=False)(_fill)


def _fill(desk: Record, stream: Any, size: int) -> None:
    for i in range(size // 4):
        if desk.cursor == 0:
            _mix_block(desk)
        stream[2 * i], stream[2 * i + 1] = desk.ready[desk.cursor, 0], desk.ready[desk.cursor, 1]
        desk.cursor = (desk.cursor + 1) & (BLOCK - 1)


@inline
def _mix_block(desk: Record) -> None:
    desk.presence = 1.0 if desk.clock < desk.heard_until else 0.0
    for slot in range(ENGINE_SLOTS):
        run_engine(desk, slot)
    desk.cues_taken = max(desk.cues_taken, desk.cues_sent - CUE_SLOTS)
    while desk.cues_taken < desk.cues_sent:
        cue = desk.cues[desk.cues_taken % CUE_SLOTS]
        for slot in range(EFFECT_SLOTS):  # with none free it is dropped, since cutting another short would click
            if desk.effects[slot].length == 0:
                desk.effects[slot] = cue
                break
        desk.cues_taken += 1
    _conduct(desk)
    # One loop over all three kinds of voice, so that `_play` is compiled once.
    for slot in range(LOOP_SLOTS + EFFECT_SLOTS + NOTE_SLOTS):
        if slot < LOOP_SLOTS:
            voice = desk.loops[slot]
        elif slot < LOOP_SLOTS + EFFECT_SLOTS:
            voice = desk.effects[slot - LOOP_SLOTS]
        else:
            voice = desk.sounding[slot - LOOP_SLOTS - EFFECT_SLOTS]
        if voice.length:
            _play(desk, voice, EFFECTS if slot < LOOP_SLOTS + EFFECT_SLOTS else MUSIC, slot < LOOP_SLOTS)
    _reverberate(desk)
    _master(desk)
    desk.clock += 1


@inline
def _conduct(desk: Record) -> None:
    """Start the notes that are due. A piece fades out before another begins."""
    if desk.wanted_piece == desk.piece:
        desk.fade = least(desk.fade + _FADE_STEP, 1.0)
    elif desk.fade > 0 or desk.now_volumes[MUSIC] > SILENT:
        desk.fade = most(desk.fade - _FADE_STEP, 0.0)
    else:
        desk.piece, desk.piece_clock, desk.next_note = desk.wanted_piece, 0, 0
        for slot in range(NOTE_SLOTS):
            desk.sounding[slot].length = 0
        for i in range(ECHO_LINE):
            desk.echoes[0, i] = desk.echoes[1, i] = desk.room[i // ROOM & 3, i % ROOM] = desk.damped[i % 6] = 0.0
    piece = desk.pieces[desk.piece]
    while desk.next_note < piece.count and desk.notes[piece.first + desk.next_note].due <= desk.piece_clock:
        for slot in range(NOTE_SLOTS):
            if desk.sounding[slot].length == 0:
                desk.sounding[slot] = desk.notes[piece.first + desk.next_note]
                break
        desk.next_note += 1
    desk.piece_clock += 1
    if desk.piece_clock >= piece.blocks:
        desk.piece_clock = desk.next_note = 0


@inline
def _play(desk: Record, voice: Record, bus: int, looped: bool) -> None:
    """Add a block of a sample, at any pitch, to a bus."""
    left, right, position = voice.now_left, voice.now_right, voice.position
    if looped:
        if left + right + (voice.left + voice.right) * desk.presence < SILENT:
            return
        voice.now_left += (voice.left * desk.presence - left) * _GLIDE
        voice.now_right += (voice.right * desk.presence - right) * _GLIDE
        voice.now_rate += (voice.rate - voice.now_rate) * _GLIDE
    elif voice.hold > 0:
        voice.hold -= 1
    else:
        voice.now_left, voice.now_right = left * voice.release, right * voice.release
    step_left, step_right = (voice.now_left - left) / BLOCK, (voice.now_right - right) / BLOCK
    bank, buses, start, length, rate, echo = (
        desk.bank,
        desk.buses,
        voice.start,
        voice.length,
        voice.now_rate,
        voice.echo,
    )
    for i in range(BLOCK):
        whole = int(position)
        t, at = position - whole, start + whole
        a, b, c, d = bank[at], bank[at + 1], bank[at + 2], bank[at + 3]
        value = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))  # Catmull-Rom
        left, right = left + step_left, right + step_right
        buses[bus, i, 0] += value * left
        buses[bus, i, 1] += value * right
        buses[ECHO, i, 0] += value * (left + right) * echo
        position += rate
        if position >= length:
            position -= length
            if not looped:
                voice.length = 0
                break
    voice.position = position
    if not looped and left + right < 10 * SILENT:
        voice.length = 0


@inline
def _reverberate(desk: Record) -> None:
    """Add to the music an echo that crosses from side to side, and a room of four delays that feed each other."""
    room, echoes, damped, buses, gap = desk.room, desk.echoes, desk.damped, desk.buses, desk.pieces[desk.piece].echo
    for i in range(BLOCK):
        now = desk.clock * BLOCK + i
        sent = buses[ECHO, i, 0] + 1e-12  # keeps the tails out of slow, subnormal numbers
        damped[4] += (echoes[0, (now - gap) & (ECHO_LINE - 1)] - damped[4]) * 0.35
        damped[5] += (echoes[1, (now - gap) & (ECHO_LINE - 1)] - damped[5]) * 0.35
        echoes[0, now & (ECHO_LINE - 1)] = 0.5 * sent + 0.5 * damped[5]
        echoes[1, now & (ECHO_LINE - 1)] = 0.7 * damped[4]
        for line in range(4):
            damped[line] += (room[line, (now - 1433 - line * (514 + 68 * line)) & (ROOM - 1)] - damped[line]) * 0.45
        a, b, c, d, at = damped[0], damped[1], damped[2], damped[3], now & (ROOM - 1)
        room[0, at] = 0.42 * (a + b + c + d) + 0.3 * sent
        room[1, at] = 0.42 * (a - b + c - d) - 0.3 * sent
        room[2, at] = 0.42 * (a + b - c - d) + 0.3 * damped[4]
        room[3, at] = 0.42 * (a - b - c + d) + 0.3 * damped[5]
        buses[MUSIC, i, 0] += damped[4] + 0.6 * (a + d)
        buses[MUSIC, i, 1] += damped[5] + 0.6 * (b + c)


@inline
def _master(desk: Record) -> None:
    """Sum the buses and limit them. The output runs a block behind, so the gain is down before a peak arrives."""
    buses, ahead = desk.buses, desk.ahead
    for i in range(BLOCK):
        buses[ECHO, i, 0] = buses[ECHO, i, 1] = 0.0  # spent, so it holds the sum
    for bus in range(3):
        volume = desk.now_volumes[bus]
        aim = desk.volumes[bus] * (desk.fade if bus == MUSIC else 1.0) + 1e-12
        desk.now_volumes[bus] += (aim - volume) * (4 * _GLIDE if bus == MUSIC else 2 * _GLIDE)
        step = (desk.now_volumes[bus] - volume) / BLOCK
        for i in range(BLOCK):
            for side in range(2):
                buses[ECHO, i, side] += buses[bus, i, side] * (volume + step * i)
                buses[bus, i, side] = 0.0
    peak = CEILING
    for i in range(BLOCK):
        peak = most(peak, most(abs(buses[ECHO, i, 0]), abs(buses[ECHO, i, 1])))
    before = desk.limit
    desk.limit = least(least(before + _RECOVERY, CEILING / peak), desk.earlier_limit)
    desk.earlier_limit = CEILING / peak
    for i in range(BLOCK):
        gain = 32767 * (before + (desk.limit - before) * (i / BLOCK))
        for side in range(2):
            desk.ready[i, side] = int(ahead[i, side] * gain)
            ahead[i, side], buses[ECHO, i, side] = buses[ECHO, i, side], 0.0
