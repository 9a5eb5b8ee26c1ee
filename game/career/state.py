"""The state of a career, which is all that is saved. Each step of the career makes a new state."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ai.library import Driver, Seconds
from ai.rivals.natures import NATURES, Nature
from ai.trials.fitness import Style
from ai.waypoints.stored import StoredGenome, Waypoint
from game.career.cups import CUPS, STARS_TO_CLEAR, Cup, cup_called
from game.career.names import place_in_names
from game.career.stars import STARS
from game.liveries import heirs_livery
from game.race.field.roster import ROSTER, Temperament
from game.race.points import RoundOrder
from game.storage.identity import Identity, Name
from physics.course import Course
from tracks.track import GRID_SLOTS, Track

FORMAT = 3
RIVALS = GRID_SLOTS - 2
DROPPED = 2
"""This many rivals retire after each round, and as many children take their seats."""
GENERATIONS_PER_ROUND = 4
"""Each round lets the team-mate be bred for this many generations. Unspent ones are kept for the season."""

Count = Annotated[int, Meta(ge=0)]
Seat = Annotated[int, Meta(ge=0, lt=RIVALS)]
NatureNumber = Annotated[int, Meta(ge=0, lt=len(ROSTER))]
Pace = Literal["gentle", "standard", "fierce"]
Lines = dict[str, Driver]
"""By `line_key`. `best_s` is a flying lap alone on a clean road."""


def line_key(track_id: str, car_id: str) -> str:
    """Two cups may visit one track, each with its own car."""
    return f"{track_id}/{car_id}"


def course_key(course: Course) -> str:
    return line_key(course.track.id, course.model.id)


class Person(Struct, frozen=True, kw_only=True):
    """A rival of the past or the present."""

    name: Name
    seat: Seat  # its car is that of `ROSTER[seat]`. A child takes over a seat, with its points
    nature: NatureNumber  # its traits and racecraft are those of `ROSTER[nature]`. A child's is like its first parent's
    parents: tuple[Name, ...] = ()

    @property
    def livery(self) -> int:
        """A child keeps the paint of the car that it takes over, with a trim and a pattern of its own."""
        founders = ROSTER[self.seat].livery
        return heirs_livery(founders, place_in_names(self.name)) if self.parents else founders

    @property
    def call_sign(self) -> str:
        """The name under which its nature is known."""
        return ROSTER[self.nature].call_sign

    @property
    def temperament(self) -> Temperament:
        return ROSTER[self.nature].temperament

    @property
    def traits(self) -> Nature:
        return NATURES[self.call_sign]


class Rival(Person, frozen=True, kw_only=True):
    lines: Lines = {}

    def line_for(self, course: Course) -> Driver:
        return self.lines[course_key(course)]

    def without_lines(self) -> Person:
        return Person(name=self.name, seat=self.seat, nature=self.nature, parents=self.parents)


class Mate(Struct, frozen=True, kw_only=True):
    name: Name
    style: Style = "balanced"
    lines: Lines = {}

    def line_for(self, course: Course) -> Driver:
        return self.lines[course_key(course)]


class Order(Struct, frozen=True):
    """How the team-mate is to be bred for the coming round."""

    style: Style
    from_lap: bool  # start from the player's best lap, and not from the team-mate's own line
    generations: Annotated[int, Meta(ge=1)]  # how many are still to be bred


class Schooling(Struct, frozen=True):
    """The lap times that have come of breeding the team-mate for the coming round. Each generation adds one."""

    before_s: Seconds | None
    laps_s: tuple[Seconds | None, ...]  # of the starting line, and then of each generation's leader
    leaders: tuple[StoredGenome, ...] = ()  # the genome behind each of `laps_s`; format 1 did not keep them
    could_not_copy: bool = False  # the player's lap was asked for, but could not be copied


class Birth(Struct, frozen=True, kw_only=True):
    """A child took the seat of one of the weakest. The line is for the track that had just been raced."""

    name: Name
    parents: tuple[Name, Name]
    dropped: Name
    dropped_places: Annotated[tuple[int, ...], Meta(min_length=1)]  # in the season's races that it drove
    dropped_lap_s: Seconds | None
    line: Driver
    origins: tuple[tuple[Name, ...], ...]  # for each waypoint, the parents that have it; none for a mutation


class Lesson(Struct, frozen=True, kw_only=True):
    """A rival took the waypoints for one corner from the player's best lap."""

    name: Name
    corner: Annotated[int, Meta(ge=1)]
    waypoints: tuple[Count, ...]
    before: Driver
    after: Driver
    own_path: tuple[tuple[float, float], ...]  # the player's path through the corner

    @property
    def gained_s(self) -> float:
        return (self.before.best_s or 0) - (self.after.best_s or 0)


class RoundNews(Struct, frozen=True, kw_only=True):
    """What the field's evolution did after a round."""

    cup: str
    track: str
    births: Annotated[tuple[Birth, ...], Meta(min_length=1)]
    lessons: tuple[Lesson, ...]
    result: RoundOrder
    had_lap: bool  # whether the player had a lap there that could be copied
    new_nemesis: str = ""
    field_s: tuple[Seconds | None, Seconds | None]  # the rivals' mean lap there, before and after
    # News that was saved before format 3 has none of these three.
    earlier: tuple[RoundOrder, ...] = ()  # the season's results before `result`
    grid_places: tuple[Count, ...] = ()  # where each driver of `result` started, from 1
    rounds: Count = 0  # in the season

    def __post_init__(self) -> None:
        cup_called(self.cup)
        if len(self.grid_places) not in (0, len(self.result)):
            raise ValueError("the grid does not fit the result")
        if not all(any(driver.is_guest for driver in result) for result in (*self.earlier, self.result)):
            raise ValueError("a result lacks the team-mate")


class Season(Struct, frozen=True, kw_only=True):
    """One running of a cup."""

    cup_id: str
    number: Count  # in the career, from 1
    rounds: Annotated[tuple[str, ...], Meta(min_length=1)]  # the cup's tracks as they were when the season began
    results: tuple[RoundOrder, ...] = ()
    grid_places: tuple[Count, ...] = ()  # where each driver of the latest result started, from 1
    evolved: Count = 0  # how many of the results the field has evolved after
    new_stars: tuple[str, ...] = ()  # earned by the latest result
    spent: Count = 0  # generations that the team-mate has been bred for
    qualifying_s: Seconds | None = None  # this, `order` and `schooling` belong to the coming round
    order: Order | None = None  # None once the order has been carried out
    schooling: Schooling | None = None

    def __post_init__(self) -> None:
        if strange := set(self.rounds) - set(cup_called(self.cup_id).tracks):
            raise ValueError(f"the cup does not visit {min(strange)!r}")
        if not self.evolved <= len(self.results) <= len(self.cup.rounds):
            raise ValueError("the results do not fit the cup")
        if not all(any(driver.is_guest for driver in result) for result in self.results):
            raise ValueError("a result lacks the team-mate")
        if unknown := set(self.new_stars) - set(STARS):
            raise ValueError(f"there is no star called {min(unknown)!r}")

    @property
    def cup(self) -> Cup:
        """The cup, with this season's rounds."""
        return cup_called(self.cup_id)._replace(rounds=self.rounds)

    @property
    def over(self) -> bool:
        return len(self.results) == len(self.cup.rounds)

    @property
    def must_evolve(self) -> bool:
        return self.evolved < len(self.results)

    @property
    def track(self) -> Track:
        """The track of the coming round."""
        return self.cup.track(len(self.results))

    @property
    def course(self) -> Course:
        """The coming round's track, with the cup's car."""
        return self.cup.course(len(self.results))

    @property
    def is_managed(self) -> bool:
        """Whether the player sat the last round out."""
        return bool(self.results) and not any(driver.is_player for driver in self.results[-1])

    @property
    def generations_left(self) -> int:
        return GENERATIONS_PER_ROUND * (len(self.results) + 1) - self.spent


class Trophy(Struct, frozen=True):
    cup_id: str
    season: Count
    place: Annotated[int, Meta(ge=1, le=3)]
    winner: Name  # the player or the team-mate


class Nemesis(Struct, frozen=True):
    name: Name
    wins: Count = 0  # the races in which the player has beaten it, since it became the nemesis
    losses: Count = 0
    met_at: str = ""  # the id of the track where it became the nemesis; careers before format 3 did not keep it


class Career(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    identity: Identity
    seed: Count
    pace: Pace = "standard"
    season: Season | None = None  # the latest season
    stars: dict[str, tuple[str, ...]] = {}  # by a cup's id
    trophies: tuple[Trophy, ...] = ()
    nemesis: Nemesis | None = None
    births: Count = 0
    news: RoundNews | None = None
    gifts: dict[str, tuple[Waypoint, ...]] = {}  # by `line_key`: the rivals' waypoints that came from the player
    mate: Mate
    rivals: Annotated[tuple[Rival, ...], Meta(min_length=RIVALS, max_length=RIVALS)]  # the strongest first
    retired: tuple[Person, ...] = ()  # the earliest first

    def __post_init__(self) -> None:
        names = {rival.name for rival in self.rivals}
        if len(names) != RIVALS or len({rival.seat for rival in self.rivals}) != RIVALS:
            raise ValueError("two rivals share a name or a seat")
        named = {self.nemesis.name} if self.nemesis else set()
        if self.news:
            named |= {birth.name for birth in self.news.births} | {lesson.name for lesson in self.news.lessons}
        if strangers := named - names:
            raise ValueError(f"there is no rival called {min(strangers)!r}")

    @property
    def current(self) -> Season:
        if not self.season:
            raise ValueError("no season has begun")
        return self.season

    @property
    def in_season(self) -> bool:
        """Whether the latest season still has a race to run, or a result for the field to evolve after."""
        return self.season is not None and (not self.season.over or self.season.must_evolve)

    @property
    def star_count(self) -> int:
        return sum(map(len, self.stars.values()))

    def stars_in(self, cup: Cup) -> tuple[str, ...]:
        return self.stars.get(cup.id, ())

    def has_cleared(self, cup: Cup) -> bool:
        return len(self.stars_in(cup)) >= STARS_TO_CLEAR

    def is_open(self, cup: Cup) -> bool:
        return all(map(self.has_cleared, CUPS[: cup.number]))

    def is_racing(self, cup: Cup) -> bool:
        """Whether a season of a cup is under way."""
        return self.in_season and self.current.cup_id == cup.id

    def has_raced(self, cup: Cup) -> bool:
        """Whether the rivals have lines for a cup's tracks."""
        return line_key(cup.tracks[0], cup.car) in self.rivals[0].lines

    def rival(self, name: str) -> Rival:
        return next(rival for rival in self.rivals if rival.name == name)
