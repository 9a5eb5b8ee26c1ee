"""What the pause menu of a race offers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.drawing.messages import MOVING_FROM_MS
from game.race.events import ResetCar, Retire
from game.race.plan import ENDLESS
from game.race.race import Race
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.pause import PauseScreen
from game.screens.kit.playing import PlayScreen
from game.screens.kit.screen import Host
from game.widgets.buttons import Action, Choice
from game.widgets.control import Control

GIVING_UP = "It will have no result. A record lap that you set in it is kept."
RETIRING = "You will be placed last, with no points, and the results will follow."


class Offers(NamedTuple):
    """What a race's screen can do for its pause menu."""

    hurry_to_results: Callable[[], object]
    restart: Callable[[], object]
    watch_replay: Callable[[], object]
    coach: Choice
    ways_out: list[Action]  # a way back, if there is one, and then the main menu


def pause_screen(screen: PlayScreen, race: Race, offers: Offers) -> PauseScreen:
    """The pause menu of a race, which has at most eight items."""
    is_driving = any(score.is_racing for score in race.players)
    ways_out = list(offers.ways_out)
    items: list[Control] = []
    # A race with no last lap is ended by the way back, so that comes first.
    if race.laps == ENDLESS and len(ways_out) > 1:
        items.append(ways_out.pop(0))
    if not race.players and not race.over:
        items.append(Action("Skip to the flag", offers.hurry_to_results))
    if is_driving:
        label = "Reset stopped cars" if len(race.players) > 1 else "Reset to the track"
        items.append(Action(label, partial(_reset_and_resume, screen, race)))
    items += [Action("Restart", offers.restart), Action("Replay so far", offers.watch_replay)]
    if is_driving:
        items.append(offers.coach)
    if is_driving and race.laps != ENDLESS and race.time_s > 0:
        ways_out = [Action("Retire", partial(_ask_to_retire, screen, race, offers)), ways_out[0]]
    return PauseScreen(screen.app, screen, items, *ways_out)


def leaving_action(app: Host, race: Race, label: str, leave: Callable[[], object]) -> Action:
    """A player who has begun the race and not finished is asked first."""

    def press() -> None:
        if race.players and race.time_s > 0 and race.laps != ENDLESS and not race.finished:
            app.show(ConfirmScreen(app, app.screen, "Give up this race?", GIVING_UP, "Leave", leave))
        else:
            leave()

    return Action(label, press)


def _reset_and_resume(screen: PlayScreen, race: Race) -> None:
    for score in race.players:
        if len(race.players) == 1 or race.cars[score.index].speed_ms < MOVING_FROM_MS:
            race.request(ResetCar(score.index))
    screen.app.show(screen)


def _ask_to_retire(screen: PlayScreen, race: Race, offers: Offers) -> None:
    def retire() -> None:
        for score in race.players:
            race.request(Retire(score.index))
        offers.hurry_to_results()

    app = screen.app
    app.show(ConfirmScreen(app, app.screen, "Retire from this race?", RETIRING, "Retire", retire))
