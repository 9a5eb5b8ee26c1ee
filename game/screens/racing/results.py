"""The result of a race. Any car that is still on the track fills in as it finishes."""

from collections.abc import Callable, Iterator

from pygame import FRect

from assets.wording import counted
from game.drawing.coach import VERDICT_WIDTH, draw_verdict
from game.drawing.helmets import draw_helmet
from game.drawing.readouts import car_label, clock, ordinal
from game.drawing.standings import draw_driver, draw_star
from game.drawing.strategy import CHIP_WIDTH, draw_chip
from game.drawing.traits import draw_traits
from game.race.day import Day
from game.race.laps.coach import Loss
from game.race.plan import Entrant
from game.race.points import points_for
from game.race.session import Session
from game.race.state import Score
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.racing.finish import headline_of
from game.screens.racing.prompts import lab_prompt
from game.widgets.buttons import Action
from game.widgets.canvas import BODY, BOLD, MEDIUM, TITLE, Canvas
from game.widgets.listbox import shortened
from game.widgets.menu import GAP, Menu, shared_width
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED, TEXT

SUMMARY = FRect(40, 124, VERDICT_WIDTH, 470)
TABLE = FRect(SUMMARY.right + GAP, SUMMARY.top, 1240 - SUMMARY.right - GAP, SUMMARY.height)
COLUMNS = {"GRID": 540, "BEST LAP": 628, "PENALTY": 704, "TIME": 790, "GAP": 868}
"""The right edge of each, from the table's left."""
BRED_X, CLASS_X = 236, 388
PODIUM_HEIGHT = 196


class ResultsScreen(MenuOverPlay):
    """`advance` keeps the race going behind it. `ways_out` begin with the way back, if there is more than one."""

    def __init__(
        self,
        parent: PlayScreen,
        session: Session,
        advance: Callable[[float], object],
        ways_on: list[Action],
        ways_out: list[Action],
        losses: list[Loss] | None,
    ) -> None:
        app = parent.app
        super().__init__(app, parent)
        self._advance = advance
        self._session = session
        self._race = session.race
        own_lines = (score for score in self._race.scores if score.entrant.line == "own")
        self._traits = {score: self._race.traits(score) for score in own_lines}
        occasion = session.mode.occasion(self._race)
        self._is_team = bool(occasion and occasion.team)
        self._shows_points = occasion is not None and not self._race.mixed
        coached = app.preferences.coach and len(self._race.players) == 1
        self._losses = losses if coached else None
        items = [*ways_on, *ways_out]
        self._way_out = items[0] if occasion else ways_out[0]
        is_a_break = occasion.is_a_break if occasion else len(ways_out) == 1
        self._prompt = lab_prompt(app, self._race, parent.leave) if is_a_break else None
        if self._prompt:
            items.insert(len(ways_on), self._prompt)
        width = shared_width(TABLE.right - SUMMARY.left, len(items))
        self.menu = Menu(items, FRect(SUMMARY.left, 606, width, 48), row=True)
        self.leaving = self._way_out.label

    def back(self) -> None:
        self._way_out.run()

    def update(self, dt: float) -> None:
        self._advance(dt)

    def draw_content(self, canvas: Canvas) -> None:
        standings = self._race.standings()
        self._draw_heading(canvas, standings)
        self._draw_summary(canvas, standings)
        self._draw_table(canvas, standings)

    def _draw_heading(self, canvas: Canvas, standings: list[Score]) -> None:
        race = self._race
        occasion = self._session.mode.occasion(race)
        won = self._is_own(standings[0].entrant) and len(standings) > 1 and not standings[0].retired
        headline = headline_of(race, self._is_team).upper()
        canvas.text(headline, (SUMMARY.left, 78), 58, ACCENT if won else TEXT, TITLE, fit=700)
        cars = "Mixed grid" if race.mixed else race.models[0].name
        day = str(Day(race.plan.conditions.weather))
        about = occasion.title if occasion else " · ".join(filter(None, [cars, counted(race.laps, "lap"), day]))
        canvas.text(race.track.name.upper(), (TABLE.right, 68), 24, face=TITLE, anchor="midright", fit=460)
        canvas.text(about, (TABLE.right, 96), 17, face=MEDIUM, anchor="midright", fit=460)

    def _is_own(self, entrant: Entrant) -> bool:
        return entrant.is_player or (entrant.is_guest and self._is_team)

    def _draw_summary(self, canvas: Canvas, standings: list[Score]) -> None:
        """The podium, and then the notes. The coach's verdict takes the podium's place."""
        if self._losses is None:
            above = FRect(SUMMARY.topleft, (SUMMARY.width, PODIUM_HEIGHT))
            _draw_podium(canvas, above, [score.entrant for score in standings[:3] if not score.retired])
        else:
            above = draw_verdict(canvas, SUMMARY.topleft, "topleft", self._losses, self.app.preferences.units)
        box = FRect(SUMMARY.left, above.bottom + GAP, SUMMARY.width, SUMMARY.bottom - above.bottom - GAP)
        canvas.panel(box)
        top = box.top + 16
        for note, is_prize in self._notes(standings):
            _, height = canvas.extent(note, 16, MEDIUM, box.width - 56)
            if top + height > box.bottom - 8:
                break
            if is_prize:
                draw_star(canvas, (box.left + 22, top + 9), True)
            else:
                canvas.dot((box.left + 22, top + 10), 3, MUTED)
            canvas.text(note, (box.left + 40, top), 16, ACCENT if is_prize else TEXT, MEDIUM, "topleft", box.width - 56)
            top += height + 9

    def _notes(self, standings: list[Score]) -> Iterator[tuple[str, bool]]:
        """The notes, each with whether it is a prize.

        The most important come first, since there may be no room for all.
        """
        race = self._race
        if occasion := self._session.mode.occasion(race):
            yield from ((f"New star: {prize}", True) for prize in occasion.prizes)
            if occasion.note:
                yield occasion.note, False
        if record := self._session.new_record:
            whose = f"{race.scores[record.car].entrant.name}'s" if len(race.players) > 1 else "Your"
            yield f"{whose} new lap record is {clock(record.lap.time_s)}.", True
        if len(race.players) == 1 and len(standings) > 1 and not race.players[0].retired:
            yield _progress(race.players[0].index + 1, standings.index(race.players[0]) + 1), False
        if self._prompt:
            yield self._prompt.help, False
        if timed := [score for score in standings if score.best_s]:
            fastest = min(timed, key=lambda score: score.best_s or 0)
            yield f"{fastest.entrant.name} set the fastest lap, {clock(fastest.best_s)}.", False

    def _draw_table(self, canvas: Canvas, standings: list[Score]) -> None:
        canvas.panel(TABLE)
        third = "IN CLASS" if self._race.mixed else "POINTS" if self._shows_points else ""
        for name, x in (
            ("DRIVER", 76),
            ("TYRES" if self._race.has_stops else "ON THIS TRACK", BRED_X),
            (third, CLASS_X),
        ):
            canvas.text(name, (TABLE.left + x, TABLE.top + 24), 12, MUTED, BOLD)
        for name, x in COLUMNS.items():
            canvas.text(name, (TABLE.left + x, TABLE.top + 24), 12, MUTED, BOLD, "midright")
        fastest_s = min((score.best_s for score in standings if score.best_s), default=None)
        for row, score in enumerate(standings):
            self._draw_row(canvas, row, score, standings[0].time_s, fastest_s)

    def _draw_row(
        self, canvas: Canvas, row: int, score: Score, winner_s: float | None, fastest_s: float | None
    ) -> None:
        entrant = score.entrant
        y = TABLE.top + 58 + 35 * row
        ink = ACCENT if self._is_own(entrant) else TEXT
        draw_driver(canvas, TABLE, y, row + 1, entrant.name, entrant.livery, self._is_own(entrant))
        if self._shows_points and (points := points_for(row + 1, score)):
            canvas.text(f"+{points}", (TABLE.left + CLASS_X, y), 18, ink, TITLE)
        if self._race.has_stops:
            step = min(CHIP_WIDTH + 3, (CLASS_X - BRED_X - CHIP_WIDTH - 8) / max(len(score.stints) - 1, 1))
            for stint, tyres in enumerate(score.stints):
                draw_chip(canvas, (TABLE.left + BRED_X + stint * step, y), tyres)
        elif traits := self._traits.get(score):
            draw_traits(canvas, (TABLE.left + BRED_X, y), traits.strength, traits.weakness, CLASS_X - BRED_X - 10)
        elif not entrant.is_player:
            canvas.text(_breeding_of(entrant), (TABLE.left + BRED_X, y), 15, MUTED, fit=CLASS_X - BRED_X - 10)
        race = self._race
        if race.mixed:
            place = race.class_place(score)
            text = f"{ordinal(place)} {car_label(race.models[score.index], race.classes)}"
            colour, face = (ACCENT, BOLD) if place == 1 else (MUTED, BODY)
            canvas.text(shortened(canvas, text, 15, face, 112), (TABLE.left + CLASS_X, y), 15, colour, face)
        cells = (
            str(score.index + 1),
            clock(score.best_s),
            f"+{score.penalty_s:.1f}" if score.penalty_s else "",
            "Retired" if score.retired else "Racing" if score.time_s is None else clock(score.time_s),
            f"+{score.time_s - winner_s:.2f}" if row and score.time_s and winner_s else "",
        )
        for (name, x), cell in zip(COLUMNS.items(), cells, strict=True):
            at = TABLE.left + x, y
            if name == "BEST LAP" and score.best_s and score.best_s == fastest_s:
                canvas.text(cell, at, 16, ACCENT, TITLE, "midright")
            else:
                canvas.text(cell, at, 16, ink, MEDIUM, "midright")


def _progress(slot: int, place: int) -> str:
    start = "on pole" if slot == 1 else ordinal(slot)
    if slot == place:
        return f"You started {start} and kept your place."
    return f"You started {start} and {'gained' if place < slot else 'lost'} {counted(abs(slot - place), 'place')}."


def _draw_podium(canvas: Canvas, box: FRect, first_three: list[Entrant]) -> None:
    canvas.panel(box)
    for place, (entrant, aside, height) in enumerate(zip(first_three, (0, -92, 92), (72, 52, 38), strict=False), 1):
        step = FRect(0, 0, 88, height).move_to(midbottom=(box.centerx + aside, box.bottom - 12))
        canvas.panel(step, ACCENT if place == 1 else RAISED, 255, 6)
        canvas.text(str(place), step.center, 28, NIGHT if place == 1 else TEXT, TITLE, "center")
        size = 76 if place == 1 else 60
        draw_helmet(canvas, (step.centerx, step.top - 0.44 * size), size, entrant.livery)
        name = shortened(canvas, entrant.name, 12, BOLD, 88)
        canvas.text(name, (step.centerx, step.top - 0.92 * size - 10), 15, face=BOLD, anchor="center", fit=88)


def _breeding_of(entrant: Entrant) -> str:
    if entrant.is_person:
        return "A player"
    if entrant.is_bot:
        return "Not bred: a bot"
    if entrant.is_brain:
        return "A brain"
    if entrant.line == "borrowed":
        return "Borrowed line"
    if entrant.line == "eased":
        return "Another car"
    if entrant.generation:
        return "Its bred line" if entrant.temperament else counted(entrant.generation, "generation")
    return "Baseline" if entrant.driver_id == "baseline" else "–"
