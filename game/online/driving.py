"""A client with no window, whose car a driver, a brain or a bot drives. It measures the connection as it goes."""

import time
from collections.abc import Callable, Iterator

import numpy as np
from msgspec import structs

from ai.bots.bot import AnyDriver
from assets.files import InputError
from game.online.arrivals import local_track
from game.online.client import Client
from game.online.feed import Feed
from game.online.messages import Entry, Final
from game.online.predicted import PredictedRace
from game.online.session import OnlineRace, OnlineSession
from game.race.field.grid import guest_entrant
from game.race.field.guests import Namesakes
from game.race.plan import RacePlan
from physics.course import Course
from physics.specs import car_ids, load_car

FRAME_S = 1 / 60
CLEAR_OF_CONTACT_S = 1.0
"""A car is away from contact if it has touched nothing, and has not been reset, for this long."""


class Readings:
    """The corrections to cars that were racing and away from contact, and the data that came during races."""

    def __init__(self) -> None:
        self._own_m: list[float] = []
        self._others_m: list[np.ndarray] = []
        self.received_bytes = 0
        self.racing_s = 0.0

    def note(self, session: OnlineSession) -> None:
        race, moved_m = session.race, session.live.corrections_m
        if moved_m is None or race.time_s <= 0:
            return
        is_clear = race.cars["since_impact_s"] > CLEAR_OF_CONTACT_S
        is_clear &= [score.is_racing and race.time_s > score.held_until_s for score in race.scores]
        if race.own is not None and is_clear[race.own]:
            self._own_m.append(moved_m[race.own])
            is_clear[race.own] = False
        self._others_m.append(moved_m[is_clear].astype(np.float32))

    def summary(self) -> dict[str, float | None]:
        return {
            "correction_p99_m": _p99(np.array(self._own_m)),
            "others_correction_p99_m": _p99(np.concatenate([[], *self._others_m])),
            "received_kb_s": round(self.received_bytes / 1000 / self.racing_s, 2) if self.racing_s else None,
        }


def _p99(values: np.ndarray) -> float | None:
    return round(float(np.percentile(values, 99)), 4) if len(values) else None


def drive_races(
    client: Client, entry: Entry, driver_for: Callable[[Course], AnyDriver], readings: Readings
) -> Iterator[Final]:
    """Each race's result, until the connection ends. A driver that cannot be found is refused before it enters."""
    client.send(structs.replace(entry, presence="watching"))
    while not (client.programme or client.ended):
        time.sleep(FRAME_S)
    if programme := client.programme:
        car = entry.car or programme.cars[0].id
        if car not in (offered := [each.id for each in programme.cars]):
            raise InputError(f"--car {car}: the host offers {', '.join(offered)}")
        if car in car_ids():
            driver_for(Course(local_track(programme.track, programme.layout), load_car(car)))
    client.send(entry)
    raced: Feed | None = None
    while not client.ended or client.feed is not raced:
        if (feed := client.feed) and feed is not raced:
            raced = feed
            _drive(OnlineRace(client, feed), driver_for, readings)
            if feed.final:
                yield feed.final
        time.sleep(FRAME_S)


def _drive(mode: OnlineRace, driver_for: Callable[[Course], AnyDriver], readings: Readings) -> None:
    plan, client = with_driver(mode.plan(), mode.feed.start.car, driver_for), mode.client
    session = OnlineSession(mode, PredictedRace(plan, mode.feed, client))
    last_s = time.monotonic()
    received_bytes = client.received_bytes
    while not session.race.over:
        time.sleep(FRAME_S)
        now_s = time.monotonic()
        session.advance(now_s - last_s)
        readings.note(session)
        if session.live.has_begun:
            readings.racing_s += now_s - last_s
            readings.received_bytes += client.received_bytes - received_bytes
        last_s, received_bytes = now_s, client.received_bytes
    session.leave()
    session.save_now()


def with_driver(plan: RacePlan, car: int | None, driver_for: Callable[[Course], AnyDriver]) -> RacePlan:
    """The plan with a driver in place of the player in one car."""
    if car is None:
        return plan
    player = plan.entrants[car]
    course = Course(plan.track, player.model)
    driver = guest_entrant(Namesakes(), course, driver_for(course), player.name, player.livery)
    driver = structs.replace(driver, driver_id="", tyres=player.tyres, setup=player.setup)
    return structs.replace(plan, entrants=(*plan.entrants[:car], driver, *plan.entrants[car + 1 :]))
