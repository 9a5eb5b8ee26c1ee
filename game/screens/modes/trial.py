"""Against the clock, your own ghost, and the champion's or a friend's."""

import math

from pygame import FRect

from game.drawing.medals import draw_medal_rows
from game.drawing.messages import RaceMessage
from game.drawing.readouts import clock, signed
from game.drawing.stopwatch import Stopwatch, not_counted, targets_box
from game.race.events import Event, PlayerLap
from game.race.laps.champion import earned
from game.race.modes.trial import TimeTrial, TrialSetup
from game.screens.kit.screen import Host, WayBack
from game.screens.modes.trial_results import TrialResultsScreen
from game.screens.race import RaceScreen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas
from game.widgets.palette import MUTED, TEXT

_ROW_HEIGHT = 22


class TrialScreen(RaceScreen):
    race: TimeTrial

    def __init__(self, app: Host, setup: TrialSetup, way_back: WayBack | None = None) -> None:
        super().__init__(app, setup, way_back)
        self.medals = setup.medals()
        self.laps: list[PlayerLap] = []
        self._ghost = setup.ghost
        to_beat = setup.lap_to_beat()
        self.stopwatch = Stopwatch(self.race, self.session, to_beat)
        if to_beat:
            self.coach.teach_from(setup.course.model, to_beat.lap, to_beat.name)

    def take_event(self, event: Event) -> None:
        super().take_event(event)
        if isinstance(event, PlayerLap):
            self.stopwatch.lap_done(event)
            self.messages[0].announce(self._lap_message(event) if event.counts else not_counted(event.lap))
            self.laps.append(event)

    def _lap_message(self, driven: PlayerLap) -> RaceMessage:
        lap_s = driven.lap.time_s
        old_record_s = driven.record_before.time_s if driven.record_before else None
        detail = clock(lap_s)
        if self._ghost:
            detail += f" · {signed(lap_s - self._ghost.lap.time_s)} on {self._ghost.name}"
            earlier_s = min((each.lap.time_s for each in self.laps if each.counts), default=math.inf)
            if lap_s < self._ghost.lap.time_s <= earlier_s:
                return RaceMessage("GHOST BEATEN", detail)
        elif old_record_s:
            detail += f" · {signed(lap_s - old_record_s)} on your record"
        medal = earned(self.medals, lap_s)
        if medal and driven.is_record and medal != earned(self.medals, old_record_s):
            return RaceMessage(
                f"{medal.name.upper()} MEDAL", f"{detail} · faster than {medal.whose}" if medal.whose else detail
            )
        return RaceMessage("NEW RECORD" if driven.is_record else f"LAP {len(self.player.laps) + 1}", detail)

    def ways_out(self) -> list[Action]:
        """The pause menu has no room for the way back, so the results offer that."""
        *way_back, main_menu = super().ways_out()
        results = TrialResultsScreen(self, self.session, self.laps, self.medals, self._ghost, [*way_back, main_menu])
        about = "See your laps, and export a ghost."
        return [Action("Results", lambda: self.app.show(results), about), main_menu]

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        super().draw_on_road(canvas, pane)
        self.stopwatch.draw_ghosts(canvas, self.scene, self.app.preferences.ghosts)

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        record_s = self.stopwatch.record.time_s if self.stopwatch.record else None
        box = targets_box(len(self.medals) + bool(self._ghost))
        canvas.panel(box, radius=8)
        canvas.text("RECORD", (box.left + 14, box.top + 18), 12, MUTED, BOLD)
        canvas.text(clock(record_s), (box.right - 14, box.top + 18), 14, TEXT, BOLD, "midright")
        row = FRect(box.left + 14, box.top + 29, 168, _ROW_HEIGHT)
        if self._ghost:
            canvas.text(self._ghost.name, row.midleft, 14, TEXT, MEDIUM, fit=104)
            canvas.text(clock(self._ghost.lap.time_s), row.midright, 14, TEXT, BOLD, "midright")
            row.move_ip(0, _ROW_HEIGHT)
        draw_medal_rows(canvas, row, self.medals, record_s, whose=False)
        return [box, *self.stopwatch.draw(canvas, self.app.preferences.units)]
