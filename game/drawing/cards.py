"""A track by its outline, a car by its figures, and a driver by its colour."""

from functools import lru_cache

from pygame import FRect

from ai.library import suited_cars
from game.drawing.outline import TrackMap
from game.drawing.readouts import speed_in
from game.widgets.canvas import BOLD, TITLE, Canvas, Point
from game.widgets.palette import MUTED
from physics.measure import measure
from physics.specs import CarModel, shipped_car_ids
from physics.units import MPH
from tracks.surfaces import Surface
from tracks.track import Track


def _heading(canvas: Canvas, box: FRect, name: str, about: str) -> float:
    """Draw a card with its text on the right; return where the text starts."""
    left = box.left + 0.56 * box.width
    width = box.right - left - 24
    canvas.panel(box)
    canvas.text(name.upper(), (left, box.top + 40), 28, face=TITLE, fit=width)
    canvas.text(about, (left, box.top + 66), 15, MUTED, anchor="topleft", wrap=width)
    return left


@lru_cache(maxsize=1)
def cars_that_suit(track: Track) -> str:
    """Names the cars that suit a track, or else the fewer that do not. It is empty for a player's own track."""
    suited = suited_cars().get(track.id, [])
    others = [car_id for car_id in shipped_car_ids() if car_id not in suited]
    if len(suited) <= len(others):
        return ", ".join(map(str.capitalize, suited))
    return f"All but {' and '.join(map(str.capitalize, others))}" if others else "Every car"


def draw_track_card(canvas: Canvas, box: FRect, track: Track) -> None:
    track_map = TrackMap(canvas, track, draw_track_facts(canvas, box, track).inflate(-24, -20))
    track_map.draw()
    track_map.draw_direction()


def draw_track_facts(canvas: Canvas, box: FRect, track: Track) -> FRect:
    """A track's card without its map. Returns the room that it leaves for a picture."""
    left = _heading(canvas, box, track.name, track.layout.about)
    surfaces = [Surface(code).name.replace("_", " ").lower() for code in dict.fromkeys(track.line["surface"].tolist())]
    facts = {
        "Length": f"{track.length_m:,.0f} m",
        "Corners": str(len(track.corners)),
        "Rise": f"{track.line['height_m'].max() - track.line['height_m'].min():.0f} m",
        "Surface": ", ".join(surfaces).capitalize(),
    }
    if facts["Rise"] == "0 m" and track.layout.bumps:  # "Rise" would call it flat
        del facts["Rise"]
    if suited := cars_that_suit(track):
        facts["Suits"] = suited
    for row, (name, value) in enumerate(facts.items()):
        y = box.bottom - 8 + 26 * (row - len(facts))
        canvas.text(name, (left, y), 15, MUTED)
        canvas.text(value, (box.right - 24, y), 15, face=BOLD, anchor="midright", fit=box.right - left - 100)
    return FRect(box.left + 12, box.top + 12, left - box.left - 32, box.height - 24)


def draw_car_card(canvas: Canvas, box: FRect, model: CarModel, units: str) -> Point:
    """Returns the middle of the room that it leaves for a picture."""
    left = _heading(canvas, box, model.name, model.spec.about)
    car = measure(model)
    sprint = ("never", 0.0) if car.zero_to_60_s is None else (f"{car.zero_to_60_s:.1f} s", 2.5 / car.zero_to_60_s)
    bars = (
        ("Top speed", f"{speed_in(car.top_speed_mph * MPH, units):.0f} {units}", car.top_speed_mph / 205),
        ("0–60 mph", *sprint),
        ("Grip", f"{car.skidpad_g:.2f} g", car.skidpad_g / 1.7),
    )
    for row, (name, value, share) in enumerate(bars):
        y = box.bottom - 86 + 26 * row
        canvas.text(name, (left, y), 15, MUTED)
        canvas.bar(FRect(left + 84, y - 3, box.right - left - 190, 6), share)
        canvas.text(value, (box.right - 24, y), 15, face=BOLD, anchor="midright")
    return (box.left + left) / 2, box.centery
