"""One running engine: firing pulses and their rasp, through a pipe, two resonances and a muffler."""

import math

from game.audio.desk import BLOCK, CYCLE, ENGINES, PIPE, RATE
from physics.jit import Record, inline, least, most

SILENT = 1e-5
_PER_HZ = 2 * math.pi / RATE
# Shares of the way to its aim that a value goes in one block.
_REVS_GLIDE, _LOAD_GLIDE, _GAIN_GLIDE = 0.035, 0.07, 0.04


@inline
def run_engine(desk: Record, slot: int) -> None:
    """Add a block to the engines' bus."""
    engine, aim = desk.engines[slot], desk.aims[slot]
    if engine.left + engine.right < 100 * SILENT:
        engine.character, engine.rpm = aim.character, aim.rpm
    wanted = desk.presence if engine.character == aim.character else 0.0  # another kind of car waits for silence
    left, right = engine.left, engine.right
    step_left = (aim.left * wanted - left) * (_GAIN_GLIDE / BLOCK)
    step_right = (aim.right * wanted - right) * (_GAIN_GLIDE / BLOCK)
    if left + right + (aim.left + aim.right) * wanted < SILENT:
        return
    engine.rpm += (aim.rpm - engine.rpm) * _REVS_GLIDE
    engine.load += (aim.load - engine.load) * _LOAD_GLIDE
    engine.clarity += (aim.clarity - engine.clarity) * _GAIN_GLIDE

    kind, load, bus = desk.characters[engine.character], engine.load, desk.buses
    turn = least(engine.rpm * (1 / 120 / RATE), 0.5)
    drive, rasp = kind.drive * (0.45 + 0.55 * load), kind.rasp * (0.4 + 0.6 * load)
    muffler = least((250 + kind.open_hz * engine.clarity * (0.3 + 0.7 * load)) * _PER_HZ, 0.8)
    boom_step, bark_step = kind.boom_hz * _PER_HZ, kind.bark_hz * _PER_HZ
    for i in range(BLOCK):
        engine.phase += turn
        if engine.phase >= 1:
            engine.phase -= 1
        at = int(engine.phase * CYCLE)
        pulse = kind.pulses[at] + (kind.pulses[at + 1] - kind.pulses[at]) * (engine.phase * CYCLE - at)
        engine.noise = (engine.noise * 1664525 + 1013904223) & 0xFFFFFFFF
        noise = engine.noise * (2 / 2**32) - 1
        engine.lump += (noise * 25 - engine.lump) * 0.005  # no two firings are quite alike
        gas = pulse * (1 + kind.lumpiness * engine.lump) + noise * rasp * most(pulse + 0.3, 0.0)

        # The open end of the pipe sends each pulse back, inverted and dulled.
        engine.returned += (engine.pipe[(engine.cursor - kind.pipe) & (PIPE - 1)] - engine.returned) * 0.3
        gas -= 0.35 * engine.returned
        engine.pipe[engine.cursor] = gas
        engine.cursor = (engine.cursor + 1) & (PIPE - 1)

        engine.boom_low += boom_step * engine.boom
        engine.boom += boom_step * (gas - engine.boom_low - 0.7 * engine.boom)
        engine.bark_low += bark_step * engine.bark
        engine.bark += bark_step * (gas - engine.bark_low - 0.5 * engine.bark)
        loud = (0.6 * gas + 0.4 * engine.boom + kind.bark * engine.bark) * drive
        engine.soft += (loud / math.sqrt(1 + loud * loud) - engine.soft) * muffler
        engine.softer += (engine.soft - engine.softer) * muffler
        engine.offset += (engine.softer - engine.offset) * 0.004
        left, right = left + step_left, right + step_right
        bus[ENGINES, i, 0] += (engine.softer - engine.offset) * left
        bus[ENGINES, i, 1] += (engine.softer - engine.offset) * right
    engine.left, engine.right = left, right
