"""Making a host's track, cars and plan fit to use here. None of them can stand for anything of the player's own."""

from contextlib import suppress

from msgspec import structs

from assets.files import InputError, fingerprint
from game.online.messages import Start
from game.race.plan import MAX_LAPS, BotFile, Entrant, LocalPlayer, RacePlan, RemotePlayer
from game.race.plan_file import plan_from_bytes
from game.storage.drivers import tidy_name
from physics.specs import CarModel, car_ids, load_car
from tracks.layout import Layout
from tracks.slopes import check_slopes
from tracks.track import REVERSED, Track, load_track, track_ids


def local_track(track_id: str, layout: Layout) -> Track:
    """This computer's track of that id if it is the same, and otherwise one with an id that no file has."""
    with suppress(InputError):
        if track_id.removesuffix(REVERSED) in track_ids() and (own := load_track(track_id)).layout == layout:
            return own
    check_slopes(layout)
    return Track(f"online-{fingerprint(layout)}", layout)


def local_car(model: CarModel) -> CarModel:
    """As `local_track`."""
    if model.id in car_ids() and load_car(model.id) == model:
        return model
    return CarModel(f"online-{model.fingerprint}", model.spec)


def local_plan(start: Start) -> RacePlan:
    """With one `LocalPlayer` at most. It names no bot's file, whatever was sent. Raises `InputError`."""
    plan = plan_from_bytes(start.plan.encode())
    has_seat = start.car is None or (start.car < len(plan.entrants) and plan.entrants[start.car].is_player)
    if plan.rules != "race" or plan.laps > MAX_LAPS or not has_seat:
        raise InputError("The host sent a race that cannot be run online.")
    models = {model: local_car(model) for model in dict.fromkeys(each.model for each in plan.entrants)}

    def local(slot: int, entrant: Entrant) -> Entrant:
        driven_by = BotFile("") if entrant.is_bot else entrant.driven_by
        if entrant.is_person:
            driven_by = LocalPlayer() if slot == start.car else RemotePlayer()
        return structs.replace(
            entrant,
            name=tidy_name(entrant.name),
            model=models[entrant.model],
            driven_by=driven_by,
            driver_id="",
            is_guest=slot in start.guests,
        )

    entrants = tuple(local(slot, entrant) for slot, entrant in enumerate(plan.entrants))
    return structs.replace(plan, track=local_track(plan.track.id, plan.track.layout), entrants=entrants)
