"""A career's home: the next step, the cups and their stars."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.career.advice import next_step
from game.career.cups import CUPS, STARS_TO_CLEAR, Cup
from game.career.stars import STARS
from game.career.state import Career
from game.drawing.outline import TrackMap
from game.drawing.readouts import counted, listed
from game.drawing.standings import draw_star, draw_trophy
from game.screens.career.cabinet import CabinetScreen, best_place
from game.screens.career.family import FamilyScreen
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.team import TeamScreen
from game.screens.kit.dialogs import Dialog
from game.screens.kit.pictures import Portraits
from game.widgets.buttons import Action, Offer
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.menu import GAP, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT
from tracks.track import load_track

NEXT = FRect(64, 112, 400, 86)
FIRST_CUP = FRect(64, 212, 400, 58)
CARD = FRect(488, 112, 728, 483)
_CAR_UNITS_PER_M = 40


class _CupList(Control):
    label = "Cups"

    def __init__(self, career: Career, first: Cup, choose: Callable[[Cup], object]) -> None:
        self.box = FIRST_CUP.union(_row(len(CUPS) - 1))
        self.index = first.number
        self._career = career
        self._choose = choose

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        return self.roll(way[1])

    def roll(self, steps: int) -> bool:
        before = self.index
        self.index = min(max(before + steps, 0), len(CUPS) - 1)
        return self.index != before

    def confirm(self) -> None:
        self._choose(CUPS[self.index])

    def click(self, at: Point) -> bool:
        """The first click on a cup shows it, and the second chooses it."""
        if not self.roll(int((at[1] - self.box.top) // (FIRST_CUP.height + GAP)) - self.index):
            self.confirm()
        return True

    def draw(self, canvas: Canvas, focused: bool) -> None:
        for index, cup in enumerate(CUPS):
            self._draw_cup(canvas, _row(index), cup, focused and index == self.index)

    def _draw_cup(self, canvas: Canvas, box: FRect, cup: Cup, is_lit: bool) -> None:
        career = self._career
        is_open = career.is_open(cup)
        canvas.panel(box, ACCENT if is_lit else PANEL, 255 if is_lit else 228, 8)
        niche = FRect(box.left + 5, box.top + 5, 48, 48)
        canvas.panel(niche, NIGHT, 255, 6)
        draw_trophy(canvas, (niche.centerx, niche.bottom - 4), cup.number, best_place(career, cup), 41)
        ink = NIGHT if is_lit else TEXT if is_open else MUTED
        canvas.text(cup.name.upper(), (box.left + 64, box.top + 20), 19, ink, TITLE, fit=box.width - 78)
        state = "Under way" if _is_under_way(career, cup) else "Cleared" if career.has_cleared(cup) else "Unlocked"
        canvas.text(state if is_open else "Locked", (box.left + 64, box.top + 42), 14, NIGHT if is_lit else MUTED)
        for index in range(len(cup.stars) if is_open else 0):
            at = box.right - 20 - 20 * (len(cup.stars) - 1 - index), box.top + 41
            draw_star(canvas, at, index < len(career.stars_in(cup)), 17, NIGHT if is_lit else None)


def _row(index: int) -> FRect:
    return FIRST_CUP.move(0, index * (FIRST_CUP.height + GAP))


def _is_under_way(career: Career, cup: Cup) -> bool:
    return career.in_season and career.current.cup_id == cup.id


class CupsScreen(CareerPage):
    title = "Career"

    def __init__(self, paddock: Paddock) -> None:
        super().__init__(paddock)
        app = self.app
        career = paddock.career
        self._advice = advice = next_step(career)
        self._tracks = {track_id: load_track(track_id) for cup in CUPS for track_id in cup.tracks}
        self._models = {cup.id: cup.model for cup in CUPS}
        self._portraits = Portraits(self)
        go = paddock.go_on if career.in_season else partial(paddock.begin_season, advice.cup, advice.fresh_field)
        self._cups = _CupList(career, advice.cup, self._choose)
        others = [
            Action("Standings", paddock.show_standings, enabled=bool(career.season and career.season.results)),
            Action("Family tree", lambda: app.load(lambda: FamilyScreen(paddock, self))),
            Action("Trophies", lambda: app.load(lambda: CabinetScreen(paddock, self))),
            Action("Team", lambda: app.load(lambda: TeamScreen(paddock, self))),
            Action("Careers", paddock.show_careers),
            Action("Back", self.back),
        ]
        self.menu = Menu(
            [
                Offer(advice.step, go, advice.why).at(NEXT),
                self._cups,
                *grid(others, FRect(64, 609, (1152 + GAP) / len(others) - GAP, 44), columns=len(others)),
            ]
        )

    @property
    def _shown(self) -> Cup:
        """A season that is under way is shown with its own rounds."""
        career = self.paddock.career
        cup = CUPS[self._cups.index] if self.menu.focused is self._cups else self._advice.cup
        return career.current.cup if _is_under_way(career, cup) else cup

    def _choose(self, cup: Cup) -> None:
        career = self.paddock.career
        if not career.is_open(cup):
            self.app.notify(self._terms(cup), warning=False)
        elif career.in_season and (career.current.cup_id == cup.id or career.current.over):
            self.paddock.go_on()
        else:
            self._ask(cup)

    def _ask(self, cup: Cup) -> None:
        career = self.paddock.career
        begin = partial(self.paddock.begin_season, cup)
        about = "Stars and trophies are yours for good."
        if career.in_season:
            about = f"This gives up your season in the {career.current.cup.name}. {about}"
        answers = [Action("Start", partial(begin, False))]
        if career.has_raced(cup):
            about += " Race the rivals as they have evolved here, or a fresh field, which is slower."
            answers = [Action("Evolved field", partial(begin, False)), Action("Fresh field", partial(begin, True))]
        self.app.show(Dialog(self.app, self, f"Start a season of the {cup.name}?", about, answers))

    def _terms(self, cup: Cup) -> str:
        career = self.paddock.career
        index = cup.number
        if not career.is_open(cup):
            return f"{counted(STARS_TO_CLEAR, 'star')} in the {CUPS[index - 1].name} unlock this cup."
        if career.has_cleared(cup):
            return f"Cleared, with {len(career.stars_in(cup))} of {len(cup.stars)} stars."
        prize = f"unlock the {CUPS[index + 1].name}" if cup.id != CUPS[-1].id else "complete the career"
        return f"Any {STARS_TO_CLEAR} of these stars {prize}."

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        cup = self._shown
        career = self.paddock.career
        model = self._models[cup.id]
        left = CARD.left + 24
        canvas.panel(CARD)
        canvas.text(cup.name.upper(), (left, CARD.top + 38), 30, face=TITLE)
        canvas.text(cup.about, (left, CARD.top + 70), 15, MUTED, fit=460)
        returns = [self._tracks[track_id].name for index, track_id in enumerate(cup.rounds) if cup.is_return(index)]
        again = "each track" if len(returns) == len(cup.tracks) else listed(returns)
        facts = f"Car: {model.name}. {len(cup.rounds)} rounds, which visit {again} twice."
        canvas.text(facts, (left, CARD.top + 92), 15, MUTED, fit=460)
        self._portraits.draw(canvas, model, career.identity.livery, (CARD.right - 118, CARD.top + 62), _CAR_UNITS_PER_M)
        self._draw_tracks(canvas, cup, FRect(left, CARD.top + 118, CARD.width - 48, 170))
        canvas.text(self._terms(cup), (left, CARD.top + 318), 17, ACCENT, BOLD)
        for index, star in enumerate(cup.stars):
            column, row = divmod(index, 4)
            x, y = left + 10 + 290 * column, CARD.top + 354 + 31 * row
            is_won = star in career.stars_in(cup)
            draw_star(canvas, (x, y - 1), is_won, 20)
            canvas.text(STARS[star].task, (x + 20, y), 16, TEXT if is_won else MUTED, MEDIUM, fit=360)
        if str(cup.return_visit):
            canvas.text(f"Second visits: {cup.return_visit}", (left + 291, CARD.top + 468), 14, ACCENT)
        managing = "If you only manage, your team-mate's results are yours."
        canvas.text(managing, (left + 291, CARD.top + 447), 14, MUTED)

    def _draw_tracks(self, canvas: Canvas, cup: Cup, room: FRect) -> None:
        width = room.width / len(cup.tracks)
        for index, track_id in enumerate(cup.tracks):
            box = FRect(room.left + index * width, room.top, width, room.height).inflate(-8, 0)
            track = self._tracks[track_id]
            canvas.panel(box, RAISED, 120, 8)
            TrackMap(canvas, track, FRect(box.left + 10, box.top + 6, box.width - 20, box.height - 40)).draw()
            name = f"{track.name} · {counted(cup.laps(index), 'lap')}"
            canvas.text(name, (box.centerx, box.bottom - 18), 15, face=BOLD, anchor="center", fit=box.width - 12)
