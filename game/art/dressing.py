"""The props that have been put in and round a walled place, as against those that grow wild there."""

import cmath
import copy
import math
from collections.abc import Iterator
from random import Random

import numpy as np
import shapely
from scipy.spatial import cKDTree

from assets.records import Array, typed
from game.art import furniture
from game.art.shapes import Catalogue, Placement
from game.art.themes import Style
from tracks.layout import Obstacle
from tracks.rings import perimeter, plane, respace
from tracks.track import Pose, Track


class Dressing:
    """A subclass places props from the `catalogue`, and notes the points that wild scenery must keep clear of."""

    def __init__(self, track: Track, style: Style) -> None:
        self.style = style
        self.catalogue = Catalogue()
        self.enclosure = copy.copy(track.enclosure)  # shapely's prepared shapes cannot be shared between threads
        shapely.prepare(self.enclosure)
        self.shore_y = -math.inf  # the sea lies south of this
        self.gantry: tuple[Pose, float] | None = None  # the middle, facing across the road, and the span in metres
        self.cones: list[tuple[float, float]] = []  # cones can be knocked away, so they are not painted into the tiles
        self._track = track
        self._rng = Random(track.name)
        self._placed: list[tuple[float, float, float, float, int]] = []
        self._taken: list[np.ndarray] = []
        self._stacks: dict[int, list[furniture.TyreStack]] = {}  # tyre stacks, by the prop that they are part of

    def placements(self) -> Array[Placement]:
        return typed(Placement, np.array(self._placed, Placement.dtype))

    def taken(self) -> cKDTree:
        return cKDTree(np.concatenate(self._taken))

    def tyre_stacks(self) -> list[furniture.TyreStack]:
        """The stacks of every tyre wall, in world axes."""
        stacks = []
        for x, y, angle, _, prop in self._placed:
            for stack in self._stacks.get(prop, ()):
                place = complex(x, y) + complex(stack.x, stack.y) * cmath.rect(1, angle)
                stacks.append(stack._replace(x=place.real, y=place.imag))
        return stacks

    def _put(self, prop: int, x: float, y: float, angle: float) -> None:
        self._placed.append((x, y, angle, 1.0, prop))

    def _barrier_pieces(self, kind: str) -> np.ndarray:
        props = []
        for piece in range(furniture.BARRIER_PIECES):
            props.append(self.catalogue.add(furniture.barrier(kind, piece, self.style.barrier_paint)))
            if kind == "tyres":
                self._stacks[props[-1]] = furniture.barrier_stacks(piece, self.style.barrier_paint)
        return np.array(props)

    def _put_obstacle(self, obstacle: Obstacle) -> None:
        prop = self.catalogue.add(furniture.obstacle(obstacle, self._rng, self.style.stone))
        self._stacks[prop] = furniture.obstacle_stacks(obstacle)
        self._put(prop, obstacle.x, obstacle.y, math.radians(obstacle.angle_deg))

    def _barrier_sections(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each closed barrier: the middle of each section, and the step from its start to its end."""
        for ring in self._track.barriers:
            path = ring[:, 0] + 1j * ring[:, 1]
            (starts,) = respace(path, count=math.ceil(perimeter(path) / furniture.SECTION_M))
            joints = plane(np.append(starts, starts[0]))
            yield (joints[1:] + joints[:-1]) / 2, np.diff(joints, axis=0)

    def _put_barrier(self, props: np.ndarray, middles: np.ndarray, steps: np.ndarray) -> None:
        angles = np.arctan2(steps[:, 1], steps[:, 0])
        for prop, (x, y), angle in zip(props.tolist(), middles.tolist(), angles.tolist(), strict=True):
            self._put(prop, x, y, angle)
        self._taken.append(middles)
