"""One running engine: firing pulses and their rasp, through a pipe, two resonances and a muffler."""

import math

from game.audio.desk import BLOCK, CYCLE, ENGINES, LEFT, PIPE, RATE, RIGHT, Desk, Engine, PackedEngineKind
from physics.compiling.jit import inline, least, most

SILENT = 1e-5
"""A gain that cannot be heard."""
_NEARLY_SILENT = 100 * SILENT
_PER_HZ = 2 * math.pi / RATE
"""Turns a frequency into a filter's step."""
_CYCLES_PER_SAMPLE_PER_RPM = 1 / 120 / RATE  # a cycle is two turns of the crank
_MOST_CYCLES_PER_SAMPLE = 0.5

# Shares of the way to its aim that a value goes in one block.
_REVS_GLIDE = 0.035
_LOAD_GLIDE = 0.07
_GAIN_GLIDE = 0.04

# Shares of their full values that are left with the throttle shut.
_UNLOADED_OVERDRIVE = 0.45
_UNLOADED_RASP = 0.4
_UNLOADED_OPENING = 0.3

# Shares of the way to its input that a low-pass filter goes in one sample.
_LUMP_STEP = 0.005
_REFLECTION_STEP = 0.3
_OFFSET_STEP = 0.004
_MOST_MUFFLER_STEP = 0.8

_LUMP_GAIN = 25  # makes up for what its filter takes out of the noise
_RASP_THRESHOLD = -0.3  # gas rushes only while the pressure is above this
_REFLECTED_SHARE = 0.35
_BOOM_DAMPING = 0.7
_BARK_DAMPING = 0.5
_DIRECT_LEVEL = 0.6
_BOOM_LEVEL = 0.4
_SHUT_MUFFLER_HZ = 250


@inline
def run_engine(desk: Desk, slot: int) -> None:
    """Add a block to the engines' bus."""
    engine = desk.engines[slot]
    aim = desk.engine_aims[slot]
    left, right = engine.left, engine.right
    if left + right < _NEARLY_SILENT:
        engine.kind = aim.kind
        engine.rpm = aim.rpm
    presence = desk.presence if engine.kind == aim.kind else 0.0  # another kind of engine waits for silence
    if left + right + (aim.left + aim.right) * presence < SILENT:
        return
    left_step = (aim.left * presence - left) * (_GAIN_GLIDE / BLOCK)
    right_step = (aim.right * presence - right) * (_GAIN_GLIDE / BLOCK)
    engine.rpm += (aim.rpm - engine.rpm) * _REVS_GLIDE
    engine.load += (aim.load - engine.load) * _LOAD_GLIDE
    engine.clarity += (aim.clarity - engine.clarity) * _GAIN_GLIDE

    kind = desk.engine_kinds[engine.kind]
    phase_step = least(engine.rpm * _CYCLES_PER_SAMPLE_PER_RPM, _MOST_CYCLES_PER_SAMPLE)
    overdrive = kind.overdrive * _with_load(_UNLOADED_OVERDRIVE, engine.load)
    rasp = kind.rasp * _with_load(_UNLOADED_RASP, engine.load)
    muffler_hz = _SHUT_MUFFLER_HZ + kind.open_hz * engine.clarity * _with_load(_UNLOADED_OPENING, engine.load)
    muffler_step = least(muffler_hz * _PER_HZ, _MOST_MUFFLER_STEP)
    for i in range(BLOCK):
        pressure = _fire(engine, kind, phase_step, rasp)
        pressure = _through_pipe(engine, kind, pressure)
        pressure = _resonate(engine, kind, pressure)
        sound = _muffle(engine, pressure * overdrive, muffler_step)
        left += left_step
        right += right_step
        desk.buses[ENGINES, i, LEFT] += sound * left
        desk.buses[ENGINES, i, RIGHT] += sound * right
    engine.left, engine.right = left, right


@inline
def _with_load(unloaded: float, load: float) -> float:
    """A share that rises from `unloaded` to 1 with the load."""
    return unloaded + (1 - unloaded) * load


@inline
def _fire(engine: Engine, kind: PackedEngineKind, phase_step: float, rasp: float) -> float:
    """The next sample of pressure from the cylinders: pulses of uneven strength, and the hiss of the gas."""
    engine.phase += phase_step
    if engine.phase >= 1:
        engine.phase -= 1
    at = int(engine.phase * CYCLE)
    pulse = kind.pulses[at] + (kind.pulses[at + 1] - kind.pulses[at]) * (engine.phase * CYCLE - at)
    engine.noise_state = (engine.noise_state * 1664525 + 1013904223) & 0xFFFFFFFF  # a linear congruential generator
    noise = engine.noise_state * (2 / 2**32) - 1
    engine.lump += (noise * _LUMP_GAIN - engine.lump) * _LUMP_STEP
    return pulse * (1 + kind.lumpiness * engine.lump) + noise * rasp * most(pulse - _RASP_THRESHOLD, 0.0)


@inline
def _through_pipe(engine: Engine, kind: PackedEngineKind, pressure: float) -> float:
    """The open end of the pipe sends each pulse back, inverted and dulled."""
    returning = engine.pipe[(engine.pipe_cursor - kind.pipe_samples) & (PIPE - 1)]
    engine.reflection += (returning - engine.reflection) * _REFLECTION_STEP
    pressure -= _REFLECTED_SHARE * engine.reflection
    engine.pipe[engine.pipe_cursor] = pressure
    engine.pipe_cursor = (engine.pipe_cursor + 1) & (PIPE - 1)
    return pressure


@inline
def _resonate(engine: Engine, kind: PackedEngineKind, pressure: float) -> float:
    """Add a low boom and a higher bark, each from a state-variable filter."""
    boom_step = kind.boom_hz * _PER_HZ
    engine.boom_low += boom_step * engine.boom
    engine.boom += boom_step * (pressure - engine.boom_low - _BOOM_DAMPING * engine.boom)
    bark_step = kind.bark_hz * _PER_HZ
    engine.bark_low += bark_step * engine.bark
    engine.bark += bark_step * (pressure - engine.bark_low - _BARK_DAMPING * engine.bark)
    return _DIRECT_LEVEL * pressure + _BOOM_LEVEL * engine.boom + kind.bark * engine.bark


@inline
def _muffle(engine: Engine, pressure: float, step: float) -> float:
    """Round off the peaks, take out the treble with two low-pass filters, and centre the result on zero."""
    saturated = pressure / math.sqrt(1 + pressure * pressure)
    engine.muffled_once += (saturated - engine.muffled_once) * step
    engine.muffled_twice += (engine.muffled_once - engine.muffled_twice) * step
    engine.offset += (engine.muffled_twice - engine.offset) * _OFFSET_STEP
    return engine.muffled_twice - engine.offset
