"""The cups on offer and the saved championships, and the gallery that picks among them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pygame import FRect

from assets.wording import counted
from game.drawing.readouts import ordinal
from game.race.modes.championship import CHAMPIONSHIPS, Championship, cups, tracks_for
from game.screens.kit.galleries import GalleryScreen
from game.screens.kit.picker import Picker
from game.screens.kit.pictures import TrackPictures
from game.screens.kit.screen import Host, Screen
from game.widgets.canvas import Canvas
from game.widgets.gallery import PER_PAGE, Caption
from tracks.track import Track

Cup = str | Path
"""The name of a cup to begin, or the file of a saved championship."""


class Cups:
    """The cups to choose from.

    At first the newest unfinished championship is chosen, or else the first cup that suits the car.
    """

    def __init__(self, picker: Picker, with_saved: bool) -> None:
        self.picker = picker
        self.saved = CHAMPIONSHIPS.read_all() if with_saved else {}
        self._new_for = cache(self._find_new)
        self._chosen: Cup = next((path for path, saved in self.saved.items() if not saved.over), "")

    @property
    def new(self) -> dict[str, tuple[str, ...]]:
        return self._new_for(self.picker.model.id)

    @property
    def on_offer(self) -> list[Cup]:
        unfinished = [path for path, saved in self.saved.items() if not saved.over]
        return [*unfinished, *self.new, *(path for path in self.saved if path not in unfinished)]

    @property
    def chosen(self) -> Cup:
        """A cup that is not on offer for this car gives way to the first that is."""
        return self._chosen if self._chosen in self.on_offer else next(iter(self.new))

    @chosen.setter
    def chosen(self, cup: Cup) -> None:
        self._chosen = cup

    def name(self, cup: Cup) -> str:
        return self.saved[cup].name if isinstance(cup, Path) else cup

    def track_ids(self, cup: Cup) -> tuple[str, ...]:
        return self.saved[cup].tracks if isinstance(cup, Path) else self.new[cup]

    def track_names(self, cup: Cup) -> list[str]:
        """A saved championship's track that has gone is called by its id."""
        tracks = self.picker.tracks
        return [tracks[each].name if each in tracks else each for each in self.track_ids(cup)]

    def tracks(self, cup: Cup) -> Sequence[Track]:
        return [self.picker.tracks[each] for each in self.track_ids(cup) if each in self.picker.tracks]

    def _find_new(self, car_id: str) -> dict[str, tuple[str, ...]]:
        track_ids = self.picker.forward_ids
        return cups({each: self.picker.tracks[each].name for each in tracks_for(car_id, track_ids) or track_ids})


def standing_in(championship: Championship) -> str:
    place = ordinal(championship.own_place)
    if championship.over:
        return f"You finished {place}."
    if not championship.results:
        return "No round has been raced."
    return f"You are {place} after {len(championship.results)} of {counted(len(championship.tracks), 'round')}."


class CupGalleryScreen(GalleryScreen[Cup]):
    title = "Choose a cup"

    def __init__(self, app: Host, parent: Screen, offered: Cups) -> None:
        super().__init__(app, parent, offered.picker, offered.on_offer, offered.chosen)
        self._cups = offered
        self._pictures = [TrackPictures(self) for _ in range(PER_PAGE)]

    def caption(self, item: Cup) -> Caption:
        if isinstance(item, str):
            return Caption(item, counted(len(self._cups.new[item]), "round"))
        saved = self._cups.saved[item]
        return Caption(saved.name, "Finished" if saved.over else f"Saved at round {len(saved.results) + 1}")

    def describe(self, item: Cup) -> str:
        names = " · ".join(self._cups.track_names(item))
        return f"{standing_in(self._cups.saved[item])}   {names}" if isinstance(item, Path) else names

    def draw_picture(self, canvas: Canvas, item: Cup, place: int, box: FRect) -> None:
        self._pictures[place].draw(canvas, self._cups.tracks(item), box)

    def pick(self, item: Cup) -> None:
        self._cups.chosen = item
