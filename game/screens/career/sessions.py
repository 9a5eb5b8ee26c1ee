"""A weekend on the track: practice, the qualifying lap and the race."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from pygame import FRect

from game.career.grid import grid, round_race, round_setup
from game.career.seasons import after_race, with_season
from game.career.stars import STARS
from game.career.state import Career
from game.drawing.hud import EDGE
from game.drawing.legend import GIFT_GREEN
from game.drawing.messages import Message
from game.drawing.overlay import Subject
from game.drawing.readouts import clock, ordinal
from game.drawing.tags import Tag
from game.race.laps.lap import Lap
from game.race.race import Race
from game.race.state import Score
from game.screens.career.paddock import Paddock
from game.screens.kit.screen import WayBack
from game.screens.modes.trial import Ghost, TrialScreen
from game.screens.racing.results import Occasion
from game.screens.racing.round import PointsRaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.control import Control
from game.widgets.palette import ACCENT, MUTED, TEXT, WARNING

BACK = "Back to the paddock"
BACK_AFTER_S = 3.0
"""From the end of the qualifying lap."""


class _AloneScreen(TrialScreen):
    """In place of the medals, it shows the laps to beat on this grid."""

    heading = ""

    def __init__(self, paddock: Paddock) -> None:
        self.paddock = paddock
        super().__init__(paddock.app, round_setup(paddock.career))
        self.way_back = WayBack(BACK, paddock.go_on)
        self._career = paddock.career
        self._slots = grid(self._career, drives=False)

    def again(self) -> _AloneScreen:
        return type(self)(self.paddock)

    def pause_offers(self) -> list[Control]:
        """The way back is what is wanted most."""
        return [self.ways_out()[0], *super().pause_offers()]

    def pause_ways_out(self) -> list[Action]:
        return self.ways_out()[1:]

    def update(self, dt: float) -> None:
        self.paddock.update()
        if self.paddock.career is not self._career:
            self._career = self.paddock.career
            self._slots = grid(self._career, drives=False)
        super().update(dt)

    def slot_for(self, lap_s: float) -> str:
        place = 1 + sum(slot.lap_s <= lap_s for slot in self._slots)
        return "pole" if place == 1 else f"{ordinal(place)} on the grid"

    def lap_message(self, lap: Lap, valid: bool, old_record_s: float | None) -> Message:
        if not valid:
            return super().lap_message(lap, valid, old_record_s)
        return Message(clock(lap.time_s), f"In qualifying that would be {self.slot_for(lap.time_s)}")

    def draw_targets(self, canvas: Canvas, top: float) -> FRect:
        mate = next(slot for slot in self._slots if slot.entrant.is_guest)
        breeding = self.paddock.breeding
        rows = (
            ("Pole", clock(self._slots[0].lap_s)),
            (mate.entrant.name, f"Breeding {breeding.share or 0:.0%}" if breeding else clock(mate.lap_s)),
            ("Your best", clock(self.best.time_s if self.best else None)),
        )
        box = FRect(EDGE, top, 196, 36 + 22 * len(rows))
        canvas.panel(box, radius=8)
        canvas.text(self.heading, (box.left + 14, box.top + 18), 12, ACCENT, BOLD, fit=box.width - 28)
        for index, (name, value) in enumerate(rows):
            y = box.top + 41 + 22 * index
            shown = canvas.text(value, (box.right - 14, y), 14, TEXT, BOLD, "midright")
            canvas.text(name, (box.left + 14, y), 14, MUTED, MEDIUM, fit=shown.left - box.left - 20)
        return box

    def ghosts(self) -> list[Ghost]:
        """The champion is in another class from these rivals."""
        return [ghost for ghost in super().ghosts() if ghost.livery == self.player.entrant.livery]

    @property
    def reference(self) -> Lap | None:
        return self.best


class PracticeScreen(_AloneScreen):
    """The coach is on, without being switched on for other modes."""

    def __init__(self, paddock: Paddock) -> None:
        self.coach = True
        super().__init__(paddock)
        self.heading = f"PRACTICE · {self.pause_key.upper()} TO END"

    @property
    def coach_switch(self) -> PracticeScreen:
        return self


class QualifyingScreen(_AloneScreen):
    """The first lap without a cut counts."""

    heading = "QUALIFYING · ONE LAP"
    _over_at_s: float | None = None

    def lap_done(self, seat: int, lap: Lap, valid: bool) -> None:
        super().lap_done(seat, lap, valid)
        if valid and not self.paddock.career.current.qualifying_s:
            self.paddock.keep(with_season(self.paddock.career, qualifying_s=round(lap.time_s, 3)))
            self.messages[0].announce(Message(self.slot_for(lap.time_s).upper(), clock(lap.time_s)))
            self._over_at_s = self.race.time_s + BACK_AFTER_S

    def restart(self) -> None:
        if self.paddock.career.current.qualifying_s:
            self.paddock.go_on()
        else:
            super().restart()

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._over_at_s and self.race.time_s > self._over_at_s:
            self._over_at_s = None
            self.paddock.go_on()


class CareerRaceScreen(PointsRaceScreen):
    def __init__(self, paddock: Paddock, before: Career, drives: bool) -> None:
        self._paddock = paddock
        self._before = before
        self._drives = drives
        super().__init__(paddock.app, round_setup(before, drives), WayBack(BACK, paddock.go_on))
        self._gifts = set(before.gifts.get(self.race.track.id, ()))
        nemesis = before.nemesis.name if before.nemesis else None
        rivals = (score for score in self.race.scores if not score.entrant.is_player and not score.entrant.is_guest)
        self._nemesis = next((score for score in rivals if score.entrant.name == nemesis), None)

    def make_race(self) -> Race:
        return round_race(self._before, self._drives)

    def again(self) -> CareerRaceScreen:
        return CareerRaceScreen(self._paddock, self._before, self._drives)

    def result_to_save(self) -> Callable[[], object]:
        return self._paddock.step_to(after_race(self._before, self.race))

    def show_standings(self) -> None:
        self._paddock.show_standings()

    def ways_out(self) -> list[Action]:
        """Once it is over, the standings are the way back."""
        return super().ways_out()[-1 if self.finished else 0 :]

    def occasion(self) -> Occasion:
        before = self._before.current
        title = f"{before.cup.name} · Round {len(before.results) + 1} of {len(before.cup.rounds)}"
        return Occasion(title, [STARS[star].task for star in self._paddock.career.current.new_stars], team=True)

    def may_prompt_for_lab(self) -> bool:
        """Not in the middle of a season."""
        return self._paddock.career.current.over

    def records_to_save(self) -> None:
        """The team-mate is not in the library."""

    def suited_level(self) -> None:
        """A cup has its own."""

    def first_shown(self) -> Score:
        """The nearest that has some of the player's line, if any has."""
        takers = [score for score in self.race.scores if self._taken_by(score)]
        return self.nearest(takers) if takers and not self._prompt.rival else super().first_shown()

    def _taken_by(self, score: Score) -> list[int]:
        if score.entrant.is_player or score.entrant.is_guest or not self._gifts:
            return []
        waypoints = self._before.rival(score.entrant.name).lines[self.race.track.id].waypoints
        return [index for index, waypoint in enumerate(waypoints) if waypoint in self._gifts]

    def overlay_subject(self) -> Subject | None:
        subject = super().overlay_subject()
        if not subject or not self.shown:
            return None
        return replace(subject, colours=dict.fromkeys(self._taken_by(self.shown), GIFT_GREEN))

    def tags(self, pane: int) -> dict[int, Tag]:
        tags = super().tags(pane)
        if self._nemesis and self._nemesis is not self.shown:
            tags[self._nemesis.index] = Tag(self._nemesis.entrant.name.upper(), WARNING, TEXT)
        return tags
