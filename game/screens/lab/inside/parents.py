"""The article's first figure: who survives, who breeds, and what one child has from each parent."""

import numpy as np
import pygame
from msgspec import structs
from pygame import FRect

from ai.search.census import Census, CensusMember
from ai.search.classic import child_of, survivors_of
from ai.search.method import BirthRecord
from ai.waypoints.genome import CENTRE, SIZE, SPEED, Genome
from assets.wording import amount
from game.drawing.ghosts import family_colour
from game.drawing.legend import AIM_PINK, WAYPOINT_BLUE
from game.drawing.readouts import ordinal, speed_in
from game.screens.lab.inside.sheet import NOTES, RAIL, STRIP, Map, Sheet, draw_caption, draw_cross, draw_notes, fill
from game.widgets.canvas import BOLD, Canvas, Point
from game.widgets.palette import ACCENT, GOOD, LOSS, MUTED, NIGHT, PANEL, TEXT, Colour, mix
from tracks.track import Track

PARENT_COLOURS = (ACCENT, WAYPOINT_BLUE)
MUTATION_COLOUR = AIM_PINK
_ABOUT_ROWS = "In the rows below, each car has its family's colour."
_MOST_THREADS = 200
_LETTERS_DOWN = {"A": 0.16, "B": 0.46}  # how far down its thread each letter is, so that the two do not overlap
_MOST_LABELLED_MUTATIONS = 4  # the largest; those beside one are much like it
_BEFORE_TOP, _NOW_TOP, _ROW_HEIGHT = STRIP.top + 26, STRIP.top + 108, 20


class ParentsSheet(Sheet):
    def __init__(self, track: Track, units: str, census: Census, genomes: list[Genome], rank: int | None) -> None:
        """Without a `rank`, the best child is picked."""
        super().__init__(track, units)
        self._census = census
        self._genomes = genomes
        self.count = len(census.members)
        children = [rank for rank, member in enumerate(census.members) if member.birth]
        self.picked = next(iter(children), 0) if rank is None else rank
        self._refusals = [rank for rank, each in enumerate(census.members) if each.birth and each.birth.refused]
        to_refusal = [("Enter", "Next refused crossover")] if self._refusals else []
        self.hints = (("Left / Right", "Pick a car"), *to_refusal, ("Up / Down", "Move"))

    def press(self) -> None:
        self.picked = min(self._refusals, key=lambda rank: (rank - self.picked - 1) % self.count, default=self.picked)

    def draw(self, canvas: Canvas) -> None:
        member = self._census.members[self.picked]
        self._draw_rows(canvas, member)
        self._draw_genome(canvas, member)
        paragraphs = [_result(member, self.track), *self._origin(member), _ABOUT_ROWS]
        bottom = draw_notes(canvas, f"Car {self.picked + 1} of {self.count}", paragraphs)
        birth = member.birth
        if birth and birth.second is not None:
            box = FRect(NOTES.left + 14, bottom, NOTES.width - 28, min(NOTES.bottom - 14 - bottom, 220))
            _draw_join(canvas, box, self._genomes[birth.first], self._genomes[birth.second], birth)

    def _origin(self, member: CensusMember) -> list[str]:
        birth = member.birth
        if member.index < self._census.survivors:
            return [
                f"It came {ordinal(member.index + 1)} in the generation before, and survives unchanged.",
                "Ancestry, at the top, shows how it was born.",
            ]
        if not birth:
            how = "drawn at random" if self._census.settings.from_random else "a variation on the first driver's"
            return [f"It has no parents, and founds a family. Its waypoints are {how}."]
        first = f"parent A, who came {ordinal(birth.first + 1)}"
        if birth.second is None or birth.point is None:
            made = f"It is a copy of {first}."
        else:
            inherited = "Waypoint 1 is" if birth.point == 1 else f"Waypoints 1 to {birth.point} are"
            made = f"{inherited} from {first}, and the rest are from B, who came "
            made += f"{ordinal(birth.second + 1)}."
        paragraphs = [f"{made} Then {len(birth.mutations) or 'none'} of them mutated."]
        if birth.refused:
            paragraphs.append(f"A crossover at waypoint {birth.refused[0] + 1} was drawn first, and refused.")
        return paragraphs

    def _draw_genome(self, canvas: Canvas, member: CensusMember) -> None:
        waypoints = self._genomes[member.index].waypoints
        birth = member.birth
        chart = Map(canvas, self.track)
        colours = [family_colour(member.family)] * len(waypoints)
        key = [(colours[0], "Its waypoints")]
        if birth:
            point = len(waypoints) if birth.point is None else birth.point
            colours = [PARENT_COLOURS[waypoint >= point] for waypoint in range(len(waypoints))]
            key = [*zip(PARENT_COLOURS, ("From parent A", "From parent B"), strict=True), (MUTATION_COLOUR, "Mutated")]
        centres = [chart.at(waypoint) for waypoint in waypoints]
        for waypoint, colour in enumerate(colours):
            _draw_rectangle(canvas, centres[waypoint], waypoints[waypoint, SIZE] * chart.scale, colour)
        for waypoint, colour in enumerate(colours):
            canvas.line([centres[waypoint - 1], centres[waypoint]], colour, 2)
            canvas.dot(centres[waypoint], 2.6, colour)
        if birth:
            self._mark_birth(canvas, chart, birth, waypoints)
        if member.ending == "crashed":
            draw_cross(canvas, chart.at_station(member.distance_m), TEXT, 6)
            chart.label("Crashed", chart.at_station(member.distance_m), TEXT, filled=False)
        chart.key(key, "Each box is a waypoint: the car aims at its centre until it is inside")

    def _mark_birth(self, canvas: Canvas, chart: Map, birth: BirthRecord, waypoints: np.ndarray) -> None:
        if birth.point is not None:
            join = chart.at(waypoints[birth.point - 1 : birth.point + 1, CENTRE].mean(axis=0))
            canvas.dot(join, 7, TEXT)
            canvas.dot(join, 4, NIGHT)
            chart.label("Crossover", join, TEXT)
        for point in birth.refused[:1]:
            draw_cross(canvas, chart.at(waypoints[point]), LOSS, 6)
            chart.label("Refused here", chart.at(waypoints[point]), LOSS)
        inherited = child_of(self._genomes, structs.replace(birth, mutations=())).waypoints
        mutated = [waypoint for waypoint, _ in birth.mutations]
        for waypoint in mutated:
            at = chart.at(waypoints[waypoint])
            _draw_rectangle(canvas, at, waypoints[waypoint, SIZE] * chart.scale, MUTATION_COLOUR, 1)
            canvas.dot(at, 4.5, MUTATION_COLOUR)
        changes = np.abs(waypoints - inherited).sum(axis=1)
        for waypoint in sorted(mutated, key=lambda waypoint: -changes[waypoint])[:_MOST_LABELLED_MUTATIONS]:
            text = _mutation(inherited[waypoint], waypoints[waypoint], self.units)
            chart.label(text, chart.at(waypoints[waypoint]), MUTATION_COLOUR)

    def _draw_rows(self, canvas: Canvas, picked: CensusMember) -> None:
        census = self._census
        if census.families_before:
            self._draw_threads(canvas, picked)
            self._draw_row(canvas, census.generation - 1, _BEFORE_TOP, list(census.families_before), census.survivors)
            _draw_halves(canvas, self.across(census.survivors - 0.5), _BEFORE_TOP - 11, "Survived", "Replaced")
        surviving = survivors_of(self.count, census.settings.elite) if census.settings.method == "classic" else 1
        self._draw_row(canvas, census.generation, _NOW_TOP, [member.family for member in census.members], surviving)
        _draw_halves(canvas, self.across(surviving - 0.5), STRIP.bottom - 13, "Will survive", "Will be replaced")
        for rank in self._refusals:
            draw_cross(canvas, (self.across(rank), _NOW_TOP - 6), LOSS, 2.5)
        if self._refusals:
            draw_cross(canvas, (STRIP.left + 20, STRIP.centery - 3), LOSS, 2.5)
            canvas.text("A refused point", (STRIP.left + 30, STRIP.centery - 3), 12, MUTED)
        cell = self.cell(self.picked, _NOW_TOP, _ROW_HEIGHT)
        fill(canvas, cell.inflate(5, 7), TEXT)
        fill(canvas, cell, family_colour(picked.family))

    def _draw_row(self, canvas: Canvas, generation: int, top: float, families: list[int], survivors: int) -> None:
        draw_caption(canvas, f"Generation {generation:,}", (STRIP.left + 16, top + 3))
        canvas.text("Fittest first", (STRIP.left + 16, top + 17), 12, MUTED)
        for rank, family in enumerate(families):
            colour = family_colour(family)
            fill(canvas, self.cell(rank, top, _ROW_HEIGHT), colour if rank < survivors else mix(colour, PANEL, 0.62))

    def _draw_threads(self, canvas: Canvas, picked: CensusMember) -> None:
        """Draw a thread from each child up to its parents."""

        def thread(rank: int, before: int, colour: Colour, width: float = 1) -> None:
            ends = (self.across(before), _BEFORE_TOP + _ROW_HEIGHT + 1), (self.across(rank), _NOW_TOP - 2)
            canvas.line(ends, colour, width)

        census = self._census
        for rank, member in list(enumerate(census.members))[:: self.count // _MOST_THREADS + 1]:
            if member.birth:
                thread(rank, member.birth.main_parent(census.waypoints), mix(family_colour(member.family), PANEL, 0.72))
        if not picked.birth:
            thread(self.picked, picked.index, TEXT, 2)
            return
        parents = zip("AB", (picked.birth.first, picked.birth.second), PARENT_COLOURS, strict=True)
        for letter, parent, colour in parents:
            if parent is not None:
                thread(self.picked, parent, colour, 2.4)
                down = _LETTERS_DOWN[letter]
                x = self.across(parent + down * (self.picked - parent))
                _draw_letter(canvas, (x, _NOW_TOP * down + (_BEFORE_TOP + _ROW_HEIGHT) * (1 - down)), letter, colour)


def _draw_halves(canvas: Canvas, divide: float, y: float, stays: str, goes: str) -> None:
    canvas.line([(divide, y - 7), (divide, y + 7)], MUTED)
    draw_caption(canvas, stays, (divide - 8, y), "midright")
    draw_caption(canvas, goes, (min(divide + 8, RAIL.right - 90), y))


def _draw_letter(canvas: Canvas, at: Point, letter: str, colour: Colour) -> None:
    canvas.dot(at, 8 if len(letter) == 1 else 11, colour)
    canvas.text(letter, at, 11, NIGHT, BOLD, "center")


def _draw_rectangle(canvas: Canvas, centre: Point, size: np.ndarray, colour: Colour, strength: float = 0.4) -> None:
    box = FRect((0, 0), (size * canvas.scale).tolist()).move_to(center=canvas.pixels(centre))
    pygame.draw.rect(canvas.surface, mix(colour, PANEL, 1 - strength), box, max(round(canvas.scale), 1))


def _draw_join(canvas: Canvas, box: FRect, first: Genome, second: Genome, birth: BirthRecord) -> None:
    """The four waypoints that the article's check looks at: at a refused point, or else at the one that was taken."""
    point = birth.refused[0] if birth.refused else birth.point or 1
    waypoints = [(point + step) % len(first) for step in (-2, -1, 0, 1)]
    places = np.concatenate([first.waypoints[waypoints[:2], CENTRE], second.waypoints[waypoints[2:], CENTRE]]) @ (1, 1j)
    places = (places - places[0]) / np.exp(1j * np.angle(places[-1] - places[0]))  # turned to run from left to right
    places -= complex(places.real.min() + places.real.max(), places.imag.min() + places.imag.max()) / 2
    scale = min((box.width - 70) / max(np.ptp(places.real), 1), (box.height - 110) / max(np.ptp(places.imag), 1))
    points = [(box.centerx + scale * each.real, box.centery - 10 - scale * each.imag) for each in places.tolist()]
    canvas.panel(box, NIGHT, 255, 8)
    draw_caption(canvas, "The check against doubling back", (box.left + 12, box.top + 16))
    for row, (which, nearer, further) in enumerate(((2, 1, 0), (3, 2, 1))):
        near_m, far_m = abs(places[which] - places[nearer]), abs(places[which] - places[further])
        one, near, far = (waypoints[place] + 1 for place in (which, nearer, further))
        test = f"Is {one} nearer to {near} ({near_m:.1f} m) than to {far} ({far_m:.1f} m)?"
        y = box.bottom - 36 + 20 * row
        canvas.text(test, (box.left + 12, y), 13)
        answer, ink = ("Yes", GOOD) if near_m < far_m else ("No", LOSS)
        canvas.text(answer, (box.right - 12, y), 13, ink, BOLD, "midright")
    for leg, colour in enumerate((PARENT_COLOURS[0], LOSS if birth.refused else TEXT, PARENT_COLOURS[1])):
        canvas.line(points[leg : leg + 2], colour, 2)
    for place, (at, waypoint) in enumerate(zip(points, waypoints, strict=True)):
        _draw_letter(canvas, at, f"{waypoint + 1:2}", PARENT_COLOURS[place // 2])


def _result(member: CensusMember, track: Track) -> str:
    if member.ending == "finished":
        return f"Its mean lap was {member.lap_s:.2f} s." if member.lap_s else "It finished, but cut the track."
    laps, into_m = divmod(max(member.distance_m, 0), track.length_m)
    lap = f"timed lap {laps:.0f}" if laps else "the untimed opening lap"
    what = "crashed out" if member.ending == "crashed" else "was stopped for being too slow"
    return f"It {what}, {into_m:,.0f} m into {lap}."


def _mutation(before: np.ndarray, after: np.ndarray, units: str) -> str:
    changes = []
    if moved_m := np.hypot(*(after[CENTRE] - before[CENTRE])):
        changes.append(f"moved {amount(moved_m, 1, ' m')}")
    if (after[SIZE] != before[SIZE]).any():
        changes.append("box grew" if after[SIZE].prod() > before[SIZE].prod() else "box shrank")
    if faster_ms := float(after[SPEED] - before[SPEED]):
        speed = amount(speed_in(faster_ms, units), 1, f" {units}")
        changes.append(f"{speed} {'faster' if faster_ms > 0 else 'slower'}")
    return ", ".join(changes).capitalize()
