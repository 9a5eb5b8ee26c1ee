"""A rival as a person: its temperament, its traits, its family and its history with the player."""

from typing import NamedTuple

from pygame import FRect

from ai.rivals.roads import RoadKind
from game.career.family import Trait, children_of, inherited
from game.career.state import Career, Nemesis, Person
from game.drawing.helmets import draw_helmet
from game.drawing.readouts import listed
from game.drawing.traits import QUICK_COLOUR, SLOW_COLOUR, STRENGTHS, WEAKNESSES
from game.widgets.canvas import MEDIUM, TITLE, Canvas
from game.widgets.palette import LOSS, MUTED, TEXT, Colour
from tracks.track import load_track

TEMPERAMENTS = {
    "fiery": "It follows closely and dives inside.",
    "cunning": "It pulls out late, and switches sides.",
    "steady": "It picks a side and keeps to it.",
    "patient": "It hangs back and waits for a clear chance.",
    "wary": "It leaves room and watches its mirrors.",
}
"""How each races, by the name of a temperament in `game.race.field.roster`."""
TRAIT_COLOURS: dict[Trait, Colour] = {"temperament": TEXT, "strength": QUICK_COLOUR, "weakness": SLOW_COLOUR}
_NEMESIS = "Your nemesis"
_ROADS = {
    RoadKind.BRAKING: "under braking",
    RoadKind.SLOW_CORNERS: "in tight corners",
    RoadKind.FAST_CORNERS: "in fast bends",
    RoadKind.STRAIGHTS: "on straights",
}


def traits_in_words(person: Person) -> dict[Trait, str]:
    """The traits of a rival's nature, which its lines are bred towards."""
    strength, weakness = person.traits.strength, person.traits.weakness
    assert strength is not None and weakness is not None
    return {
        "temperament": person.temperament.name.capitalize(),
        "strength": STRENGTHS[strength],
        "weakness": WEAKNESSES[weakness],
    }


def likeness_of(career: Career, child: Person) -> str:
    """A sentence on the plainest trait that a child shares with a parent. Empty if it shares none."""
    sources = inherited(career, child)
    strength, weakness = child.traits.strength, child.traits.weakness
    if "strength" in sources and strength is not None:
        return f"Like {sources['strength']}, it is strong {_ROADS[strength]}."
    if "weakness" in sources and weakness is not None:
        return f"Like {sources['weakness']}, it is weak {_ROADS[weakness]}."
    return ""


def rivalry_of(nemesis: Nemesis) -> str:
    wins, losses = nemesis.wins, nemesis.losses
    if wins == losses:
        return f"The rivalry is level at {wins}–{losses}." if wins else "Your first duel is still to come."
    return f"You lead the rivalry {wins}–{losses}." if wins > losses else f"It leads the rivalry {losses}–{wins}."


def history_of(career: Career, person: Person) -> str:
    """A few sentences: where it came from, what it is to the player, and its children."""
    sentences = [f"It is a child of {' and '.join(person.parents)}."] if person.parents else []
    nemesis = career.nemesis
    if nemesis and nemesis.name == person.name:
        if nemesis.met_at:
            sentences.append(f"It has been your nemesis since {load_track(nemesis.met_at).name}.")
        sentences.append(rivalry_of(nemesis))
    if tracks := _tracks_with_gifts(career, person.name):
        where = f"at {listed(tracks)}" if len(tracks) <= 2 else f"on {len(tracks)} tracks"
        sentences.append(f"It drives some of your line {where}.")
    if children := children_of(career, person.name):
        sentences.append(f"It is a parent of {listed(children)}.")
    return " ".join(sentences)


def _tracks_with_gifts(career: Career, name: str) -> list[str]:
    lines = next((rival.lines for rival in career.rivals if rival.name == name), {})
    gifted = (line for key, line in lines.items() if set(line.waypoints) & set(career.gifts.get(key, ())))
    return list(dict.fromkeys(load_track(line.track).name for line in gifted))


class Biography(NamedTuple):
    """All that the screens say about a person. Working it out goes through the whole family, so it is done once."""

    person: Person
    role: str
    sources: dict[Trait, str]  # the parent that each inherited trait came from
    history: str


def biography_of(career: Career, person: Person) -> Biography:
    role = "Rival" if any(rival.name == person.name for rival in career.rivals) else "Retired"
    if career.nemesis and career.nemesis.name == person.name:
        role = _NEMESIS
    return Biography(person, role, inherited(career, person), history_of(career, person))


def biography_of_nemesis(career: Career) -> Biography | None:
    return biography_of(career, career.rival(career.nemesis.name)) if career.nemesis else None


def draw_person(canvas: Canvas, box: FRect, biography: Biography) -> float:
    """Draw a rival's helmet, name and traits, with the parent that each trait came from. Returns the y below them."""
    person, role, sources, _ = biography
    draw_helmet(canvas, (box.left + 30, box.top + 30), 60, person.livery)
    canvas.text(person.name.upper(), (box.left + 72, box.top + 19), 26, face=TITLE, fit=box.width - 72)
    canvas.text(role, (box.left + 72, box.top + 45), 15, LOSS if role == _NEMESIS else MUTED, MEDIUM)
    y = box.top + 58
    for trait, words in traits_in_words(person).items():
        y += 21
        shown = canvas.text(words, (box.left, y), 15, TRAIT_COLOURS[trait], MEDIUM)
        if trait in sources:
            room = box.right - shown.right - 8
            canvas.text(f"from {sources[trait]}", (box.right, y), 14, MUTED, anchor="midright", fit=room)
    return y + 14
