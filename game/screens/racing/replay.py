"""Watching a replay. The driving controls work it, so it follows the player's bindings."""

import pygame
from pygame import FRect

from game.drawing.film import REPLAY_S, replay_frames
from game.drawing.hud import EDGE
from game.drawing.readouts import clock
from game.input.bindings import Command, command
from game.input.pads import PAD_PRESS
from game.input.seats import usual_devices
from game.race.live import MOST_CATCH_UP_S
from game.race.replays.playback import Playback
from game.race.replays.recording import Replay
from game.screens.kit.hints import steering_keys
from game.screens.kit.screen import Host, Screen
from game.screens.racing.filming import save_gif
from game.screens.racing.viewing import PAUSE, ViewingScreen
from game.storage.exchange import file_stem
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Hints
from game.widgets.menu import is_click
from game.widgets.palette import ACCENT, MUTED, RAISED, RULE, TEXT

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0)
HINTS_SHOWN_S = 5.0
"""After this long, the keys are shown only while the replay is paused."""
SKIP_S = 2.0
"""How far a tap of a steering key skips."""
SCRUB_AFTER_S = 0.25
"""A steering key that is held this long scrubs."""
SCRUB_SPEED = 10.0
"""Seconds of the race for each second of scrubbing."""
BUTTONS = {
    "handbrake": (10, 58),
    "brake": (404, 28),
    "throttle": (484, 28),
    "watch": (520, 70),
    "overlay": (596, 84),
    "coach": (686, 40),
    "pause": (732, 58),
}
"""The left edge and the width of each on the transport bar, by the action that it stands for."""


class ReplayScreen(ViewingScreen[Playback]):
    def __init__(self, app: Host, replay: Replay, parent: Screen) -> None:
        self.playback = Playback(replay)
        race = self.playback.race
        followed = race.player or race.scores[0]
        super().__init__(app, self.playback, [followed.index], driving=False)
        self.parent = parent
        self.speed = 1.0
        self.playing = True
        self._dragging = False
        self._steered_for_s = 0.0
        self._played_s = 0.0

    @property
    def _at_end(self) -> bool:
        return self.playback.race.time_s >= self.playback.replay.last_s

    @property
    def _fineness(self) -> float:
        """Scales skipping and scrubbing, which are finer in slow motion."""
        return min(self.speed, 1.0)

    def leave(self) -> None:
        self.parent.leave()

    def handle(self, event: pygame.Event) -> None:
        canvas = self.hud_canvas(self.app.surface)
        if is_click(event):
            self._click_bar(canvas, canvas.units(event.pos))
        elif event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._dragging = False
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self._drag_timeline(canvas, canvas.units(event.pos))
        elif event.type == PAD_PRESS and event.name == "b" and not command(event, self.app.preferences.bindings):
            self.run_command(PAUSE)
        else:
            super().handle(event)

    def _click_bar(self, canvas: Canvas, point: Point) -> None:
        self._dragging = self._timeline(canvas).inflate(16, 34).collidepoint(point)
        for action in BUTTONS:
            if self._button(canvas, action).collidepoint(point):
                self.run_command(Command(action, 0))

    def _drag_timeline(self, canvas: Canvas, point: Point) -> None:
        line = self._timeline(canvas)
        replay = self.playback.replay
        share = (point[0] - line.left) / line.width
        self.playback.seek(replay.first_s + share * (replay.last_s - replay.first_s))

    def run_command(self, asked: Command) -> None:
        action = asked.action
        if action == "pause":
            self.app.show(self.parent)
        elif action == "reset" or (action == "handbrake" and self._at_end):
            self.playback.seek(self.playback.replay.first_s)
            self.playing = True
        elif action == "handbrake":
            self.playing = not self.playing
        elif action in ("throttle", "brake"):
            index = SPEEDS.index(self.speed) + (1 if action == "throttle" else -1)
            self.speed = SPEEDS[min(max(index, 0), len(SPEEDS) - 1)]
        elif action == "coach":
            self._film()
        elif action in ("left", "right"):
            self._move(self._fineness * (SKIP_S if action == "right" else -SKIP_S))
        else:
            super().run_command(asked)

    def _film(self) -> None:
        """Save a GIF that starts at this moment or, if too little of the race is left, that ends with the race."""
        replay = self.playback.replay
        from_s = max(min(self.playback.race.time_s, replay.last_s - REPLAY_S), replay.first_s)
        save_gif(
            self.app,
            replay_frames(replay, from_s, REPLAY_S, self.scene.subject),
            file_stem(replay.track.name, "replay"),
        )

    def update(self, dt: float) -> None:
        dt = min(dt, MOST_CATCH_UP_S)
        self._played_s += dt
        steering = self._pressure("right") - self._pressure("left")
        self._steered_for_s = self._steered_for_s + dt if steering else 0.0
        rate = 0.0  # how fast the race plays
        if self._steered_for_s > SCRUB_AFTER_S:
            self._move(dt * steering * SCRUB_SPEED * self._fineness)
        else:
            if self.playing and not self._dragging:
                rate = self.speed
            self._move(dt * rate)
        if self._at_end:
            self.playing = False
        self.directing.update()
        self.scene.update(dt, rate)
        if rate and self.playing:
            self.sound()

    def _move(self, seconds: float) -> None:
        self.playback.seek(self.playback.race.time_s + seconds)

    def _pressure(self, action: str) -> float:
        """How hard an action's key or stick is pressed, from 0 to 1."""
        if self.app.keys.holds(action, self.app.preferences):
            return 1.0
        return self.app.keys.pushes(action, self.app.preferences)

    def hints(self, pane: int) -> Hints:
        if self.playing and self._played_s > HINTS_SHOWN_S:
            return ()
        key = self.app.key_for
        seat = 0 if self.app.using_pad else 1  # the second seat has the arrow keys
        return (
            (key("handbrake"), "Pause" if self.playing else "Play"),
            (steering_keys(self.app, usual_devices(seat, players=2)), "Scrub"),
            (f"{key('throttle', seat)} / {key('brake', seat)}", "Speed"),
            (key("next"), "Next car"),
            (key("watch"), "Director"),
            (key("overlay"), self.next_overlay_step),
            (key("coach"), "GIF"),
        )

    def _bar(self, canvas: Canvas) -> FRect:
        return FRect(canvas.width / 2 - 395, canvas.height - EDGE - 92, 800, 48)

    def _timeline(self, canvas: Canvas) -> FRect:
        bar = self._bar(canvas)
        return FRect(bar.left + 140, bar.centery - 3, 192, 6)

    def _button(self, canvas: Canvas, action: str) -> FRect:
        bar = self._bar(canvas)
        left, width = BUTTONS[action]
        return FRect(bar.left + left, bar.top + 10, width, 28)

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        bar = self._bar(canvas)
        self.clearances[pane].way.append(bar)  # so that the start lights keep off the bar
        canvas.panel(bar)
        self._draw_timeline(canvas)
        speed = f"{self.speed:g}×" if self.speed >= 1 else f"1/{1 / self.speed:g}×"
        canvas.text(speed, (bar.left + 458, bar.centery), 15, ACCENT, BOLD, "center")
        self._draw_buttons(canvas)
        return [bar, *super().draw_hud(canvas, pane)]

    def _draw_timeline(self, canvas: Canvas) -> None:
        replay = self.playback.replay
        now_s = self.playback.race.time_s
        line = self._timeline(canvas)

        def place(time_s: float) -> float:
            return line.left + line.width * (time_s - replay.first_s) / max(replay.last_s - replay.first_s, 1e-9)

        canvas.panel(line, RULE, 255, 3)
        canvas.panel(FRect(line.topleft, (place(now_s) - line.left, line.height)), ACCENT, 255, 3)
        for end_s in replay.runners[self.scene.subject].lap_ends_s:
            if replay.first_s < end_s < replay.last_s:
                canvas.panel(FRect(place(end_s) - 1, line.centery - 7, 2, 14), TEXT, 255, 0)
        canvas.dot((place(now_s), line.centery), 7, ACCENT)
        canvas.text(clock(now_s), (line.left - 12, line.centery), 14, TEXT, MEDIUM, "midright")
        canvas.text(clock(replay.last_s), (line.right + 12, line.centery), 14, MUTED, MEDIUM)

    def _draw_buttons(self, canvas: Canvas) -> None:
        labels = ("Pause" if self.playing else "Play", "−", "+", "Director", "Waypoints", "GIF", "Back")
        for action, label in zip(BUTTONS, labels, strict=True):
            box = self._button(canvas, action)
            canvas.panel(box, RAISED, 255, 6)
            is_on = {"overlay": self.shown, "watch": self.directing.is_on}.get(action)
            canvas.text(label, box.center, 13, ACCENT if is_on else TEXT, BOLD, "center")
