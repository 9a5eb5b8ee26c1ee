"""A plan of some ground on a printed page, turned so that a stretch of road fills it, with labels that keep apart."""

import math
from typing import NamedTuple, TypeVar

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from pygame import FRect

from game.drawing.framing import SCALE_LENGTHS_M
from game.drawing.labels import LabelPlacer
from game.printing import paper
from game.printing.paper import INK, MARGIN_IN, POINTS_PER_IN, RULE, WIDTH_IN

A = TypeVar("A", bound=Artist)

# A plan's size, in points.
_LARGEST, _LEAST_HEIGHT = np.array([(WIDTH_IN - 2 * MARGIN_IN) * POINTS_PER_IN, 320]), 170
_LABEL_ROOM = np.array([8, 20])  # at each side, and above and below

_TURNS_DEG = range(-180, 180, 5)
_NORTH_UP_WORTH, _LEFT_TO_RIGHT_WORTH = 0.25, 0.2
"""A frame's merit rises by these shares for having north up, and for driving from left to right."""
_FINE_ZORDER, _LABEL_ZORDER = 4.5, 8


class Frame(NamedTuple):
    """How a plan lies on the ground."""

    turn_deg: int
    points_per_m: float
    box: FRect  # the plan, in points from its bottom left corner
    to_points: Affine2D  # from the track's metres

    @property
    def height_in(self) -> float:
        return self.box.height / POINTS_PER_IN


def frame_round(road: np.ndarray, room_m: float) -> Frame:
    """The frame that has the largest share of road, among those that hold all its points with `room_m` round them."""

    def merit(frame: Frame) -> float:
        (start_x, _), (end_x, _) = frame.to_points.transform(road[[0, -1]])
        worth = 1 + _NORTH_UP_WORTH * (frame.turn_deg == 0) + _LEFT_TO_RIGHT_WORTH * (end_x - start_x) / frame.box.width
        return float(worth * frame.points_per_m**2 / frame.box.height)

    return max((_turned_frame(road, room_m, turn_deg) for turn_deg in _TURNS_DEG), key=merit)


def _turned_frame(road: np.ndarray, room_m: float, turn_deg: int) -> Frame:
    turn = Affine2D().rotate_deg(turn_deg)
    turned = turn.transform(road)
    low_m, high_m = turned.min(axis=0) - room_m, turned.max(axis=0) + room_m
    points_per_m = float(((_LARGEST - 2 * _LABEL_ROOM) / (high_m - low_m)).min())
    height = max(points_per_m * (high_m - low_m)[1] + 2 * _LABEL_ROOM[1], _LEAST_HEIGHT)
    box = FRect(0, 0, _LARGEST[0], height)
    to_points = turn.translate(*-(low_m + high_m) / 2).scale(points_per_m).translate(*box.center)
    return Frame(turn_deg, points_per_m, box, to_points)


class Plan:
    """A plan on a page. Whatever is added to the plan is given in the track's metres."""

    def __init__(self, page: Figure, foot_in: float, frame: Frame) -> None:
        self._frame = frame
        box = frame.box
        self.axes = paper.add_axes(page, foot_in, frame.height_in)
        self.axes.set(xlim=(0, box.width), ylim=(0, box.height), xticks=[], yticks=[])
        self.axes.spines[:].set(visible=True, color=RULE, zorder=_LABEL_ZORDER)
        corners = [box.topleft, box.topright, box.bottomright, box.bottomleft]
        self.view = shapely.Polygon(frame.to_points.inverted().transform(corners))
        """The ground that the plan shows."""
        self._placer = LabelPlacer()

    def add(self, artist: A) -> A:
        artist.set_transform(self._frame.to_points + self.axes.transData)
        self.axes.add_artist(artist)
        return artist

    def line(self, x: np.ndarray, y: np.ndarray, style: paper.Style) -> Line2D:
        return self.add(Line2D(x, y, **style))

    def shows(self, place: np.ndarray) -> bool:
        return bool(self.view.contains(shapely.Point(place)))

    def begin_labels(self, road: np.ndarray, half_width_m: float) -> None:
        """Draw the scale. From now on, labels keep off it and off the road round these points."""
        reach = half_width_m * self._frame.points_per_m
        centres = self._frame.to_points.transform(road)
        on_the_road = [FRect(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in centres.tolist()]
        self._placer.begin(self._frame.box, [self._draw_scale(centres), *on_the_road])

    def label(self, text: str, at: np.ndarray, towards: float, away_m: float, style: paper.Style) -> None:
        """Name a place, from about `away_m` off in the direction `towards`. A label that finds no room is left out."""
        label = self.axes.text(0, 0, text, style, ha="center", va="center_baseline", zorder=_LABEL_ZORDER)
        width, height = paper.size_in_points(label)
        x, y = self._frame.to_points.transform(at).tolist()
        towards += math.radians(self._frame.turn_deg)
        side = math.cos(towards), math.sin(towards)
        box = self._placer.place((x, y), (x, y), (width + 3, height + 3), side, away_m * self._frame.points_per_m + 3)
        if not box:
            label.remove()
            return
        label.set(position=box.center, bbox={"facecolor": "white", "linewidth": 0, "boxstyle": "round,pad=0.18"})
        self.axes.plot([x, box.centerx], [y, box.centery], color=label.get_color(), linewidth=0.35, zorder=_FINE_ZORDER)

    def _draw_scale(self, avoided: np.ndarray) -> FRect:
        """A bar and an arrow to the north, in the corner that is furthest from some points. Returns their box."""
        frame = self._frame
        metres = max(length for length in SCALE_LENGTHS_M if length * frame.points_per_m <= POINTS_PER_IN)
        length = metres * frame.points_per_m
        inset = frame.box.inflate(-8, -8)
        corners = ("topleft", "topright", "bottomleft", "bottomright")
        boxes = [FRect(0, 0, length + 46, 30).move_to(**{corner: getattr(inset, corner)}) for corner in corners]
        box = max(boxes, key=lambda each: np.linalg.norm(avoided - each.center, axis=1).min())
        self.axes.fill_between([box.left, box.right], box.top, box.bottom, color="white", zorder=_LABEL_ZORDER)
        on_top: paper.Style = {"color": INK, "zorder": _LABEL_ZORDER + 1}
        left, middle = box.left + 6, box.centery
        self.axes.plot([left, left + length], [middle - 5] * 2, linewidth=0.9, marker="|", **on_top)
        self.axes.text(left + length / 2, middle, f"{metres} m", on_top, ha="center")
        north = Affine2D().rotate_deg(frame.turn_deg).transform((0, 1))
        centre = np.array([box.right - 17, middle])
        self.axes.arrow(*centre - 10 * north, *9 * north, width=0.3, head_width=3.5, linewidth=0.3, **on_top)
        x, y = centre + 10 * north
        self.axes.text(x, y, "N", on_top, ha="center", va="center_baseline", size=7)
        return box
