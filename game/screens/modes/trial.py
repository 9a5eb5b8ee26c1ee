"""Against the clock, your own ghost and the champion's."""

from pygame import FRect

from game.drawing.medals import draw_medal_rows
from game.drawing.messages import Message
from game.drawing.readouts import clock, signed
from game.drawing.stopwatch import Stopwatch, not_counted, targets_box
from game.race.events import Event, PlayerLap
from game.race.laps.champion import earned, medals
from game.race.modes.trial import TimeTrial, TrialSetup
from game.screens.kit.screen import Host
from game.screens.race import RaceScreen
from game.widgets.canvas import BOLD, Canvas
from game.widgets.palette import MUTED, TEXT


class TrialScreen(RaceScreen):
    race: TimeTrial

    def __init__(self, app: Host, setup: TrialSetup) -> None:
        super().__init__(app, setup)
        self.medals = medals(setup.course)
        name = "champion" if len(self.medals) > 1 else "bronze lap"
        self.stopwatch = Stopwatch(self.race, self.session, self.coach.champions[setup.course.model], name)

    def take_event(self, event: Event) -> None:
        super().take_event(event)
        if isinstance(event, PlayerLap):
            self.stopwatch.lap_done(event)
            self.messages[0].announce(self._lap_message(event) if event.counts else not_counted(event.lap))

    def _lap_message(self, driven: PlayerLap) -> Message:
        lap_s = driven.lap.time_s
        old_record_s = driven.record_before.time_s if driven.record_before else None
        detail = clock(lap_s)
        if old_record_s:
            detail += f" · {signed(lap_s - old_record_s)} on your record"
        medal = earned(self.medals, lap_s)
        if medal and driven.is_record and medal != earned(self.medals, old_record_s):
            return Message(f"{medal.name.upper()} MEDAL", f"{detail} · faster than {medal.whose}")
        return Message("NEW RECORD" if driven.is_record else f"LAP {len(self.player.laps) + 1}", detail)

    def draw_on_road(self, canvas: Canvas, pane: int) -> None:
        super().draw_on_road(canvas, pane)
        self.stopwatch.draw_ghosts(canvas, self.scene, self.app.preferences.ghosts)

    def draw_panels(self, canvas: Canvas, pane: int) -> list[FRect]:
        record_s = self.stopwatch.record.time_s if self.stopwatch.record else None
        box = targets_box(len(self.medals))
        canvas.panel(box, radius=8)
        canvas.text("RECORD", (box.left + 14, box.top + 18), 12, MUTED, BOLD)
        canvas.text(clock(record_s), (box.right - 14, box.top + 18), 14, TEXT, BOLD, "midright")
        draw_medal_rows(canvas, FRect(box.left + 14, box.top + 29, 168, 22), self.medals, record_s, whose=False)
        return [box, *self.stopwatch.draw(canvas, self.app.preferences.units)]
