"""What can be done with one brain, beyond testing and racing it."""

from collections.abc import Callable
from functools import partial

from ai.brains.brain import Brain
from ai.library import Driver
from assets.files import to_json
from game.screens.field.driver_actions import ask_name, browse_for_driver
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.screen import Host, Screen
from game.screens.lab.actions import EnterAction
from game.screens.lab.list_dialog import ListDialog
from game.storage.brains import delete_brain, for_export
from game.storage.drivers import origin_of
from game.storage.exchange import export_as, file_stem
from game.storage.names import name_of
from game.storage.profiles import repaint

_ABOUT_GROWING = {
    True: "Go on with the run that grew it, for a few more minutes.",
    False: "Grow a new brain from this one, which stays as it is.",
}


class BrainMenu(ListDialog):
    def __init__(
        self,
        app: Host,
        parent: Screen,
        brain: Brain,
        grow_further: Callable[[], object],
        reveal: Callable[[Driver | Brain], object],
    ) -> None:
        self._brain = brain
        self._reveal = reveal
        origin = origin_of(brain)
        rows = [
            EnterAction(app, brain),
            self.closing("Grow further", grow_further, _ABOUT_GROWING[origin == "trained"]),
            self.closing("Repaint", partial(app.save, partial(repaint, brain.id)), "Paint it in the next colours."),
            self.closing("Export", self._export, "Save a file for a friend. It holds only numbers, and no code."),
            self.closing("Import another", self._browse, "Bring in a friend's brain, or drop its file on the window."),
        ]
        if origin != "shipped":
            rows += [
                self.closing("Rename", partial(ask_name, app, parent, brain), "Give it a name of your own."),
                self.closing("Delete", self._ask_to_delete, "Delete it, and the run that grew it."),
            ]
        super().__init__(app, parent, name_of(brain), rows)

    def _export(self) -> None:
        brain = self._brain
        stem = file_stem("brain", brain.car, name_of(brain))
        self.app.jobs.save(lambda: export_as(stem, ".json", to_json(for_export(brain))), self.app.tell_saved)

    def _browse(self) -> None:
        browse_for_driver(self.app, self.parent, "Import a brain", self._reveal)

    def _ask_to_delete(self) -> None:
        brain, lab = self._brain, self.app.lab
        if lab.growing and lab.is_growing and lab.growing.plan.brain_id == brain.id:
            self.app.notify("That brain is still growing. Stop it first.")
            return

        def delete() -> None:
            self.app.preferences.field.pop(brain.id, None)
            self.app.save(partial(delete_brain, brain.id))

        question = f"Delete {name_of(brain)}?"
        self.app.show(ConfirmScreen(self.app, self.parent, question, "This cannot be undone.", "Delete", delete))
