"""What the field's evolution did after a round, each story with its proof."""

from __future__ import annotations

from typing import NamedTuple

import pygame
from pygame import FRect

from game.career.advice import next_step
from game.career.cups import cup_called
from game.career.seasons import own_place, rivals_place
from game.career.state import Birth, Career, Lesson, News
from game.drawing.readouts import clock, counted, listed, ordinal
from game.liveries import scheme_of
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.proofs import SIZE, birth_picture, lesson_picture
from game.screens.kit.pictures import Pictures
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.control import Control
from game.widgets.menu import GAP, Menu, grid
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, TEXT
from physics.course import Course
from tracks.track import load_track

STORIES = FRect(64, 112, 410, 483)
TALLEST_STORY = 104
FRAME = FRect(488, 112, 728, 483)
PICTURE = FRect((496, 156), SIZE)


class Story(NamedTuple):
    name: str
    headline: str
    detail: str
    proof: Birth | Lesson | None = None


def stories_of(news: News) -> list[Story]:
    """The nemesis comes first, and a child is introduced before what it has learned."""
    lessons = {lesson.name: _lesson_story(lesson) for lesson in news.lessons}
    births: list[Story] = []
    for birth in news.births:
        births += filter(None, [_birth_story(birth), lessons.pop(birth.name, None)])
    nemesis = [_nemesis_story(news)] if news.new_nemesis else []
    return [*nemesis, *lessons.values(), *births]


def _nemesis_story(news: News) -> Story:
    result = list(news.result)
    place = own_place(result)
    side = "ahead of" if (rivals_place(result, news.new_nemesis) or 0) < place else "behind"
    own = "you" if result[place - 1].is_player else result[place - 1].name
    detail = f"It was the next rival {side} {own}. It will try your best lap after every round."
    return Story(news.new_nemesis, f"{news.new_nemesis} is your nemesis", detail)


def _lesson_story(lesson: Lesson) -> Story:
    copied = counted(len(lesson.waypoints), "waypoint")
    detail = f"It copied {copied} from your best lap, and now laps {lesson.gained_s:.2f} s quicker."
    return Story(lesson.name, f"{lesson.name} took your line through turn {lesson.corner}", detail, lesson)


def _birth_story(birth: Birth) -> Story:
    form = listed(list(map(ordinal, birth.dropped_places)), most=len(birth.dropped_places))
    detail = f"{birth.dropped} had finished {form}. This child of {' and '.join(birth.parents)} "
    gain_s = (birth.dropped_lap_s or 0) - (birth.line.best_s or 0)
    if birth.dropped_lap_s and birth.line.best_s:
        detail += f"was born {abs(gain_s):.2f} s a lap {'quicker' if gain_s >= 0 else 'slower'}."
    else:
        detail += "takes its seat."
    return Story(birth.name, f"{birth.name} replaces {birth.dropped}", detail, birth)


def team_news(news: News) -> str:
    """How the player's cars did in the race."""
    places = [
        f"{'you' if driver.is_player else driver.name} {'won' if place == 1 else f'came {ordinal(place)}'}"
        for place, driver in enumerate(news.result, 1)
        if driver.is_player or driver.is_guest
    ]
    return " and ".join(places)


def summary_of(news: News) -> str:
    summary = f"The rivals' mean flying lap there went from {' to '.join(map(clock, news.field_s))}."
    if not news.had_lap:
        return f"{summary} They had no lap of yours to copy."
    return summary if news.lessons else f"{summary} They tried your lap, and kept none of it."


class _StoryCard(Control):
    hints = (("Up / Down", "Stories"), ("Enter", "Go on"))

    def __init__(self, screen: NewsScreen, story: Story, career: Career) -> None:
        self.story = story
        self.label = story.headline
        self._screen = screen
        self._colour = scheme_of(career.rival(story.name).livery).colour

    def confirm(self) -> None:
        self._screen.back()

    def draw(self, canvas: Canvas, focused: bool) -> None:
        box = self.box
        is_shown = self._screen.shown is self.story
        canvas.panel(box, ACCENT if focused else RAISED if is_shown else PANEL, 255 if is_shown or focused else 228, 8)
        canvas.panel(FRect(box.left + 10, box.top + 10, 10, box.height - 20), NIGHT, 255, 5)
        canvas.panel(FRect(box.left + 12, box.top + 12, 6, box.height - 24), self._colour, 255, 3)
        left, width = box.left + 30, box.width - 42
        size = 16 if box.height > 90 else 14
        _, height = canvas.extent(self.story.detail, size, wrap=width)
        top = box.centery - (height + 22) / 2
        canvas.text(self.story.headline, (left, top + 9), size + 3, NIGHT if focused else TEXT, BOLD, fit=width)
        canvas.text(
            self.story.detail, (left, top + 23), size, NIGHT if focused else MUTED, anchor="topleft", wrap=width
        )


class NewsScreen(CareerPage):
    title = "Paddock news"
    leaving = "Go on"

    def __init__(self, paddock: Paddock, news: News) -> None:
        super().__init__(paddock)
        career = paddock.career
        self._course = Course(load_track(news.track), cup_called(news.cup).model)
        self._summary = summary_of(news)
        self._heading = f"At {self._course.track.name}, {team_news(news)}."
        self._stories = stories_of(news)
        self.shown = next(story for story in self._stories if story.proof)
        """The last that had the focus and has a picture."""
        self._pictures = Pictures(self, self._paint)
        height = min((STORIES.height + GAP) / len(self._stories) - GAP, TALLEST_STORY)
        first = FRect(STORIES.topleft, (STORIES.width, height))
        cards = grid([_StoryCard(self, story, career) for story in self._stories], first)
        onward = Action(next_step(career).step if career.in_season else "On to the cups", self.back)
        self.menu = Menu(
            [*cards, onward.at(FRect(64, 609, STORIES.width, 44))],
            focus=self._stories.index(self.shown),
            in_order=True,
        )

    def back(self) -> None:
        self.paddock.go_on()

    def update(self, dt: float) -> None:
        super().update(dt)
        focused = self.menu.focused
        if isinstance(focused, _StoryCard) and focused.story.proof:
            self.shown = focused.story

    def _paint(self, question: tuple[int, float]) -> pygame.Surface:
        index, scale = question
        proof = self._stories[index].proof
        units = self.app.preferences.units
        if isinstance(proof, Lesson):
            return lesson_picture(self._course, proof, scale, units)
        assert proof
        return birth_picture(self._course, proof, scale, units)

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        canvas.panel(FRAME, alpha=255)
        canvas.text(self._heading, (FRAME.left + 18, FRAME.top + 23), 18, ACCENT, BOLD, fit=FRAME.width - 36)
        if picture := self._pictures.get((self._stories.index(self.shown), canvas.scale)):
            canvas.image(picture, PICTURE.center)
        else:
            canvas.text("Driving the lap…", PICTURE.center, 16, MUTED, anchor="center")
        summary = FRect(FRAME.left, 609, FRAME.width, 44)
        canvas.panel(summary, radius=8)
        canvas.text(self._summary, summary.center, 15, TEXT, MEDIUM, "center", fit=summary.width - 24)
