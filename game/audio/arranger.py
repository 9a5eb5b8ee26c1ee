"""Turns a lead sheet into notes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from game.audio.instruments import INSTRUMENTS
from game.audio.pieces import Piece, Section

BAR = 16
_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_QUALITIES = {"": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10), "m7": (0, 3, 7, 10), "maj7": (0, 4, 7, 11)}
_LOWEST_BASS, _LOWEST_CHORD, _LOWEST_ARPEGGIO = 33, 55, 62
_FILL = {"snare": "....x...x.oo....", "riser": "x..............."}
_RINGS_OUT = 64


class Note(NamedTuple):
    step: float  # in sixteenths
    steps: float
    instrument: str
    pitch: int
    strength: float
    pan: float = 0.0


def arrange(piece: Piece) -> tuple[list[Note], int]:
    """The notes, and the piece's length in sixteenths."""
    notes, step = [], 0
    for section in piece.sections:
        notes += [Note(step + note[0], *note[1:]) for note in _section(section)]
        step += BAR * len(section.strain.chords.split())
    return notes, step


def chord(name: str) -> list[int]:
    """Its notes in semitones above C, root first."""
    root, quality = _split(name)
    return [root + interval for interval in _QUALITIES[quality]]


def tune(text: str) -> Iterator[tuple[int, int, int]]:
    """The start, length and pitch of each note."""
    for number, bar in enumerate(text.split("|")):
        step = number * BAR
        for name, steps in (word.split(":") for word in bar.split()):
            if name != "-":
                semitones, octave = _split(name)
                yield step, int(steps), semitones + 12 * (int(octave) + 1)
            step += int(steps)


def _split(name: str) -> tuple[int, str]:
    accidental = {"#": 1, "b": -1}.get(name[1:2], 0)
    return _LETTERS[name[0]] + accidental, name[1 + abs(accidental) :]


def _section(section: Section) -> Iterator[Note]:
    chords = section.strain.chords.split()
    if "snare" in section.patterns:
        yield Note(0, _RINGS_OUT, "cymbal", INSTRUMENTS["cymbal"].root, 1.0)
    for number, name in enumerate(chords):
        start, patterns = number * BAR, section.patterns
        if section.fill and number == len(chords) - 1:
            patterns = patterns | _FILL
            for i in range(4):
                yield Note(start + 12 + i, _RINGS_OUT, "tom", 52 - 3 * i, 0.8, 0.45 - 0.3 * i)
        tones = tuple(tone + section.key for tone in chord(name))
        for instrument, pattern in patterns.items():
            for note in _bar(instrument, pattern, tones):
                yield Note(start + note[0], *note[1:])
    for i, (instrument, shift) in enumerate(section.singers):
        for step, steps, pitch in tune(section.strain.tune):
            yield Note(step, steps - 0.25, instrument, pitch + shift + section.key, 0.55 if i else 1.0)


@cache
def _bar(instrument: str, pattern: str, tones: tuple[int, ...]) -> list[Note]:
    notes = []
    for stroke in re.finditer(r"[^._]_*", pattern):
        step, steps, sign = stroke.start(), len(stroke[0]) - 0.3, stroke[0][0]
        strength = (0.55 if sign == "o" else 1.0) * (0.85 if step % 4 else 1.0)
        if instrument == "bass":
            root = _above(tones[0], _LOWEST_BASS)
            pitch = root + (12 if sign == "8" else tones[int(sign)] - tones[0])
            notes.append(Note(step, steps, instrument, pitch, strength))
        elif instrument == "pluck":
            octave, place = divmod(int(sign), len(tones))
            pitch = sorted(_above(tone, _LOWEST_ARPEGGIO) for tone in tones)[place] + 12 * octave
            notes.append(Note(step, 1.5, instrument, pitch, strength, 0.3 * (int(sign) - 2)))
        elif instrument in ("pad", "piano"):
            # Keeping every chord within one octave makes each voice move by the smallest step.
            for i, pitch in enumerate(sorted(_above(tone, _LOWEST_CHORD) for tone in tones)):
                notes.append(Note(step + 0.04 * i, steps, instrument, pitch, strength, (-0.6, 0.6, -0.25, 0.25)[i]))
        else:
            notes.append(Note(step, _RINGS_OUT, instrument, INSTRUMENTS[instrument].root, strength))
    return notes


def _above(tone: int, lowest: int) -> int:
    return lowest + (tone - lowest) % 12
