"""The moments of a run that are worth announcing."""

from collections.abc import Callable

from ai.runs.history import GenerationSummary
from game.training.session import RunState


def milestones(state: RunState, record_s: float | None) -> dict[int, list[str]]:
    """The milestones by generation.

    `record_s` is the player's best lap. Only a run from random genomes can reach a milestone in its first generation.
    """
    assignment = state.assignment

    def beats(time_s: float | None) -> Callable[[GenerationSummary], bool]:
        return lambda each: bool(time_s and each.best_s and each.best_s < time_s) and not assignment.is_stunt

    tests: dict[str, Callable[[GenerationSummary], bool]] = {
        "The first full lap": lambda each: (
            each.furthest_m is None or each.furthest_m >= assignment.course.track.length_m
        ),
        "The baseline is beaten": beats(state.baseline_s),
        "Your own record is beaten": beats(record_s),
    }
    reached: dict[int, list[str]] = {}
    for text, passes in tests.items():
        first = next((number for number, each in enumerate(state.history, 1) if passes(each)), None)
        if first and (first > 1 or assignment.settings.from_random):
            reached.setdefault(first, []).append(text)
    return reached
