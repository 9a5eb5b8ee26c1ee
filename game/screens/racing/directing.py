"""A director at work on a scene."""

from typing import Any

from pygame import FRect

from game.drawing.callouts import draw_plate, place_in_words, plate_size
from game.drawing.scene import Scene
from game.drawing.shots import ShotCamera
from game.race.story.director import FIGHT_S, Director, gap_between_s
from game.storage.identity import NAMELESS
from game.widgets.canvas import Canvas, Point


class Directing:
    def __init__(self, scene: Scene[Any], is_on: bool) -> None:
        self._scene = scene
        self._director = Director(scene.live.race)
        self._camera: ShotCamera | None = None
        self.is_on = is_on

    def update(self) -> None:
        """Call before the scene's own update."""
        if self.is_on:
            shot = self._director.look()
            if not self._camera or self._camera.shot != shot:
                self._camera = ShotCamera(self._scene.live.race, shot)
            self._scene.subject = (shot.attacker or shot.car).index  # the camera looks ahead, at the other
            self._scene.framing = self._camera.frame
        elif self._camera:
            self._camera = self._scene.framing = None

    def draw(self, canvas: Canvas, top_middle: Point) -> FRect | None:
        """Names the fight on show, while it lasts."""
        if not (self.is_on and self._camera and (attacker := self._camera.shot.attacker)):
            return None
        race = self._scene.live.race
        standings = race.standings()
        first, second = sorted((self._camera.shot.car, attacker), key=standings.index)
        if not (first.is_racing and gap_between_s(race, first, second) < 2 * FIGHT_S):
            return None
        place = place_in_words(standings.index(first) + 1)
        second_name = "you" if second.entrant.name == NAMELESS else second.entrant.name
        text = f"The fight for {place}: {first.entrant.name} and {second_name}"
        box = FRect((0, 0), plate_size(canvas, text, 2)).move_to(midtop=top_middle)
        return draw_plate(canvas, box, text, [first.entrant.livery, second.entrant.livery])
