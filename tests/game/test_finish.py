import pygame

from game.drawing.readouts import clock
from game.screens.racing import finish
from game.widgets.canvas import Canvas
from tests.scenes import oval, race_of


def test_the_flag_of_a_watched_car_that_raced_alone_names_the_driver(road, monkeypatch):
    race = race_of(oval(), road, rivals=1)
    while not race.over:
        race.step()
    details = []
    monkeypatch.setattr(finish, "draw_flag", lambda canvas, since_s, headline, detail, confetti: details.append(detail))

    finish.draw_finish(Canvas(pygame.Surface((1280, 720))), race, 0)

    [score] = race.scores
    assert details == [f"{score.entrant.name}'s time is {clock(score.time_s)}."]
