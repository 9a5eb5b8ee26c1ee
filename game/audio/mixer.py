"""The audio thread's work, compiled to a C function that needs nothing of Python, not even its lock."""

from functools import cache
from typing import Any

import numba

from assets.records import Array
from game.audio.desk import BLOCK, ECHO, EFFECTS, ENGINES, FIRST_NOTE_SLOT, LEFT, LOOP_SLOTS, MUSIC, RIGHT, Desk, Voice
from game.audio.exhaust import SILENT, run_engine
from game.audio.reverb import ABOVE_SUBNORMAL, reverberate, silence_reverb
from physics.compiling.cache_folder import CACHE
from physics.compiling.jit import inline, least, most

CEILING = 0.89
"""No sample is louder than this share of full scale, which leaves room for the system's resampling."""
_FULL_SCALE = 32767
_BYTES_PER_STEREO_SAMPLE = 4
_DIED_AWAY = 10 * SILENT

# Shares of the way to its aim that a value goes in one block.
_LOOP_GLIDE = 0.04
_VOLUME_GLIDE = 0.08
_MUSIC_VOLUME_GLIDE = 0.16

# Changes of gain in one block.
_FADE_STEP = 0.004
_LIMITER_RECOVERY = 0.002


@cache
def compiled() -> Any:
    """`void (*)(desk, stream, bytes)`, which fills the stream with 16-bit stereo."""
    signature = numba.void(numba.from_dtype(Desk.dtype), numba.types.CPointer(numba.int16), numba.intc)
    return numba.cfunc(signature, cache=CACHE is not None, error_model="numpy", _nrt=False)(_fill)


def _fill(desk: Desk, stream: Any, size: int) -> None:
    for i in range(size // _BYTES_PER_STEREO_SAMPLE):
        if desk.output_cursor == 0:
            _mix_block(desk)
        stream[2 * i + LEFT] = desk.output[desk.output_cursor, LEFT]
        stream[2 * i + RIGHT] = desk.output[desk.output_cursor, RIGHT]
        desk.output_cursor = (desk.output_cursor + 1) & (BLOCK - 1)


@inline
def _mix_block(desk: Desk) -> None:
    desk.presence = 1.0 if desk.clock < desk.heard_until else 0.0
    for slot in range(len(desk.engines)):
        run_engine(desk, slot)
    _start_cues(desk)
    _fade_music(desk)
    _start_notes(desk)
    for slot in range(len(desk.voices)):
        if desk.voices[slot].length:
            _play(desk, desk.voices[slot], EFFECTS if slot < FIRST_NOTE_SLOT else MUSIC, slot < LOOP_SLOTS)
    reverberate(desk)
    _sum_buses(desk)
    _limit(desk)
    desk.clock += 1


@inline
def _start_voice(voices: Array[Voice], voice: Voice) -> None:
    """Copy a voice into a free slot. With none free it is dropped, since cutting another short would click."""
    for slot in range(len(voices)):
        if voices[slot].length == 0:
            voices[slot] = voice
            return


@inline
def _start_cues(desk: Desk) -> None:
    desk.cues_taken = max(desk.cues_taken, desk.cues_sent - len(desk.cues))  # any before that have been overwritten
    while desk.cues_taken < desk.cues_sent:
        _start_voice(desk.voices[LOOP_SLOTS:FIRST_NOTE_SLOT], desk.cues[desk.cues_taken % len(desk.cues)])
        desk.cues_taken += 1


@inline
def _fade_music(desk: Desk) -> None:
    """A piece fades out before another begins."""
    if desk.wanted_piece == desk.piece:
        desk.music_fade = least(desk.music_fade + _FADE_STEP, 1.0)
    elif desk.music_fade > 0 or desk.volumes[MUSIC] > SILENT:
        desk.music_fade = most(desk.music_fade - _FADE_STEP, 0.0)
    else:
        desk.piece = desk.wanted_piece
        desk.piece_clock = 0
        desk.next_note = 0
        for slot in range(FIRST_NOTE_SLOT, len(desk.voices)):
            desk.voices[slot].length = 0
        silence_reverb(desk.reverb)


@inline
def _start_notes(desk: Desk) -> None:
    """Start the notes that are due. A piece begins again when it ends."""
    piece = desk.pieces[desk.piece]
    while desk.next_note < piece.note_count and piece.notes[desk.next_note].due <= desk.piece_clock:
        _start_voice(desk.voices[FIRST_NOTE_SLOT:], piece.notes[desk.next_note])
        desk.next_note += 1
    desk.piece_clock += 1
    if desk.piece_clock >= piece.blocks:
        desk.piece_clock = 0
        desk.next_note = 0


@inline
def _play(desk: Desk, voice: Voice, bus: int, looped: bool) -> None:
    """Add a block of a sample, at any pitch, to a bus. Its gains move evenly to their new values over the block."""
    left, right = voice.left, voice.right
    if looped and left + right + (voice.aim_left + voice.aim_right) * desk.presence < SILENT:
        return
    _update_gains(voice, desk.presence, looped)
    left_step = (voice.left - left) / BLOCK
    right_step = (voice.right - right) / BLOCK
    position = voice.position
    # Read once: the compiler cannot tell that writing to a bus leaves the voice as it is.
    start, length = voice.start, voice.length
    rate = voice.rate
    echo = voice.echo
    for i in range(BLOCK):
        value = _sample_at(desk.bank, start, position)
        left += left_step
        right += right_step
        desk.buses[bus, i, LEFT] += value * left
        desk.buses[bus, i, RIGHT] += value * right
        desk.buses[ECHO, i, LEFT] += value * (left + right) * echo
        position += rate
        if position >= length:
            position -= length
            if not looped:
                voice.length = 0
                break
    voice.position = position
    if not looped and left + right < _DIED_AWAY:
        voice.length = 0


@inline
def _update_gains(voice: Voice, presence: float, looped: bool) -> None:
    """A loop glides towards its aims, its pitch too. Any other voice is held, and then dies away."""
    if looped:
        voice.left += (voice.aim_left * presence - voice.left) * _LOOP_GLIDE
        voice.right += (voice.aim_right * presence - voice.right) * _LOOP_GLIDE
        voice.rate += (voice.aim_rate - voice.rate) * _LOOP_GLIDE
    elif voice.hold > 0:
        voice.hold -= 1
    else:
        voice.left *= voice.release
        voice.right *= voice.release


@inline
def _sample_at(bank: Array[float], start: int, position: float) -> float:
    """Catmull-Rom interpolation, between the second and third of the four samples from `position` on."""
    whole = int(position)
    t = position - whole
    at = start + whole
    a, b, c, d = bank[at], bank[at + 1], bank[at + 2], bank[at + 3]
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))


@inline
def _sum_buses(desk: Desk) -> None:
    """Empty each bus into the mix, at a volume that glides towards its aim."""
    for bus in range(ENGINES, MUSIC + 1):
        fade = desk.music_fade if bus == MUSIC else 1.0
        glide = _MUSIC_VOLUME_GLIDE if bus == MUSIC else _VOLUME_GLIDE
        volume = desk.volumes[bus]
        aim = desk.aim_volumes[bus] * fade + ABOVE_SUBNORMAL
        desk.volumes[bus] += (aim - volume) * glide
        step = (desk.volumes[bus] - volume) / BLOCK
        for i in range(BLOCK):
            for ear in range(2):
                desk.mix[i, ear] += desk.buses[bus, i, ear] * (volume + step * i)
                desk.buses[bus, i, ear] = 0.0


@inline
def _limit(desk: Desk) -> None:
    """Write the output, under the ceiling. It runs a block behind the mix, so the gain is down before a peak."""
    peak = CEILING
    for i in range(BLOCK):
        peak = most(peak, most(abs(desk.mix[i, LEFT]), abs(desk.mix[i, RIGHT])))
    gain_limit = CEILING / peak
    old_gain = desk.limiter_gain
    desk.limiter_gain = least(least(old_gain + _LIMITER_RECOVERY, gain_limit), desk.delayed_gain_limit)
    desk.delayed_gain_limit = gain_limit
    for i in range(BLOCK):
        gain = _FULL_SCALE * (old_gain + (desk.limiter_gain - old_gain) * (i / BLOCK))
        for ear in range(2):
            desk.output[i, ear] = int(desk.delayed_mix[i, ear] * gain)
            desk.delayed_mix[i, ear] = desk.mix[i, ear]
            desk.mix[i, ear] = 0.0
