"""What the overlay is to show of one car in a race."""

from ai.bots.bot import NO_WAYPOINTS
from ai.bots.senses import Strategy, senses_from
from ai.bots.sensors import Sensors
from ai.brains.clear_road import clear_road
from ai.trials.line import Line
from assets.wording import counted
from game.drawing.legend import GIFT_GREEN
from game.drawing.overlay import Subject
from game.lookup import Lookup
from game.race.laps.unevolved import Unevolved, unevolved_line
from game.race.live import Footage
from game.race.plan import Entrant
from game.race.state import RaceState, Score
from game.screens.kit.screen import Screen
from game.widgets.canvas import Point
from physics.course import Course
from physics.specs import CarModel


class Subjects:
    def __init__(self, screen: Screen, footage: Footage) -> None:
        self._footage = footage
        self._race = race = footage.race
        self._sensors = {
            score.index: _sensors_of(race, score) for score in race.scores if score.entrant.drives_by_senses
        }
        self._unevolved_lines: dict[CarModel, list[Unevolved | None]] = {}
        drive = screen.app.jobs.drive
        self._finding_unevolved: Lookup[Course, list[Unevolved | None]] = screen.watch(
            Lookup(lambda course: drive(lambda workers: workers.map(unevolved_line, [(course,)])))
        )

    def of(self, score: Score, is_whole_figure: bool) -> Subject | None:
        """The overlay's subject for a car, or None if the car's line is not known."""
        race = self._race
        x, y, angle = self._footage.poses()[score.index].tolist()
        if score.entrant.drives_by_senses:
            return self._of_senses(score, (x, y), angle)
        if not (intent := race.intent(score.index)):
            return None
        entrant = score.entrant
        aim = race.aim(score.index)
        lap_s = intent.line.lap_s(race.track.length_m) if intent.line.complete else None
        return Subject(
            title=entrant.name,
            caption="The line to beat" if entrant.is_person else intent.caption,
            genome=intent.genome,
            line=intent.line,
            path=self._footage.trail(score.index) if is_whole_figure else intent.line.points[:0],
            chassis=entrant.model.spec.chassis,
            target=intent.target if race.time_s > 0 and not aim else None,
            car=(x, y),
            aim=aim,
            line_name=_line_name(entrant),
            lap_s=lap_s,
            unevolved=self._unevolved(score, lap_s) if is_whole_figure else None,
            traits=race.traits(score),
            colours=dict.fromkeys(score.copied_waypoints, GIFT_GREEN),
        )

    def _unevolved(self, score: Score, lap_s: float | None) -> Unevolved | None:
        """The unevolved line to compare with, or None if it beats `lap_s`.

        A worker process drives it, so that no frame waits.
        """
        if self._race.sky:  # the unevolved line is driven in the dry, so its time would mislead
            return None
        course = self._race.course_of(score)
        if course.model not in self._unevolved_lines:
            if not (lines := self._finding_unevolved.ask(course)):
                return None
            self._unevolved_lines[course.model] = lines
        (unevolved,) = self._unevolved_lines[course.model]
        return unevolved if unevolved and unevolved.lap_s > (lap_s or 0) else None

    def _of_senses(self, score: Score, at: Point, angle: float) -> Subject:
        """A car's senses are worked out again here, so a replay shows them too, without running any code."""
        path = self._footage.trail(score.index)
        (reading,) = self._sensors[score.index].read()
        senses = senses_from(reading, Strategy())
        caption = "A bot, and what it senses"
        if score.entrant.is_brain:
            senses = senses._replace(cars=())
            aim = self._race.aim(score.index)
            caption = f"Racecraft has the wheel: {aim.reason}" if aim else "A brain, and what it senses"
        return Subject(
            title=score.entrant.name,
            caption="Retired" if score.retired else caption,
            genome=NO_WAYPOINTS,
            line=Line(path, complete=False),
            path=path,
            chassis=score.entrant.model.spec.chassis,
            car=at,
            speeds_ms=(0.0, self._race.fastest_ms),
            sensed=(senses, (*at, angle)),
            senses_cars=score.entrant.is_bot,
        )


def _sensors_of(race: RaceState, score: Score) -> Sensors:
    road = clear_road(race.venue) if score.entrant.is_brain else None
    return Sensors(race.venue, race.cars, [score.index], traffic=True, road=road)


def _line_name(entrant: Entrant) -> str:
    if entrant.is_person:
        return "The line to beat"
    is_as_bred = entrant.generation and entrant.line == "own" and entrant.is_guest
    return f"After {counted(entrant.generation, 'generation')}" if is_as_bred else "Its line"
