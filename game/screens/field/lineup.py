"""The field of the race that is being set up."""

from collections.abc import Sequence

from game.drawing.readouts import ordinal
from game.race.field.grid import MAX_RIVALS, Seat
from game.screens.field.summary import FieldQuestion, FieldSummary, field_question, summarise
from game.screens.kit.picker import PickerScreen
from game.storage.preferences import GridOrder, Preferences
from game.widgets.buttons import Choice
from physics.specs import CarModel
from tracks.track import GRID_SLOTS, Track


class Lineup:
    """A set-up screen shares it with the pages that choose the field. Whichever of them is up calls `update`."""

    def __init__(self, screen: PickerScreen, players: int, seats: tuple[Seat, ...]) -> None:
        self.picker = screen.picker
        self.players = players
        self.seats = seats
        self.cup: Sequence[Track] = ()
        """The tracks of a championship, which always has a full grid. It is empty for any other race."""
        self.summary: FieldSummary | None = None
        self.lookup = screen.lookup(summarise)
        self._app = screen.app
        self._summarised: FieldQuestion | None = None
        self._are_unbred: list[bool] = []

    @property
    def tracks(self) -> Sequence[Track]:
        return self.cup or [self.picker.track]

    @property
    def own_cars(self) -> Sequence[CarModel]:
        return [seat.model for seat in self.seats] or [self.picker.model]

    @property
    def question(self) -> FieldQuestion:
        return field_question(self._app.preferences, self.tracks, self.own_cars)

    @property
    def size(self) -> int:
        """How many cars race, not counting the players' own. Ticked drivers all race, however few were asked for."""
        if self.cup:
            return MAX_RIVALS
        asked = getattr(self._app.preferences, self._count_setting) + (self.players == 0)
        guests = len(self.summary.guests) if self.summary else 0
        return min(max(asked, guests), GRID_SLOTS - self.players)

    @property
    def order(self) -> GridOrder:
        return "lot" if self.cup else self._app.preferences.order

    @property
    def _count_setting(self) -> str:
        return "split_rivals" if self.players > 1 else "rivals"

    def update(self) -> None:
        are_unbred = [breeding.stable is None for breeding in self._app.lab.breedings]
        if are_unbred != self._are_unbred:  # a field has been saved behind the screen
            self._are_unbred = are_unbred
            self.lookup.forget()
        question = self.question
        earlier = self.summary if question == self._summarised else None  # so that a page does not open blank
        self.summary = self.lookup.ask(question) or earlier
        self._summarised = question

    def count_choice(self) -> Choice:
        label = "Rivals" if self.players else "Cars"
        counts = range(min(GRID_SLOTS - self.players, MAX_RIVALS) + 1)
        about = "This number includes any drivers that you enter, and they always race."
        return Choice(label, self._app.preferences, self._count_setting, counts, about, lambda _: str(self.size))


class SlotChoice(Choice):
    """The player's place on a grid, where 1 is pole and 0 is the back."""

    def __init__(self, preferences: Preferences, rivals: int) -> None:
        super().__init__("Grid slot", preferences, "grid", (), "Where you start.", self._name)
        self.offer_among(rivals)

    def offer_among(self, rivals: int) -> None:
        self.values = range(rivals + 1)

    def _name(self, slot: int) -> str:
        if slot == 0 or slot not in self.values:
            return "Last"
        return "Pole" if slot == 1 else ordinal(slot)
