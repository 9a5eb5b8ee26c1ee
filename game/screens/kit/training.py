"""The one way in which a screen starts a run in the lab."""

from collections.abc import Sequence

from game.screens.kit.dialogs import ConfirmScreen, Dialog
from game.screens.kit.screen import Host
from game.storage.names import name_of
from game.training.lab import Lab
from game.training.run import Assignment
from game.widgets.buttons import Action


def start_training(app: Host, assignments: Sequence[Assignment], results: Sequence[str] = (), notice: str = "") -> None:
    """Start a run or a queue and show it, after asking if that would end another. `notice` is shown once it starts."""

    def start() -> None:
        training = app.lab.start(assignments, results)
        if notice:
            app.notify(notice, warning=False)
        if assignments[0].settings.from_random:  # or it would be far ahead of its viewer before the screen had loaded
            training.wanted_generations = 1
        app.open_lab()
        training.wanted_generations = None  # if the screen is up, it now sets this at every frame

    if assignments[0].settings.file_options:
        dialog = Dialog(app, app.screen, "Resume this run from a terminal", _how_to_resume_own_code(assignments[0]), [])
        dialog.offer([Action("OK", dialog.back)])
        app.show(dialog)
    elif app.lab.is_training:
        about = _where_to_resume(app.lab, replaces_queue=assignments[0].is_queued)
        app.show(ConfirmScreen(app, app.screen, "End the run in progress?", about, "End it and start", start))
    else:
        start()


def _how_to_resume_own_code(assignment: Assignment) -> str:
    course = assignment.course
    return (
        "It uses a Python file, which runs only when you name it. The command is: "
        f"evolap train --resume --track {course.track.id} --car {course.model.id} {assignment.settings.file_options}"
    )


def _where_to_resume(lab: Lab, replaces_queue: bool) -> str:
    assert lab.training
    if lab.is_on_the_queue and not replaces_queue:
        return "The queue stops, and its runs stay saved. To resume it, choose Advanced, Queue, Go on with the last."
    state = lab.training.state
    course = state.assignment.course
    about = "It has not finished a generation yet, so there is nothing to resume."
    if state.leader:
        about = (
            f"Its driver, {name_of(state.leader)}, stays saved for {course.track.name} and "
            f"{course.model.name}. To go on, select it under Drivers and choose More, Train further, Resume run."
        )
    return f"{about} The rest of its queue is dropped." if lab.is_on_the_queue else about
