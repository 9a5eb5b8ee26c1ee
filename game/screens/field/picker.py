"""What the set-up screens of a race and of a championship share."""

from abc import abstractmethod
from collections.abc import Sequence

from game.screens.field.breeding import BreedingScreen
from game.screens.field.choosing import FieldScreen
from game.screens.field.summary import FieldSummary, field_question, summarise
from game.screens.kit.picker import PickerScreen
from game.screens.kit.screen import Host, Screen
from game.training.breeding import Breeding
from game.widgets.buttons import Action
from physics.specs import CarModel
from tracks.track import Track


class FieldPickerScreen(PickerScreen):
    """Beside picking a track and a car, it sums up the field, and has buttons to choose the field and to breed it."""

    def __init__(self, app: Host, parent: Screen | None = None) -> None:
        super().__init__(app, parent)
        self.summary: FieldSummary | None = None
        self.choose_field = Action("Choose the field", self._open_field, "Your own drivers, and the rivals' cars.")
        self.breed_field = Action("Breed the field", self._breed, "Evolve rivals here. They are kept for good.")
        self._summarising = self.lookup(summarise)
        self._fields: list[bool] = []

    @abstractmethod
    def race_tracks(self) -> Sequence[Track]: ...

    def own_cars(self) -> Sequence[CarModel]:
        return [self.picker.model]

    def update(self, dt: float) -> None:
        super().update(dt)
        fields = [breeding.stable is None for breeding in self.app.lab.breedings]
        if fields != self._fields:  # one has been saved behind this screen
            self._fields = fields
            self._summarising.forget()
        self.summary = self._summarising.ask(field_question(self.app.preferences, self.race_tracks(), self.own_cars()))
        if self.summary:
            self._offer_breeding(bool(self.summary.unbred))

    def _offer_breeding(self, is_needed: bool) -> None:
        if is_needed == (self.breed_field in self.menu.items):
            return
        focused = self.menu.focused
        items = [item for item in self.menu.items if item is not self.breed_field]
        if is_needed:
            items.insert(items.index(self.choose_field) + 1, self.breed_field)
        self.menu.items = items
        self.menu.focus = items.index(focused) if focused in items else 0

    def _open_field(self) -> None:
        self.app.show(FieldScreen(self.app, self, self.picker, self.race_tracks(), self.own_cars()))

    def _breed(self) -> None:
        if self.summary and self.summary.unbred:
            self.app.show(BreedingScreen(self.app, self, Breeding(self.summary.unbred[0])))
