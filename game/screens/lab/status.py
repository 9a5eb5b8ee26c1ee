"""The label that shows, over any screen, how training is going."""

from pygame import FRect

from game.training.session import Phase, TrainingSession
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.chart import scores
from game.widgets.palette import ACCENT, TEXT, WARNING


def draw_training_status(canvas: Canvas, training: TrainingSession) -> None:
    state = training.state
    if state.phase is Phase.STOPPED:
        return
    parts = [f"Training {training.place}".strip(), training.status.lower(), f"generation {len(state.history)}"]
    stunt = state.assignment.settings.style == "stunt"
    best = scores(state.history[-1], stunt)[0] if state.history else None
    if best:
        parts.append(f"best {best:.2f} m²" if stunt else f"best {best:.1f} s")
    text = " · ".join(parts)
    width = canvas.measure(text, 13, MEDIUM) + 40
    box = FRect((canvas.width - width) / 2, 16, width, 28)
    canvas.panel(box, radius=14)
    canvas.dot((box.left + 15, box.centery), 4, WARNING if state.problem else ACCENT)
    canvas.text(text, (box.left + 26, box.centery), 13, TEXT, MEDIUM)
