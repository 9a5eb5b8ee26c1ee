"""What the lab plays next: pausing, stepping, going on to the next generation, and announcing milestones."""

from game.drawing.stage import WHOLE_LAP
from game.screens.lab.theatre import Cue, Theatre
from game.screens.lab.timeline import LIVE, Timeline
from game.training.milestones import milestones
from game.training.session import RunState, TrainingSession

LEARNING_SPEED = 8
LIVE_WHOLE_LAP_SPEED = 2
BRED_AHEAD = 2
"""A run from random keeps this many generations ahead of the one on show, so that a change to it is soon seen."""
CURTAIN_S = 0.8
"""The pause between one generation and the next."""
MILESTONE_S = 6.0


class LabDirector:
    """Plays one assignment. A run from random is played one generation at a time, and any other run is played live."""

    def __init__(self, training: TrainingSession, state: RunState, timeline: Timeline, theatre: Theatre) -> None:
        self._training = training
        self._timeline = timeline
        self._theatre = theatre
        self._assignment = assignment = state.assignment
        from_random = assignment.settings.from_random
        timeline.speed = LEARNING_SPEED if from_random else LIVE
        timeline.earlier = 1 if from_random and not assignment.run_id else None
        self.is_frozen = False
        self.seen = 0
        """The furthest generation that has been played to its end."""
        self.milestones: dict[int, list[str]] = {}
        """The milestones of the generations that have been played, by generation."""
        self._waits = False  # whether to stop at the end of this generation
        self._curtain_s = 0.0
        self._announcement = ""
        self._announced_s = 0.0

    @property
    def announcement(self) -> str:
        return self._announcement if self._announced_s < MILESTONE_S else ""

    @property
    def can_pause(self) -> bool:
        return self._training.alive and not self._training.paused

    def cue(self, shot: int) -> Cue:
        timeline = self._timeline
        speed = timeline.speed or (LIVE_WHOLE_LAP_SPEED if shot == WHOLE_LAP else 1)
        following = None if timeline.speed is LIVE else timeline.following
        return Cue(timeline.generation, shot, 0 if self.is_frozen else speed, following, timeline.earlier is None)

    def update(self, dt: float, state: RunState, record_s: float | None) -> None:
        """Call it after `Theatre.update`. `record_s` is the player's best lap."""
        self._go_on_when_over(dt, state)
        self._announce_milestones(dt, state, record_s)
        is_paced = self._assignment.settings.from_random and self._timeline.speed is not LIVE
        self._training.wanted_generations = self._timeline.generation + BRED_AHEAD if is_paced else None

    def pause_or_resume(self) -> None:
        self.is_frozen = self._waits = self.can_pause
        if self._waits:
            self._training.pause()
        else:
            self._training.resume()

    def step(self) -> None:
        timeline = self._timeline
        timeline.speed = timeline.speed or LEARNING_SPEED
        timeline.earlier = timeline.following
        self._training.step_to(timeline.earlier)
        self.is_frozen = False
        self._waits = True

    def _go_on_when_over(self, dt: float, state: RunState) -> None:
        theatre, timeline = self._theatre, self._timeline
        if not theatre.pack.is_over or self.is_frozen:
            self._curtain_s = 0.0
        elif timeline.speed is LIVE:
            theatre.play_again()
        elif theatre.generation == timeline.generation and not self._waits:
            self._curtain_s += dt
            if self._curtain_s < CURTAIN_S:
                return
            if self._training.alive or timeline.generation < len(state.history):
                timeline.earlier = timeline.following
            else:
                theatre.play_again()

    def _announce_milestones(self, dt: float, state: RunState, record_s: float | None) -> None:
        self._announced_s += dt
        generation = self._timeline.generation
        is_played = self._theatre.pack.is_over and self._theatre.generation == generation
        seen = generation if is_played or self._timeline.speed is LIVE else generation - 1
        if seen <= self.seen:
            return
        was_resumed = not self.seen and self._assignment.run_id
        reached = {number: texts for number, texts in milestones(state, record_s).items() if number <= seen}
        if (new := reached.keys() - self.milestones.keys()) and not was_resumed:
            self._announcement = f"Generation {max(new)}: {'. '.join(reached[max(new)])}!"
            self._announced_s = 0.0
        self.milestones = reached
        self.seen = seen
