"""The drivers that the player enters in a race: which they are, and what each drives on a track and in a car."""

from collections.abc import Mapping, Sequence
from itertools import product

from ai.bots.bot import Bot, DriverOrBot
from ai.library import Driver, course_fingerprint, shipped_stable, suited_pairs
from ai.trials.fitness import RACING_STYLES
from game.storage.bots import known_bots
from game.storage.database import database
from game.storage.drivers import origin_of, own_drivers, ranked
from game.storage.names import name_of
from game.storage.stables import LEAST_VALID_SHARE, shipped_rivals
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track

Ticks = Mapping[str, bool]
"""By a driver's id: whether the player has put it in the field or taken it out. Most have been given neither."""


def field_cars(ticked: Sequence[str], own: Sequence[CarModel]) -> tuple[CarModel, ...]:
    """The ticked cars that are still there or, with none, the cars that the players drive."""
    return tuple(load_car(car_id) for car_id in car_ids() if car_id in ticked) or tuple(dict.fromkeys(own))


def bred_for(course: Course) -> list[Driver]:
    """The player's drivers that can race this very layout and car, fastest first."""
    current = course_fingerprint(course)

    def gets_round(driver: Driver) -> bool:
        if driver.timed_with == current:
            return driver.valid_share >= LEAST_VALID_SHARE
        return driver.fingerprint == current  # the leader of a run that has not been judged yet

    racing = [driver for driver in own_drivers(course) if driver.style in RACING_STYLES]
    return ranked(list(filter(gets_round, racing)), current)


def regulars(tracks: Sequence[Track], models: Sequence[CarModel]) -> list[Driver]:
    """The drivers that race without being ticked: the player's own, for a track and car with no shipped rivals."""
    courses = (Course(*pair) for pair in product(tracks, dict.fromkeys(models)))
    unshipped = (course for course in courses if not shipped_rivals(course))
    # The champion of rivals that were bred from the editor is among those rivals already.
    return [driver for course in unshipped for driver in bred_for(course) if not driver.id.startswith("bred-")]


def candidates(ticks: Ticks) -> list[DriverOrBot]:
    """All of the player's drivers, any shipped one that is ticked, and the bots."""
    found = [driver for pair in database().pairs() for driver in database().drivers(*pair)]
    ticked = [driver_id for driver_id, is_in in ticks.items() if is_in]
    for track_id, car_id in suited_pairs():
        is_wanted = any(driver_id.startswith(f"{track_id}-{car_id}-") for driver_id in ticked)
        if is_wanted and (stable := shipped_stable(track_id, car_id)):
            found += [driver for driver in stable.drivers if driver.id in ticked]
    return [*found, *known_bots().values()]


def chosen_guests(ticks: Ticks, tracks: Sequence[Track], models: Sequence[CarModel]) -> list[DriverOrBot]:
    """The ticked drivers, and then the regulars that are not unticked. There may be more than a grid holds."""
    ticked = [driver for driver in candidates(ticks) if ticks.get(driver.id)]
    return [*ticked, *(driver for driver in regulars(tracks, models) if driver.id not in ticks)]


def car_of(guest: DriverOrBot, models: Sequence[CarModel]) -> CarModel:
    """The car that a guest was bred for if the field has that, or else the field's first."""
    bred_for_car = None if isinstance(guest, Bot) else guest.car
    return next((model for model in models if model.id == bred_for_car), models[0])


def driver_for_track(course: Course, guest: Driver) -> Driver | None:
    """The driver whose waypoints a guest uses on a track: the guest itself, or its namesake for that track.

    Namesakes count only among the drivers that the player has bred, so a friend's driver never takes the player's line.
    """
    if guest.track.strip().lower() in ("", course.track.id.lower()):
        return guest
    if not _is_named_and_bred_here(guest):
        return None
    cars = [car_id for track_id, car_id in database().pairs() if track_id == course.track.id]
    on_track = [driver for car_id in cars for driver in database().drivers(course.track.id, car_id)]
    namesakes = [each for each in on_track if _is_named_and_bred_here(each) and name_of(each) == name_of(guest)]
    by_pace = ranked(namesakes, course_fingerprint(course))
    return min(by_pace, key=lambda driver: driver.car != course.model.id, default=None)


def _is_named_and_bred_here(driver: Driver) -> bool:
    """Each run is suggested a name of its own. Other suggested names may match by chance, and do not count."""
    return origin_of(driver) == "trained" and (bool(driver.name) or driver.id.startswith("run-"))


def suits(driver: Driver, model: CarModel) -> bool:
    """Whether a driver was bred for a car, or does not say which car it was bred for."""
    return driver.car.strip().lower() in ("", model.id.lower())
