"""The drivers that the player enters in a race: which they are, and what each drives on a track and in a car."""

from collections.abc import Mapping, Sequence
from itertools import product

from ai.library import Driver, setting_fingerprint, shipped_stable, suited_pairs
from ai.trials.fitness import RACING_STYLES
from game.storage.bots import known_bots
from game.storage.database import database
from game.storage.drivers import own_drivers, ranked
from game.storage.names import name_of
from game.storage.stables import LEAST_VALID_SHARE, shipped_rivals
from physics.specs import CarModel
from tracks.track import Track

Ticks = Mapping[str, bool]
"""By a driver's id: whether the player has put it in the field or taken it out. Most have been given neither."""


def bred_for(track: Track, model: CarModel) -> list[Driver]:
    """The player's drivers that can race this very layout and car, fastest first."""
    current = setting_fingerprint(track, model)

    def gets_round(driver: Driver) -> bool:
        if driver.timed_with == current:
            return driver.valid_share >= LEAST_VALID_SHARE
        return driver.fingerprint == current  # the leader of a run that has not been judged yet

    racing = [driver for driver in own_drivers(track, model) if driver.style in RACING_STYLES]
    return ranked(list(filter(gets_round, racing)), current)


def regulars(tracks: Sequence[Track], models: Sequence[CarModel]) -> list[Driver]:
    """Those that race without being asked: the player's drivers for any pair that has no shipped rivals."""
    pairs = (pair for pair in product(tracks, dict.fromkeys(models)) if not shipped_rivals(*pair))
    # The champion of rivals that were bred from the editor is among those rivals already.
    return [driver for pair in pairs for driver in bred_for(*pair) if not driver.id.startswith("bred-")]


def candidates(ticks: Ticks) -> list[Driver]:
    """All of the player's drivers, any shipped one that is ticked, and the bots."""
    found = [driver for pair in database().pairs() for driver in database().drivers(*pair)]
    ticked = [driver_id for driver_id, is_in in ticks.items() if is_in]
    for track_id, car_id in suited_pairs():
        is_wanted = any(driver_id.startswith(f"{track_id}-{car_id}-") for driver_id in ticked)
        if is_wanted and (stable := shipped_stable(track_id, car_id)):
            found += [driver for driver in stable.drivers if driver.id in ticked]
    return [*found, *known_bots().values()]


def chosen_guests(ticks: Ticks, tracks: Sequence[Track], models: Sequence[CarModel]) -> list[Driver]:
    """Those that are ticked, and then the regulars that have not been taken out. There may be more than a grid."""
    ticked = [driver for driver in candidates(ticks) if ticks.get(driver.id)]
    return [*ticked, *(driver for driver in regulars(tracks, models) if driver.id not in ticks)]


def car_of(guest: Driver, models: Sequence[CarModel]) -> CarModel:
    """The car that it was bred for if the field has that, or else the field's first."""
    return next((model for model in models if model.id == guest.car), models[0])


def self_on(track: Track, model: CarModel, guest: Driver) -> Driver | None:
    """Whose waypoints a guest has for a track: its own, or those of the player's driver of the same name there."""
    if guest.track.strip().lower() in ("", track.id.lower()):
        return guest
    cars = [car_id for track_id, car_id in database().pairs() if track_id == track.id]
    here = [driver for car_id in cars for driver in database().drivers(track.id, car_id)]
    namesakes = [driver for driver in here if name_of(driver) == name_of(guest)]
    by_pace = ranked(namesakes, setting_fingerprint(track, model))
    return min(by_pace, key=lambda driver: driver.car != model.id, default=None)


def suits(driver: Driver, model: CarModel) -> bool:
    """Whether it was bred for a car, as far as it says."""
    return driver.car.strip().lower() in ("", model.id.lower())
