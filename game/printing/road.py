"""A plan of the road for print: its surfaces, barriers, obstacles and bumps."""

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Patch, PathPatch, Polygon
from matplotlib.path import Path
from shapely.geometry.polygon import orient

from game.printing.paper import FAINT_INK, INK, Style
from game.printing.plan import Plan
from tracks.centreline import beside
from tracks.surfaces import Surface
from tracks.track import Track

_FILLS = {
    Surface.TARMAC: ("#d9dbde", ""),
    Surface.DUSTY_TARMAC: ("#dddcd8", ""),
    Surface.KERB: ("#d9dbde", "||"),
    Surface.DIRT: ("#e8d8c4", ""),
    Surface.GRAVEL: ("#f4f2ee", "oo"),
    Surface.ROCK: ("#efe9e4", "xx"),
    Surface.SAND: ("#fdf5dc", "..."),
    Surface.GRASS: ("#f1f7ea", ""),
    Surface.SNOW: ("#e6ebf1", ""),
    Surface.ICE: ("#dcecf6", "//"),
    Surface.DEEP_SNOW: ("#fbfcfe", ".."),
}
"""A colour and a hatching. The hatching tells the loose surfaces apart in grey."""
_HATCH_INK = "#d6cdb0"
_OBSTACLE_NAMES = {"block": "Concrete block", "rock": "Rock", "tyres": "Pile of tyres", "post": "Post"}
_START_STYLE: Style = {"color": INK, "linewidth": 2.5, "dashes": (1, 1), "label": "Start line"}
_BUMP_STYLE: Style = {"facecolor": "#00000018", "edgecolor": "#00000050", "linewidth": 0.4, "label": "Bump"}
_PIT_STYLE = _BUMP_STYLE | {"facecolor": "#ffffffb0", "edgecolor": FAINT_INK, "linestyle": "--", "label": "Pit"}
_BARRIER_WIDTH = 1.8
_BEYOND_VIEW_M, _UNDER_BARRIER_M = 60, 1.0


def draw_road(plan: Plan, track: Track) -> list[Artist]:
    """Returns an entry of the key for each kind of thing in view."""
    plan.add(PathPatch(_path_round(track.enclosure), fill=False, color=FAINT_INK, linewidth=_BARRIER_WIDTH, zorder=1.5))
    # In an SVG, a shape that is clipped to a path is no longer clipped to the plan, so the path must do both.
    ground = plan.add(PathPatch(_path_round(track.enclosure & plan.view), visible=False))
    key: list[Artist] = [Patch(**_surface_style(surface)) for surface in _draw_surfaces(plan, track, ground)]
    key.append(Line2D([], [], color=FAINT_INK, linewidth=_BARRIER_WIDTH, label="Barrier"))

    start_line = beside(track.line[0], np.array([1, -1]) * track.line[0].half_width_m)
    if plan.view.intersects(shapely.LineString(start_line)):
        key.append(plan.line(start_line[:, 0], start_line[:, 1], _START_STYLE))
    for bump in track.layout.bumps:
        style = _BUMP_STYLE if bump.height_m > 0 else _PIT_STYLE
        oval = Ellipse((bump.x, bump.y), bump.length_m, bump.width_m, angle=bump.angle_deg, zorder=1.4, **style)
        if plan.view.intersects(shapely.Polygon(oval.get_verts())):
            plan.add(oval).set_clip_path(ground)
            key.append(Patch(**style))
    for obstacle, corners in zip(track.layout.obstacles, track.obstacles, strict=True):
        if plan.view.intersects(shapely.Polygon(corners)):
            label = _OBSTACLE_NAMES[obstacle.kind]
            key.append(plan.add(Polygon(corners, facecolor=INK, linewidth=0, zorder=3, label=label)))
    return key


def _path_round(area: shapely.Geometry) -> Path:
    """Holes run the other way round from their polygons, so that they stay empty."""
    polygons = [part for part in shapely.get_parts(area) if isinstance(part, shapely.Polygon)]
    rings = shapely.get_rings([orient(polygon) for polygon in polygons])
    return Path.make_compound_path(*(Path(shapely.get_coordinates(ring), closed=True) for ring in rings))


def _draw_surfaces(plan: Plan, track: Track, ground: PathPatch) -> list[Surface]:
    """The margins, the road's edges and then the road, so that one road covers the edges of another that it crosses."""
    line = track.line
    is_near = shapely.contains_xy(plan.view.buffer(_BEYOND_VIEW_M), line["x"], line["y"])
    half_m = line["half_width_m"]
    to_barriers_m = half_m + line["left_m"] + _UNDER_BARRIER_M, half_m + line["right_m"] + _UNDER_BARRIER_M
    for field, (left_m, right_m), zorder in (("margin", to_barriers_m, 1.0), ("surface", (half_m, half_m), 1.2)):
        left, right = beside(line, left_m), beside(line, -right_m)
        surfaces = np.where(is_near, line[field], -1)
        for run in np.split(np.arange(len(line)), np.flatnonzero(np.diff(surfaces)) + 1):
            if not is_near[run[0]]:
                continue
            joined = np.append(run, run[-1] + (1, 2)) % len(line)  # it overlaps the next, or a seam would show
            corners = np.concatenate([left[joined], right[joined][::-1]])
            plan.add(Polygon(corners, zorder=zorder, **_surface_style(surfaces[run[0]]))).set_clip_path(ground)
            for edge in (left, right) if field == "surface" else ():
                plan.line(edge[joined, 0], edge[joined, 1], {"color": FAINT_INK, "linewidth": 1.2, "zorder": 1.1})
    seen = line[shapely.contains_xy(plan.view, line["x"], line["y"])]
    return [Surface(number) for field in ("surface", "margin") for number in np.unique(seen[field])]


def _surface_style(number: int) -> Style:
    colour, hatch = _FILLS[Surface(number)]
    label = Surface(number).name.replace("_", " ").capitalize()
    return {"facecolor": colour, "edgecolor": _HATCH_INK, "linewidth": 0, "hatch": hatch, "label": label}
