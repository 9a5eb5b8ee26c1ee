"""What driving, spectating and replays have in common: the picture, the HUD, the overlay, and whom they follow."""

from collections.abc import Sequence
from typing import Generic

import numpy as np
import pygame
from pygame import FRect

from game.drawing.banners import draw_lights
from game.drawing.caption import CAPTION_HEIGHT, DriverCaption
from game.drawing.clearance import Clearance
from game.drawing.glance import CARD_SIZE, Glance, draw_card, next_waypoints
from game.drawing.hud import EDGE, draw_hud, draw_overview, draw_small_hud, hints_place, is_half_width, tower_row
from game.drawing.overlay import Overlay, Subject
from game.drawing.panes import pane_canvas, pane_size, split_up
from game.drawing.scene import F, Scene
from game.drawing.tags import Tag, Tags, car_boxes
from game.input.bindings import Command, command
from game.liveries import scheme_of
from game.race.state import Score
from game.screens.kit.playing import PlayScreen
from game.screens.kit.screen import Host
from game.screens.racing.directing import Directing
from game.screens.racing.subjects import Subjects
from game.widgets.canvas import HEIGHT, Canvas, Point
from game.widgets.control import Hints
from game.widgets.menu import is_click
from game.widgets.palette import NIGHT, PANEL, TEXT, WARNING

PAUSE = Command("pause", 0)
DRIVING_ROWS = 6
"""How many rows of the standings a driver is shown. All twelve would hide the road ahead."""
DRIVERS_FOOT, SPECTATORS_FOOT = 130, 200
"""The car keeps this far above the bottom of the HUD, clear of the hints and of a replay's controls."""
NAMED_WITHIN_M = 40.0
NAMED_AHEAD, NAMED_BEHIND = 2, 1
"""This many cars ahead and behind have name tags, if they are within `NAMED_WITHIN_M` of the followed car."""


class ViewingScreen(PlayScreen, Generic[F]):
    """Has a pane for each of the cars that it starts by following, which may be up to four."""

    def __init__(self, app: Host, footage: F, followed: Sequence[int], driving: bool) -> None:
        super().__init__(app)
        self._own_car = followed[0]
        self._driving = driving
        self.scene = Scene(footage, pane_size(app.surface.size, len(followed)), *followed, zoom=app.preferences.zoom)
        self.shown: Score | None = None
        """Whose waypoints the overlay shows; None while it is off."""
        self.shows_figure = False
        """Whether the overlay is at its second step, the whole figure."""
        self._glances = [Glance() for _ in followed]
        self._units = app.preferences.units
        self._overlays = [Overlay(self._units) for _ in followed]
        self._caption = DriverCaption()
        self.clearances = [Clearance() for _ in followed]
        self._tags = [Tags() for _ in followed]
        # The boxes that each pane's HUD covered in the last frame.
        self._covered: list[list[FRect]] = [[] for _ in followed]
        self._subjects = Subjects(self, footage)
        has_guest = any(score.entrant.is_guest for score in footage.race.scores)
        self.directing = Directing(self.scene, is_on=not (driving or has_guest) and len(footage.race.scores) > 1)

    @property
    def watching(self) -> bool:
        """Whether the camera has left a driver's own car for a rival."""
        return self._driving and self.scene.subject != self._own_car

    def hud_canvas(self, pane: pygame.Surface) -> Canvas:
        """A pane's canvas for the HUD, which ends where the overlay's caption begins."""
        canvas = pane_canvas(pane, len(self.scene.subjects))
        if self.shows_figure:
            canvas.height -= CAPTION_HEIGHT
        return canvas

    def handle(self, event: pygame.Event) -> None:
        if asked := command(event, self.app.preferences.bindings):
            if asked.action == "next" and getattr(event, "mod", 0) & pygame.KMOD_LSHIFT:
                asked = asked._replace(action="previous")
            self.run_command(asked)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self.run_command(PAUSE)
        elif is_click(event) and not self._driving:
            self._click_standings(Canvas(self.app.surface).units(event.pos))

    def _click_standings(self, point: Point) -> None:
        for place, score in enumerate(self.scene.live.race.standings()):
            if tower_row(place).collidepoint(point):
                self.follow(score)

    def run_command(self, asked: Command) -> None:
        if asked.action not in ("overlay", "next", "previous", "watch"):
            return
        if self._driving:
            self._look_as_driver(asked.action)
        else:
            self._look_as_spectator(asked.action)

    def sound(self, early_s: float = 0.0) -> None:
        """Call once a frame while the cars should be heard. `early_s` is the time until the countdown begins."""
        for effect, place in self.scene.sounds:
            self.app.audio.play(effect, place)
        race = self.scene.live.race
        self.app.audio.hear(race.cars, race.models, self.scene.subjects, race.time_s - early_s, race.rain)

    def follow(self, score: Score) -> None:
        self.directing.is_on = False
        self.directing.update()
        self.scene.subject = score.index
        if self.shown:
            self.shown = score

    def first_shown(self) -> Score:
        """Whose waypoints a driver sees on switching the overlay on: the nearest rival's."""
        return self.nearest(self.scene.live.race.scores)

    def nearest(self, scores: Sequence[Score]) -> Score:
        """The car that is nearest to the driver's own. A player's car is chosen only if there is no rival."""
        race = self.scene.live.race
        x, y = race.cars["x"], race.cars["y"]
        distances_m = np.hypot(x - x[self._own_car], y - y[self._own_car])
        return min(scores, key=lambda score: (score.entrant.is_person, distances_m[score.index]))

    def _look_as_spectator(self, action: str) -> None:
        """The overlay is always on the car that the camera follows, so the director rests while it is on."""
        race = self.scene.live.race
        followed = race.scores[self.scene.subject]
        if action == "overlay":
            self.follow(followed)
            self._step_overlay(followed)
        elif action == "watch":
            self.directing.is_on = not self.directing.is_on
            self.shown, self.shows_figure = None, False
        else:
            standings = race.standings()
            place = standings.index(followed) + (1 if action == "next" else -1)
            self.follow(standings[place % len(standings)])

    def _step_overlay(self, score: Score) -> None:
        """Step the overlay from off to a glance, then to the whole figure, and then off again."""
        self.shown, self.shows_figure = None if self.shows_figure else score, bool(self.shown) and not self.shows_figure

    def _look_as_driver(self, action: str) -> None:
        """The camera stays on the player's car, unless they ask to watch the one that the overlay is on."""
        scores = self.scene.live.race.scores
        if not self.shown:
            self.shown = self.first_shown()
        elif action == "overlay":
            self._step_overlay(self.shown)
        elif action != "watch":
            step = 1 if action == "previous" else -1  # the next one is a grid slot nearer to pole
            self.shown = scores[(self.shown.index + step) % len(scores)]
        watching = self.watching
        if action == "watch" and len(self.scene.subjects) == 1:
            watching = not watching
        self.scene.subject = self.shown.index if watching and self.shown else self._own_car

    def draw(self, surface: pygame.Surface) -> None:
        if self._units != self.app.preferences.units:
            self._units = self.app.preferences.units
            self._overlays = [Overlay(self._units) for _ in self._overlays]
        preferences = self.app.preferences
        covered = CAPTION_HEIGHT * self.shows_figure + (DRIVERS_FOOT if self._driving else SPECTATORS_FOOT)
        self.scene.set_cameras(preferences.zoom, preferences.shake, self.shows_figure, covered / HEIGHT)
        subject = self.overlay_subject()
        count = len(self.scene.subjects)
        for pane, part in enumerate(split_up(surface, count)):
            if pane < count:
                self._draw_pane(part, pane, subject)
            else:
                draw_overview(pane_canvas(part, count), self.scene.live.race)

    def _draw_pane(self, surface: pygame.Surface, pane: int, subject: Subject | None) -> None:
        canvas = self.hud_canvas(surface)
        race = self.scene.live.race
        overlay = self._overlays[pane]
        panels = self._covered[pane]
        notices = FRect(canvas.width / 2 - 190, EDGE - 4, 380, 44)
        hud = [*panels, notices]
        self.scene.draw_ground(surface, pane)
        self.draw_on_road(canvas, pane)
        view = self.scene.views[pane]
        if subject:  # under the cars, so that it never hides one
            (overlay if self.shows_figure else self._glances[pane]).draw_shapes(canvas, view, subject)
        cars = car_boxes(canvas, view, race, self.scene.poses)
        tags = self._tags[pane].place(canvas, race, cars, self.tags(pane), hud)
        if subject and self.shows_figure:
            overlay.draw_labels(canvas, view, subject, [*hud, *tags, *cars.values()])
        elif subject:
            ahead = self._waypoints_ahead(subject, pane)
            self._glances[pane].draw_waypoints(canvas, view, subject, ahead, self._units, [*hud, *tags, *cars.values()])
        self.scene.draw_cars(surface, pane)
        self._tags[pane].draw(canvas)
        clearance = self.clearances[pane]
        # Panels stay solid for a spectator, and for a driver before the start and after the flag.
        is_racing = race.time_s > 0 and race.scores[self.scene.subjects[pane]].is_racing
        may_fade = panels if self._driving and not self.watching and is_racing else ()
        clearance.look(canvas, view, race, self.scene.subjects[pane], may_fade, self.scene.frame_s)
        covered = self.draw_hud(canvas, pane)
        if hints := self.hints(pane):
            covered.append(canvas.hints(hints, hints_place(canvas), backed=True))
        cards = self._draw_top_cards(canvas, subject)
        covered += cards
        if not pane:
            self.status_top = max((card.bottom + 6 for card in cards), default=EDGE)
        clearance.show_through(canvas)
        self.draw_calls(canvas, pane, covered)
        draw_lights(canvas, race.time_s, clearance.message_box)
        if subject and self.shows_figure:
            strip = FRect(0, canvas.height, canvas.width + 1, CAPTION_HEIGHT + 1)
            self._caption.draw(canvas, strip, subject, self._units)
        self._covered[pane] = covered

    def _waypoints_ahead(self, subject: Subject, pane: int) -> list[int]:
        """The waypoints ahead of the overlay's car or, while that is out of sight, of the car that the pane follows."""
        is_in_sight = subject.car and self.scene.views[pane].sees(*subject.car)
        index = self.shown.index if self.shown and is_in_sight else self.scene.subjects[pane]
        return next_waypoints(subject, self.scene.live.race.cars["lap"]["station_m"].item(index))

    def draw_calls(self, canvas: Canvas, pane: int, hud: Sequence[FRect]) -> None:
        """What a driver is told of the road ahead, over all else."""

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        """Whatever lies under the cars."""

    def tags(self, pane: int) -> dict[int, Tag]:
        """Name tags by a car's index.

        Guests, friends and the nemesis always have one. Other cars have one while they are followed, on the overlay or
        near.
        """
        scores = self.scene.live.race.scores
        followed = scores[self.scene.subjects[pane]]
        named = [] if self._driving and followed.entrant.is_player else [followed]
        named += [self.shown] if self.shown and not self.shown.entrant.is_player else []
        named += [score for score in scores if score.entrant.is_guest or score.entrant.is_nemesis]
        named += [score for score in scores if score.entrant.is_person and not score.entrant.is_player]
        named += self._rivals_near(followed) if len(self.scene.subjects) == 1 else []
        tags = {}
        for score in named:
            mark = scheme_of(score.entrant.livery).colour if score.entrant.is_guest or score.entrant.is_person else None
            colour, ink = (
                (TEXT, NIGHT) if score is self.shown else (WARNING if score.entrant.is_nemesis else PANEL, TEXT)
            )
            tags[score.index] = Tag(score.entrant.name.upper(), colour, ink, mark)
        return tags

    def _rivals_near(self, followed: Score) -> list[Score]:
        race = self.scene.live.race
        stations_m = race.cars["lap"]["station_m"]
        lap_m = race.track.length_m
        gaps_m = ((stations_m - stations_m[followed.index] + lap_m / 2) % lap_m - lap_m / 2).tolist()
        rivals = (score for score in race.scores if score is not followed and not score.entrant.is_player)
        near = sorted((abs(gaps_m[rival.index]), rival.index) for rival in rivals)
        ahead = [index for apart_m, index in near if apart_m < NAMED_WITHIN_M and gaps_m[index] >= 0]
        behind = [index for apart_m, index in near if apart_m < NAMED_WITHIN_M and gaps_m[index] < 0]
        return [race.scores[index] for index in ahead[:NAMED_AHEAD] + behind[:NAMED_BEHIND]]

    def _draw_top_cards(self, canvas: Canvas, subject: Subject | None) -> list[FRect]:
        """The overlay's and the director's. Returns their boxes."""
        cards = []
        if subject and self.shown and not self.shows_figure:
            card = FRect((0, 0), CARD_SIZE).move_to(midtop=(canvas.width / 2 + 90 * is_half_width(canvas), EDGE))
            cards.append(draw_card(canvas, card, subject, self.shown.entrant.livery))
        if fight := self.directing.draw(canvas, (canvas.width / 2, EDGE)):
            cards.append(fight)
        return cards

    def draw_hud(self, canvas: Canvas, pane: int) -> list[FRect]:
        """Returns the boxes that it covers, which the overlay's labels keep clear of."""
        race = self.scene.live.race
        score = race.scores[self.scene.subjects[pane]]
        if len(self.scene.subjects) > 1:
            return draw_small_hud(canvas, race, score, self._units, self.pit_key(pane))
        rows = DRIVING_ROWS if self._driving else len(race.scores)
        return draw_hud(canvas, race, score, self._units, rows, self.pit_key(pane))

    def pit_key(self, pane: int) -> str:
        """The key that calls a pit stop in a pane. It is empty if no player there calls stops."""
        return ""

    def hints(self, pane: int) -> Hints:
        key = self.app.key_for
        director = key("watch"), "Stay on this car" if self.directing.is_on else "Director"
        return (key("next"), "Next car"), director, (key("overlay"), self.next_overlay_step), (self.pause_key, "Menu")

    @property
    def next_overlay_step(self) -> str:
        return "Hide" if self.shows_figure else "Show more" if self.shown else "Waypoints"

    @property
    def pause_key(self) -> str:
        return self.app.key_for("pause") if self.app.using_pad else "Esc"

    def draw_dimmed(self, surface: pygame.Surface) -> None:
        self.draw_world(surface)
        Canvas(surface).veil(NIGHT, 160)

    def draw_world(self, surface: pygame.Surface) -> None:
        """The picture with nothing over it."""
        count = len(self.scene.subjects)
        for pane, part in enumerate(split_up(surface, count)):
            if pane < count:
                self.scene.draw_ground(part, pane)
                self.scene.draw_cars(part, pane)
            else:
                part.fill(NIGHT)

    def overlay_subject(self) -> Subject | None:
        return self._subjects.of(self.shown, self.shows_figure) if self.shown else None
