"""Taking in a host's track, cars and plan, so that none is mistaken for something else of the player's."""

from msgspec import structs

from assets.files import InputError, fingerprint
from game.online.messages import Start
from game.race.plan import MAX_LAPS, BotFile, Entrant, LocalPlayer, RacePlan, RemotePlayer
from game.race.plan_file import plan_from_bytes
from game.storage.drivers import tidy_name
from game.storage.twins import has_identical_car, identical_track
from physics.specs import CarModel
from tracks.layout import Layout
from tracks.slopes import check_slopes
from tracks.track import Track


def local_track(track_id: str, layout: Layout) -> Track:
    """This computer's own track if it is identical, and otherwise a track with an id that no file has."""
    if own := identical_track(track_id, layout):
        return own
    check_slopes(layout)
    return Track(f"online-{fingerprint(layout)}", layout)


def local_car(model: CarModel) -> CarModel:
    """The same car, with an id that no file has unless this computer has exactly that car."""
    return model if has_identical_car(model) else CarModel(f"online-{model.fingerprint}", model.spec)


def local_plan(start: Start) -> RacePlan:
    """The host's plan, as this computer races it. Raises `InputError` for a plan that cannot be run online.

    The plan has one `LocalPlayer` at most, and names no bot's file, whatever was sent.
    """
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
