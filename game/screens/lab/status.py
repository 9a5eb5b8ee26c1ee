"""The label that shows, over any screen, how training and breeding are going."""

from pygame import FRect

from game.screens.kit.waiting import in_words
from game.screens.lab.history_chart import scores
from game.training.breeding import Breeding
from game.training.lab import Lab
from game.training.session import Phase, RunState, TrainingSession
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.palette import ACCENT, TEXT, WARNING


def draw_status(canvas: Canvas, lab: Lab, top: float) -> None:
    parts = [_breeding(breeding) for breeding in lab.breedings[:1]]
    if lab.experiment and lab.is_experimenting:
        parts.append(f"Experiment, {lab.experiment.status}")
    if lab.growing and lab.is_growing:
        parts.append(f"Brain: {lab.growing.status.lower()}")
    training = lab.training
    if training and training.state.phase is not Phase.STOPPED:
        parts += [f"Training {training.place}".strip(), *_details(training, training.state)]
    if not parts:
        return
    text = " · ".join(parts)
    width = canvas.measure(text, 13, MEDIUM) + 40
    box = FRect((canvas.width - width) / 2, top, width, 28)
    canvas.panel(box, radius=14)
    canvas.dot((box.left + 15, box.centery), 4, WARNING if training and training.state.problem else ACCENT)
    canvas.text(text, (box.left + 26, box.centery), 13, TEXT, MEDIUM)


def _breeding(breeding: Breeding) -> str:
    return f"Breeding rivals {breeding.share:.0%}" + (" · quicker ones for the next race" if breeding.stable else "")


def _details(training: TrainingSession, state: RunState) -> list[str]:
    if state.phase is Phase.STARTING and not state.history:
        return [in_words(training.progress, training.status).lower()]
    details = [training.status.lower(), f"generation {len(state.history)}"]
    if state.history:
        stunt = state.assignment.is_stunt
        best, _ = scores(state.history[-1], stunt)
        if best:
            details.append(f"best {best:.2f} m²" if stunt else f"best {best:.1f} s")
    return details
