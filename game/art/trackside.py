"""Where everything that belongs to the circuit stands: barriers, markings, signs, stands and pits."""

import math
from collections.abc import Callable
from random import Random

import numpy as np
import shapely
from scipy.spatial import cKDTree

from game.art import buildings, furniture, wear
from game.art.shapes import PLACEMENT, Catalogue, Shape
from game.art.themes import Style
from tracks.surfaces import PAVED
from tracks.track import GRID_SLOTS, Pose, Track

_GANTRY_STATION_M = 5.0
_SHORE_GAP_M = 7.0
_SIGNED_BUMP_M = 0.5


class Trackside:
    """`placements` of props in a catalogue, and the `taken` points that wild scenery keeps clear of."""

    def __init__(self, track: Track, style: Style, catalogue: Catalogue) -> None:
        self._track, self._catalogue = track, catalogue
        self._rng = Random(track.name)
        self._rows: list[tuple[float, float, float, float, int]] = []
        self._taken: list[np.ndarray] = []
        self._plots: list[shapely.Polygon] = []
        shapely.prepare(track.enclosure)
        self.shore_y = track.enclosure.bounds[1] - _SHORE_GAP_M if style.waterfront else -math.inf
        self._fence(style)
        self.gantry, self.gantry_span_m = self._start()
        for solid in track.layout.obstacles:
            shapes = furniture.obstacle(solid, self._rng, style.stone)
            self._put(catalogue.add(shapes), solid.x, solid.y, math.radians(solid.angle_deg))
        self._bumps()
        self._signs()
        self._venue(style)
        self._wear()
        self.placements = np.array(self._rows, PLACEMENT)
        self.taken = cKDTree(np.concatenate(self._taken))

    def _put(self, prop: int, x: float, y: float, angle: float) -> None:
        self._rows.append((x, y, angle, 1.0, prop))

    def _fence(self, style: Style) -> None:
        line = self._track.line
        nearest = cKDTree(np.column_stack([line["x"], line["y"]]))
        plain, corner = (
            np.array([self._catalogue.add(furniture.barrier(kind, number, style.blocks)) for number in range(4)])
            for kind in (style.barrier, style.corner_barrier)
        )
        turn = np.zeros(len(line))
        for entry, leave in self._track.corners:
            samples = np.arange(int(entry), int(leave) + 14) % len(line)
            turn[samples] = self._direction(entry, leave)
        for ring in self._track.barriers:
            closed = np.vstack([ring, ring[:1]])
            along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(closed, axis=0).T))])
            cuts = np.linspace(0, along[-1], math.ceil(along[-1] / furniture.SECTION_M) + 1)
            ends = np.column_stack([np.interp(cuts, along, axis) for axis in closed.T])
            middles, (dx, dy) = (ends[1:] + ends[:-1]) / 2, np.diff(ends, axis=0).T
            index = nearest.query(middles)[1]
            # The ground is on a ring's left, so one that runs with the traffic is on the road's right.
            outside = turn[index] * (dx * line["along_x"][index] + dy * line["along_y"][index]) > 0
            number = np.arange(len(middles)) % 4
            props = np.where(outside, corner[number], plain[number])
            for (x, y), angle, prop in zip(middles.tolist(), np.arctan2(dy, dx).tolist(), props.tolist(), strict=True):
                self._put(prop, x, y, angle)
            self._taken.append(middles)

    def _direction(self, entry: float, leave: float) -> int:
        return 1 if self._track.line["curvature"][self._track.sample_at((entry + leave) / 2)] > 0 else -1

    def _barrier_offset(self, station_m: float, side: int) -> float:
        sample = self._track.line[self._track.sample_at(station_m)]
        return side * (sample.half_width_m + (sample.left_m if side > 0 else sample.right_m) + 0.5)

    def _start(self) -> tuple[Pose, float]:
        track, add = self._track, self._catalogue.add
        self._put(add(furniture.start_line(2 * track.line[0].half_width_m)), *track.pose_at(0))
        for slot in range(GRID_SLOTS):
            self._put(add(furniture.grid_box(slot)), *track.pose_at(*track.grid_slot(slot)))
        left, right = (self._barrier_offset(_GANTRY_STATION_M, side) for side in (1, -1))
        x, y, angle = track.pose_at(_GANTRY_STATION_M, (left + right) / 2)
        pose, span = Pose(x, y, angle + math.pi / 2), left - right + 0.6
        self._put(add(furniture.gantry(span)), *pose)
        return pose, span

    def _beside(
        self,
        prop: int,
        station_m: float,
        side: int,
        size: tuple[float, float],
        gap_m: float,
        angle: float | None = None,
    ) -> bool:
        """Place a prop behind the barrier, facing the road unless given an angle, if there is room."""
        length, depth = size
        offset = self._barrier_offset(station_m, side) + side * (0.6 + gap_m + depth / 2)
        x, y, heading = self._track.pose_at(station_m, offset)
        cos, sin = math.cos(heading), math.sin(heading)
        frame = np.array([[cos, sin], [-sin, cos]]) * [[length / 2], [depth / 2]]
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ frame + (x, y)
        plot = shapely.Polygon(corners)
        if corners[:, 1].min() < self.shore_y + 1 or shapely.dwithin(self._track.enclosure, plot, 0.6):
            return False
        if self._plots and shapely.intersects(plot, self._plots).any():
            return False
        self._plots.append(plot)
        grid = np.meshgrid(np.linspace(-1, 1, int(length / 2) + 2), np.linspace(-1, 1, int(depth / 2) + 2))
        self._taken.append(np.reshape(grid, (2, -1)).T @ frame + (x, y))
        self._put(prop, x, y, heading + (0 if side > 0 else math.pi) if angle is None else angle)
        return True

    def _bumps(self) -> None:
        track, add = self._track, self._catalogue.add
        line, board = track.line, add(furniture.bump_board())
        for bump in track.layout.bumps:
            if bump.height_m >= _SIGNED_BUMP_M:
                station = line["station_m"][np.hypot(line["x"] - bump.x, line["y"] - bump.y).argmin()]
                for side in (-1, 1):
                    self._beside(board, station - bump.length_m / 2, side, (4.2, 4.2), 0.1, 0.0)
                width = 2 * line["half_width_m"][track.sample_at(station)]
                self._put(add(list(wear.crest(self._rng, width))), *track.pose_at(station))
                for _ in range(4):
                    self._mark(station + self._rng.uniform(8, 16))
            elif bump.height_m <= -_SIGNED_BUMP_M:
                self._put(add(wear.pit(bump)), bump.x, bump.y, math.radians(bump.angle_deg))

    def _mark(self, station_m: float) -> None:
        room = max(self._track.line["half_width_m"][self._track.sample_at(station_m)] - 2.6, 0)
        shapes, pose = wear.tyre_marks(self._track, self._rng, station_m, self._rng.uniform(-room, room))
        self._put(self._catalogue.add(shapes), *pose)

    def _wear(self) -> None:
        track, rng = self._track, self._rng
        for entry, _ in track.corners:
            for _ in range(3):
                self._mark(entry - rng.uniform(0, 30))
        repairs = [self._catalogue.add(wear.repair(rng)) for _ in range(4)]
        for station in range(40, int(track.length_m) - 90, 70):
            sample = track.line[track.sample_at(station)]
            if sample.surface in PAVED and abs(sample.curvature) < 0.01:
                self._put(rng.choice(repairs), *track.pose_at(station, rng.uniform(-0.5, 0.5) * sample.half_width_m))

    def _signs(self) -> None:
        track, add = self._track, self._catalogue.add
        boards = {metres: add(furniture.brake_board(metres)) for metres in (50, 100)}
        warnings = {side: add(furniture.turn_board(side)) for side in (-1, 1)}
        arrows = {side: add(furniture.turn_arrow(side, (186, 187, 186), 2.2)) for side in (-1, 1)}
        chevrons = add(furniture.chevrons())
        for number, (entry, leave) in enumerate(track.corners):
            side = self._direction(entry, leave)
            straight = (entry - track.corners[number - 1][1]) % track.length_m
            for metres, board in boards.items():
                if straight > metres:
                    self._beside(board, entry - metres, -side, (4.2, 4.2), 0.1, 0.0)
            if straight > 20:
                warning = entry - 18
                self._beside(warnings[side], warning, -side, (3.2, 2.7), 0.4, track.pose_at(warning).angle)
                off_grid = 15 < warning % track.length_m < track.length_m - 70
                if off_grid and track.line["surface"][track.sample_at(warning)] in PAVED:
                    self._put(arrows[side], *track.pose_at(warning))
            for station in np.arange(entry + 6, min(leave, entry + 60), 9.0).tolist():
                self._beside(chevrons, station, -side, (3.6, 1.5), 0.4, track.pose_at(station).angle)

    def _venue(self, style: Style) -> None:
        track, rng = self._track, self._rng

        def variants(make: Callable[[Random], list[Shape]], count: int) -> list[int]:
            return [self._catalogue.add(make(rng)) for _ in range(count)]

        def near(prop: int, station_m: float, sides: tuple[int, ...], size: tuple[float, float]) -> None:
            for side in sides:
                if any(self._beside(prop, station_m, side, size, gap_m) for gap_m in (0.8, 2.5, 5.0)):
                    return

        infield = 1 if track.line["curvature"].sum() > 0 else -1
        stands, groups, hoardings = (
            [self._catalogue.add(buildings.stand(rng, seats)) for seats in (buildings.RED, buildings.BLUE)],
            variants(buildings.spectators, 3),
            variants(buildings.hoarding, 6),
        )
        near(self._catalogue.add(buildings.pits(rng, style.roof)), -20, (infield, -infield), (44, 18))
        near(variants(buildings.paddock, 1)[0], 24, (infield, -infield), (30, 16))
        for number, station in enumerate((-17, 26, -57)):
            near(stands[number % 2], station, (-infield,), (37, 12))
        for number, (entry, leave) in enumerate(track.corners):
            side = self._direction(entry, leave)
            if number % 3 == 1:
                near(rng.choice(stands), leave + 16, (-side,), (37, 12))
            else:
                near(rng.choice(groups), rng.uniform(entry, leave), (side, -side), (18, 8))
        for station in range(60, int(track.length_m), 55):
            self._beside(rng.choice(hoardings), station, rng.choice((-1, 1)), (11, 2.2), 0.7)
