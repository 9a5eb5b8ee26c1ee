"""What a driver needs to know during a race."""

import math
from functools import lru_cache

import pygame
from pygame import FRect

from game.drawing.outline import TrackMap
from game.drawing.readouts import car_label, clock, ordinal, signed, speed_in
from game.drawing.strategy import draw_strategy, draw_tyres_in_tower
from game.liveries import scheme_of
from game.race.plan import ENDLESS
from game.race.state import RaceState, Score
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.listbox import shortened
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED, TEXT, WARNING, Colour
from tracks.track import GRID_SLOTS, Track

EDGE = 16
"""The gap between the HUD and the window's edge."""
GAPS_FROM_S = 5.0
"""No gaps are shown before this race time. A car can only be timed against the leader once it is past pole position."""
_REV_LIGHTS = 20
_FIRST_RED_REV_LIGHT = 17
_MAP_SIZE = (196, 146)
_SMALL_MAP_SIZE = (112, 84)
_DIAL_WIDTH = 186
_LEAST_FULL_WIDTH = 800
_DIAL_FIELDS = ("speed_ms", "reversing", "gear", "rpm", "damage")
_TYRES_COLUMN = 54
_PIT_MARK_ASIDE = 7
_WORN_SHARE = 0.4  # with no more than this left, the bar of the tyres or the body is red


def draw_hud(
    canvas: Canvas, race: RaceState, score: Score, units: str, rows: int = GRID_SLOTS, pit_key: str = ""
) -> list[FRect]:
    """Draw the four corners of the screen, with so many `rows` of standings. Returns the boxes that they cover."""
    standings = race.standings()
    position = FRect(EDGE, EDGE, 196, 76)
    _draw_position(canvas, position, race, score, standings.index(score) + 1)
    covered = [position]
    if rows and len(standings) > 1:
        covered.append(_draw_tower(canvas, race, standings, score, rows))
    if race.mixed:
        covered.append(_draw_class_place(canvas, covered[-1].move(0, 4).bottomleft, race, score))
    covered += draw_instruments(canvas, race, score, units)
    if race.tyres_matter:
        covered.append(draw_strategy(canvas, covered[-1], race, score, pit_key))
    return covered


def draw_small_hud(canvas: Canvas, race: RaceState, score: Score, units: str, pit_key: str) -> list[FRect]:
    """For a pane of a split screen: the place, the lap, the speed and a small map."""
    position = FRect(EDGE, EDGE, 178, 44)
    canvas.panel(position)
    place = ordinal(race.standings().index(score) + 1).upper()
    canvas.text(place, (position.left + 12, position.centery), 30, ACCENT, TITLE)
    canvas.text(
        f"LAP {_lap_of(race, score)}", (position.right - 12, position.centery), 19, TEXT, TITLE, "midright", fit=80
    )
    speed = FRect(0, 0, 124, 44).move_to(bottomright=(canvas.width - EDGE, canvas.height - EDGE))
    canvas.panel(speed)
    figure = f"{speed_in(race.cars['speed_ms'].item(score.index), units):.0f}"
    canvas.text(figure, (speed.right - 50, speed.centery), 30, TEXT, TITLE, "midright")
    canvas.text(units, (speed.right - 46, speed.centery + 4), 14, MUTED, BOLD)
    minimap = FRect((0, 0), _SMALL_MAP_SIZE).move_to(bottomleft=(EDGE, canvas.height - EDGE))
    _draw_minimap(canvas, minimap, race, [score])
    covered = [position, speed, minimap]
    if race.tyres_matter:
        covered.append(draw_strategy(canvas, speed.move_to(width=_DIAL_WIDTH, right=speed.right), race, score, pit_key))
    return covered


def is_half_width(canvas: Canvas) -> bool:
    """Whether it is a pane of a split screen with another beside it."""
    return canvas.width < _LEAST_FULL_WIDTH


def hints_place(canvas: Canvas) -> Point:
    """The hints go between the map and the dial. Half a screen has no room there, so they go above."""
    return canvas.width / 2, canvas.height - EDGE - (112 if is_half_width(canvas) else 19)


def draw_overview(canvas: Canvas, race: RaceState) -> None:
    """The whole order and a large map, for the quarter of the screen that three players leave."""
    canvas.surface.fill(NIGHT)
    standings = race.standings()
    canvas.text(race.track.name.upper(), (EDGE + 4, EDGE + 40), 32, face=TITLE, fit=canvas.width - 2 * EDGE)
    tower = _draw_tower(canvas, race, standings, standings[0], GRID_SLOTS)
    box = FRect(tower.right + EDGE, tower.top, canvas.width - tower.right - 2 * EDGE, canvas.height - tower.top - EDGE)
    _draw_minimap(canvas, box, race, race.players)


def draw_instruments(canvas: Canvas, race: RaceState, score: Score, units: str) -> list[FRect]:
    """The three corners that are the same in every mode: the times, the map and the dial."""
    right, bottom = canvas.width - EDGE, canvas.height - EDGE
    minimap = FRect((0, 0), _MAP_SIZE).move_to(bottomleft=(EDGE, bottom))
    dial = FRect(0, 0, _DIAL_WIDTH, 128 if race.has_damage else 110).move_to(bottomright=(right, bottom))
    times = _draw_times(canvas, race, score)
    _draw_minimap(canvas, minimap, race, [score])
    _draw_dial(canvas, dial, race, score, units)
    return [times, minimap, dial]


def tower_row(place: int) -> FRect:
    """The box of one line of the standings; 0 is the leader's."""
    return FRect(EDGE + 4, EDGE + 87 + 19 * place, 162, 19)


def _draw_position(canvas: Canvas, box: FRect, race: RaceState, score: Score, place: int) -> None:
    canvas.panel(box)
    number = canvas.text(str(place), (box.left + 13, box.centery), 56, ACCENT, TITLE)
    canvas.text(ordinal(place)[-2:].upper(), (number.right + 1, box.centery - 11), 17, ACCENT, TITLE)
    canvas.text(f"/{len(race.scores)}", (number.right, box.centery + 12), 17, MUTED, TITLE)
    canvas.text("LAP", (box.right - 14, box.top + 21), 12, MUTED, BOLD, "midright")
    canvas.text(_lap_of(race, score), (box.right - 14, box.top + 47), 30, TEXT, TITLE, "midright", fit=64)


def _lap_of(race: RaceState, score: Score) -> str:
    lap = min(len(score.laps) + 1, race.laps)
    return f"{lap}/{race.laps}" if race.laps < ENDLESS else str(lap)


def _draw_class_place(canvas: Canvas, top_left: Point, race: RaceState, score: Score) -> FRect:
    model = race.models[score.index]
    box = FRect(top_left, (170, 24))
    canvas.panel(box, radius=8)
    place = canvas.text(ordinal(race.class_place(score)), (box.left + 10, box.centery), 14, ACCENT, BOLD)
    among = f"of {race.models.count(model)} in class · {car_label(model, race.classes)}"
    among = shortened(canvas, among, 12, MEDIUM, box.right - place.right - 11)
    canvas.text(among, (place.right + 5, box.centery), 12, TEXT, MEDIUM)
    return box


def _places_shown(count: int, own: int, rows: int) -> list[int]:
    """The leader's place, which is 0, and those nearest to `own`, in order."""
    nearest = sorted(range(1, count), key=lambda place: abs(place - own))
    return sorted([0, *nearest][:rows])


def _draw_tower(canvas: Canvas, race: RaceState, standings: list[Score], score: Score, rows: int) -> FRect:
    """The standings, with each car's gap to `score`."""
    places = _places_shown(len(standings), standings.index(score), rows)
    box = tower_row(0).union(tower_row(len(places) - 1)).inflate(8, 10)
    box.width += _TYRES_COLUMN if race.tyres_matter else 0
    canvas.panel(box, radius=8)
    for line, place in enumerate(places):
        row = tower_row(line)
        other = standings[place]
        ink = ACCENT if other is score or other.entrant.is_player else TEXT
        if other is score:
            canvas.panel(row, RAISED, 255, 5)
        canvas.text(str(place + 1), (row.left + 20, row.centery), 12, MUTED, BOLD, "midright")
        canvas.panel(FRect(row.left + 26, row.centery - 6, 4, 12), scheme_of(other.entrant.livery).colour, 255, 2)
        name = shortened(canvas, other.entrant.name, 11, MEDIUM, 76)
        canvas.text(name, (row.left + 36, row.centery), 13, ink, MEDIUM, fit=76)
        canvas.text(gap_text(race, score, other), (row.right - 5, row.centery), 12, MUTED, MEDIUM, "midright")
        if race.tyres_matter:
            draw_tyres_in_tower(canvas, (row.right + 3, row.centery), race, other)
    return box


def gap_text(race: RaceState, score: Score, other: Score) -> str:
    """How far `other` is behind `score`: negative if it is ahead."""
    if other.retired:
        return "out"
    if other is score or race.time_s < GAPS_FROM_S:
        return ""
    if other.time_s is not None:
        return "done" if score.time_s is None else signed(other.time_s - score.time_s, 1)
    distances = race.cars["lap"]["distance_m"]
    behind_m = distances[score.index] - distances[other.index]
    laps = int(behind_m / race.track.length_m)
    if laps:
        noun = "lap" if abs(laps) == 1 else "laps"
        return f"{signed(laps, 0)} {noun}"
    gap_s = abs(race.gaps_s[other.index] - race.gaps_s[score.index])
    return signed(math.copysign(gap_s, behind_m), 1)


def _draw_times(canvas: Canvas, race: RaceState, score: Score) -> FRect:
    lap = race.cars["lap"][score.index]
    finished = score.time_s is not None
    last_lap_s = score.laps[-1][0] if score.laps else None
    this_lap_s = last_lap_s if finished else race.time_s - lap["started_s"]
    rows = {"LAST": clock(last_lap_s), "BEST": clock(score.best_s)}
    if race.laps < ENDLESS:
        rows["RACE"] = clock(score.time_s if finished else race.time_s)
        if (penalty_s := lap["penalty_s"]) and not finished:
            rows["RACE"] += f" +{penalty_s:.1f}"
    box = FRect(canvas.width - EDGE - 186, EDGE, 186, 52 + 20 * len(rows))
    left, right = box.left + 14, box.right - 14
    canvas.panel(box)
    if lap["valid"]:
        canvas.text("TIME", (left, box.top + 25), 12, MUTED, BOLD)
    else:
        canvas.text("CUT", (left, box.top + 25), 12, WARNING, BOLD)
    canvas.text(clock(this_lap_s), (right, box.top + 25), 28, TEXT, TITLE, "midright", fit=118)
    for row, (name, value) in enumerate(rows.items()):
        y = box.top + 54 + 20 * row
        canvas.text(name, (left, y), 12, MUTED, BOLD)
        canvas.text(value, (right, y), 15, TEXT, MEDIUM, "midright")
    return box


def _draw_minimap(canvas: Canvas, box: FRect, race: RaceState, followed: list[Score]) -> None:
    canvas.panel(box)
    track_map = TrackMap(canvas, race.track, box.inflate(-10, -10))
    track_map.draw()
    if race.has_stops:
        at = track_map.place(*_beside_pit_entry(race.venue, _PIT_MARK_ASIDE / track_map.scale))
        canvas.dot(at, 6.5, ACCENT)
        canvas.text("P", at, 11, NIGHT, BOLD, "center")
    across, down = (values.tolist() for values in track_map.place(race.cars["x"], race.cars["y"]))
    own_car_last = sorted(race.scores, key=lambda other: other in followed)
    for other in own_car_last:
        at = across[other.index], down[other.index]
        radius = 5.5 if other in followed else 3.2
        canvas.image(_map_dot(scheme_of(other.entrant.livery).colour, radius, canvas.scale), at)


@lru_cache(maxsize=4)
def _beside_pit_entry(track: Track, aside_m: float) -> Point:
    lane = track.pit_lane
    x, y = lane.points(lane.path_m + aside_m)[lane.mouth].tolist()
    return x, y


@lru_cache(maxsize=64)
def _map_dot(colour: Colour, radius: float, scale: float) -> pygame.Surface:
    """A car's dot on the map, with a dark rim."""
    rim_px = (radius + 1.5) * scale
    middle = math.ceil(rim_px) + 1
    image = pygame.Surface((2 * middle + 1, 2 * middle + 1), pygame.SRCALPHA)
    image.fill((*NIGHT, 0))
    pygame.draw.aacircle(image, NIGHT, (middle, middle), rim_px)
    pygame.draw.aacircle(image, colour, (middle, middle), radius * scale)
    return image


def _draw_dial(canvas: Canvas, box: FRect, race: RaceState, score: Score, units: str) -> None:
    """Speed, gear and revs, and what is left of the tyres and the body."""
    cars, index = race.cars, score.index
    speed_ms, reversing, gear, rpm, damage = (cars[name].item(index) for name in _DIAL_FIELDS)
    left = box.left + 14
    width = box.width - 28
    canvas.panel(box)
    canvas.text(f"{speed_in(speed_ms, units):.0f}", (box.right - 52, box.top + 35), 52, TEXT, TITLE, "midright")
    canvas.text(units, (box.right - 48, box.top + 46), 15, MUTED, BOLD)
    canvas.panel(FRect(left, box.top + 22, 28, 30), RAISED, 255, 6)
    canvas.text("R" if reversing else str(gear + 1), (left + 13, box.top + 37), 21, ACCENT, TITLE, "center")
    top_rpm, _ = race.models[score.index].spec.engine.torque_curve[-1]
    lit = min(math.ceil(_REV_LIGHTS * rpm / top_rpm), _REV_LIGHTS)
    canvas.image(_rev_lights(width, lit, canvas.scale), (left, box.top + 66), "topleft")
    wheels = cars["wheels"]
    worst_tyre = max(*wheels["wear"][index].tolist(), *wheels["damage"][index].tolist())
    shares_left = {"TYRES": 1 - worst_tyre} | ({"BODY": 1 - damage} if race.has_damage else {})
    for row, (name, share_left) in enumerate(shares_left.items()):
        y = box.top + 92 + 18 * row
        colour = TEXT if share_left > _WORN_SHARE else WARNING
        canvas.text(name, (left, y), 11, MUTED, BOLD)
        canvas.bar(FRect(left + 46, y - 2, width - 46, 5), share_left, colour)


@lru_cache(maxsize=2 * _REV_LIGHTS)
def _rev_lights(width: float, lit: int, scale: float) -> pygame.Surface:
    image = pygame.Surface((math.ceil(width * scale), math.ceil(9 * scale)), pygame.SRCALPHA)
    for light in range(_REV_LIGHTS):
        if light >= lit:
            colour = RAISED
        elif light >= _FIRST_RED_REV_LIGHT:
            colour = WARNING
        else:
            colour = ACCENT
        left = round(light * width / _REV_LIGHTS * scale)
        image.fill(colour, (left, 0, max(round((width / _REV_LIGHTS - 2) * scale), 1), image.height))
    return image
