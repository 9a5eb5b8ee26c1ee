"""Choosing the circuit among the ways of a map."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely
from scipy.spatial import cKDTree

from assets.files import InputError
from tracks.importing.edges import between_edges, distances_between
from tracks.importing.laps import find_lap
from tracks.importing.lines import Kind, Way
from tracks.importing.network import TOUCHING_M, WIDEST_GAP_M, Network, Route, TooManyRoutesError
from tracks.importing.survey import (
    Loop,
    Survey,
    X,
    Y,
    counted,
    distances_along,
    from_degrees,
    from_degrees_together,
    path_of,
)
from tracks.layout import MAX_LENGTH_M, MAX_WIDTH_M, MIN_LENGTH_M
from tracks.rings import perimeter, plane, turns

_CLOSING_SHARE = 0.03  # of a line's length, which may be missing at its end
_ALONGSIDE_M, _ALIKE_LENGTH = 50.0, 0.05
"""Loops that stay this close, and differ by this share of their length, are one circuit with and without a detour."""
_EDGES_APART_M = (2.0, 30.0)  # for two closed lines to be the edges of one road
_MOST_OF_THE_ROAD = 0.6  # share of the length of all ways
_FEWEST_RECORDED_LAPS = 1.5
_FEWEST_RECORDED_LINES = 10  # fewer may follow one another by chance
_MOST_OFFERED = 60
_MOST_JOINED = 24  # loops of several ways that are offered; the longest
_LISTED = 6
_OUTLINE_POINTS = 400


class SeveralLoopsError(InputError):
    """A map holds several plausible circuits. Read it again with the `pick` of one."""

    def __init__(self, message: str, loops: tuple[Loop, ...] = ()) -> None:
        super().__init__(message)
        self.loops = loops


@dataclass(eq=False)
class _Candidate:
    pick: str  # a whole way keeps its own number; loops of several ways are numbered after the last way
    name: str
    ways: list[Way]
    rows: np.ndarray  # in degrees; may be more than one lap
    ring: np.ndarray  # one lap, in the ways' metres
    length_m: float
    gaps_m: list[float] = field(default_factory=list)
    is_drivable: bool = True
    is_second_choice: bool = False  # of the ways to join its gaps
    hole: np.ndarray | None = None  # the rows of the inner edge, if `rows` are the outer
    pieces: frozenset[int] = frozenset()  # of the network, if the way was tried with others
    turn_offs: int = 0  # how many of its ways it drives only a part of

    @property
    def has_more_than_a_lap(self) -> bool:
        return len(self.ring) < len(self.rows)

    @cached_property
    def outline(self) -> np.ndarray:
        closed = np.append(self.ring, self.ring[0])
        along = distances_along(closed)
        return np.interp(np.linspace(0, along[-1], _OUTLINE_POINTS, endpoint=False), along, closed)

    def is_alongside(self, other: "_Candidate") -> bool:
        if abs(self.length_m - other.length_m) > _ALIKE_LENGTH * self.length_m:
            return False
        apart_m = cKDTree(plane(other.outline)).query(plane(self.outline))[0].max()
        return bool(apart_m < np.hypot(_ALONGSIDE_M, self.length_m / _OUTLINE_POINTS / 2))

    def is_misjoined(self, others: list["_Candidate"]) -> bool:
        """Whether another loop does without one of its gaps, and drives the same road and more, or leaps less far."""
        gaps_m = set(self.gaps_m or [float(abs(self.ring[-1] - self.ring[0]))])
        if not self.pieces or max(gaps_m) <= TOUCHING_M:
            return False
        return any(
            self.pieces < other.pieces or sum(other.gaps_m) < sum(self.gaps_m)
            for other in others
            if self.pieces <= other.pieces and not gaps_m <= set(other.gaps_m)
        )

    def describe(self) -> str:
        return f"{self.pick} {self.name[:40]}".strip() + f" ({self.length_m:,.0f} m)"


def choose_circuit(ways: list[Way], pick: str | None) -> Survey:
    """`pick` is the number of a line or of a loop, part of a name, or NAME#NUMBER for a loop of the ways so named."""
    if not pick:
        is_plain = len(ways) == 1 and ways[0].kind not in (Kind.SITE, Kind.THING)
        if is_plain:
            return _survey(_as_it_is(ways[0]), [])
        if _are_one_recording(ways):
            rows = np.vstack([way.rows for way in ways])
            return Survey(from_degrees(rows), "", True, [f"Joined {len(ways):,} lines into one recording."])
        return _best(_candidates(ways), ways)
    if loop := _by_number(ways, pick):
        return _survey(loop, [])
    named = _by_name(ways, pick)
    if not named:
        names = list(dict.fromkeys(f"{way.number} {way.name[:40]}".strip() for way in ways))
        raise InputError(f"no line in it is called {pick!r}: choose from {_listed(names)}")
    return _survey(_as_it_is(named[0]), []) if len(named) == 1 else _best(_candidates(named, pick), named)


def _are_one_recording(ways: list[Way]) -> bool:
    """Whether each way leads on to the next for lap after lap, as in a recording that is coloured by speed."""
    if len(ways) < _FEWEST_RECORDED_LINES or any(way.kind is not Kind.ROAD for way in ways):
        return False
    if any(abs(after.path[0] - way.path[-1]) > WIDEST_GAP_M for way, after in pairwise(ways)):
        return False
    path = np.concatenate([way.path for way in ways])
    lap = find_lap(path) if np.ptp(path.real) else None
    if not lap or distances_along(path)[-1] < _FEWEST_RECORDED_LAPS * lap.length_m:
        return False
    return bool(np.median([distances_along(way.path)[-1] for way in ways]) < lap.length_m / 2)  # they are not layouts


def _by_name(ways: list[Way], name: str) -> list[Way]:
    exact = [way for way in ways if way.name.casefold() == name.casefold()]
    return exact or [way for way in ways if name.casefold() in way.name.casefold()]


def _by_number(ways: list[Way], pick: str) -> _Candidate | None:
    for way in ways:
        if str(way.number) == pick:
            return _as_it_is(way)
    name, _, number = pick.rpartition("#")
    among = _by_name(ways, name) if name else ways
    if not number.isdecimal() or len(among) < 2:
        return None
    return next((loop for loop in _candidates(among, name) if loop.pick == pick), None)


def _candidates(ways: list[Way], picked_name: str = "") -> list[_Candidate]:
    """The plausible loops of raceway; failing that, with other roads too; failing that, the outlines of areas."""
    raceways = [way for way in ways if way.kind is Kind.RACEWAY]
    roads = [way for way in ways if way.kind in (Kind.RACEWAY, Kind.ROAD)]
    found = _loops(raceways)
    if not found and len(roads) > len(raceways):
        found = _loops(roads)
        found = [loop for loop in found if not raceways or set(loop.ways) & set(raceways)]
    if not found and not raceways:
        found = _loops([way for way in ways if way.kind is Kind.AREA])
    if not found:
        raise _no_loop(raceways or roads, ways)
    for number, loop in enumerate((loop for loop in found if not loop.pick), ways[-1].number + 1):
        loop.pick = f"{picked_name}#{number}" if picked_name else str(number)
    return found


def _loops(ways: list[Way]) -> list[_Candidate]:
    """The plausible loops that these ways make, alone or joined."""
    loops = _alone_and_joined(ways)
    road_m = sum(distances_along(way.path)[-1] for way in ways)

    def is_most_of_the_road(loop: _Candidate) -> bool:
        return distances_along(loop.ring)[-1] > _MOST_OF_THE_ROAD * road_m

    plausible = [
        loop
        for loop in loops
        if loop.is_drivable and (MIN_LENGTH_M <= loop.length_m <= MAX_LENGTH_M or is_most_of_the_road(loop))
    ]
    # What looks like a U-turn may be a hairpin whose apex is missing.
    doubtful = [loop for loop in loops if not loop.is_drivable and is_most_of_the_road(loop)]
    if any(is_most_of_the_road(loop) and not loop.is_misjoined(doubtful) for loop in plausible):
        return plausible
    return plausible + doubtful


def _alone_and_joined(ways: list[Way]) -> list[_Candidate]:
    """The ways that are loops in themselves, and then the loops of several ways, longest first."""
    whole = {way: loop for way in ways if (loop := _whole_loop(way))}
    # A line that passes over itself would meet the others once for each lap.
    lapping = {way for way, loop in whole.items() if loop.has_more_than_a_lap}
    joinable = [way for way in ways if way not in lapping and way.hole is None and way.kind is not Kind.AREA]
    if len(joinable) < 2:
        return list(whole.values())
    network = Network(joinable)
    try:
        routes = network.routes()
    except TooManyRoutesError as error:
        if whole:
            return list(whole.values())
        raise InputError(
            "its roads make too many loops to list: export only the circuit's, or give their name with --pick"
        ) from error
    for way, loop in whole.items():
        loop.pieces = network.pieces_of(way)
    # A route of whole loops alone would be one lap after another.
    joined = [_joined(route) for route in routes if not whole.keys() >= set(route.ways)]
    return [*whole.values(), *sorted(joined, key=lambda loop: -loop.length_m)]


def _joined(route: Route) -> _Candidate:
    return _Candidate(
        pick="",
        name=route.name,
        ways=route.ways,
        rows=route.rows,
        ring=route.path,
        length_m=_length_m(route.rows),
        gaps_m=route.gaps_m,
        is_drivable=route.is_drivable,
        is_second_choice=route.is_second_choice,
        pieces=route.pieces,
        turn_offs=route.turn_offs,
    )


def _length_m(rows: np.ndarray) -> float:
    return perimeter(path_of(from_degrees(rows)))


def _as_it_is(way: Way) -> _Candidate:
    return _Candidate(str(way.number), way.name, [way], way.rows, way.path, _length_m(way.rows), hole=way.hole)


def _whole_loop(way: Way) -> _Candidate | None:
    """The way, if it holds a lap or comes back to its start."""
    along = distances_along(way.path)
    if len(way.path) < 4 or not along[-1]:
        return None
    if along[-1] > MIN_LENGTH_M and not shapely.LineString(plane(way.path)).is_simple:
        path = path_of(from_degrees(way.rows))
        if lap := find_lap(path):
            first, last = np.searchsorted(distances_along(path), [lap.start_m, lap.end_m])
            return replace(_as_it_is(way), ring=way.path[first : max(last, first + 1)], length_m=lap.length_m)
    return _as_it_is(way) if abs(way.path[-1] - way.path[0]) <= _CLOSING_SHARE * along[-1] else None


def _no_loop(roads: list[Way], ways: list[Way]) -> InputError:
    if not roads:
        longest = max(ways, key=lambda way: distances_along(way.path)[-1])
        what = {Kind.SITE: "the outline of a site", Kind.PIT_LANE: "a pit lane", Kind.AREA: "a small area"}
        return InputError(
            f"it holds no road: its longest line is {what.get(longest.kind, 'a building or the like')}, which is "
            f"probably not the circuit. Export the raceway, or give --pick {longest.number} to drive round that line"
        )
    gap = Network(roads).narrowest_break()
    if gap is None:
        return InputError(f"its roads make no loop of {MIN_LENGTH_M} to {MAX_LENGTH_M:,} m: export the whole circuit")
    gap_m, row = gap
    return InputError(
        f"it is an open road, not a circuit: it has a gap of {gap_m:,.0f} m at latitude {row[Y]:.5f}, longitude "
        f"{row[X]:.5f}, and only gaps of up to {WIDEST_GAP_M:g} m are closed. Add the missing road"
    )


def _best(found: list[_Candidate], ways: list[Way]) -> Survey:
    if road := _road_between([loop for loop in found if not loop.is_second_choice]):
        return _survey(road, [])
    likely = [loop for loop in found if not loop.is_misjoined(found)]
    whole = [loop for loop in likely if len(loop.ways) == 1]
    if len(whole) == 1 and all(whole[0].ways[0] in loop.ways for loop in likely):
        best = whole[0]  # the other ways only branch off it
    else:
        circuits = _distinct(likely)
        if len(circuits) > 1:
            raise SeveralLoopsError(
                f"it holds several circuits: {_listed([loop.describe() for loop in circuits])}. Name one with --pick",
                _offered(circuits),
            )
        best = circuits[0]
    notes = []
    ignored = [way for way in ways if way not in best.ways]
    if ignored:
        ignored_m = sum(distances_along(way.path)[-1] for way in ignored)
        notes.append(f"Ignored {counted(len(ignored), 'other line')}, {ignored_m:,.0f} m in all.")
    others = [loop for loop in found if loop is not best]
    if not others:
        return _survey(best, notes)
    listed = _listed([loop.describe() for loop in others])
    notes.append(f"Took loop {best.describe()}; --pick gives another way round: {listed}.")
    return replace(_survey(best, notes), loops=_offered([best, *others][:_MOST_OFFERED]))


def _offered(loops: list[_Candidate]) -> tuple[Loop, ...]:
    return tuple(Loop(loop.pick, loop.name, loop.length_m, plane(loop.outline)) for loop in loops)


def _road_between(found: list[_Candidate]) -> _Candidate | None:
    """Two loops as one road, if they are its inner and outer edges."""
    if len(found) != 2 or any(loop.hole is not None or loop.has_more_than_a_lap for loop in found):
        return None
    first, second = found
    apart_m = np.append(distances_between(first.ring, second.ring), distances_between(second.ring, first.ring))
    if _EDGES_APART_M[0] <= apart_m.min() and np.percentile(apart_m, 95) <= _EDGES_APART_M[1]:
        return replace(first, hole=second.rows)
    return None


def _distinct(found: list[_Candidate]) -> list[_Candidate]:
    """One of each set of loops that run alongside each other.

    A pit lane branches off the middle of a way, or else it at least adds turns.
    """
    groups: list[list[_Candidate]] = []
    for loop in found:
        group = next((group for group in groups if loop.is_alongside(group[0])), None)
        if group:
            group.append(loop)
        elif len(groups) < (_MOST_OFFERED if len(loop.ways) == 1 else _MOST_JOINED):
            groups.append([loop])
    return [min(group, key=lambda loop: (loop.turn_offs, np.abs(turns(loop.outline)).sum())) for group in groups]


def _survey(loop: _Candidate, notes: list[str]) -> Survey:
    if len(loop.ways) > 1:
        notes.insert(0, f"Joined {len(loop.ways)} pieces of road.")
    if loop.gaps_m:
        notes.append(f"Closed {counted(len(loop.gaps_m), 'gap')} between pieces, of up to {max(loop.gaps_m):.0f} m.")
    if not loop.is_drivable:
        notes.append("It turns back at a join, or runs against a one-way tag: check that it is the circuit.")
    if skipped := sum(way.skipped for way in loop.ways):
        notes.append(f"Skipped {counted(skipped, 'point')} without a position.")
    if dropped := list(dict.fromkeys(key for way in loop.ways for key in way.dropped)):
        notes.append(f"Dropped tags that it could not use: {', '.join(dropped)}.")
    if loop.hole is not None:
        outer, inner = from_degrees_together([loop.rows, loop.hole])
        if np.median(distances_between(path_of(outer), path_of(inner))) <= MAX_WIDTH_M:
            return replace(between_edges(outer, inner, True, notes), name=loop.name)
    if loop.hole is not None or loop.ways[0].kind is Kind.AREA:
        notes.append("It is the outline of an area. If that is the site and not the road, export the road as a line.")
    return Survey(from_degrees(loop.rows), loop.name, True, notes)


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
