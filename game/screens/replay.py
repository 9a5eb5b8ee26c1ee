"""Watching a replay. The driving controls work it, so it follows the player's bindings."""

from __future__ import annotations

import pygame
from pygame import FRect

from game.drawing.hud import EDGE
from game.drawing.readouts import clock
from game.input.bindings import Command, command
from game.input.pads import PAD_PRESS
from game.race.live import MOST_CATCH_UP_S
from game.race.playback import Playback
from game.race.recording import Replay
from game.screens.screen import Host, Screen
from game.screens.viewing import Hints, ViewingScreen
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.palette import ACCENT, MUTED, RAISED, RULE, TEXT

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0)
SKIP_S, SCRUB_AFTER_S, SCRUB_SPEED = 2.0, 0.25, 10.0
BUTTONS = {"handbrake": (10, 58), "brake": (522, 28), "throttle": (606, 28), "overlay": (642, 84), "pause": (732, 58)}
"""The left edge and the width of each on the transport bar, by the action that it stands for."""


class ReplayScreen(ViewingScreen[Playback]):
    def __init__(self, app: Host, replay: Replay, origin: Screen) -> None:
        self.playback, self._origin = Playback(replay), origin
        race = self.playback.race
        super().__init__(app, self.playback, [(race.player or race.scores[0]).index], driving=False)
        self.speed, self.playing = 1.0, True
        self._dragging, self._held_s = False, 0.0

    def leave(self) -> None:
        self._origin.leave()

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.app.surface)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            point = canvas.units(event.pos)
            self._dragging = self._timeline(canvas).inflate(16, 34).collidepoint(point)
            for action in BUTTONS:
                if self._button(canvas, action).collidepoint(point):
                    self.obey(Command(action, 0))
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._dragging = False
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            bar, replay = self._timeline(canvas), self.playback.replay
            share = (canvas.units(event.pos)[0] - bar.left) / bar.width
            self.playback.seek(replay.first_s + share * (replay.last_s - replay.first_s))
        elif event.type == PAD_PRESS and event.name == "b" and not command(event, self.app.preferences.bindings):
            self.obey(Command("pause", 0))
        else:
            super().handle(event)

    def obey(self, asked: Command) -> None:
        action, playback = asked.action, self.playback
        if action == "pause":
            self.app.show(self._origin)
        elif action == "reset" or (action == "handbrake" and playback.race.time_s >= playback.replay.last_s):
            playback.seek(playback.replay.first_s)
            self.playing = True
        elif action == "handbrake":
            self.playing = not self.playing
        elif action in ("throttle", "brake"):
            step = SPEEDS.index(self.speed) + (1 if action == "throttle" else -1)
            self.speed = SPEEDS[min(max(step, 0), len(SPEEDS) - 1)]
        elif action in ("left", "right"):
            playback.seek(playback.race.time_s + SKIP_S * min(self.speed, 1) * (1 if action == "right" else -1))
        else:
            super().obey(asked)

    def update(self, dt: float) -> None:
        keys, preferences, playback, dt = self.app.keys, self.app.preferences, self.playback, min(dt, MOST_CATCH_UP_S)
        back, on = (max(keys.holds(way, preferences), keys.pushes(way, preferences)) for way in ("left", "right"))
        self._held_s = self._held_s + dt if on != back else 0.0
        scrubbing = self._held_s > SCRUB_AFTER_S
        rate = self.speed * (self.playing and not self._dragging and not scrubbing)
        playback.seek(playback.race.time_s + dt * (rate + scrubbing * (on - back) * SCRUB_SPEED * min(self.speed, 1)))
        self.playing &= playback.race.time_s < playback.replay.last_s
        self.scene.update(dt, rate)
        if rate and self.playing:
            self.sound()

    def hints(self, pane: int) -> Hints:
        key, seat = self.app.key_for, 0 if self.app.using_pad else 1
        seek = f"{key('left', seat)} / {key('right', seat)}".replace("Stick left / Stick right", "Stick")
        return (
            (key("handbrake"), "Pause" if self.playing else "Play"),
            (seek, "Scrub"),
            (f"{key('throttle', seat)} / {key('brake', seat)}", "Speed"),
            (key("next"), "Next car"),
            (key("overlay"), "Waypoints"),
            (self.pause_key, "Back"),
        )

    def _bar(self, canvas: Canvas) -> FRect:
        return FRect(canvas.width / 2 - 395, canvas.height - EDGE - 92, 800, 48)

    def _timeline(self, canvas: Canvas) -> FRect:
        bar = self._bar(canvas)
        return FRect(bar.left + 148, bar.centery - 3, 300, 6)

    def _button(self, canvas: Canvas, action: str) -> FRect:
        bar, (left, width) = self._bar(canvas), BUTTONS[action]
        return FRect(bar.left + left, bar.top + 10, width, 28)

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        replay, now = self.playback.replay, self.playback.race.time_s
        bar, line = self._bar(canvas), self._timeline(canvas)

        def place(time_s: float) -> float:
            return line.left + line.width * (time_s - replay.first_s) / max(replay.last_s - replay.first_s, 1e-9)

        canvas.panel(bar)
        canvas.panel(line, RULE, 255, 3)
        canvas.panel(FRect(line.topleft, (place(now) - line.left, line.height)), ACCENT, 255, 3)
        for end_s in replay.runners[self.scene.subject].lap_ends_s:
            if replay.first_s < end_s < replay.last_s:
                canvas.panel(FRect(place(end_s) - 1, line.centery - 7, 2, 14), TEXT, 255, 0)
        canvas.dot((place(now), line.centery), 7, ACCENT)
        canvas.text(clock(now), (line.left - 12, bar.centery), 14, TEXT, MEDIUM, "midright")
        canvas.text(clock(replay.last_s), (line.right + 12, bar.centery), 14, MUTED, MEDIUM)
        speed = f"{self.speed:g}×" if self.speed >= 1 else f"1/{1 / self.speed:g}×"
        canvas.text(speed, (bar.left + 578, bar.centery), 15, ACCENT, BOLD, "center")
        labels = ("Pause" if self.playing else "Play", "−", "+", "Waypoints", "Back")
        for action, text in zip(BUTTONS, labels, strict=True):
            canvas.panel(box := self._button(canvas, action), RAISED, 255, 6)
            canvas.text(text, box.center, 13, ACCENT if action == "overlay" and self.shown else TEXT, BOLD, "center")
        return [bar, *super().draw_hud(canvas, pane)]
