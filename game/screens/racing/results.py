"""The result of a race. Cars still on the track fill in as they finish."""

from collections.abc import Callable

from pygame import FRect

from game.drawing.cards import draw_driver
from game.drawing.coach import VERDICT_WIDTH, draw_verdict
from game.drawing.readouts import car_label, clock, counted, ordinal
from game.drawing.standings import draw_star
from game.drawing.strategy import CHIP_WIDTH, draw_chip
from game.drawing.traits import draw_traits
from game.race.day import Day
from game.race.laps.coach import Loss
from game.race.mode import Occasion
from game.race.plan import Entrant
from game.race.points import points_for
from game.race.session import Session
from game.race.state import Score
from game.screens.kit.playing import MenuOverPlay, PlayScreen
from game.screens.racing.prompts import LabPrompt
from game.widgets.buttons import Action
from game.widgets.canvas import BODY, BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.listbox import shortened
from game.widgets.menu import GAP, Menu
from game.widgets.palette import ACCENT, MUTED, TEXT

TABLE = FRect(200, 124, 880, 470)
COLUMNS = {"GRID": 530, "BEST LAP": 618, "PENALTY": 694, "TIME": 780, "GAP": 856}
"""The right edge of each, from the table's left."""
BRED_X, CLASS_X = 236, 378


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
        self._table = TABLE if self._losses is None else TABLE.move(-(VERDICT_WIDTH + GAP) / 2, 0)
        items = [*ways_on, *ways_out]
        self._way_out = items[0] if occasion else ways_out[0]
        is_a_break = occasion.is_a_break if occasion else len(ways_out) == 1
        self._prompt = LabPrompt.for_results(app, self._race, parent.leave) if is_a_break else None
        if self._prompt:
            items.insert(1, self._prompt.action)
        width = (self._table.width + GAP) / len(items) - GAP
        self.menu = Menu(items, FRect(self._table.left, 606, width, 48), row=True)
        self.leaving = self._way_out.label

    def back(self) -> None:
        self._way_out.run()

    def update(self, dt: float) -> None:
        self._advance(dt)

    def draw_content(self, canvas: Canvas) -> None:
        standings = self._race.standings()
        self._draw_heading(canvas, standings)
        if self._losses is not None:
            beside_table = self._table.move(GAP, 0).topright
            draw_verdict(canvas, beside_table, "topleft", self._losses, self.app.preferences.units)
        self._draw_table(canvas, standings)
        if self._prompt:
            self._prompt.draw(canvas)

    def _draw_heading(self, canvas: Canvas, standings: list[Score]) -> None:
        race = self._race
        occasion = self._session.mode.occasion(race)
        new_record = self._session.new_record
        won = self._is_own(standings[0].entrant) and len(standings) > 1
        headline = self._headline(standings).upper()
        canvas.text(headline, (self._table.left, 84), 44, ACCENT if won else TEXT, TITLE, fit=470)
        cars = "Mixed grid" if race.mixed else race.models[0].name
        day = str(Day(race.plan.conditions.weather))
        about = " · ".join(filter(None, [race.track.name, cars, counted(race.laps, "lap"), day]))
        if occasion:
            about = f"{occasion.title} · {race.track.name}"
            _draw_prizes(canvas, (self._table.right, 46 if new_record else 70), occasion)
        canvas.text(about, (self._table.right, 96), 17, face=MEDIUM, anchor="midright", fit=400)
        if new_record:
            whose = f"{race.scores[new_record.car].entrant.name}'s" if len(race.players) > 1 else "Your"
            record = f"{whose} new lap record: {clock(new_record.lap.time_s)}"
            canvas.text(record, (self._table.right, 72), 17, ACCENT, BOLD, "midright")

    def _is_own(self, entrant: Entrant) -> bool:
        return entrant.is_player or (entrant.is_guest and self._is_team)

    def _headline(self, standings: list[Score]) -> str:
        race = self._race
        players = race.players
        if not players and self._is_team:
            place, mate = next(
                (place, each.entrant) for place, each in enumerate(standings, 1) if each.entrant.is_guest
            )
            return f"{mate.name} wins" if place == 1 else f"{mate.name} finished {ordinal(place)}"
        if len(players) != 1:
            return f"{standings[0].entrant.name} wins"
        if len(standings) == 1:
            return "Finished"
        place = standings.index(players[0]) + 1
        if place > 1 and race.class_place(players[0]) == 1 and race.models.count(race.models[players[0].index]) > 1:
            return f"Class win, {ordinal(place)} overall"
        return "You win" if place == 1 else f"You finished {ordinal(place)}"

    def _draw_table(self, canvas: Canvas, standings: list[Score]) -> None:
        table = self._table
        canvas.panel(table)
        third = "IN CLASS" if self._race.mixed else "POINTS" if self._shows_points else ""
        for name, x in (
            ("DRIVER", 76),
            ("TYRES" if self._race.has_stops else "ON THIS TRACK", BRED_X),
            (third, CLASS_X),
        ):
            canvas.text(name, (table.left + x, table.top + 24), 12, MUTED, BOLD)
        for name, x in COLUMNS.items():
            canvas.text(name, (table.left + x, table.top + 24), 12, MUTED, BOLD, "midright")
        fastest_s = min((score.best_s for score in standings if score.best_s), default=None)
        for row, score in enumerate(standings):
            self._draw_row(canvas, row, score, standings[0].time_s, fastest_s)

    def _draw_row(
        self, canvas: Canvas, row: int, score: Score, winner_s: float | None, fastest_s: float | None
    ) -> None:
        entrant = score.entrant
        y = self._table.top + 58 + 35 * row
        ink = ACCENT if self._is_own(entrant) else TEXT
        draw_driver(canvas, self._table, y, row + 1, entrant.name, entrant.livery, self._is_own(entrant))
        if self._shows_points and (points := points_for(row + 1, score)):
            canvas.text(f"+{points}", (self._table.left + CLASS_X, y), 18, ink, TITLE)
        if self._race.has_stops:
            step = min(CHIP_WIDTH + 3, (CLASS_X - BRED_X - CHIP_WIDTH - 8) / max(len(score.stints) - 1, 1))
            for stint, tyres in enumerate(score.stints):
                draw_chip(canvas, (self._table.left + BRED_X + stint * step, y), tyres)
        elif traits := self._traits.get(score):
            draw_traits(canvas, (self._table.left + BRED_X, y), traits.strength, traits.weakness, CLASS_X - BRED_X - 10)
        elif not entrant.is_player:
            canvas.text(_breeding_of(entrant), (self._table.left + BRED_X, y), 15, MUTED, fit=CLASS_X - BRED_X - 10)
        race = self._race
        if race.mixed:
            place = race.class_place(score)
            text = f"{ordinal(place)} {car_label(race.models[score.index], race.classes)}"
            colour, face = (ACCENT, BOLD) if place == 1 else (MUTED, BODY)
            canvas.text(shortened(canvas, text, 15, face, 112), (self._table.left + CLASS_X, y), 15, colour, face)
        cells = (
            str(score.index + 1),
            clock(score.best_s),
            f"+{score.penalty_s:.1f}" if score.penalty_s else "",
            "retired" if score.retired else "racing" if score.time_s is None else clock(score.time_s),
            f"+{score.time_s - winner_s:.2f}" if row and score.time_s and winner_s else "",
        )
        for (name, x), cell in zip(COLUMNS.items(), cells, strict=True):
            at = self._table.left + x, y
            if name == "BEST LAP" and score.best_s and score.best_s == fastest_s:
                canvas.text(cell, at, 16, ACCENT, TITLE, "midright")
            else:
                canvas.text(cell, at, 16, ink, MEDIUM, "midright")


def _draw_prizes(canvas: Canvas, right_end: Point, occasion: Occasion) -> None:
    if prizes := occasion.prizes:
        news = prizes[0] if len(prizes) == 1 else f"{len(prizes)} new stars"
        written = canvas.text(news, right_end, 17, ACCENT, BOLD, "midright", fit=370)
        draw_star(canvas, (written.left - 15, written.centery - 1), True, 20)
    else:
        canvas.text(occasion.note, right_end, 17, face=MEDIUM, anchor="midright", fit=400)


def _breeding_of(entrant: Entrant) -> str:
    if entrant.is_bot:
        return "Not bred: a bot"
    if entrant.line == "borrowed":
        return "Borrowed line"
    if entrant.line == "eased":
        return "Another car"
    if entrant.generation:
        return "Its bred line" if entrant.temperament else counted(entrant.generation, "generation")
    return "Baseline" if entrant.driver_id == "baseline" else "–"
