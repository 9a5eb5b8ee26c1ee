"""Choosing the circuit among the ways of a map."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from scipy.spatial import cKDTree

from assets.files import InputError
from assets.wording import counted
from tracks.importing.edges import between_edges, distances_between
from tracks.importing.laps import find_lap
from tracks.importing.lines import MapLine, Way, WayKind, start_rows
from tracks.importing.network import TOUCHING_M, WIDEST_GAP_M, MapRoute, Network
from tracks.importing.survey import MapLoop, Survey, X, Y, from_degrees, path_of
from tracks.layout import MAX_LENGTH_M, MAX_WIDTH_M, MIN_LENGTH_M
from tracks.rings import distances_along, plane, turns

_CLOSING_SHARE = 0.03  # of a line's length, which may be missing at its end
_ALONGSIDE_M, _ALIKE_LENGTH = 50.0, 0.05
"""Loops that stay this close, and differ by this share of their length, are one circuit with and without a detour."""
_EDGES_APART_M = (2.0, 30.0)  # two closed lines this far apart may be the edges of one road
_MOST_OF_THE_ROAD = 0.6  # share of the length of all ways
_FEWEST_RECORDED_LAPS = 1.5
_FEWEST_RECORDED_LINES = 10  # fewer may follow one another by chance
_MOST_OFFERED = 60
_MOST_JOINED = 24  # only this many loops of several ways are offered, the longest first
_LISTED = 6


class SeveralLoopsError(InputError):
    """A map holds several plausible circuits. Read it again with the `pick` of one."""

    def __init__(self, message: str, loops: tuple[MapLoop, ...] = ()) -> None:
        super().__init__(message)
        self.loops = loops


def choose_circuit(ways: list[Way], lines: list[MapLine], pick: str | None) -> Survey:
    """`pick` is the number of a line or of a loop, part of a name, or NAME#NUMBER for a loop of the ways so named."""
    if not pick and _are_one_recording(ways):
        rows = np.vstack([way.rows for way in ways])
        return Survey(from_degrees(rows), "", True, [f"Joined {len(ways):,} lines into one recording."])
    notes: list[str] = []
    loop, *others = _chosen(ways, pick or "", notes)
    survey = _survey_of_loop(loop, lines, notes)
    return replace(survey, loops=_offered([loop, *others][:_MOST_OFFERED])) if others else survey


def _chosen(ways: list[Way], pick: str, notes: list[str]) -> list[MapRoute]:
    """The circuit, followed by any other loops that could have been meant."""
    if loop := _by_number(ways, pick):
        return [loop]
    named = _by_name(ways, pick)
    if not named:
        names = list(dict.fromkeys(f"{way.number} {way.name[:40]}".strip() for way in ways))
        raise InputError(f"no line in it is called {pick!r}: choose from {_listed(names)}")
    if len(named) == 1 and (pick or named[0].kind not in (WayKind.SITE, WayKind.THING)):
        return [_route_of_one_way(named[0])]
    return _likeliest_first(_candidates(named, pick), named, notes)


def _are_one_recording(ways: list[Way]) -> bool:
    """Whether each way leads on to the next for lap after lap, as in a recording that is coloured by speed."""
    if len(ways) < _FEWEST_RECORDED_LINES or any(way.kind is not WayKind.ROAD for way in ways):
        return False
    if any(abs(after.path[0] - way.path[-1]) > WIDEST_GAP_M for way, after in pairwise(ways)):
        return False
    path = np.concatenate([way.path for way in ways])
    lap = find_lap(path) if np.ptp(path.real) else None
    if not lap or distances_along(path)[-1] < _FEWEST_RECORDED_LAPS * lap.length_m:
        return False
    return bool(np.median([way.length_m for way in ways]) < lap.length_m / 2)  # they are not layouts


def _by_name(ways: list[Way], name: str) -> list[Way]:
    """The ways with this name, or else those whose names contain it. An empty name matches every way."""
    exact = [way for way in ways if name and way.name.casefold() == name.casefold()]
    return exact or [way for way in ways if name.casefold() in way.name.casefold()]


def _by_number(ways: list[Way], pick: str) -> MapRoute | None:
    for way in ways:
        if str(way.number) == pick:
            return _route_of_one_way(way)
    name, _, number = pick.rpartition("#")
    among = _by_name(ways, name)
    if not number.isdecimal() or len(among) < 2:
        return None
    return next((loop for loop in _candidates(among, name) if loop.pick == pick), None)


def _candidates(ways: list[Way], picked_name: str) -> list[MapRoute]:
    """The plausible loops of raceway; failing that, with other roads too; failing that, the outlines of areas."""
    raceways = [way for way in ways if way.kind is WayKind.RACEWAY]
    roads = [way for way in ways if way.kind in (WayKind.RACEWAY, WayKind.ROAD)]
    found = _loops(raceways)
    if not found and len(roads) > len(raceways):
        found = [loop for loop in _loops(roads) if not raceways or set(loop.ways) & set(raceways)]
    if not found and not raceways:
        found = _loops([way for way in ways if way.kind is WayKind.AREA])
    if not found:
        raise _no_loop(raceways or roads, ways)
    for number, loop in enumerate((loop for loop in found if not loop.pick), ways[-1].number + 1):
        loop.pick = f"{picked_name}#{number}" if picked_name else str(number)
    return found


def _loops(ways: list[Way]) -> list[MapRoute]:
    """The plausible loops that these ways make, alone or joined."""
    loops = _alone_and_joined(ways)
    road_m = sum(way.length_m for way in ways)

    def is_most_of_the_road(loop: MapRoute) -> bool:
        return distances_along(loop.ring)[-1] > _MOST_OF_THE_ROAD * road_m

    plausible = [
        loop
        for loop in loops
        if loop.is_drivable and (MIN_LENGTH_M <= loop.length_m <= MAX_LENGTH_M or is_most_of_the_road(loop))
    ]
    # What looks like a U-turn may be a hairpin whose apex is missing.
    doubtful = [loop for loop in loops if not loop.is_drivable and is_most_of_the_road(loop)]
    if any(is_most_of_the_road(loop) and not _is_misjoined(loop, doubtful) for loop in plausible):
        return plausible
    return plausible + doubtful


def _alone_and_joined(ways: list[Way]) -> list[MapRoute]:
    """The ways that are loops in themselves, and then the loops of several ways, longest first."""
    whole = {way: loop for way in ways if (loop := _whole_loop(way))}
    # A line that passes over itself would meet the others once for each lap.
    lapping = {way for way, loop in whole.items() if loop.has_more_than_a_lap}
    joinable = [way for way in ways if way not in lapping and way.hole is None and way.kind is not WayKind.AREA]
    if len(joinable) < 2:
        return list(whole.values())
    network = Network(joinable)
    routes = network.routes()
    if routes is None:
        if whole:
            return list(whole.values())
        raise InputError(
            "its roads make too many loops to list: export only the circuit's, or give their name with --pick"
        )
    for way, loop in whole.items():
        loop.pieces = frozenset(network.pieces_of[way])
    # A route of whole loops alone would be one lap after another.
    joined = [route for route in routes if not whole.keys() >= set(route.ways)]
    return [*whole.values(), *sorted(joined, key=lambda loop: -loop.length_m)]


def _is_misjoined(loop: MapRoute, others: list[MapRoute]) -> bool:
    """Whether another loop does without one of its gaps, and drives the same road and more, or leaps less far."""
    gaps_m = set(loop.gaps_m or [float(abs(loop.ring[-1] - loop.ring[0]))])
    if not loop.pieces or max(gaps_m) <= TOUCHING_M:
        return False
    return any(
        loop.pieces < other.pieces or sum(other.gaps_m) < sum(loop.gaps_m)
        for other in others
        if loop.pieces <= other.pieces and not gaps_m <= set(other.gaps_m)
    )


def _route_of_one_way(way: Way) -> MapRoute:
    return MapRoute([way], way.rows[:: way.direction or 1], way.path, way.name, pick=str(way.number), hole=way.hole)


def _whole_loop(way: Way) -> MapRoute | None:
    """The way, if it holds a lap or comes back to its start."""
    if len(way.path) < 4 or not way.length_m:
        return None
    loop = _route_of_one_way(way)
    if way.length_m > MIN_LENGTH_M and not shapely.LineString(plane(way.path)).is_simple:
        path = path_of(from_degrees(way.rows))
        if lap := find_lap(path):
            first, last = np.searchsorted(distances_along(path), [lap.start_m, lap.end_m])
            loop.ring = way.path[first : max(last, first + 1)]
            loop.length_m = lap.length_m
            return loop
    return loop if abs(way.path[-1] - way.path[0]) <= _CLOSING_SHARE * way.length_m else None


def _no_loop(roads: list[Way], ways: list[Way]) -> InputError:
    if not roads:
        longest = max(ways, key=lambda way: way.length_m)
        what = {WayKind.SITE: "the outline of a site", WayKind.PIT_LANE: "a pit lane", WayKind.AREA: "a small area"}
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


def _likeliest_first(found: list[MapRoute], ways: list[Way], notes: list[str]) -> list[MapRoute]:
    if road := _road_between([loop for loop in found if not loop.is_second_choice]):
        return [road]
    likely = [loop for loop in found if not _is_misjoined(loop, found)]
    whole = [loop for loop in likely if len(loop.ways) == 1]
    if len(whole) == 1 and all(whole[0].ways[0] in loop.ways for loop in likely):
        best = whole[0]  # the other ways only branch off it
    else:
        circuits = _one_of_each_circuit(likely)
        if len(circuits) > 1:
            message = f"it holds several circuits: {_described(circuits)}. Name one with --pick"
            raise SeveralLoopsError(message, _offered(circuits))
        best = circuits[0]
    if ignored := [way for way in ways if way not in best.ways]:
        ignored_m = sum(way.length_m for way in ignored)
        notes.append(f"Ignored {counted(len(ignored), 'other line')}, {ignored_m:,.0f} m in all.")
    if others := [loop for loop in found if loop is not best]:
        notes.append(f"Took loop {_described([best])}; --pick gives another way round: {_described(others)}.")
    return [best, *others]


def _described(loops: list[MapRoute]) -> str:
    return _listed([f"{loop.pick} {loop.name[:40]}".strip() + f" ({loop.length_m:,.0f} m)" for loop in loops])


def _offered(loops: list[MapRoute]) -> tuple[MapLoop, ...]:
    return tuple(MapLoop(loop.pick, loop.name, loop.length_m, plane(loop.outline)) for loop in loops)


def _road_between(found: list[MapRoute]) -> MapRoute | None:
    """Two loops as one road, if they are its inner and outer edges."""
    if len(found) != 2 or any(loop.hole is not None or loop.has_more_than_a_lap for loop in found):
        return None
    first, second = found
    apart_m = np.append(distances_between(first.ring, second.ring), distances_between(second.ring, first.ring))
    if _EDGES_APART_M[0] <= apart_m.min() and np.percentile(apart_m, 95) <= _EDGES_APART_M[1]:
        return replace(first, hole=second.rows)
    return None


def _one_of_each_circuit(found: list[MapRoute]) -> list[MapRoute]:
    """One of each set of loops that run alongside each other.

    A pit lane branches off the middle of a way, or else it at least adds turns.
    """
    groups: list[list[MapRoute]] = []
    for loop in found:
        group = next((group for group in groups if _is_alongside(loop, group[0])), None)
        if group:
            group.append(loop)
        elif len(groups) < (_MOST_OFFERED if len(loop.ways) == 1 else _MOST_JOINED):
            groups.append([loop])
    return [min(group, key=lambda loop: (loop.turn_offs, np.abs(turns(loop.outline)).sum())) for group in groups]


def _is_alongside(loop: MapRoute, other: MapRoute) -> bool:
    if abs(loop.length_m - other.length_m) > _ALIKE_LENGTH * loop.length_m:
        return False
    apart_m = cKDTree(plane(other.outline)).query(plane(loop.outline))[0].max()
    return bool(apart_m < np.hypot(_ALONGSIDE_M, loop.length_m / len(loop.outline) / 2))


def _survey_of_loop(loop: MapRoute, lines: list[MapLine], notes: list[str]) -> Survey:
    if len(loop.ways) > 1:
        notes.insert(0, f"Joined {len(loop.ways)} pieces of road.")
    if loop.gaps_m:
        notes.append(f"Closed {counted(len(loop.gaps_m), 'gap')} between pieces, of up to {max(loop.gaps_m):.0f} m.")
    if not loop.is_drivable:
        notes.append("It turns back at a join, or runs against a one-way tag: check that it is the circuit.")
    if skipped := sum(way.skipped for way in loop.ways):
        notes.append(f"Skipped {counted(skipped, 'point')} without a position.")
    if dropped := list(dict.fromkeys(key for way in loop.ways for key in way.dropped_tags)):
        notes.append(f"Dropped tags that it could not use: {', '.join(dropped)}.")
    around = loop.rows if loop.hole is None else np.vstack([loop.rows, loop.hole])
    rows, hole = np.split(from_degrees(around), [len(loop.rows)])
    if len(hole) and np.median(distances_between(path_of(rows), path_of(hole))) <= MAX_WIDTH_M:
        rows = between_edges(rows, hole, notes)
    elif len(hole) or loop.ways[0].kind is WayKind.AREA:
        notes.append("It is the outline of an area. If that is the site and not the road, export the road as a line.")
    survey = Survey(rows, loop.name, True, notes)
    survey.starts = path_of(from_degrees(start_rows(lines, loop.name), around)).tolist()
    surfaces = [way.surface or "tarmac" for way in loop.ways]
    if set(surfaces) != {"tarmac"}:
        paths = [path_of(from_degrees(way.rows, around)) for way in loop.ways]
        survey.surfaces = list(zip(surfaces, paths, strict=True))
        notes.append(f"Took the surface from its tags: {', '.join(dict.fromkeys(surfaces))}.")
    return survey


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
