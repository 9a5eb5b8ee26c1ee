"""What a date sets: a track, a car and medal times, all the same for everyone."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from random import Random

from game.race.laps.champion import Medal
from game.race.laps.par import par_s
from physics.course import Course
from physics.specs import load_car
from tracks.daily import day_of
from tracks.track import daily_track

CARS = {
    "tarmac": ("road", "muscle", "sports", "rally", "formula"),
    "dusty_tarmac": ("road", "muscle", "sports", "rally"),
    "dirt": ("muscle", "rally", "truck"),
    "gravel": ("muscle", "rally", "truck"),
}
"""The cars that may be drawn, by the road's surface. A change here changes the car of every day, past days too."""
MEDAL_SHARES = {"Gold": 1.1, "Silver": 1.22, "Bronze": 1.4}
"""Each medal's time, as a multiple of `par_s`."""


@dataclass(frozen=True)
class Daily:
    day: date

    @property
    def seed(self) -> int:
        return self.day.toordinal()

    @cached_property
    def course(self) -> Course:
        track = daily_track(self.day)
        cars = CARS[track.layout.points[0].surface or "tarmac"]
        drawn = Random(self.seed).random()  # the one method whose numbers Python keeps from release to release
        return Course(track, load_car(cars[int(drawn * len(cars))]))

    @cached_property
    def medals(self) -> list[Medal]:
        """The medals, the best first.

        No bred driver sets them, since breeding turns out differently on each machine.
        """
        lap_s = par_s(self.course)
        return [Medal(name, "", round(share * lap_s, 1)) for name, share in MEDAL_SHARES.items()]


def daily_with(course: Course) -> Daily | None:
    """The day that has this track and this car, if there is one."""
    day = day_of(course.track.id)
    if not day:
        return None
    daily = Daily(day)
    return daily if daily.course.fingerprint() == course.fingerprint() else None
