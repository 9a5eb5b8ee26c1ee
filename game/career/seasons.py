"""The steps of a career that need no evolution: beginning it, beginning a season, and scoring a race."""

from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from ai.library import Driver, course_fingerprint
from ai.rivals.lineage import Request
from ai.waypoints.stored import Waypoints
from assets.progress import report, unreported
from game.career.cups import Cup
from game.career.lines import as_line, lap_of, timed
from game.career.stars import STARS, Ended, Raced
from game.career.state import RIVALS, Career, Mate, Pace, Rival, Season, Trophy, course_key, line_key
from game.liveries import original_livery
from game.race.field.roster import ROSTER
from game.race.field.stock import Stock
from game.race.points import PODIUM, Placing, Standing, result_of, standings_after
from game.race.state import RaceState
from game.storage.identity import Identity
from physics.course import Course

PACES: dict[Pace, float] = {"gentle": 1.6, "standard": 1.0, "fierce": 0.55}
"""Each pace multiplies the time by which a fresh field is slower than the champion."""
SPREAD = 0.025
"""The strongest and the weakest of a fresh field lap this share either side of their level."""
ROOKIE = 1.04
"""The lap of a team-mate that has not been bred for a track, as a multiple of that level."""
OUTCLASSED = 0.97
"""A player who qualifies in less than this share of the best rival's time is offered a harder pace."""
TEAMS = ("Galapagos", "Pea Garden", "Red Queen", "Cambrian", "Tangled Bank")
"""Each team has two seats, in the order of the roster."""
OWN_TEAM = "Your team"

Driving = TypeVar("Driving", Rival, Mate)


class Team(NamedTuple):
    name: str
    points: int
    liveries: list[int]


def new_career(identity: Identity, mate: str, seed: int, pace: Pace = "standard") -> Career:
    seats = np.random.default_rng(seed).permutation(RIVALS).tolist()
    rivals = tuple(Rival(name=ROSTER[seat].call_sign, seat=seat, nature=seat) for seat in seats)
    return Career(identity=identity, seed=seed, pace=pace, mate=Mate(name=mate), rivals=rivals)


def new_season(career: Career, cup: Cup, fresh_field: bool = False) -> Career:
    """Begin a season. This drives laps, so it takes a while.

    With `fresh_field`, the rivals forget the lines that have evolved for this cup.
    """
    if fresh_field:
        career = replace(career, rivals=tuple(_without_lines(rival, cup) for rival in career.rivals))
    career = replace(career, rivals=_without_shared_lines(career.rivals))
    number = career.season.number + 1 if career.season else 1
    return seated(replace(career, season=Season(cup_id=cup.id, number=number, rounds=cup.rounds)))


def _without_shared_lines(rivals: tuple[Rival, ...]) -> tuple[Rival, ...]:
    """Leave each line only with the strongest rival that has it.

    A child is born with copies of its parent's lines for the other cups, so lines are often shared.
    """
    taken: set[Waypoints] = set()
    result = []
    for rival in rivals:
        own = {key: line for key, line in rival.lines.items() if line.waypoints not in taken}
        taken |= {line.waypoints for line in own.values()}
        result.append(replace(rival, lines=own))
    return tuple(result)


def harder_pace(career: Career) -> Pace | None:
    """The next pace, if there is one and the player has qualified well clear of every rival."""
    season = career.current
    pole_s = min(lap_of(rival.line_for(season.course)) for rival in career.rivals)
    harder = [pace for pace in PACES if PACES[pace] < PACES[career.pace]]
    return harder[0] if harder and season.qualifying_s and season.qualifying_s < OUTCLASSED * pole_s else None


def at_harder_pace(career: Career, pace: Pace) -> Career:
    """The rivals get quicker lines for the rest of this cup. So does the team-mate, unless its own are quicker."""
    cup = career.current.cup
    rivals = tuple(_without_lines(rival, cup) for rival in career.rivals)
    after = seated(replace(career, pace=pace, rivals=rivals, mate=_without_lines(career.mate, cup)))
    for course in cup.courses:
        quicker = min(career.mate.line_for(course), after.mate.line_for(course), key=lap_of)
        after = replace(after, mate=with_line(after.mate, quicker))
    return after


def _without_lines(driver: Driving, cup: Cup) -> Driving:
    keys = {line_key(track_id, cup.car) for track_id in cup.tracks}
    return replace(driver, lines={key: line for key, line in driver.lines.items() if key not in keys})


def with_line(driver: Driving, line: Driver) -> Driving:
    return replace(driver, lines=driver.lines | {line_key(line.track, line.car): line})


def seated(career: Career) -> Career:
    """The career with a line for every driver on each of the season's tracks, timed under today's physics.

    A driver with no line that gets round takes a stock line of its nature. Stronger rivals take quicker lines.
    """
    cup = career.current.cup
    level = 1 + (cup.level - 1) * PACES[career.pace]
    factors = [*(level * (1 + SPREAD * np.linspace(-1, 1, RIVALS))).tolist(), level * ROOKIE]
    call_signs = [*(rival.call_sign for rival in career.rivals), ""]
    requests = list(map(Request, call_signs, factors))
    for index, course in enumerate(cup.courses):
        report("Timing the field", index / len(cup.tracks))
        key = course_key(course)
        kept = [each.lines.get(key) for each in career.rivals] + [career.mate.lines.get(key)]
        with unreported():
            *rivals_lines, mates_line = _current_lines(course, kept, requests)
        rivals = tuple(map(with_line, career.rivals, rivals_lines))
        career = replace(career, rivals=rivals, mate=with_line(career.mate, mates_line))
    return career


def _current_lines(course: Course, kept: list[Driver | None], requests: list[Request]) -> list[Driver]:
    setting = course_fingerprint(course)
    lines = {i: line for i, line in enumerate(kept) if line and line.timed_with == setting}
    stale = {i: line for i, line in enumerate(kept) if line and i not in lines}
    for i, (line, path) in zip(stale, timed(course, list(stale.values())), strict=True):
        if path.complete:
            lines[i] = line
    if missing := [i for i in range(len(kept)) if i not in lines]:
        stock = Stock(course).rivals([requests[i] for i in missing])
        founders = [as_line(driver.genome, driver.generation) for driver in stock]
        lines |= {i: line for i, (line, _) in zip(missing, timed(course, founders), strict=True)}
    return [lines[i] for i in range(len(kept))]


def with_season(career: Career, **changes: object) -> Career:
    return replace(career, season=replace(career.current, **changes))


def seat_of(driver: Placing) -> str | int:
    return "player" if driver.is_player else "mate" if driver.is_guest else original_livery(driver.livery)


def standings(career: Career) -> list[Standing]:
    """Points belong to seats, and each seat is shown with the name and the livery of the rival that has it now."""
    holders: dict[str | int, Rival] = {original_livery(rival.livery): rival for rival in career.rivals}

    def as_now(driver: Placing) -> Placing:
        holder = holders.get(seat_of(driver))
        return replace(driver, name=holder.name, livery=holder.livery) if holder else driver

    return [row._replace(driver=as_now(row.driver)) for row in standings_after(career.current.results, seat_of)]


def team_standings(career: Career) -> list[Team]:
    """A tie goes to the team with the better placed car."""
    team_of = {rival.livery: TEAMS[rival.seat // 2] for rival in career.rivals}
    members: dict[str, list[Standing]] = {}
    for row in standings(career):
        members.setdefault(team_of.get(row.driver.livery, OWN_TEAM), []).append(row)
    teams = [
        Team(name, sum(row.points for row in rows), [row.driver.livery for row in rows])
        for name, rows in members.items()
    ]
    return sorted(teams, key=lambda team: -team.points)


def own_place(drivers: list[Placing]) -> int:
    """The player's place, from 1. If the player did not drive, it is the team-mate's place."""
    own = [
        (not driver.is_player, place) for place, driver in enumerate(drivers, 1) if driver.is_player or driver.is_guest
    ]
    return min(own)[1]


def rivals_place(drivers: list[Placing], name: str) -> int | None:
    rivals = (None if driver.is_player or driver.is_guest else driver.name for driver in drivers)
    return next((place for place, rival in enumerate(rivals, 1) if rival == name), None)


def after_race(career: Career, race: RaceState) -> Career:
    """The career with this race, as it stands, as the result of its round, and with the stars and trophies earned."""
    result = result_of(race)
    grid_places = tuple(score.index + 1 for score in race.standings())
    career = with_season(career, results=(*career.current.results, result), grid_places=grid_places)
    career = with_season(career, qualifying_s=None, schooling=None)
    career = _with_duel(career, list(result))
    cup = career.current.cup
    raced = _raced(race, list(result))
    earned = [star for star in cup.stars if STARS[star].is_earned_in(raced)]
    if career.current.over:
        ended = _ended(career)
        earned += [star for star in cup.stars if STARS[star].in_season(ended)]
        career = replace(career, trophies=(*career.trophies, *_trophies(career)))
    new_stars = tuple(star for star in earned if star not in career.stars_in(cup))
    career = replace(career, stars=career.stars | {cup.id: career.stars_in(cup) + new_stars})
    return with_season(career, new_stars=new_stars)


def _with_duel(career: Career, result: list[Placing]) -> Career:
    nemesis = career.nemesis
    if not nemesis or not (place := rivals_place(result, nemesis.name)):
        return career
    won = own_place(result) < place
    return replace(career, nemesis=replace(nemesis, wins=nemesis.wins + won, losses=nemesis.losses + (not won)))


def _raced(race: RaceState, result: list[Placing]) -> Raced:
    place = own_place(result)
    return Raced(
        own=race.standings()[place - 1],
        place=place,
        mates_place=next(place for place, driver in enumerate(result, 1) if driver.is_guest),
        team_places=tuple(place for place, driver in enumerate(result, 1) if driver.is_player or driver.is_guest),
        fastest_s=min((score.best_s for score in race.scores if score.best_s), default=None),
    )


def _ended(career: Career) -> Ended:
    drivers = [row.driver for row in standings(career)]
    team_place = [team.name for team in team_standings(career)].index(OWN_TEAM) + 1
    return Ended(own_place(drivers), team_place, rivals_place(drivers, career.nemesis.name) if career.nemesis else None)


def _trophies(career: Career) -> list[Trophy]:
    season = career.current
    return [
        Trophy(season.cup_id, season.number, place, row.driver.name)
        for place, row in enumerate(standings(career)[:PODIUM], 1)
        if row.driver.is_player or row.driver.is_guest
    ]
