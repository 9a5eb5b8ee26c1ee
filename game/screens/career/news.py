"""The stories of a round and of the field's evolution after it, each with a picture that bears it out."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.career.advice import next_step
from game.career.cups import cup_called
from game.career.state import Lesson, RoundNews
from game.drawing.helmets import draw_helmet
from game.drawing.readouts import clock, ordinal
from game.screens.career.family import FamilyScreen
from game.screens.career.graphics import draw_race, draw_rivalry, draw_title_fight
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.people import biography_of_nemesis
from game.screens.career.proofs import SIZE, birth_picture, lesson_picture
from game.screens.career.stories import Story, stories_of, table_after
from game.screens.kit.pictures import Pictures
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.menu import GAP, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT
from physics.course import Course
from tracks.track import load_track

HEADLINES = FRect(64, 112, 410, 483)
HEADLINES_SHOWN = 6
FIRST_HEADLINE = FRect(HEADLINES.topleft, (HEADLINES.width, 70))
FRAME = FRect(488, 112, 728, 483)
PICTURE = FRect((496, 587 - SIZE[1]), SIZE)


def team_news(news: RoundNews) -> str:
    """How the player's cars did in the race."""
    places = []
    for place, driver in enumerate(news.result, 1):
        if driver.is_player or driver.is_guest:
            outcome = "did not finish" if driver.retired else "won" if place == 1 else f"came {ordinal(place)}"
            places.append(f"{'you' if driver.is_player else driver.name} {outcome}")
    return " and ".join(places)


def summary_of(news: RoundNews) -> str:
    summary = f"The rivals' mean flying lap went from {' to '.join(map(clock, news.field_s))}."
    if not news.had_lap:
        return f"{summary} They had no lap of yours to copy."
    return summary if news.lessons else f"{summary} They tried your lap, and kept none of it."


class _Headlines(Control):
    """The stories, a few at a time. The one that is picked is told beside the list."""

    label = "Stories"
    hints = (("Up / Down", "Stories"), ("Enter", "Go on"))

    def __init__(self, stories: list[Story], go_on: Callable[[], object]) -> None:
        self.box = HEADLINES
        self.stories = stories
        self.index = 0
        self._first_shown = 0
        self._go_on = go_on

    def pick(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.stories) - 1)
        self._first_shown = min(max(self._first_shown, self.index - HEADLINES_SHOWN + 1), self.index)

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        return self.roll(way[1])

    def roll(self, steps: int) -> bool:
        before = self.index
        self.pick(self.index + steps)
        return self.index != before

    def click(self, at: Point) -> bool:
        """A click on the strip under the headlines goes to the stories that are out of sight."""
        row = int((at[1] - self.box.top) // (FIRST_HEADLINE.height + GAP))
        if row < HEADLINES_SHOWN:
            self.pick(self._first_shown + row)
        elif self._first_shown + HEADLINES_SHOWN < len(self.stories):
            first_unseen = self._first_shown + HEADLINES_SHOWN
            self.pick(len(self.stories))
            self.pick(first_unseen)
        else:
            self.pick(0)
        return True

    def confirm(self) -> None:
        self._go_on()

    def draw(self, canvas: Canvas, focused: bool) -> None:
        shown = self.stories[self._first_shown :][:HEADLINES_SHOWN]
        for row, story in enumerate(shown):
            box = FIRST_HEADLINE.move(0, row * (FIRST_HEADLINE.height + GAP))
            is_picked = self._first_shown + row == self.index
            is_lit = is_picked and focused
            canvas.panel(box, ACCENT if is_lit else RAISED if is_picked else PANEL, 255 if is_picked else 228, 8)
            canvas.panel(FRect(box.left + 6, box.top + 6, 58, 58), NIGHT, 255, 6)
            draw_helmet(canvas, (box.left + 35, box.centery), 46, story.livery)
            left = box.left + 76
            canvas.text(story.topic.upper(), (left, box.top + 21), 12, NIGHT if is_lit else ACCENT, BOLD)
            ink = NIGHT if is_lit else TEXT
            canvas.text(story.headline, (left, box.top + 44), 19, ink, BOLD, fit=box.right - left - 12)
        if len(self.stories) > HEADLINES_SHOWN:
            foot = FRect(self.box.left, self.box.bottom - 21, self.box.width, 21)
            below = len(self.stories) - self._first_shown - len(shown)
            canvas.panel(foot, radius=6)
            more = f"{below} more below" if below else f"{self._first_shown} more above"
            canvas.text(more, foot.center, 13, MUTED, MEDIUM, "center")


class NewsScreen(CareerPage):
    title = "Paddock news"
    leaving = "Leave the news"

    def __init__(self, paddock: Paddock, news: RoundNews) -> None:
        super().__init__(paddock)
        career = paddock.career
        self._news = news
        self._course = Course(load_track(news.track), cup_called(news.cup).model)
        self._table = table_after([*news.earlier, news.result])
        self._nemesis = biography_of_nemesis(career)
        self._pictures = Pictures(self, self._paint)
        self.headlines = _Headlines(stories_of(career, news), self.back)
        onward = Action(next_step(career).step if career.in_season else "On to the career", self.back)
        family = Action("Family tree", lambda: self.app.load(lambda: FamilyScreen(paddock, self)))
        self.menu = Menu([self.headlines, *grid([onward, family], FRect(64, 609, 201.5, 44), columns=2)])

    def back(self) -> None:
        self.paddock.go_on()

    def _paint(self, question: tuple[int, float]) -> pygame.Surface:
        index, scale = question
        proof = self.headlines.stories[index].proof
        units = self.app.preferences.units
        if isinstance(proof, Lesson):
            return lesson_picture(self._course, proof, scale, units)
        assert proof
        return birth_picture(self._course, proof, scale, units)

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        story = self.headlines.stories[self.headlines.index]
        left, width = FRAME.left + 20, FRAME.width - 40
        canvas.panel(FRAME, alpha=255)
        canvas.text(story.headline.upper(), (left, FRAME.top + 30), 26, ACCENT, TITLE, fit=width)
        size = 16 if canvas.extent(story.detail, 16, wrap=width)[1] < 48 else 14
        canvas.text(story.detail, (left, FRAME.top + 54), size, anchor="topleft", wrap=width)
        self._draw_picture(canvas, story)
        foot = FRect(FRAME.left, 609, FRAME.width, 44)
        summary = summary_of(self._news) if story.proof else f"At {self._course.track.name}, {team_news(self._news)}."
        canvas.panel(foot, radius=8)
        canvas.text(summary, foot.center, 15, TEXT, MEDIUM, "center", fit=foot.width - 24)

    def _draw_picture(self, canvas: Canvas, story: Story) -> None:
        if story.topic == "Title fight":
            draw_title_fight(canvas, PICTURE, self._table)
        elif story.topic == "Nemesis" and self._nemesis:
            draw_rivalry(canvas, PICTURE, self.paddock.career, self._nemesis)
        elif not story.proof:
            own = (driver.livery for driver in self._news.result if driver.is_player)
            draw_race(canvas, PICTURE, self._news, {story.livery, *own})
        elif picture := self._pictures.get((self.headlines.index, canvas.scale)):
            canvas.image(picture, PICTURE.center)
        else:
            canvas.text("Driving the lap…", PICTURE.center, 16, MUTED, anchor="center")
