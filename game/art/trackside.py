"""Where everything that belongs to the circuit stands: barriers, markings, signs, stands and pits."""

import math
from itertools import cycle

import numpy as np
import shapely
from scipy.spatial import cKDTree

from assets.progress import report
from game.art import adverts, buildings, furniture, stands, wear
from game.art.dressing import Dressing
from game.art.pit_lane import pit_lane_paint
from game.art.shapes import moved
from game.art.sponsors import sponsors_of
from game.art.themes import Style
from tracks.centreline import LEFT, RIGHT
from tracks.ground import KERB_WIDTH_M
from tracks.layout import Bump
from tracks.surfaces import PAVED, Surface
from tracks.track import GRID_SLOTS, Pose, Track

Plot = tuple[float, float]
"""The ground that a prop needs, in metres along the road and away from it."""
_BOARD: Plot = (4.2, 4.2)
_TURN_BOARD: Plot = (3.2, 2.7)
_CHEVRONS: Plot = (3.6, 1.5)
_HOARDING: Plot = (11, 2.2)
_STAND: Plot = (37, 12)
_CROWD: Plot = (18, 8)
_PITS: Plot = (44, 18)
_GARAGE: Plot = (11, 10)
_PADDOCK: Plot = (30, 16)
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

_GANTRY_STATION_M = 5.0
_PITS_STATION_M = -20
_PADDOCK_STATION_M = 24
_STAND_STATIONS_M = (-17, 26, -57)
_STAND_SEARCH_M = 8  # a stadium tries to fit a stand this often along the road

_SHORE_GAP_M = 7.0  # from the circuit's southernmost point to the sea
_BARRIER_GAP_M = 0.6  # the least room between a plot and a barrier
_BUILDING_GAPS_M = (0.8, 2.5, 5.0)  # extra gaps to the barrier, tried in turn until a building fits
_CORNER_BARRIER_RUN_ON_M = 14  # past a corner's exit

_SIGNED_BUMP_M = 0.5  # a lower mound or a shallower pit is not marked
_BRAKE_BOARDS_M = (50, 100)  # distances before a corner
_WARNING_M = 18  # from a turn's board and arrow to the corner
_LEAST_WARNED_STRAIGHT_M = 20
_GRID_BEFORE_M, _GRID_AFTER_M = 70, 15  # no arrow is painted this near the start line
_CHEVRON_SPACING_M = 9.0
_CHEVRON_RUN_M = 60
_CONES_M = ((-6, 1.7), (-2, 1.15), (2, 1.15), (6, 1.7))
"""How far each cone is past an apex, and beyond the road and its kerb. Any nearer, rivals would fell them all."""
_CONE_ROOM_M = 0.4
_CONE_TO_BARRIER_M = 1.05  # from the barrier's middle, where the verge is too narrow for the usual place
_HOARDING_SPACING_M = 36
_VERGE_ADVERT: Plot = (17, 3.4)
_VERGE_ADVERT_SPACING_M = 85
_VERGE_ADVERT_GAP_M = 1.7  # from the road's edge
_PAINTABLE = (*PAVED, Surface.GRASS)
_LANES_FROM_M = 15.5  # a road at least this wide has lanes
_DASH_SPACING_M = 14
_REPAIR_SPACING_M = 70
_STRAIGHT_CURVATURE = 0.01  # per metre; repairs are straight, so they go only where the road bends less
_MARK_INSET_M = 2.6  # the least distance from the middle of a pair of tyre marks to the road's edge


class Trackside(Dressing):
    def __init__(self, track: Track, style: Style) -> None:
        super().__init__(track, style)
        self._plots: list[shapely.Polygon] = []
        self._nearest_samples = cKDTree(np.column_stack([track.line["x"], track.line["y"]]))
        self._off_limits = [shapely.Polygon(corners) for corners in track.obstacles]  # no cone or paint goes here
        if track.has_open_pits:
            self._off_limits.append(track.pit_lane.paving)
        self._sponsors = sponsors_of(track.layout)
        if style.waterfront:
            self.shore_y = self.enclosure.bounds[1] - _SHORE_GAP_M
        # What comes first has the first choice of plots.
        steps = (
            self._place_barriers,
            self._place_pit_lane,
            self._place_start,
            self._place_lanes,
            self._place_obstacles,
            self._place_bumps,
            self._place_cones,
            self._place_signs,
            self._place_venue,
            self._place_adverts,
            self._place_wear,
        )
        for done, place in enumerate(steps):
            report("Placing the scenery", done / len(steps))
            place()

    def _put_beside(
        self, prop: int, station_m: float, side: int, plot: Plot, gap_m: float, angle: float | None = None
    ) -> bool:
        """Place a prop behind the barrier, facing the road unless given an angle. False if there is no room."""
        length, depth = plot
        offset_m = self._barrier_offset_m(station_m, side) + side * (_BARRIER_GAP_M + gap_m + depth / 2)
        x, y, heading = pose = self._track.pose_at(station_m, offset_m)
        outline = shapely.Polygon(_on_plot(_CORNERS, plot, pose))
        if not self._is_free(outline):
            return False
        self._plots.append(outline)
        grid = np.meshgrid(np.linspace(-1, 1, int(length / 2) + 2), np.linspace(-1, 1, int(depth / 2) + 2))
        self._taken.append(_on_plot(np.reshape(grid, (2, -1)).T, plot, pose))  # points at most 2 m apart
        if angle is None:
            angle = heading if side == LEFT else heading + math.pi
        self._put(prop, x, y, angle)
        return True

    def _put_building(self, prop: int, station_m: float, sides: tuple[int, ...], plot: Plot) -> None:
        """Place a building on the first of `sides` that has room, as near the road as it fits."""
        for side in sides:
            for gap_m in _BUILDING_GAPS_M:
                if self._put_beside(prop, station_m, side, plot, gap_m):
                    return

    def _is_free(self, outline: shapely.Polygon) -> bool:
        """Whether a plot is clear of the sea, the circuit and the other plots."""
        _, south, _, _ = outline.bounds
        if south < self.shore_y + 1 or shapely.dwithin(self.enclosure, outline, _BARRIER_GAP_M):
            return False
        return not (self._plots and shapely.intersects(outline, self._plots).any())

    def _direction(self, entry_m: float, exit_m: float) -> int:
        """The way that a corner turns, which is also its inner side."""
        curvature = self._track.line["curvature"][self._track.sample_at((entry_m + exit_m) / 2)]
        return LEFT if curvature > 0 else RIGHT

    def _half_width_m(self, station_m: float) -> float:
        return self._track.line["half_width_m"][self._track.sample_at(station_m)]

    def _barrier_offset_m(self, station_m: float, side: int) -> float:
        sample = self._track.line[self._track.sample_at(station_m)]
        margin_m = sample.left_m if side == LEFT else sample.right_m
        return side * (sample.half_width_m + margin_m + 0.5)

    def _find_gantry(self) -> tuple[Pose, float]:
        """The gantry's middle, facing across the road, and its span in metres."""
        left_m = self._barrier_offset_m(_GANTRY_STATION_M, LEFT)
        right_m = self._barrier_offset_m(_GANTRY_STATION_M, RIGHT)
        x, y, heading = self._track.pose_at(_GANTRY_STATION_M, (left_m + right_m) / 2)
        return Pose(x, y, heading + math.pi / 2), left_m - right_m + 0.6

    def _place_barriers(self) -> None:
        """The theme's corner barrier round the outside of each corner, and its plain one elsewhere."""
        line = self._track.line
        plain_pieces = self._barrier_pieces(self.style.barrier)
        corner_pieces = self._barrier_pieces(self.style.corner_barrier)
        turn = np.zeros(len(line))
        for entry_m, exit_m in self._track.corners:
            samples = np.arange(int(entry_m), int(exit_m) + _CORNER_BARRIER_RUN_ON_M) % len(line)
            turn[samples] = self._direction(entry_m, exit_m)
        for middles, steps in self._barrier_sections():
            dx, dy = steps.T
            _, samples = self._nearest_samples.query(middles)
            # The ground is on a ring's left, so one that runs with the traffic is on the road's right.
            with_traffic = dx * line["along_x"][samples] + dy * line["along_y"][samples]
            outside_corner = turn[samples] * with_traffic > 0
            piece = np.arange(len(middles)) % furniture.BARRIER_PIECES
            props = np.where(outside_corner, corner_pieces[piece], plain_pieces[piece])
            self._put_barrier(props, middles, steps)

    def _place_pit_lane(self) -> None:
        if not self._track.has_open_pits:
            return
        lane = self._track.pit_lane
        x, y = lane.points(lane.path_m)[lane.entry].tolist()
        self._put(self.catalogue.add(moved(pit_lane_paint(lane), -x, -y)), x, y, 0.0)
        for team, place in zip(buildings.TEAMS, lane.boxes.reshape(-1, 2).mean(axis=1).tolist(), strict=True):
            garage = self.catalogue.add(buildings.garage(self._rng, self.style.roof, team))
            self._put_beside(garage, lane.road["station_m"][round(place)], lane.side, _GARAGE, gap_m=0.3)

    def _place_start(self) -> None:
        track = self._track
        add = self.catalogue.add
        self._put(add(furniture.start_line(2 * self._half_width_m(0))), *track.pose_at(0))
        paint = buildings.BLUE if track.line["surface"][0] in (Surface.SNOW, Surface.ICE) else buildings.WHITE
        for slot in range(GRID_SLOTS):
            self._put(add(furniture.grid_box(slot, paint)), *track.pose_at(*track.grid_slot(slot)))
        self.gantry = middle, span_m = self._find_gantry()
        self._put(add(furniture.gantry(span_m)), *middle)

    def _place_lanes(self) -> None:
        """Dashes divide a wide paved road in three. Without them nothing near the car would show its speed."""
        track = self._track
        dash = self.catalogue.add(furniture.lane_dash())
        for station_m in range(_GRID_AFTER_M, int(track.length_m) - _GRID_BEFORE_M, _DASH_SPACING_M):
            sample = track.line[track.sample_at(station_m)]
            if sample.surface in PAVED and 2 * sample.half_width_m >= _LANES_FROM_M:
                for side in (RIGHT, LEFT):
                    self._put(dash, *track.pose_at(station_m, side * sample.half_width_m / 3))

    def _place_obstacles(self) -> None:
        for obstacle in self._track.layout.obstacles:
            self._put_obstacle(obstacle)

    def _place_bumps(self) -> None:
        board = self.catalogue.add(furniture.bump_board())
        for bump in self._track.layout.bumps:
            if bump.height_m >= _SIGNED_BUMP_M:
                self._place_jump(bump, board)
            elif bump.height_m <= -_SIGNED_BUMP_M:
                self._put(self.catalogue.add(wear.pit(bump)), bump.x, bump.y, math.radians(bump.angle_deg))

    def _place_jump(self, bump: Bump, board: int) -> None:
        """A board on each side before it, a scuffed crest, and tyre marks where cars land."""
        line = self._track.line
        station_m = line["station_m"][np.hypot(line["x"] - bump.x, line["y"] - bump.y).argmin()]
        for side in (RIGHT, LEFT):
            self._put_beside(board, station_m - bump.length_m / 2, side, _BOARD, gap_m=0.1, angle=0.0)
        crest = wear.crest(self._rng, 2 * self._half_width_m(station_m))
        self._put(self.catalogue.add(crest), *self._track.pose_at(station_m))
        for _ in range(4):
            self._place_tyre_marks(station_m + self._rng.uniform(8, 16))

    def _place_tyre_marks(self, station_m: float) -> None:
        room_m = max(self._half_width_m(station_m) - _MARK_INSET_M, 0)
        shapes, pose = wear.tyre_marks(self._track, self._rng, station_m, self._rng.uniform(-room_m, room_m))
        self._put(self.catalogue.add(shapes), *pose)

    def _place_cones(self) -> None:
        """A short row inside each apex, where a car that cuts the corner will clip them."""
        track = self._track
        for entry_m, exit_m in track.corners:
            inside = self._direction(entry_m, exit_m)
            for along_m, gap_m in _CONES_M:
                station_m = (entry_m + exit_m) / 2 + along_m
                kerb_m = KERB_WIDTH_M * track.line["kerbed"][track.sample_at(station_m)]
                furthest_m = abs(self._barrier_offset_m(station_m, inside)) - _CONE_TO_BARRIER_M
                offset_m = min(self._half_width_m(station_m) + kerb_m + gap_m, furthest_m)
                x, y, _ = track.pose_at(station_m, inside * offset_m)
                if self._is_open_verge(shapely.Point(x, y).buffer(_CONE_ROOM_M, quad_segs=2)):
                    self.cones.append((x, y))

    def _is_open_verge(self, outline: shapely.Polygon) -> bool:
        """Whether some ground is inside the barriers, and clear of every road, obstacle and pit lane."""
        track = self._track
        corners = shapely.get_coordinates(outline.segmentize(2.0))
        distances_m, samples = self._nearest_samples.query(corners)
        on_road = (distances_m < track.line["half_width_m"][samples]).any()
        return not (on_road or shapely.intersects(outline, self._off_limits).any()) and self.enclosure.contains(outline)

    def _place_signs(self) -> None:
        """On the outside of each corner: braking boards, a warning of the turn, then chevrons."""
        track = self._track
        add = self.catalogue.add
        brake_boards = {metres: add(furniture.brake_board(metres)) for metres in _BRAKE_BOARDS_M}
        turn_boards = {turn: add(furniture.turn_board(turn)) for turn in (RIGHT, LEFT)}
        road_arrows = {turn: add(furniture.turn_arrow(turn, (186, 187, 186), 2.2)) for turn in (RIGHT, LEFT)}
        chevrons = add(furniture.chevrons())
        for number, (entry_m, exit_m) in enumerate(track.corners):
            turn = self._direction(entry_m, exit_m)
            outside = -turn
            _, last_exit_m = track.corners[number - 1]
            straight_m = (entry_m - last_exit_m) % track.length_m
            for metres, board in brake_boards.items():
                if straight_m > metres:
                    self._put_beside(board, entry_m - metres, outside, _BOARD, gap_m=0.1, angle=0.0)
            if straight_m > _LEAST_WARNED_STRAIGHT_M:
                station_m = entry_m - _WARNING_M
                pose = track.pose_at(station_m)
                self._put_beside(turn_boards[turn], station_m, outside, _TURN_BOARD, gap_m=0.4, angle=pose.angle)
                off_grid = _GRID_AFTER_M < station_m % track.length_m < track.length_m - _GRID_BEFORE_M
                if off_grid and track.line["surface"][track.sample_at(station_m)] in PAVED:
                    self._put(road_arrows[turn], *pose)
            for station_m in np.arange(entry_m + 6, min(exit_m, entry_m + _CHEVRON_RUN_M), _CHEVRON_SPACING_M).tolist():
                heading = track.pose_at(station_m).angle
                self._put_beside(chevrons, station_m, outside, _CHEVRONS, gap_m=0.4, angle=heading)

    def _place_venue(self) -> None:
        """Pits and stands at the start, and a stand or a crowd at each corner."""
        track = self._track
        rng = self._rng
        catalogue = self.catalogue
        designs = zip(cycle(self.style.stands), self._sponsors[1:], strict=False)
        seating = [catalogue.add(stands.STANDS[kind](rng, sponsor)) for kind, sponsor in designs]
        crowds = [catalogue.add(stands.CROWDS[kind](rng)) for kind in self.style.crowds * 2]
        pits = catalogue.add(buildings.pits(rng, self.style.roof, self._sponsors[0]))
        paddock = catalogue.add(buildings.paddock(rng, self._sponsors))

        infield = LEFT if track.line["curvature"].sum() > 0 else RIGHT
        if not track.has_open_pits:
            self._put_building(pits, _PITS_STATION_M, (infield, -infield), _PITS)
        self._put_building(paddock, _PADDOCK_STATION_M, (infield, -infield), _PADDOCK)
        for number, station_m in enumerate(_STAND_STATIONS_M):
            self._put_building(seating[number % len(seating)], station_m, (-infield,), _STAND)
        if self.style.lined_with_stands:
            for station_m in range(0, int(track.length_m), _STAND_SEARCH_M):
                for side in (LEFT, RIGHT):
                    self._put_building(rng.choice(seating), station_m, (side,), _STAND)
        for number, (entry_m, exit_m) in enumerate(track.corners):
            inside = self._direction(entry_m, exit_m)
            if number % 3 == 1:
                self._put_building(rng.choice(seating), exit_m + 16, (-inside,), _STAND)
            else:
                self._put_building(rng.choice(crowds), rng.uniform(entry_m, exit_m), (inside, -inside), _CROWD)

    def _place_adverts(self) -> None:
        """Hoardings all the way round, and names painted on any verge that is wide enough."""
        track = self._track
        rng = self._rng
        hoardings = cycle([self.catalogue.add(adverts.hoarding(sponsor)) for sponsor in self._sponsors])
        for station_m in range(60, int(track.length_m), _HOARDING_SPACING_M):
            self._put_beside(next(hoardings), station_m, rng.choice((RIGHT, LEFT)), _HOARDING, gap_m=0.7)
        painted = cycle([self.catalogue.add(adverts.painted(each, *_VERGE_ADVERT)) for each in self._sponsors[::-1]])
        for station_m in range(40, int(track.length_m), _VERGE_ADVERT_SPACING_M):
            sample = track.line[track.sample_at(station_m)]
            offset_m = sample.half_width_m + _VERGE_ADVERT_GAP_M + _VERGE_ADVERT[1] / 2
            pose = track.pose_at(station_m, rng.choice((RIGHT, LEFT)) * offset_m)
            outline = shapely.Polygon(_on_plot(_CORNERS, _VERGE_ADVERT, pose))
            if sample.margin in _PAINTABLE and self._is_open_verge(outline.buffer(KERB_WIDTH_M, quad_segs=1)):
                self._put(next(painted), *pose)

    def _place_wear(self) -> None:
        """Braking marks before each corner, and repairs along paved straights."""
        track = self._track
        rng = self._rng
        for entry_m, _ in track.corners:
            for _ in range(3):
                self._place_tyre_marks(entry_m - rng.uniform(0, 30))
        repairs = self.catalogue.add_variants(wear.repair, rng, 4)
        for station_m in range(40, int(track.length_m) - 90, _REPAIR_SPACING_M):
            sample = track.line[track.sample_at(station_m)]
            if sample.surface in PAVED and abs(sample.curvature) < _STRAIGHT_CURVATURE:
                repair = rng.choice(repairs)
                offset_m = rng.uniform(-0.5, 0.5) * sample.half_width_m
                self._put(repair, *track.pose_at(station_m, offset_m))


def _on_plot(points: np.ndarray, plot: Plot, pose: Pose) -> np.ndarray:
    """World points, from ones that run from -1 to 1 along and across a plot whose middle is at a pose."""
    cos, sin = math.cos(pose.angle), math.sin(pose.angle)
    return (points * plot / 2) @ [[cos, sin], [-sin, cos]] + (pose.x, pose.y)
