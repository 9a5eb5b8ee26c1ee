"""A season's standings, and its ceremony."""

from pygame import FRect

from assets.wording import counted
from game.career.advice import next_season
from game.career.cups import CUPS, STARS_TO_CLEAR
from game.career.seasons import OWN_TEAM, own_place, seat_of, standings, team_standings
from game.career.stars import STARS
from game.drawing.standings import TABLE, draw_standings, draw_star
from game.liveries import scheme_of
from game.race.points import PODIUM, Standing
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.racing.podium import Ceremony, PodiumScreen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Menu, grid
from game.widgets.palette import ACCENT, MUTED, TEXT

TEAMS = FRect(856, 112, 360, 222)
WON = FRect(856, 341, 360, 251)


class SeasonScreen(CareerPage):
    """The field evolves in the background while this is shown."""

    def __init__(self, paddock: Paddock) -> None:
        super().__init__(paddock)
        career = paddock.career
        self._season = season = career.current
        self._rows = standings(career)
        self._teams = team_standings(career)
        self.title = f"{season.cup.name}: " + (
            "final standings" if season.over else f"after round {len(season.results)}"
        )
        items = [Action("Back", self.back)]
        if season.must_evolve:
            self.leaving = "Career menu"
            onward = Action("The podium", self._celebrate) if season.over else Action("Paddock news", paddock.evolve)
            items = [onward, Action("Career menu", self.back)]
        self.menu = Menu(grid(items, FRect(64, 604, 384.5, 48), columns=2))

    def back(self) -> None:
        if self._season.must_evolve:
            self.paddock.show_home()
        else:
            self.paddock.go_on()

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.paddock.career.current.must_evolve:
            self.paddock.evolution()

    def _celebrate(self) -> None:
        career = self.paddock.career
        cup = self._season.cup
        place = own_place([row.driver for row in self._rows])
        stars = f"{len(career.stars_in(cup))} of its {len(cup.stars)} stars"
        state = f"You have {stars}, and {STARS_TO_CLEAR} clear it."
        if career.has_cleared(cup):
            state = f"You have cleared {'the last cup' if cup.id == CUPS[-1].id else 'this cup'}, with {stars}."
        advice_text = f"{state} {next_season(career).sentence}"
        ceremony = Ceremony(cup.name, cup.number, self._rows, [cup.model] * PODIUM, place, advice_text)
        self.app.load(lambda: PodiumScreen(self.app, self, ceremony, [Action("Paddock news", self.paddock.evolve)]))

    def _note_on(self, row: Standing) -> str:
        nemesis = self.paddock.career.nemesis
        driver = row.driver
        if driver.is_player or driver.is_guest:
            return "Team-mate" if driver.is_guest else ""
        if nemesis and driver.name == nemesis.name:
            return "Nemesis"
        raced = [
            any(seat_of(each) == seat_of(driver) and each.name == driver.name for each in result)
            for result in self._season.results
        ]
        return "" if all(raced) else f"Since round {raced.count(False) + 1}"

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        draw_standings(canvas, self._rows, len(self._season.cup.rounds), list(map(self._note_on, self._rows)))
        self._draw_teams(canvas)
        self._draw_stars(canvas)

    def _draw_teams(self, canvas: Canvas) -> None:
        canvas.panel(TEAMS)
        canvas.text("TEAMS", (TEAMS.left + 20, TABLE.top + 26), 12, MUTED, BOLD)
        for place, team in enumerate(self._teams, 1):
            y = TEAMS.top + 26 + 28.5 * place
            ink = ACCENT if team.name == OWN_TEAM else TEXT
            canvas.text(str(place), (TEAMS.left + 32, y), 17, ink, TITLE, "midright")
            for index, livery in enumerate(team.liveries):
                canvas.panel(FRect(TEAMS.left + 44 + 8 * index, y - 8, 6, 16), scheme_of(livery).colour, 255, 3)
            canvas.text(team.name, (TEAMS.left + 68, y), 16, ink, BOLD)
            canvas.text(str(team.points), (TEAMS.right - 20, y), 17, ink, TITLE, "midright")

    def _draw_stars(self, canvas: Canvas) -> None:
        season = self._season
        won = self.paddock.career.stars_in(season.cup)
        canvas.panel(WON)
        canvas.text("STARS", (WON.left + 20, WON.top + 24), 12, MUTED, BOLD)
        if season.new_stars:
            news = counted(len(season.new_stars), "new star").upper()
            canvas.text(news, (WON.right - 20, WON.top + 24), 15, ACCENT, TITLE, "midright")
        for index, star in enumerate(season.cup.stars):
            y = WON.top + 54 + 28.5 * index
            ink = ACCENT if star in season.new_stars else TEXT if star in won else MUTED
            draw_star(canvas, (WON.left + 29, y - 1), star in won)
            canvas.text(STARS[star].task, (WON.left + 46, y), 15, ink, MEDIUM, fit=WON.width - 62)
