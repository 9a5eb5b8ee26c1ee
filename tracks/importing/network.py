"""The ways of a map as a graph, and the routes round it that a car could drive.

Ways are cut into pieces at their junctions. Piece `i` has two ends, numbered `2 * i` and `2 * i + 1`, so `end ^ 1` is
a piece's other end. A node of the graph is the end by which a car enters a piece, and an arc leads to each end that it
can enter next.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.sparse import dok_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import cKDTree

from tracks.importing.lines import Way
from tracks.importing.survey import from_degrees, moved_in_degrees, path_of
from tracks.layout import MIN_LENGTH_M
from tracks.rings import distances_along, perimeter, plane, respace, turns

WIDEST_GAP_M = 25.0
TOUCHING_M = 0.5

_REACH_M = WIDEST_GAP_M + 0.5  # allows for rounded coordinates
_HEADING_OVER_M = 5.0
_SHARPEST_JUNCTION_RAD = np.radians(110)
_U_TURN_RAD = np.radians(135)
_TURN_COST_M = 22.0  # per radian, when choosing what lies across a gap
_SIDESTEP_COST = 3.0  # per metre that an end lies aside or behind, as on the next straight
_JOINED_COST_M = 15.0  # of crossing a gap to an end that already leads somewhere else
_DOUBT = 1.35  # an end that costs at most this many times as much as the best may be the right one
_DEAD_END_COST_M = 100.0  # of leaving a loose end without a partner
_MOST_CYCLES = 4000
_OUTLINE_POINTS = 400


@dataclass
class _Piece:
    way: Way
    rows: np.ndarray
    path: np.ndarray
    length_m: float
    directions: dict[str, int] = field(default_factory=dict)  # along `path`, by the name of each way that shares it


@dataclass(eq=False)
class MapRoute:
    """One way round a map: a single way, or several that are joined."""

    ways: list[Way]
    rows: np.ndarray  # in degrees, in driving order; may be more than one lap
    ring: np.ndarray  # one lap, in the ways' metres
    name: str  # the name that most of its length has, if any
    pick: str = ""  # a whole way keeps its own number; routes of several ways are numbered after the last way
    hole: np.ndarray | None = None  # the rows of the inner edge, if `rows` are the outer
    pieces: frozenset[int] = frozenset()  # of the network, if there is one
    turn_offs: int = 0  # how many of its ways it drives only a part of
    gaps_m: list[float] = field(default_factory=list)
    is_drivable: bool = True  # it has no U-turn at a junction, and keeps to one-way signs
    is_second_choice: bool = False  # it crosses a gap between ends that each have a likelier partner

    @property
    def has_more_than_a_lap(self) -> bool:
        return len(self.ring) < len(self.rows)

    @cached_property
    def length_m(self) -> float:
        return perimeter(path_of(from_degrees(self.rows)))

    @cached_property
    def outline(self) -> np.ndarray:
        return respace(self.ring, count=_OUTLINE_POINTS)[0]


class Network:
    def __init__(self, ways: list[Way]) -> None:
        self._pieces = _cut_at_junctions(_without_islands(ways) or ways)
        self.pieces_of: dict[Way, set[int]] = defaultdict(set)
        for index, piece in enumerate(self._pieces):
            self.pieces_of[piece.way].add(index)
        inward = [path for piece in self._pieces for path in (piece.path, piece.path[::-1])]
        self._places = np.array([path[0] for path in inward])
        self._inward = np.array([_heading(path) for path in inward])
        self._tree = cKDTree(plane(self._places))
        self._touching = [self._ends_near(end, TOUCHING_M) for end in range(len(inward))]
        self._across = self._across_gaps()

    def routes(self) -> list[MapRoute] | None:
        """Each route of several ways, starting with its first way in the file. None if there are too many to list."""
        import networkx  # type: ignore[import-untyped]  # slow to import, and seldom needed

        graph = networkx.DiGraph()
        for end in range(len(self._places)):
            for other in self._leads_to(end):
                graph.add_edges_from([(end ^ 1, other), (other ^ 1, end)])
        graph.remove_edges_from(list(networkx.selfloop_edges(graph)))
        cycles = list(islice(networkx.simple_cycles(graph), _MOST_CYCLES))
        if len(cycles) == _MOST_CYCLES:
            return None
        routes = []
        for entries in sorted(_from_lowest(cycle) for cycle in cycles):
            pieces = {entry // 2 for entry in entries}
            is_mirror = entries[0] % 2 == 1  # every cycle is found in both directions
            if not is_mirror and len(pieces) == len(entries) and len({self._pieces[i].way for i in pieces}) > 1:
                routes.append(self._route(entries))
        return routes

    def narrowest_break(self) -> tuple[float, np.ndarray] | None:
        """The width of the narrowest gap that is too wide to close, and the row at one side of it."""
        loose = np.array([end for end in range(len(self._places)) if self._is_dead_end(end)], int)
        if len(loose) < 2:
            return None
        places = plane(self._places[loose])
        gaps_m, nearest = cKDTree(places).query(places, min(len(loose), 3))
        breaks = [
            (float(gap_m), self._entered(end)[0][0])
            for end, gaps, others in zip(loose.tolist(), gaps_m, loose[nearest], strict=True)
            for gap_m, other in zip(gaps, others, strict=True)
            if self._could_join(end, other) and gap_m > WIDEST_GAP_M
        ]
        return min(breaks, key=lambda found: found[0], default=None)

    def _is_dead_end(self, end: int) -> bool:
        """Whether no road goes on from here. The tip of a short piece is in reach only of the road that led to it."""
        if self._touching[end]:
            return not self._leads_to(end)
        outward = -self._inward[end]
        return not any(
            end in self._across.get(other, []) or ((self._places[other] - self._places[end]) / outward).real > 0
            for other in self._across.get(end, [])
        )

    def _could_join(self, end: int, other: int) -> bool:
        """A piece's two ends can join only if it is long enough to be the circuit."""
        return other != end and (other != end ^ 1 or self._pieces[end // 2].length_m >= MIN_LENGTH_M)

    def _ends_near(self, end: int, reach_m: float) -> list[int]:
        place = self._places[end]
        near = self._tree.query_ball_point((place.real, place.imag), reach_m, return_sorted=True)
        return [other for other in near if self._could_join(end, other)]

    def _turn_rad(self, end: int, other: int) -> float:
        """The angle that a car turns through, between leaving by one end and entering by another."""
        return abs(float(np.angle(-self._inward[other] * self._inward[end].conj())))

    def _leads_to(self, end: int) -> list[int]:
        """The ends that a car can enter after leaving by this one."""
        touching = self._touching[end]
        if len(touching) == 1:
            return touching
        across = self._across.get(end, [])
        touching = touching + [other for each in across for other in self._touching[each]]
        return across + [other for other in touching if self._turn_rad(end, other) <= _SHARPEST_JUNCTION_RAD]

    def _across_gaps(self) -> dict[int, list[int]]:
        """For each loose end, the end that it leads to, if one is in reach, and then the loose ends about as likely.

        Loose ends are paired all at once, at the least total cost: where straights lie side by side, the end that
        suits one best may be the only one that suits another. An end that is left over joins the road as a branch.
        """
        loose = [end for end, touching in enumerate(self._touching) if not touching]
        if not loose:
            return {}
        index = {end: i for i, end in enumerate(loose)}
        costs_m = dok_array((len(loose), len(loose)))  # an end that is its own partner is left over
        in_reach_m = {}
        for end in loose:
            near_m = {other: self._gap_cost_m(end, other) for other in self._ends_near(end, _REACH_M)}
            if near_m:
                in_reach_m[end] = near_m
            branches_m = [cost_m + _JOINED_COST_M for other, cost_m in near_m.items() if other not in index]
            costs_m[index[end], index[end]] = min([_DEAD_END_COST_M, *branches_m])
            for other in near_m.keys() & index.keys():
                costs_m[index[end], index[other]] = near_m[other]
        # Whole metres, since the solver can take very long to settle costs that differ only by rounding errors.
        _, partners = min_weight_full_bipartite_matching(costs_m.tocsr().ceil())
        paired = {loose[i]: loose[other] for i, other in enumerate(partners) if other != i and partners[other] == i}
        best = {end: paired.get(end, min(near_m, key=near_m.__getitem__)) for end, near_m in in_reach_m.items()}
        likely_m = {end: _DOUBT * in_reach_m[end][other] for end, other in best.items()}
        across = {end: [other] for end, other in best.items()}
        for end, near_m in in_reach_m.items():
            for other in sorted((near_m.keys() & index.keys()) - {best[end]}):
                if near_m[other] <= min(likely_m[end], likely_m[other]):
                    across[end].append(other)
        return across

    def _is_second_choice(self, end: int, other: int) -> bool:
        return other in self._across.get(end, [])[1:] and end in self._across[other][1:]

    def _gap_cost_m(self, end: int, other: int) -> float:
        """The cost of crossing a gap. It is least for a near end that a straight or a single bend would reach."""
        gap = self._places[other] - self._places[end]
        turn_rad = self._turn_rad(end, other)
        by_the_gap_rad = np.abs(turns(np.cumsum([0, -self._inward[end], gap, self._inward[other]]))[1:-1]).sum()
        sidestep_m = abs(gap) * np.sin(np.clip(by_the_gap_rad - turn_rad, 0, np.pi) / 2)
        # A hairpin costs no more than a right angle, or two side roads would be taken in to save one between them.
        return abs(gap) + _SIDESTEP_COST * sidestep_m + _TURN_COST_M * min(turn_rad, np.pi / 2)

    def _entered(self, end: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows and the path of a piece, from this end."""
        piece = self._pieces[end // 2]
        order = -1 if end % 2 else 1
        return piece.rows[::order], piece.path[::order]

    def _route(self, entries: list[int]) -> MapRoute:
        pieces = [self._pieces[entry // 2] for entry in entries]
        joins = [(previous ^ 1, entry) for previous, entry in zip([entries[-1], *entries[:-1]], entries, strict=True)]
        gaps_m = [float(abs(self._places[end] - self._places[entry])) for end, entry in joins]
        stretches = [self._stretch(end, entry) for end, entry in joins]
        rows, path = (np.concatenate([*parts, parts[0][:1]]) for parts in zip(*stretches, strict=True))
        name = _common_name(pieces)
        signs = {
            piece.directions.get(name, piece.way.direction) * (-1 if entry % 2 else 1)
            for piece, entry in zip(pieces, entries, strict=True)
        }
        if signs - {0} == {-1}:
            rows, path = rows[::-1], path[::-1]
        has_u_turn = any(self._turn_rad(end, entry) > _U_TURN_RAD for end, entry in joins)
        ways = list(dict.fromkeys(piece.way for piece in pieces))
        driven = frozenset(entry // 2 for entry in entries)
        return MapRoute(
            ways=ways,
            pieces=driven,
            turn_offs=sum(not self.pieces_of[way] <= driven for way in ways),
            rows=rows,
            ring=path,
            name=name,
            gaps_m=[gap_m for gap_m in gaps_m if gap_m > TOUCHING_M],
            is_drivable=not has_u_turn and not signs >= {1, -1},
            is_second_choice=any(self._is_second_choice(end, entry) for end, entry in joins),
        )

    def _stretch(self, left_by: int, entry: int) -> tuple[np.ndarray, np.ndarray]:
        """A piece's rows and path, from where the piece before ends, and less a last point that is shared."""
        rows, path = self._entered(entry)
        seen = (path - self._places[left_by]) * -self._inward[left_by].conj()
        is_gap = abs(seen[0]) > TOUCHING_M
        start = 0
        if is_gap and self._turn_rad(left_by, entry) < np.pi / 4:  # the two may overlap
            start = int(np.argmax((seen.real > 0) | (np.abs(seen) > _REACH_M)))
        elif is_gap:
            bend = self._bend(left_by, entry)
            rows = np.vstack([moved_in_degrees(rows[0], bend - path[0]), rows])
            path = np.append(bend, path)
        stop = -1 if self._touching[entry ^ 1] and start < len(path) - 1 else None
        return rows[start:stop], path[start:stop]

    def _bend(self, end: int, other: int) -> np.ndarray:
        """A few points of the corner that is missing between two ends. It is an arc of a circle if one fits."""
        places = self._places[[end, other]]
        pace_m = abs(places[1] - places[0]) / np.cos(self._turn_rad(end, other) / 4) ** 2
        directions = np.array([-self._inward[end], self._inward[other]])
        return CubicHermiteSpline([0, 1], places, pace_m * directions)([0.2, 0.4, 0.6, 0.8])


def _from_lowest(cycle: list[int]) -> list[int]:
    lowest = cycle.index(min(cycle))
    return cycle[lowest:] + cycle[:lowest]


def _heading(path: np.ndarray) -> complex:
    """The unit vector along the start of a path."""
    offsets = path - path[0]
    far_enough = np.flatnonzero(np.abs(offsets) >= _HEADING_OVER_M)
    return np.exp(1j * np.angle(offsets[far_enough[0] if len(far_enough) else -1]))


def _common_name(pieces: list[_Piece]) -> str:
    named_m: Counter[str] = Counter()
    for piece in pieces:
        named_m.update(dict.fromkeys(sorted(piece.directions), round(piece.length_m)))
    half_m = sum(piece.length_m for piece in pieces) / 2
    return next((name for name, length_m in named_m.most_common() if name and length_m > half_m), "")


def _without_islands(ways: list[Way]) -> list[Way]:
    """The ways, less small closed ones that no other way joins, such as buildings without tags."""
    ends = Counter(complex(end) for way in ways for end in way.path[[0, -1]])

    def is_island(way: Way) -> bool:
        if way.path[0] != way.path[-1] or way.length_m >= MIN_LENGTH_M:
            return False
        return sum(ends[point] for point in way.path[1:].tolist()) == 2  # its own

    return [way for way in ways if not is_island(way)]


def _cut_at_junctions(ways: list[Way]) -> list[_Piece]:
    """The pieces, in the order of the file. A stretch that the file has twice is one piece."""
    junctions = _junctions(ways)
    pieces: dict[bytes, _Piece] = {}
    for index, way in enumerate(ways):
        cuts = sorted({0, len(way.path) - 1, *junctions[index]})
        for first, last in pairwise(cuts):
            path = way.path[first : last + 1]
            piece = _Piece(way, way.rows[first : last + 1], path, float(distances_along(path)[-1]))
            shape = min(piece.path.tobytes(), piece.path[::-1].tobytes())
            if piece.length_m > TOUCHING_M or not pieces:
                kept = pieces.setdefault(shape, piece)
                is_drawn_alike = np.array_equal(kept.path, piece.path)
                kept.directions.setdefault(way.name, way.direction if is_drawn_alike else -way.direction)
    return list(pieces.values())


def _junctions(ways: list[Way]) -> dict[int, set[int]]:
    """For the index of each way, the points at which another way ends, or beside which one ends loose."""
    points = np.concatenate([way.path for way in ways])
    owners = np.concatenate([np.full(len(way.path), index) for index, way in enumerate(ways)])
    firsts = np.searchsorted(owners, np.arange(len(ways)))
    is_end = np.zeros(len(points), bool)
    is_end[firsts] = is_end[firsts - 1] = True
    tree = cKDTree(plane(points))
    junctions = defaultdict(set)
    for end in np.flatnonzero(is_end):
        near = np.array(tree.query_ball_point(tree.data[end], _REACH_M))
        near = near[owners[near] != owners[end]]
        near = near[np.argsort(np.abs(points[near] - points[end]), kind="stable")]
        met = near[np.abs(points[near] - points[end]) <= TOUCHING_M]
        if not len(met) and not is_end[near].any():
            met = near[:1]
        for point in met[np.unique(owners[met], return_index=True)[1]]:  # the nearest of each way
            junctions[owners[point]].add(int(point - firsts[owners[point]]))
    return junctions
