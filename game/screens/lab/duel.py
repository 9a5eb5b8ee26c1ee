"""Racing the driver of a run, on terms that make a race of it."""

from collections.abc import Mapping, Sequence
from functools import partial

from pygame import FRect

from ai.library import Driver
from ai.runs.history import GenerationSummary
from ai.waypoints.genome import Genome
from assets.wording import counted
from game.drawing.readouts import clock
from game.race.field.auto import FIRST_FIELD, players_pace
from game.race.field.stock import Stock
from game.race.plan import LONGEST_WAIT_S
from game.race.setup import RaceSetup
from game.screens.kit.dialogs import Dialog
from game.screens.kit.screen import Host, Screen, WayBack
from game.screens.lab.more import champions_of
from game.widgets.buttons import Action, Offer
from game.widgets.menu import Menu, grid
from physics.course import Course

LEAST_HEAD_START_S = 1
LONGEST_HEAD_START_LAPS = 0.6
"""As a share of the player's lap. The rival must have left the grid before the player comes round."""


def head_start(own_s: float, rivals_s: float, most_laps: int) -> tuple[int, int]:
    """The seconds and the laps that make an even race. It has fewer laps if the wait would otherwise be too long."""
    longest_s = min(LONGEST_HEAD_START_LAPS * own_s, LONGEST_WAIT_S)
    gap_s = max(own_s - rivals_s, 0)
    laps = max((laps for laps in range(1, most_laps + 1) if laps * gap_s <= longest_s), default=1)
    return min(round(laps * gap_s), int(longest_s)), laps


class DuelScreen(Dialog):
    """Build it in the background. `genomes` are the champions by generation, and `shown` is the one on show."""

    leaving = "Back"

    def __init__(
        self,
        app: Host,
        parent: Screen,
        course: Course,
        leader: Driver,
        genomes: Mapping[int, Genome],
        history: Sequence[GenerationSummary],
        shown: int,
    ) -> None:
        self._course = course
        pace = players_pace(course)
        own_s = pace.middle * Stock(course).lap_s
        guess = "With no lap of yours to go by, the game expects" if pace == FIRST_FIELD else "Your recent laps suggest"
        super().__init__(app, parent, "Race it", f"{guess} a lap of {clock(own_s)} here.", [])
        laps_s = {number: history[number - 1].best_s for number in genomes if 0 < number <= len(history)}
        timed = {number: lap_s for number, lap_s in laps_s.items() if lap_s}
        (champion,) = champions_of(leader, genomes, [shown], leader.name) or [leader]
        laps = app.preferences.laps
        offers: list[Action] = []
        if timed:
            nearest = min(timed, key=lambda number: abs(timed[number] - own_s))
            (match,) = champions_of(leader, genomes, [nearest], leader.name)
            about = f"It laps in {clock(timed[nearest])}, which is the nearest of this run to your pace."
            offers.append(Offer(f"Race generation {nearest}", partial(self._race, match, laps), about))
        head_start_s, chase_laps = head_start(own_s, timed.get(champion.generation, own_s), laps)
        if head_start_s >= LEAST_HEAD_START_S:
            chase = counted(chase_laps, "lap")
            about = f"Generation {champion.generation} waits {head_start_s} s, and has {chase} to catch you."
            offers.append(Offer("Take a head start", partial(self._race, champion, chase_laps, head_start_s), about))
            # No generation is near the player's pace, so the head start comes first.
            if abs(timed[nearest] - own_s) * laps > LEAST_HEAD_START_S * 3:
                offers.reverse()
        about = f"You and generation {champion.generation} set off at the same moment."
        if not timed:
            about = f"Generation {champion.generation} has no lap time yet, so there is no pace to match."
        offers.append(Offer("Start together", partial(self._race, champion, laps), about))
        self.box = FRect(0, 0, 600, 186 + 85 * len(offers)).move_to(center=Dialog.box.center)
        first = FRect(self.box.left + 24, self.box.top + 104, self.box.width - 48, 78)
        back = Action("Back", self.back).at(FRect(first.left, self.box.bottom - 68, first.width, 44), centred=True)
        self.menu = Menu([*grid(offers, first), back])

    def _race(self, driver: Driver, laps: int, head_start_s: float = 0) -> None:
        """The two race alone, with the player on pole."""
        duel = {"rivals": 1, "grid": 1, "laps": laps, "guests": (driver,), "head_start_s": head_start_s}
        setup = RaceSetup.preferred(self.app.preferences, self._course, **duel)
        self.app.start_race(setup, way_back=WayBack("Back to the lab", self.app.open_lab))
