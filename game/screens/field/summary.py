"""Who will be on the grid, in two lines over a set-up screen."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from ai.bots.bot import AnyDriver
from ai.library import Driver
from assets.wording import counted
from game.drawing.readouts import car_label, listed
from game.race.field.grid import deal, guest_liveries
from game.race.field.guests import Namesakes, bred_for, car_of, chosen_guests, field_cars
from game.race.field.stock import bred_ladders
from game.storage.drivers import suits_car
from game.storage.names import name_of
from game.storage.preferences import GridOrder, Preferences
from game.widgets.canvas import BOLD, Canvas
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED
from physics.course import Course
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track

STRIP = FRect(488, 50, 728, 54)
ABOUT_STOCK = "Each stock rival has a temperament and a racing line of its own."
ORDERS: dict[GridOrder, str] = {"qualifying": "Quickest first", "lot": "By lot"}


class FieldQuestion(NamedTuple):
    tracks: tuple[Track, ...]
    own_cars: tuple[CarModel, ...]  # the players', or the one that is picked for a race to watch
    ticks: dict[str, bool]
    car_ticks: tuple[str, ...]


class FieldSummary(NamedTuple):
    guests: list[AnyDriver]
    liveries: list[int]  # the liveries that the guests race in
    cars: tuple[CarModel, ...]
    unbred: list[Course]  # the courses on which the stock rivals have no champion to descend from
    borrowing: list[str]  # the guests that have no waypoints for some track
    in_other_cars: list[str]  # the guests that drive a car which they were not bred for
    left_at_home: list[str]  # drivers that were bred for just this, and have never been ticked


def field_question(preferences: Preferences, tracks: Sequence[Track], own_cars: Sequence[CarModel]) -> FieldQuestion:
    return FieldQuestion(tuple(tracks), tuple(own_cars), dict(preferences.field), preferences.field_cars)


def summarise(question: FieldQuestion) -> FieldSummary:
    """This reads the library, so ask it through a lookup."""
    cars = field_cars(question.car_ticks, question.own_cars)
    guests = chosen_guests(question.ticks, question.tracks, cars)
    courses = [Course(track, model) for track in question.tracks for model in cars]
    namesakes = Namesakes()
    borrowing = []
    in_other_cars = []
    for guest in guests:
        if not isinstance(guest, Driver):
            continue
        model = car_of(guest, cars)
        per_track = [namesakes.driver_for_track(Course(track, model), guest) for track in question.tracks]
        if None in per_track:
            borrowing.append(name_of(guest))
        if any(own and not suits_car(own, model.id) for own in per_track):
            in_other_cars.append(name_of(guest))
    entered = set(map(name_of, guests))
    unasked = (driver for course in courses for driver in bred_for(course) if driver.id not in question.ticks)
    left_at_home = [name for name in map(name_of, unasked) if name not in entered]
    unbred = [course for course in courses if not bred_ladders(course)]
    return FieldSummary(guests, guest_liveries(guests), cars, unbred, borrowing, in_other_cars, left_at_home)


def draw_strip(canvas: Canvas, heading: str, news: str, note: str, aside: str = "", is_urgent: bool = False) -> None:
    """Two lines over a set-up screen's cards. `aside` is at the right of the first."""
    canvas.panel(STRIP)
    canvas.text(heading, (STRIP.left + 18, STRIP.centery), 12, MUTED, BOLD)
    left = STRIP.left + 72
    beside = canvas.text(aside, (STRIP.right - 16, STRIP.top + 18), 13, MUTED, anchor="midright")
    canvas.text(shortened(canvas, news, 16, BOLD, beside.left - left - 12), (left, STRIP.top + 18), 16, face=BOLD)
    canvas.text(note, (left, STRIP.top + 38), 13, ACCENT if is_urgent else MUTED, fit=STRIP.right - left - 16)


def draw_summary(canvas: Canvas, summary: FieldSummary | None, rivals: int, players: int, order: GridOrder) -> None:
    """`rivals` is how many are wanted, guests included."""
    if not summary:
        draw_strip(canvas, "FIELD", "", "")
        return
    room = GRID_SLOTS - players
    guests = summary.guests[:room]
    stock = deal(summary.cars, len(guests), min(rivals, room))
    note = _note(summary, stock, room)
    usual_note = ABOUT_STOCK if stock else ""
    grid = f"Grid: {ORDERS[order].lower()}"
    draw_strip(canvas, "FIELD", _who(summary, guests, stock), note or usual_note, grid, is_urgent=bool(note))


def _who(summary: FieldSummary, guests: list[AnyDriver], stock: list[CarModel]) -> str:
    if not guests and not stock:
        return "Nobody else"
    names = listed([name_of(guest) for guest in guests])
    rivals = counted(len(stock), "stock rival")
    who = f"{names}, with {rivals}" if guests and stock else names or rivals
    driven = {*stock, *(car_of(guest, summary.cars) for guest in guests)}
    return f"{who} · {'Cars' if len(driven) > 1 else 'Car'}: {_cars(summary, driven)}"


def _cars(summary: FieldSummary, models: set[CarModel]) -> str:
    return listed([car_label(model, summary.cars) for model in summary.cars if model in models])


def _note(summary: FieldSummary, stock: list[CarModel], room: int) -> str:
    """What the player most needs to know about the field, if anything."""
    if unbred := [course for course in summary.unbred if course.model in stock]:
        first = unbred[0].track
        cars = _cars(summary, {course.model for course in unbred if course.track is first})
        return f"Unbred: on {first.name}, {cars} rivals are slow. Quicker ones are bred when you press Start."
    if over := summary.guests[room:]:
        return f"The grid has no room for {listed([name_of(guest) for guest in over])}."
    if summary.borrowing:
        return f"On a track that it was not bred for, a driver borrows a stock line: {listed(summary.borrowing)}."
    if summary.in_other_cars:
        return (
            f"Bred for another car, and driving its line at speeds that suit this one: {listed(summary.in_other_cars)}."
        )
    if summary.left_at_home:
        return f"Bred for this race, but not in it: {listed(summary.left_at_home)}. See More options, Choose the field."
    return ""
