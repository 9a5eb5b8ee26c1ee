"""A time trial: one car, a run up to the line, and then flying laps for as long as the player likes."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from game.race.events import Event, LapDone
from game.race.field.grid import Seat, player_entrants
from game.race.laps.champion import Medal, champion_lap, has_champion, medals
from game.race.laps.ghosts import Ghost
from game.race.laps.lap import SECTORS, Lap
from game.race.mode import Coaching, Mode
from game.race.plan import ENDLESS, RacePlan
from game.race.race import Race
from game.storage.identity import DEFAULT_IDENTITY, Identity
from physics.course import SWEPT, Course
from physics.units import DT

RUN_UP_M = 200.0
"""The car starts this far before the line, or a third of a lap if that is less."""
CHAMPION_LIVERY = 6


def trial_plan(course: Course, player: Identity) -> RacePlan:
    """There is no damage or dust, so that all laps are comparable."""
    entrants = tuple(player_entrants(course.track, [Seat(course.model)], player))
    return RacePlan(
        rules="time trial", track=course.track, conditions=SWEPT, laps=ENDLESS, damage=False, entrants=entrants
    )


class LapToBeat(NamedTuple):
    """The lap that a time trial shows as a ghost, and that its coach teaches from."""

    name: str  # as it is written within a sentence
    tag: str  # the label under the ghost's car
    livery: int
    lap: Lap
    is_a_friends: bool = False


@dataclass(frozen=True)
class TrialSetup(Mode):
    coaching: ClassVar[Coaching] = "none"  # the screen gives the coach the `lap_to_beat`

    course: Course
    ghost: Ghost | None = None  # a friend's, which takes the champion's place

    def plan(self, player: Identity = DEFAULT_IDENTITY) -> RacePlan:
        return trial_plan(self.course, player)

    def medals(self) -> list[Medal]:
        return medals(self.course)

    def unbred_name(self) -> str:
        """What the lap to beat is called where no champion has been bred."""
        return "bronze lap"

    def lap_to_beat(self) -> LapToBeat | None:
        if ghost := self.ghost:
            return LapToBeat(ghost.name, ghost.name.upper(), ghost.livery, ghost.lap, is_a_friends=True)
        lap = champion_lap(self.course)
        name = "champion" if has_champion(self.course) else self.unbred_name()
        return LapToBeat(f"the {name}", name.upper(), CHAMPION_LIVERY, lap) if lap else None


class TimeTrial(Race):
    """The clock starts at the line, and each lap starts on new tyres."""

    def __init__(self, plan: RacePlan) -> None:
        super().__init__(plan)
        self.world.start(0, -min(RUN_UP_M, plan.track.length_m / 3))
        self.timing = False
        """Whether the run-up is over."""
        self.splits_s: list[float] = []
        """When this lap left each sector."""
        self._car = self.cars[0]

    @property
    def lap_s(self) -> float:
        return max(self.time_s - self._car.lap.started_s, 0.0)

    @property
    def lap_m(self) -> float:
        return self._car.lap.distance_m - self._car.lap.completed * self.track.length_m

    def step(self, most: int = 1) -> list[Event]:
        """Take one step, whatever `most` is, since the timing must see every step."""
        events = super().step()
        if not self.timing:
            self._run_up()
        elif any(isinstance(event, LapDone) for event in events):
            self._start_next_lap()
        else:
            self._time_sector()
        return events

    def _run_up(self) -> None:
        """Keep the lap valid and its clock at zero until the car crosses the line."""
        lap = self._car.lap
        lap.valid = True
        self.timing = bool(lap.distance_m >= 0)
        lap.started_s = self._passed_s(0.0) if self.timing else self._car.time_s

    def _start_next_lap(self) -> None:
        self.splits_s = []
        self._car.wheels["wear"] = 0
        self._car.wheels["damage"] = 0

    def _time_sector(self) -> None:
        sector_end_m = (len(self.splits_s) + 1) * self.track.length_m / SECTORS
        if self.lap_m >= sector_end_m:
            self.splits_s.append(self._passed_s(sector_end_m) - self._car.lap.started_s)

    def _passed_s(self, mark_m: float) -> float:
        """When the car was at a point of the lap that it has passed in this step."""
        since_s = (self.lap_m - mark_m) / max(self._car.speed_ms, 1)
        return self._car.time_s - min(since_s, DT)
