"""A round of a season: breeding, practice, qualifying and the race."""

import math
from functools import partial

from pygame import FRect

from ai.rivals.traits import Traits, traits_of
from ai.trials.line import known_lines
from assets.wording import counted
from game.career.seasons import at_harder_pace, harder_pace
from game.career.state import Career
from game.career.weekend import CareerRound, Practice, Qualifying, grid
from game.drawing.helmets import draw_helmet
from game.drawing.outline import TrackMap
from game.drawing.readouts import clock, ordinal
from game.drawing.traits import draw_traits
from game.jobs import Queue
from game.race.laps.records import load_best
from game.race.plan import Entrant
from game.screens.career.breeding import MateScreen
from game.screens.career.family import FamilyScreen
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.people import biography_of_nemesis, draw_person
from game.screens.career.sessions import AloneScreen, CareerRaceScreen
from game.screens.kit.dialogs import ConfirmScreen
from game.widgets import menu
from game.widgets.buttons import Action, Offer
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.menu import Menu, shared_width
from game.widgets.palette import ACCENT, GOOD, LOSS, MUTED, RAISED, TEXT, Colour

FIRST_STEP = FRect(64, 112, 330, 91)
GRID = FRect(408, 112, 500, 483)
TRACK = FRect(922, 112, 294, 196)
NEMESIS = FRect(922, 315, 294, 280)
NO_NEMESIS = (
    "The rival that finishes next ahead of you in this race becomes your nemesis. If you win, the next behind does. "
    "It never retires. After every round it copies what it can from your best lap."
)


class WeekendScreen(CareerPage):
    """The focus starts on the step that is suggested."""

    leaving = "Career menu"

    def __init__(self, paddock: Paddock) -> None:
        super().__init__(paddock)
        app = self.app
        self._career = career = paddock.career
        season = career.current
        self._track = season.track
        self._best = load_best(season.course)
        self._slots = grid(career)
        self._traits = _traits_by_name(career)
        self._nemesis = biography_of_nemesis(career)
        self.title = f"Round {len(season.results) + 1}: {self._track.name}"
        self._breed = Offer(f"Breed {career.mate.name}", self._open_breeding, "")
        self._practice = Offer("Practise", lambda: app.load(lambda: AloneScreen(paddock, Practice(paddock.file))), "")
        self._qualify = Offer("Qualify", lambda: app.load(lambda: AloneScreen(paddock, Qualifying(paddock.file))), "")
        self._race = Offer("Race", lambda: self._start(drives=True), "")
        about = f"You score nothing, and {career.mate.name}'s race earns the stars. Watch it, or skip to the flag."
        self._manage = Offer("Manage only", lambda: self._start(drives=False), about)
        family = Action("Family tree", lambda: app.load(lambda: FamilyScreen(paddock, self)))
        others = [
            Action("Standings", paddock.show_standings, enabled=bool(season.results)),
            Action("Paddock news", paddock.show_news) if career.news else family,
            Action("Career menu", self.back),
        ]
        self._harder = harder_pace(career)
        third = self._qualify
        if self._harder:  # qualifying is over, so its place is free
            about = f"Your {clock(season.qualifying_s)} in qualifying is well clear. You can take on a quicker field."
            third = Offer("Quicker rivals", self._offer_harder_pace, about)
        steps = menu.grid([self._breed, self._practice, third, self._race, self._manage], FIRST_STEP)
        self.menu = Menu(
            [*steps, *menu.grid(others, FRect(64, 609, shared_width(1152, len(others)), 44), columns=len(others))]
        )
        self._describe_steps()
        self.menu.focused = self._suggested()

    def back(self) -> None:
        self.paddock.show_home()

    def _suggested(self) -> Action:
        season = self._career.current
        if not (season.order or season.schooling):
            return self._breed
        if season.qualifying_s:
            return self._race
        if season.is_managed:
            return self._manage
        return self._qualify if self._best else self._practice

    def _offer_harder_pace(self) -> None:
        app, paddock, pace = self.app, self.paddock, self._harder
        assert pace

        def go_on(career: Career) -> None:
            paddock.keep(career)
            paddock.go_on()

        def raise_pace() -> None:
            app.wait(app.jobs.run(partial(at_harder_pace, paddock.career, pace), go_on, queue=Queue.LOADING))

        about = "They take quicker lines from this race on, and forget those that they have. All points and stars stay."
        question = f"Race {pace} rivals?"
        app.show(ConfirmScreen(app, self, question, about, "Race them", lambda: paddock.once_bred(raise_pace)))

    def _open_breeding(self) -> None:
        self.app.load(lambda: MateScreen(self.paddock, self._best))

    def _start(self, drives: bool) -> None:
        paddock = self.paddock
        paddock.once_bred(lambda: self.app.load(lambda: CareerRaceScreen(paddock, CareerRound(paddock.file, drives))))

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.paddock.career is not self._career:
            self._career = self.paddock.career
            self._slots = grid(self._career)
        self._describe_steps()

    def _describe_steps(self) -> None:
        season = self._career.current
        left = season.generations_left
        self._breed.about = f"{counted(left, 'generation')} to spend on making your team-mate quicker."
        if season.order:
            self._breed.about = f"{counted(season.order.generations, 'generation')} to go. You can practise meanwhile."
        elif not left:
            self._breed.about = "Done. All of its generations so far are spent."
        self._practice.about = "Optional. Laps alone, with the coach."
        if self._best:
            self._practice.about += f" Your best is {clock(self._best.time_s)}."
        self._qualify.enabled = not season.qualifying_s
        self._qualify.about = "One flying lap sets your place on the grid. Skip it, and you start last."
        if season.qualifying_s:
            self._qualify.about = f"Done, in {clock(season.qualifying_s)}."
        slot = next(place for place, slot in enumerate(self._slots, 1) if slot.entrant.is_player)
        laps = counted(season.cup.laps(len(season.results)), "lap")
        self._race.about = f"{laps}, from {'pole' if slot == 1 else ordinal(slot)}."
        if day := str(season.cup.day(len(season.results))):
            self._race.about += f" {day}."
        if season.cup.damage:
            self._race.about += " Crashes do damage."

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        self._draw_grid(canvas)
        self._draw_track(canvas)
        self._draw_nemesis(canvas)

    def _draw_grid(self, canvas: Canvas) -> None:
        canvas.panel(GRID)
        y = GRID.top + 26
        canvas.text("THE GRID", (GRID.left + 80, y), 12, MUTED, BOLD)
        canvas.text("ON THIS TRACK", (GRID.left + 182, y), 12, MUTED, BOLD)
        canvas.text("FLYING LAP", (GRID.right - 20, y), 12, MUTED, BOLD, "midright")
        for place, slot in enumerate(self._slots, 1):
            entrant = slot.entrant
            y = GRID.top + 26 + 36 * place
            is_own = entrant.is_player or entrant.is_guest
            if is_own:
                canvas.panel(FRect(GRID.left + 8, y - 17, GRID.width - 16, 34), RAISED, 255, 6)
            ink = ACCENT if is_own else TEXT
            canvas.text(str(place), (GRID.left + 36, y), 18, ink, TITLE, "midright")
            draw_helmet(canvas, (GRID.left + 58, y), 28, entrant.livery)
            about = entrant.temperament.capitalize()
            canvas.text(entrant.name, (GRID.left + 80, y - 7 if about else y), 16, ink, BOLD, fit=96)
            canvas.text(about, (GRID.left + 80, y + 9), 12, MUTED, MEDIUM)
            traits = self._traits.get(entrant.name)
            if traits:
                draw_traits(canvas, (GRID.left + 182, y), traits.strength, traits.weakness, 120)
            note, ink = _note_on(entrant, self._career)
            canvas.text(note, (GRID.left + (316 if traits else 182), y), 12, ink, wrap=108 if traits else 0)
            lap = clock(slot.lap_s) if slot.lap_s < math.inf else "No time"
            canvas.text(lap, (GRID.right - 20, y), 16, ACCENT if entrant.is_player else TEXT, MEDIUM, "midright")

    def _draw_track(self, canvas: Canvas) -> None:
        season = self._career.current
        cup = season.cup
        canvas.panel(TRACK)
        canvas.text(cup.name.upper(), (TRACK.left + 20, TRACK.top + 28), 19, face=TITLE, fit=TRACK.width - 40)
        visit = "the return" if cup.is_return(len(season.results)) else "first visit"
        about = f"Round {len(season.results) + 1} of {len(cup.rounds)} · {visit}"
        canvas.text(about, (TRACK.left + 20, TRACK.top + 52), 15, MUTED)
        TrackMap(canvas, self._track, FRect(TRACK.left + 16, TRACK.top + 64, TRACK.width - 32, 124)).draw()

    def _draw_nemesis(self, canvas: Canvas) -> None:
        inside = NEMESIS.inflate(-40, -28)
        canvas.panel(NEMESIS)
        if self._nemesis:
            top = draw_person(canvas, inside, self._nemesis) + 4
            canvas.text(self._nemesis.history, (inside.left, top), 14, TEXT, anchor="topleft", wrap=inside.width)
        else:
            canvas.text("YOUR NEMESIS", (inside.left, inside.top + 12), 12, MUTED, BOLD)
            canvas.text(NO_NEMESIS, (inside.left, inside.top + 32), 16, TEXT, anchor="topleft", wrap=inside.width)


def _traits_by_name(career: Career) -> dict[str, Traits]:
    course = career.current.course
    lines = known_lines(course, [rival.line_for(course).genome for rival in career.rivals])
    traits = traits_of(course.track, tuple(lines), tuple(rival.traits for rival in career.rivals))
    return {rival.name: traits[line] for rival, line in zip(career.rivals, lines, strict=True) if line in traits}


def _note_on(entrant: Entrant, career: Career) -> tuple[str, Colour]:
    """A few words about an entrant for its row of the grid, and their colour."""
    if entrant.is_player:
        return "", MUTED
    if entrant.is_guest:
        season = career.current
        bred = season.spent - (season.order.generations if season.order else 0)
        return f"Team-mate · {counted(bred, 'generation')} this season", TEXT
    rival = career.rival(entrant.name)
    if entrant.copied_waypoints:
        return ("Nemesis · has some of your line", LOSS) if entrant.is_nemesis else ("Has some of your line", GOOD)
    if entrant.is_nemesis:
        return "Your nemesis", LOSS
    return f"Child of {' and '.join(rival.parents)}" if rival.parents else "", MUTED
