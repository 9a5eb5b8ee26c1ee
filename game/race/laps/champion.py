"""The times to beat on a track: the champion's lap, and the times that earn medals."""

from functools import lru_cache
from typing import NamedTuple

from ai.library import Driver, course_fingerprint, is_timed
from ai.trials.baseline import find_baseline
from ai.trials.line import known_lines
from assets.files import InputError
from game.race.laps.lap import Lap
from game.storage.drivers import find_driver
from game.storage.stables import stable_for
from physics.course import Course


class Medal(NamedTuple):
    name: str
    whose: str  # empty if no driver set the time
    time_s: float


def _ladder(course: Course) -> list[Driver]:
    stable = stable_for(course)
    return [driver for driver in stable.ladder("balanced") if driver.mean_s] if stable else []


def fastest_driver(course: Course) -> Driver | None:
    """The best balanced driver that has been timed on this very track and car, shipped or from the lab."""
    try:
        driver = find_driver("balanced", course)
    except InputError:
        return next(iter(_ladder(course)), None)
    current = course_fingerprint(course) in (driver.fingerprint, driver.timed_with)
    return driver if current and driver.mean_s else None


def _bred(course: Course) -> list[Driver]:
    """The drivers that set the medals. The rivals' come first, so that a run in the lab never takes a medal away."""
    if ladder := _ladder(course):
        return ladder
    fastest = fastest_driver(course)
    return [fastest] if fastest else []


def has_champion(course: Course) -> bool:
    return bool(_bred(course))


def medals(course: Course, quickly: bool = False) -> list[Medal]:
    """The medals on offer, the best first. With `quickly` there are none if the baseline would have to be found."""
    stable = stable_for(course)
    if quickly and not stable:
        return []
    baseline_s = stable.baseline_s if stable else find_baseline(course).lap_s
    times = [driver.mean_s for driver in _bred(course) if driver.mean_s and driver.mean_s < baseline_s]
    offered = [Medal("Bronze", "a lap along the centre line", baseline_s)]
    if middling := [time_s for time_s in times if time_s > times[0]]:
        halfway_s = (times[0] + baseline_s) / 2
        offered.append(Medal("Silver", "a middling driver", min(middling, key=lambda time_s: abs(time_s - halfway_s))))
    if times:
        offered.append(Medal("Gold", "the champion", times[0]))
    perfect = stable.perfect if stable else None
    if perfect and perfect.best_s and perfect.best_s < offered[-1].time_s and is_timed(perfect, course):
        offered.append(Medal("Platinum", "a driver bred for one lap", perfect.best_s))
    return offered[::-1]


def earned(offered: list[Medal], time_s: float | None) -> Medal | None:
    return next((medal for medal in offered if time_s is not None and time_s <= medal.time_s), None)


def champion_lap(course: Course) -> Lap | None:
    """A flying lap by the champion, or by the baseline where none has been bred."""
    for champion in _bred(course)[:1]:
        if lap := _flying_lap(course, champion, champion.mean_s):
            return lap
    baseline = find_baseline(course)
    return _flying_lap(course, Driver.of(baseline.genome), baseline.lap_s)


@lru_cache(maxsize=8)
def _flying_lap(course: Course, driver: Driver, mean_s: float) -> Lap | None:
    """A driver's lap, stretched to take exactly its mean time, so that beating the ghost earns the medal."""
    (line,) = known_lines(course, [driver.genome])
    if not line.complete:
        return None
    points = line.points.copy()
    points["time_s"] = (points["time_s"] - line.began_s) * mean_s / line.lap_s(course.track.length_m)
    return Lap(mean_s, points)
