"""The drivers that the player enters in a race: which they are, and what each drives on a track and in a car."""

from collections.abc import Mapping, Sequence
from itertools import product

from ai.bots.bot import AnyDriver, Bot
from ai.brains.brain import shipped_brains
from ai.library import Driver, course_fingerprint, shipped_drivers, suited_pairs
from ai.trials.fitness import RACING_STYLES
from game.storage.bots import known_bots
from game.storage.brains import known_brains, own_brains
from game.storage.database import database
from game.storage.drivers import origin_of, own_drivers, ranked, suits_track
from game.storage.names import name_of
from game.storage.stables import LEAST_VALID_SHARE, shipped_rivals
from physics.course import Course
from physics.specs import CarModel, car_ids, load_car
from tracks.track import Track

Ticks = Mapping[str, bool]
"""By a driver's id: True if the player has put it in the field, and False if they have taken it out."""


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


def candidates(ticks: Ticks) -> list[AnyDriver]:
    """All of the player's drivers and brains, any shipped one that is ticked, and the bots."""
    ids = _ticked_ids(ticks)
    brains = [*own_brains(), *(brain for brain in shipped_brains() if brain.id in ids)]
    return [*database().all_drivers(), *_shipped_with_ids(ids), *brains, *known_bots().values()]


def chosen_guests(ticks: Ticks, tracks: Sequence[Track], models: Sequence[CarModel]) -> list[AnyDriver]:
    """The ticked drivers, and then the regulars that are not unticked. There may be more than a grid holds."""
    ids = _ticked_ids(ticks)
    brains = [brain for brain in known_brains().values() if brain.id in ids] if ids else []
    bots = [bot for bot in known_bots().values() if bot.id in ids]
    unasked = [driver for driver in regulars(tracks, models) if driver.id not in ticks]
    return [*database().drivers_with_ids(ids), *_shipped_with_ids(ids), *brains, *bots, *unasked]


def _ticked_ids(ticks: Ticks) -> list[str]:
    return [driver_id for driver_id, is_in in ticks.items() if is_in]


def _shipped_with_ids(ids: Sequence[str]) -> list[Driver]:
    found = []
    for track_id, car_id in suited_pairs():
        is_wanted = any(driver_id.startswith(f"{track_id}-{car_id}-") for driver_id in ids)
        if is_wanted:
            found += [driver for driver in shipped_drivers(track_id, car_id) if driver.id in ids]
    return found


def car_of(guest: AnyDriver, models: Sequence[CarModel]) -> CarModel:
    """The car that a guest was bred for if the field has that, or else the field's first."""
    bred_for_car = None if isinstance(guest, Bot) else guest.car
    return next((model for model in models if model.id == bred_for_car), models[0])


class Namesakes:
    """The drivers that the player has bred, by track and name. Each track's are read once, when first needed."""

    def __init__(self) -> None:
        self._by_track: dict[str, dict[str, list[Driver]]] = {}

    def driver_for_track(self, course: Course, guest: Driver) -> Driver | None:
        """The driver whose waypoints a guest uses on a track: the guest itself, or its namesake for that track.

        Only drivers that the player has bred have namesakes, so a friend's driver never takes the player's line.
        """
        track_id = course.track.id
        if suits_track(guest, track_id):
            return guest
        if not _is_named_and_bred_here(guest):
            return None
        if track_id not in self._by_track:
            self._by_track[track_id] = _bred_by_name(track_id)
        namesakes = self._by_track[track_id].get(name_of(guest))
        if not namesakes:
            return None
        by_pace = ranked(namesakes, course_fingerprint(course))
        return min(by_pace, key=lambda driver: driver.car != course.model.id)


def _bred_by_name(track_id: str) -> dict[str, list[Driver]]:
    by_name: dict[str, list[Driver]] = {}
    for driver in filter(_is_named_and_bred_here, database().drivers_on(track_id)):
        by_name.setdefault(name_of(driver), []).append(driver)
    return by_name


def _is_named_and_bred_here(driver: Driver) -> bool:
    """Each run is suggested a name of its own. Other suggested names may match by chance, and do not count."""
    return origin_of(driver) == "trained" and (bool(driver.name) or driver.id.startswith("run-"))
