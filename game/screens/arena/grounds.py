"""How each lot looks: its floor, its wall, what its obstacles are, and what stands round it."""

import math
from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import ClassVar

import numpy as np
import shapely

from game.arena.lot import Lot
from game.art import buildings, stands, yards
from game.art.dressing import Dressing
from game.art.ground import GroundArt
from game.art.scenery import Scenery
from game.art.shapes import Shape, moved
from game.art.sponsors import TOURING
from game.art.textures import Grain
from game.art.themes import STYLES, GroundMaterial, Scatter, Style
from tracks.surfaces import Surface

Solid = Callable[[Random, float, float], list[Shape]]
"""Makes an obstacle's picture from its length and width."""


class _Grounds(Dressing):
    look: ClassVar[Style]
    solids: ClassVar[dict[str, Solid]]
    """What makes each kind of obstacle. A kind that is not listed looks as it does on a circuit."""

    def __init__(self, lot: Lot) -> None:
        super().__init__(lot, self.look)
        pieces = self._barrier_pieces(self.style.barrier)
        for middles, steps in self._barrier_sections():
            self._put_barrier(np.resize(pieces, len(middles)), middles, steps)
        for obstacle in lot.layout.obstacles:
            if solid := self.solids.get(obstacle.kind):
                shapes = solid(self._rng, obstacle.length_m, obstacle.width_m)
                self._place(shapes, obstacle.x, obstacle.y, obstacle.angle_deg)
            else:
                self._put_obstacle(obstacle)
        self._decorate()

    def _decorate(self) -> None:
        """Place all that is only for show."""

    def _place(self, shapes: list[Shape], x: float, y: float, angle_deg: float = 0.0) -> None:
        """Wild scenery keeps clear of each of its shapes."""
        angle = math.radians(angle_deg)
        self._put(self.catalogue.add(shapes), x, y, angle)
        self._taken.append(np.array([(shape.x, shape.y) for shape in moved(shapes, x, y, angle)]))

    def _strew(self, make: Callable[[Random], list[Shape]], count: int, inset_m: float, turn_deg: float = 360) -> None:
        """Marks on the floor, at least `inset_m` from the wall."""
        floor = self.enclosure.buffer(-inset_m)
        west, south, east, north = floor.bounds
        rng = self._rng
        while count:
            x, y = rng.uniform(west, east), rng.uniform(south, north)
            if shapely.contains_xy(floor, x, y):
                self._place(make(rng), x, y, rng.uniform(0, turn_deg))
                count -= 1


class _Pit(_Grounds):
    look = STYLES["stadium"]._replace(
        land=GroundMaterial((96, 94, 94), (112, 108, 104), Grain.ASPHALT, 0.04),
        patches=GroundMaterial((112, 100, 86), (128, 114, 96), Grain.SOIL, 0.04),
        barrier="tyres",
        barrier_paint=buildings.RED,
        surfaces=((Surface.DIRT, GroundMaterial((142, 102, 70), (170, 128, 90), Grain.SOIL, 0.045)),),
    )
    solids: ClassVar = {"block": yards.bus}

    def _decorate(self) -> None:
        rng = self._rng
        self._strew(partial(yards.stain, colour=(52, 34, 24)), 26, 4)
        self._strew(partial(yards.doughnut, colour=(66, 44, 28)), 26, 12)
        red, blue, *_ = TOURING
        for side, facing_deg in ((1, 0), (-1, 180)):
            for end in (-1, 1):
                self._place(stands.canopied(rng, blue), 19 * end, 41.4 * side, facing_deg)
                self._place(stands.canopied(rng, red), 57.5 * end, 29 * side, facing_deg - 36.3 * end * side)
            self._place(stands.among_tents(rng), 73.5 * side, 0, -90 * side)


class _Docks(_Grounds):
    look = STYLES["city"]._replace(
        land=GroundMaterial((92, 95, 100), (108, 110, 114), Grain.ASPHALT, 0.04),
        patches=GroundMaterial((98, 100, 104), (114, 114, 116), Grain.ASPHALT, 0.04),
        scatters=(Scatter("floodlight", 2, 0.3),),
        surfaces=((Surface.TARMAC, GroundMaterial((126, 128, 128), (150, 149, 144), Grain.PAVING, 0.035)),),
        waterfront=False,
        barrier_paint=buildings.YELLOW,
    )
    solids: ClassVar = {"block": yards.container_bay}

    def _decorate(self) -> None:
        rng = self._rng
        _, south, _, north = self.enclosure.bounds
        self.shore_y = south - 1.5
        self._place(yards.sea_wall(400), 0, self.shore_y + 0.3)
        self._place(yards.rails(400), 0, south + 4)
        self._strew(partial(yards.stain, colour=(24, 24, 30)), 30, 4)
        self._strew(lambda _: yards.drain(), 9, 5, turn_deg=0)
        for x in (-48, 44):
            self._place(yards.barge(rng), x, self.shore_y - 6.2)
        for x in range(-96, 97, 32):
            self._place(yards.warehouse(rng), x, north + 9)
        for x in (-88, -75, 75, 88):
            for y in (-8, 19):
                self._place(yards.containers(rng, 24, 10), x, y, 90)


class _Lake(_Grounds):
    look = STYLES["winter"]._replace(
        scatters=(Scatter("snowy_pine", 7, 0.8, 0.1), Scatter("boulder", 4, 0.2), Scatter("drift", 5, 0.3)),
        surfaces=((Surface.ICE, GroundMaterial((84, 128, 162), (122, 164, 190), Grain.SLABS, 0.025)),),
    )
    solids: ClassVar = {"rock": yards.islet, "block": yards.fishing_hut}

    def _decorate(self) -> None:
        self._strew(yards.frost, 36, 4, turn_deg=20)
        self._strew(yards.crack, 14, 11)


_GROUNDS = {"pit": _Pit, "docks": _Docks, "lake": _Lake}


@cache
def _scenery(lot: Lot) -> Scenery:
    return Scenery(lot, _GROUNDS[lot.id](lot))


def ground_art(lot: Lot, px_per_m: float) -> GroundArt:
    return GroundArt(lot, px_per_m, _scenery(lot))
