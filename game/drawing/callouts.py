"""The words for a call-out or a highlight, and the small plate that carries them."""

from collections.abc import Sequence

from pygame import FRect

from game.drawing.helmets import draw_helmet
from game.drawing.readouts import ordinal
from game.race.replays.recording import RecordedEntrant, Replay
from game.race.story.callouts import CallOut, CallOutKind
from game.race.story.highlights import Clip
from game.storage.identity import NAMELESS
from game.widgets.canvas import BOLD, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, LOSS, NIGHT, TEXT, Colour

PLATE_HEIGHT = 40
_HELMET_WIDTH = 34
_TEXT_SIZE = 17
_WIDEST_TEXT = 420

_SENTENCES: dict[CallOutKind, tuple[str, Colour]] = {
    "you passed": ("You passed {name}.", GOOD),
    "passed you": ("{name} passed you.", LOSS),
    "spin ahead": ("{name} has spun ahead of you!", ACCENT),
    "off ahead": ("{name} has run wide ahead of you!", ACCENT),
    "hit ahead": ("{name} has hit a barrier ahead of you!", ACCENT),
    "stop": ("{name} has stopped for {tyres} tyres.", TEXT),
    "lap to catch": ("One lap to catch {name}, who is {gap:.1f} s ahead.", ACCENT),
    "lap to hold": ("One lap to hold off {name}, who is {gap:.1f} s behind.", ACCENT),
    "tow": ("You are in {name}'s slipstream.", TEXT),
    "nemesis": ("Your nemesis {name} has closed to {gap:.1f} s.", LOSS),
    "is copying": ("{name} is taking turn {corner} on your line.", GOOD),
    "has copied": ("{name} took this turn on your line.", GOOD),
}
_FOR_A_PLACE: dict[CallOutKind, str] = {
    "you passed": "You passed {name} for {place}.",
    "passed you": "{name} passed you for {place}.",
}


def words_for(call: CallOut) -> tuple[str, Colour]:
    sentence, colour = _SENTENCES[call.kind]
    return (_FOR_A_PLACE[call.kind] if call.place else sentence).format(
        name=call.rival.entrant.name,
        tyres=call.rival.stints[-1],
        gap=max(call.gap_s, 0.1),
        corner=call.corner,
        place=place_in_words(call.place),
    ), colour


def place_in_words(place: int) -> str:
    return "the lead" if place == 1 else ordinal(place)


def caption_for(clip: Clip, replay: Replay) -> str:
    runner = replay.runners[clip.car]
    is_you = _is_you(runner)
    if clip.kind == "start":
        return "The race begins."
    if clip.other is not None:
        other = "you" if _is_you(replay.runners[clip.other]) else replay.runners[clip.other].name
        return f"{runner.name} {'pass' if is_you else 'passes'} {other} for {place_in_words(clip.place)}."
    if clip.kind == "spin":
        return "You spin." if is_you else f"{runner.name} spins."
    if clip.kind == "crash":
        return "You take a hard hit." if is_you else f"{runner.name} takes a hard hit."
    if clip.place == 1 and len(replay.runners) > 1:
        return "You win." if is_you else f"{runner.name} wins."
    return f"You finish {ordinal(clip.place)}." if is_you else f"{runner.name} finishes {ordinal(clip.place)}."


def _is_you(runner: RecordedEntrant) -> bool:
    return runner.is_player and runner.name == NAMELESS


def plate_size(canvas: Canvas, text: str, helmets: int) -> Point:
    return min(canvas.measure(text, _TEXT_SIZE, BOLD), _WIDEST_TEXT) + helmets * _HELMET_WIDTH + 36, PLATE_HEIGHT


def draw_plate(canvas: Canvas, box: FRect, text: str, liveries: Sequence[int], colour: Colour = ACCENT) -> FRect:
    """One line of text after some helmets, in a box of `plate_size`."""
    canvas.panel(box, NIGHT, 236, 8)
    canvas.panel(FRect(box.left, box.top, 5, box.height), colour, 255, 2)
    for i, livery in enumerate(liveries):
        draw_helmet(canvas, (box.left + 29 + i * _HELMET_WIDTH, box.centery), 30, livery)
    left = box.left + 20 + len(liveries) * _HELMET_WIDTH
    canvas.text(text, (left, box.centery), _TEXT_SIZE, TEXT, BOLD, fit=_WIDEST_TEXT)
    return box
