"""Turns a lead sheet into notes."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from game.audio.instruments import INSTRUMENTS
from game.audio.pieces import Piece, Section
from game.audio.synthesis import OCTAVE

BEAT = 4
BAR = 16
"""The lengths of a beat and of a bar, in steps. A step is a sixteenth note."""
_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_QUALITIES = {"": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10), "m7": (0, 3, 7, 10), "maj7": (0, 4, 7, 11)}
_ACCIDENTALS = {"#": 1, "b": -1}

# Pitches, as MIDI note numbers.
_LOWEST_BASS = 33
_LOWEST_CHORD = 55
_LOWEST_ARPEGGIO = 62

# Lengths, in steps.
_RINGS_OUT = 64  # longer than any drum's sample
_PLUCK_STEPS = 1.5
_STROKE_GAP = 0.3  # of silence before the next note
_TUNE_GAP = 0.25
_STRUM_DELAY = 0.04  # from one note of a chord to the next

# Shares of full strength.
_SOFT = 0.55
_OFF_BEAT = 0.85
_TOM_STRENGTH = 0.8

_CHORD_PANS = (-0.6, 0.6, -0.25, 0.25)  # from the lowest note up
_ARPEGGIO_PAN_STEP = 0.3  # for each note above or below the third
_FILL = {"snare": "....x...x.oo....", "riser": "x..............."}
_TOM_ROLL = ((52, 0.45), (49, 0.15), (46, -0.15), (43, -0.45))  # the pitch and pan of each step of a fill's last beat


class MusicNote(NamedTuple):
    step: float  # when it begins
    steps: float  # how long it is held
    instrument: str
    pitch: int
    strength: float
    pan: float = 0.0


def arrange(piece: Piece) -> tuple[list[MusicNote], int]:
    """The notes, and the piece's length in sixteenths."""
    notes: list[MusicNote] = []
    start = 0
    for section in piece.sections:
        notes += _delayed(_accompaniment(section), start)
        notes += _delayed(_solos(section), start)
        start += BAR * len(section.strain.chords.split())
    return notes, start


def chord(name: str) -> list[int]:
    """A chord's notes in semitones above C, root first."""
    root, quality = _split_note(name)
    return [root + interval for interval in _QUALITIES[quality]]


def tune(text: str) -> Iterator[tuple[int, int, int]]:
    """The start, length and pitch of each note."""
    for number, bar in enumerate(text.split("|")):
        step = number * BAR
        for word in bar.split():
            name, steps = word.split(":")
            if name != "-":
                semitones, octave = _split_note(name)
                yield step, int(steps), semitones + OCTAVE * (int(octave) + 1)  # MIDI counts from octave -1
            step += int(steps)


def _split_note(name: str) -> tuple[int, str]:
    """The semitones above C of the note that a name begins with, and the rest of the name."""
    letter, sign = name[0], name[1:2]
    if sign in _ACCIDENTALS:
        return _LETTERS[letter] + _ACCIDENTALS[sign], name[2:]
    return _LETTERS[letter], name[1:]


def _delayed(notes: Iterable[MusicNote], steps: int) -> list[MusicNote]:
    return [note._replace(step=steps + note.step) for note in notes]


def _accompaniment(section: Section) -> Iterator[MusicNote]:
    if "snare" in section.patterns:  # a section with drums opens on a cymbal
        yield MusicNote(0, _RINGS_OUT, "cymbal", INSTRUMENTS["cymbal"].root, 1.0)
    chords = section.strain.chords.split()
    for number, name in enumerate(chords):
        start = number * BAR
        patterns = section.patterns
        if section.fill and number == len(chords) - 1:
            patterns = patterns | _FILL
            for step, (pitch, pan) in enumerate(_TOM_ROLL, start + BAR - BEAT):
                yield MusicNote(step, _RINGS_OUT, "tom", pitch, _TOM_STRENGTH, pan)
        tones = tuple(tone + section.key for tone in chord(name))
        for instrument, pattern in patterns.items():
            yield from _delayed(_bar(instrument, pattern, tones), start)


def _solos(section: Section) -> Iterator[MusicNote]:
    """The first soloist leads, and any other doubles it softly."""
    for number, (instrument, semitones) in enumerate(section.soloists):
        strength = 1.0 if number == 0 else _SOFT
        for step, steps, pitch in tune(section.strain.tune):
            yield MusicNote(step, steps - _TUNE_GAP, instrument, pitch + semitones + section.key, strength)


@cache
def _bar(instrument: str, pattern: str, tones: tuple[int, ...]) -> list[MusicNote]:
    """One instrument's pattern, over a chord with these tones."""
    notes = []
    for stroke in re.finditer(r"([^._])_*", pattern):
        sign = stroke[1]
        step = stroke.start()
        steps = len(stroke[0]) - _STROKE_GAP
        strength = _SOFT if sign == "o" else 1.0
        if step % BEAT:
            strength *= _OFF_BEAT
        if instrument == "bass":
            notes.append(MusicNote(step, steps, instrument, _bass_pitch(sign, tones), strength))
        elif instrument == "pluck":
            octaves, place = divmod(int(sign), len(tones))
            pitch = _voicing(tones, _LOWEST_ARPEGGIO)[place] + OCTAVE * octaves
            pan = _ARPEGGIO_PAN_STEP * (int(sign) - 2)
            notes.append(MusicNote(step, _PLUCK_STEPS, instrument, pitch, strength, pan))
        elif instrument in ("pad", "piano"):
            for i, pitch in enumerate(_voicing(tones, _LOWEST_CHORD)):
                notes.append(MusicNote(step + _STRUM_DELAY * i, steps, instrument, pitch, strength, _CHORD_PANS[i]))
        else:
            notes.append(MusicNote(step, _RINGS_OUT, instrument, INSTRUMENTS[instrument].root, strength))
    return notes


def _bass_pitch(sign: str, tones: tuple[int, ...]) -> int:
    interval = OCTAVE if sign == "8" else tones[int(sign)] - tones[0]
    return _above(tones[0], _LOWEST_BASS) + interval


def _voicing(tones: tuple[int, ...], lowest: int) -> list[int]:
    """A chord's pitches within one octave, so that from chord to chord each part moves by the smallest step."""
    return sorted(_above(tone, lowest) for tone in tones)


def _above(tone: int, lowest: int) -> int:
    """The tone, in the octave that begins at `lowest`."""
    return lowest + (tone - lowest) % OCTAVE
