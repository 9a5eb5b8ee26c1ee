"""The highlights of a race, one clip after another."""

import pygame
from pygame import FRect

from game.drawing.callouts import caption_for
from game.drawing.film import highlight_frames
from game.drawing.helmets import draw_helmet
from game.drawing.scene import Scene
from game.drawing.shots import ShotCamera
from game.drawing.tags import Tag, Tags, car_boxes
from game.race.live import MOST_CATCH_UP_S
from game.race.replays.playback import Playback
from game.race.replays.recording import Replay
from game.race.state import RaceState
from game.race.story.director import CameraShot
from game.race.story.highlights import Clip, highlights
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.racing.filming import save_gif
from game.storage.exchange import file_stem
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, NIGHT, TEXT

_TOP_BAR, _BOTTOM_BAR = 78, 112


class HighlightsScreen(MenuScreen):
    """The clips repeat until the player leaves."""

    full = True
    notice_top = _TOP_BAR + 12
    music = "race"

    def __init__(self, app: Host, replay: Replay, parent: Screen) -> None:
        super().__init__(app, parent)
        self.clips = highlights(replay)
        self.playback = Playback(replay)
        self.playback.seek(self.clips[0].span_s(replay)[0])
        self.scene = Scene(self.playback, app.surface.size, self.clips[0].car, zoom="normal")
        self._tags = Tags()
        self._play(0)
        items = [Action("Save as a GIF", self._save), Action("Next clip", lambda: self._play(self.number + 1))]
        self.menu = Menu([*items, Action("Back", self.back)], FRect(328, 620, 200, 44), row=True)

    def _play(self, number: int) -> None:
        replay = self.playback.replay
        self.number = number % len(self.clips)
        clip = self.clips[self.number]
        self.playback.seek(clip.span_s(replay)[0])
        self.scene.subject = clip.car
        self.scene.framing = ShotCamera(self.playback.race, _shot_of(clip, self.playback.race)).frame
        self.scene.update(0.0, 0.0)
        following = self.clips[(self.number + 1) % len(self.clips)]
        pose = replay.frames[round((following.span_s(replay)[0] - replay.first_s) / replay.frame_s), following.car]
        self.scene.coming = [self.scene.view._replace(x=float(pose["x"]), y=float(pose["y"]))]

    def _save(self) -> None:
        replay = self.playback.replay
        save_gif(self.app, highlight_frames(replay, self.clips), file_stem(replay.track.name, "highlights"))

    def update(self, dt: float) -> None:
        super().update(dt)
        dt = min(dt, MOST_CATCH_UP_S)
        race = self.playback.race
        if race.time_s >= self.clips[self.number].span_s(self.playback.replay)[1]:
            self._play(self.number + 1)
        self.playback.seek(race.time_s + dt)
        self.scene.update(dt)
        self.app.audio.hear(race.cars, race.models, self.scene.subjects, race.time_s, race.rain)

    def draw_behind(self, surface: pygame.Surface) -> None:
        canvas, race, clip = Canvas(surface), self.playback.race, self.clips[self.number]
        self.scene.draw_ground(surface)
        named = [car for car in (clip.car, clip.other) if car is not None and clip.kind != "start"]
        tags = {car: Tag(race.scores[car].entrant.name.upper(), TEXT) for car in named}
        self._tags.place(canvas, race, car_boxes(canvas, self.scene.view, race, self.scene.poses), tags, ())
        self.scene.draw_cars(surface)
        self._tags.draw(canvas)
        _, top = Canvas(surface, centred=True).pixels((0, _TOP_BAR))
        _, bottom = Canvas(surface, centred=True).pixels((0, 720 - _BOTTOM_BAR))
        surface.fill(NIGHT, (0, 0, surface.width, top))
        surface.fill(NIGHT, (0, bottom, surface.width, surface.height))

    def draw_content(self, canvas: Canvas) -> None:
        replay, clip = self.playback.replay, self.clips[self.number]
        draw_helmet(canvas, (66, 39), 52, replay.runners[clip.car].livery)
        canvas.text(caption_for(clip, replay), (106, 39), 30, face=TITLE, fit=820)
        lap = min(len(self.playback.race.scores[clip.car].laps) + 1, replay.laps)
        canvas.text(f"HIGHLIGHTS · LAP {lap}", (1240, 28), 14, ACCENT, BOLD, "midright")
        for number, each in enumerate(self.clips):
            from_s, to_s = each.span_s(replay)
            share = (self.playback.race.time_s - from_s) / max(to_s - from_s, 1e-9)
            box = FRect(1246 - 46 * (len(self.clips) - number), 46, 40, 6)
            canvas.bar(box, share if number == self.number else float(number < self.number))


def _shot_of(clip: Clip, race: RaceState) -> CameraShot:
    car = race.scores[clip.car]
    if clip.kind == "start":
        return CameraShot("chase", car)
    return CameraShot("close", car, None if clip.other is None else race.scores[clip.other])
