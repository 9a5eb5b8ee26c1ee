"""The two pieces of music, as lead sheets.

A tune is bars of `pitch:sixteenths`, with `-` for a rest. A pattern is one bar of sixteenths: `.` is a rest and `_`
holds the note before. In drums and chords `x` is a stroke and `o` a soft one. In a bass line or an arpeggio a digit
picks a note of the chord, counted upwards from 0, and `8` in a bass line is the octave.
"""

from typing import NamedTuple


class Strain(NamedTuple):
    chords: str  # one to a bar
    tune: str


class Section(NamedTuple):
    strain: Strain
    patterns: dict[str, str]  # by instrument
    soloists: tuple[tuple[str, int], ...] = ()  # who plays the tune, and how many semitones higher
    fill: bool = True  # the last bar leads into the next section
    key: int = 0  # semitones by which the whole section is raised


class Piece(NamedTuple):
    beats_per_minute: float
    swing: float  # how late the off sixteenths come, as a share of one
    sections: tuple[Section, ...]

    @property
    def step_s(self) -> float:
        """The length of a sixteenth, of which a beat has four."""
        return 60 / 4 / self.beats_per_minute


_VERSE = Strain(
    "Em Em C D Em G Am B7",
    "-:2 B4:2 E5:2 F#5:2 G5:3 F#5:3 E5:2 | B4:10 -:2 A4:2 B4:2 | C5:3 E5:3 G5:4 E5:2 C5:2 E5:2 | D5:6 A4:6 -:4 |"
    "-:2 B4:2 E5:2 F#5:2 G5:3 F#5:3 E5:2 | B5:6 A5:2 G5:4 D5:4 | E5:3 C5:3 A4:4 C5:2 E5:2 G5:2 | F#5:8 D#5:4 -:4",
)
_CLIMB = Strain(
    "Am Bm C D Am Bm C B7",
    "A4:6 C5:6 E5:4 | D5:6 B4:6 F#5:4 | E5:6 C5:6 G5:4 | F#5:12 -:4 |"
    "C5:6 E5:6 A5:4 | F#5:6 D5:6 B5:4 | G5:6 E5:6 C6:4 | B5:8 A5:4 F#5:4",
)
_CHORUS = Strain(
    "C D G Em Cmaj7 D Bm Em",
    "G5:3 G5:3 G5:2 E5:2 G5:2 A5:2 B5:2 | A5:6 F#5:2 D5:6 -:2 | G5:3 G5:3 G5:2 D5:2 G5:2 A5:2 B5:2 |"
    "B5:3 A5:3 G5:2 E5:6 -:2 | G5:3 G5:3 G5:2 E5:2 G5:2 A5:2 B5:2 | A5:3 B5:3 A5:2 F#5:4 D5:4 |"
    "D5:3 E5:3 F#5:2 B4:4 D5:4 | E5:12 -:4",
)
_BRIDGE = Strain(
    "Cmaj7 Bm7 Am7 Em7 Fmaj7 Cmaj7 Am7 B7",
    "B4:6 E5:6 G5:4 | F#5:8 D5:8 | C5:6 E5:6 G5:4 | D5:8 B4:8 | A4:6 C5:6 E5:4 | G5:8 E5:4 B4:4 |"
    "C5:6 E5:6 A5:4 | F#5:8 B4:4 D#5:4",
)
_HELD = {"pad": "x_______________"}
_RIPPLE = {"pluck": "0213243102132432"}
_DRIVE = {
    "kick": "x...x...x...x...",
    "snare": "....x.......x...",
    "hat": "o.x.o.x.o.x.o.xo",
    "bass": "0_0_0_080_0_0_2_",
}
_BROKEN = _DRIVE | {"kick": "x.....x.x.....o.", "hat": "xoxoxoxoxoxoxoxo", "bass": "0__0__0_0__0__2_"}
_FULL = _DRIVE | _HELD | _RIPPLE | {"hat": "xo.oxo.oxo.oxo.o", "open": "..x...x...x...x.", "bass": "0_8_0_8_0_8_0_88"}
_STABS = {"piano": "x__x__x_..x__o_."}
_SPARSE = {"bass": "0___________2___", "pluck": "0.2.3.4.1.3.2.4."}
_BOTH = (("lead", 0), ("vibes", -12))

_RACE = Piece(
    beats_per_minute=134,
    swing=0.0,
    sections=(
        Section(_VERSE, _RIPPLE | _HELD | {"kick": _DRIVE["kick"], "hat": "..x...x...x...x.", "bass": "..0_" * 4}),
        Section(_VERSE, _DRIVE | _STABS, (("lead", -12),), fill=False),
        Section(_VERSE, _DRIVE | _HELD | _RIPPLE, (("lead", 0),)),
        Section(_CLIMB, _BROKEN | _HELD | _STABS, (("lead", -12), ("vibes", 0))),
        Section(_CHORUS, _FULL, (("lead", 0),), fill=False),
        Section(_CHORUS, _FULL | _STABS, _BOTH),
        Section(_BRIDGE, _HELD | _SPARSE, (("vibes", 0),), fill=False),
        Section(_BRIDGE, _BROKEN | _HELD | _STABS, (("lead", -12),)),
        Section(_VERSE, _DRIVE | _STABS | {"pluck": "3.32.23.4.43.21."}, (("vibes", 0),)),
        Section(_CLIMB, _BROKEN | _HELD | _RIPPLE, (("lead", 0),)),
        Section(_CHORUS, _FULL, _BOTH),
        Section(_CHORUS, _FULL | _STABS, _BOTH, key=2),
        Section(_BRIDGE, _HELD | _RIPPLE | {"bass": "0_______0_____2_", "hat": "..x...x...x...x."}),
    ),
)

_STROLL = Strain(
    "Fmaj7 Am7 Bbmaj7 C7 Dm7 Am7 Gm7 C7",
    "-:2 A4:2 C5:2 E5:6 D5:2 C5:2 | E5:3 G5:3 E5:6 -:4 | -:2 D5:2 F5:2 A5:6 G5:2 F5:2 | G5:3 E5:3 C5:6 -:4 |"
    "-:2 D5:2 F5:2 A5:4 C6:2 A5:2 F5:2 | G5:6 E5:2 C5:6 -:2 | Bb4:3 D5:3 F5:4 D5:2 Bb4:2 A4:2 | G4:10 -:6",
)
_ANSWER = Strain(
    "Bbmaj7 C7 Am7 Dm7 Gm7 Am7 Bbmaj7 C7",
    "F5:6 D5:2 F5:2 G5:2 A5:4 | G5:6 E5:2 C5:8 | E5:6 C5:2 E5:2 F5:2 G5:4 | F5:6 D5:2 A4:8 |"
    "Bb4:3 D5:3 F5:6 -:2 D5:2 | C5:3 E5:3 G5:6 -:2 E5:2 | D5:3 F5:3 A5:6 F5:2 A5:2 | G5:12 -:4",
)
_DETOUR = Strain(
    "Dbmaj7 Eb Fmaj7 Fmaj7 Dbmaj7 Eb Gm7 C7",
    "F5:6 Ab5:6 F5:4 | G5:6 Eb5:6 Bb4:4 | C5:12 A4:2 C5:2 | E5:10 -:6 |"
    "F5:6 C5:6 Ab4:4 | Bb4:6 Eb5:6 G5:4 | F5:6 D5:6 Bb4:4 | C5:8 E5:4 G5:4",
)
_COMPING = {"piano": "x_____o___x___o_"}
_EASY = _COMPING | {"kick": "x......o..x.....", "rim": "....x.......x...", "hat": "x.o.x.oox.o.x.oo"}
_EASY |= {"bass": "0_____.0_.2___8_"}
_WARM = _EASY | _HELD | {"snare": "....o.......o...", "open": "..............o.", "pluck": "..2..3..4..3..1."}

_MENU = Piece(
    beats_per_minute=98,
    swing=0.16,
    sections=(
        Section(_STROLL, _COMPING | _HELD | {"bass": "0_________2_____", "hat": "..o...o...o...o."}),
        Section(_STROLL, _EASY, (("vibes", 0),), fill=False),
        Section(_ANSWER, _EASY | _HELD, (("vibes", 0),)),
        Section(_STROLL, _WARM, (("lead", -12),), fill=False),
        Section(_ANSWER, _WARM, (("lead", -12), ("vibes", 0))),
        Section(_DETOUR, _HELD | {"bass": "0___________2___", "pluck": "0.1.2.3.4.3.2.1."}, (("vibes", 0),)),
        Section(_ANSWER, _WARM, (("vibes", 0),), fill=False),
        Section(_STROLL, _EASY, (("piano", 0), ("vibes", -12)), fill=False),
    ),
)

PIECES = {"menu": _MENU, "race": _RACE}
