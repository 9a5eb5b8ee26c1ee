"""The lobby of an online game."""

from collections.abc import Callable
from functools import partial

from ai.brains.brain import Brain
from ai.library import Driver
from game.online.client import Invitation
from game.online.fixture import RaceOrCup
from game.online.messages import WantRace
from game.online.party import Party
from game.screens.kit.dialogs import ConfirmScreen
from game.screens.kit.page import PageScreen
from game.screens.kit.pictures import TrackPictures
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.kit.setup import SETUP_ROW
from game.screens.modes.formats.single import ABOUT_TUNING, tyres_choice
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.modes.tuning import TuningScreen
from game.screens.online.boards import draw_members, draw_programme, draw_way_in
from game.screens.online.escort import Escort
from game.screens.online.race import ABOUT_ENDING
from game.screens.options.general import assist_choice
from game.storage.drivers import tidy_name
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import Menu

ABOUT_START = "It takes everyone to the grid, ready or not. Players take the places of rivals."
ABOUT_DRIVER = "A driver that you bred for this track, or a brain of yours, races beside you."
ABOUT_LAB = (
    "You stay in this game. Runs that you start there swap migrants with the others' runs on that track and car."
)
ABOUT_REMOVING = "They are sent away and the code changes, so they cannot come back."


def join(app: Host, invitation: Invitation, car: str = "", name: str = "") -> None:
    def build() -> Screen:
        lobby = LobbyScreen(app, Party(app.jobs, invitation))
        lobby.choices.car, lobby.choices.name = car, name
        return lobby

    app.load(build)


class LobbyScreen(MenuScreen):
    leaving = "Leave"

    def __init__(self, app: Host, party: Party) -> None:
        super().__init__(app)
        self._escort = Escort(app, party, self, self._join_again)
        self.choices = self._escort.choices
        self._party = party
        self._client = party.client
        self._pictures = TrackPictures(self)
        self.removed = ""
        self._start = Action("Start the race", partial(self._party.order, "start"), ABOUT_START)
        self._to_race = Action("Go to the race", lambda: self._client.send(WantRace()), "It is under way.")
        self._ready = Choice(
            "Ready", self.choices, "is_ready", (False, True), "The race starts when everyone is.", _yes_or_no
        )
        self._change = Action(
            "Change the race", self._ask_to_change_race, "The format, track, laps, weather and rivals."
        )
        self._car = Choice("Car", self, "car", (), "Rivals drive the cars that the players pick.", self._car_name)
        self._driver = Choice("Bring", self.choices, "driver", (None,), ABOUT_DRIVER, _driver_name)
        racing = Choice("You will", self.choices, "is_racing", (True, False), show=("Watch", "Race").__getitem__)
        self._tables = Action("Best laps", self._escort.show_tables, "The quickest laps that this host has timed here.")
        more = Action("More", self._show_more, "Tyres, set-up and assists, and breeding together.")
        self._own_rows = [self._car, self._driver, racing, self._tables, more, Action("Leave", self.back)]
        self.menu = Menu(self._rows(), SETUP_ROW)

    @property
    def car(self) -> str:
        return self.choices.car_in(self._client.programme) if self._client.programme else ""

    @car.setter
    def car(self, car_id: str) -> None:
        self.choices.car = car_id

    def _car_name(self, car_id: str) -> str:
        cars = self._client.programme.cars if self._client.programme else ()
        return next((tidy_name(car.name) for car in cars if car.id == car_id), "")

    def _rows(self) -> list[Control]:
        lobby = self._client.lobby
        first: list[Control] = [self._start] if self._party.hosting else []
        if lobby and (lobby.is_racing or lobby.starts_itself):
            first = [self._to_race if lobby.is_racing else self._ready]
        return [*first, *([self._change] if self._party.hosting else []), *self._own_rows]

    def _awaited(self) -> str:
        lobby = self._client.lobby
        if not lobby or lobby.is_racing or self._party.hosting:
            return ""
        return (
            "It starts when enough players are ready."
            if lobby.starts_itself
            else "Waiting for the host to start the race."
        )

    def update(self, dt: float) -> None:
        super().update(dt)
        lobby, programme = self._client.lobby, self._client.programme
        self.title = tidy_name(lobby.name) if lobby else "Lobby"
        self._car.values = [car.id for car in programme.cars] if programme else [""]
        self._tables.label = "Standings" if programme and programme.results else "Best laps"
        if self._escort.venue:
            self._driver.values = [None, *self._escort.venue.drivers]
        self.menu.offer(self._rows())

    def draw_content(self, canvas: Canvas) -> None:
        lobby, programme = self._client.lobby, self._client.programme
        self.draw_help(canvas)
        draw_way_in(canvas, self._party.addresses, self._client.invitation.code)
        if programme:
            room = draw_programme(canvas, programme, self._awaited())
            if self._escort.venue:
                self._pictures.draw(canvas, [self._escort.venue.track], room)
        if lobby:
            draw_members(canvas, lobby)

    def back(self) -> None:
        self._escort.ask_to_leave()

    def _join_again(self) -> None:
        join(self.app, self._client.invitation, self.choices.car, self.choices.name)

    def _ask_to_change_race(self) -> None:
        programme = self._client.programme
        if programme and 0 < len(programme.results) < programme.rounds:
            about = "If you choose another race, its points are lost."
            self.app.show(ConfirmScreen(self.app, self, "Give up the championship?", about, "Go on", self._change_race))
        else:
            self._change_race()

    def _change_race(self) -> None:
        def pick(make: Callable[[], RaceOrCup]) -> None:
            self.app.wait(self.app.jobs.run(make, send))

        def send(choice: RaceOrCup) -> None:
            self._party.order("pick", choice)
            self.app.show(self)

        self.app.load(lambda: RaceSetupScreen(self.app, parent=self, hand_over=pick))

    def _show_more(self) -> None:
        app, programme = self.app, self._client.programme
        rows: list[Control] = [tyres_choice(app.preferences, has_soft=True)]
        if course := self._escort.venue and programme and self.choices.course_at(self._escort.venue, programme):
            rows.append(Action("Car set-up", lambda: app.show(TuningScreen(app, app.screen, course)), ABOUT_TUNING))
        rows += [assist_choice(app.preferences), Action("Breed together", self._breed_together, ABOUT_LAB)]
        if self._party.hosting and self._client.lobby and self._client.lobby.is_racing:
            rows.append(Action("End the race", self._cut_short, ABOUT_ENDING))
        if self._party.hosting:
            rows.append(Action("Remove a player", self._offer_removal, ABOUT_REMOVING))
        app.show(PageScreen(app, self, "More", rows))

    def _breed_together(self) -> None:
        self.app.open_lab()
        self.app.notify(
            "New runs now swap migrants with your friends'. The title's Online game leads back.", warning=False
        )

    def _cut_short(self) -> None:
        self._party.order("cut short")
        self.app.show(self)

    def _offer_removal(self) -> None:
        lobby = self._client.lobby
        names = [member.name for member in lobby.members if member.name != lobby.you] if lobby else []
        if not names:
            self.app.notify("Nobody else is in the game.", warning=False)
            return
        self.removed = names[0]
        rows = [Choice("Player", self, "removed", names), Action("Remove", self._remove, ABOUT_REMOVING)]
        self.app.show(PageScreen(self.app, self.app.screen, "Remove a player", rows))

    def _remove(self) -> None:
        self._party.order("remove", self.removed)
        self.app.show(self)


def _driver_name(driver: Driver | Brain | None) -> str:
    return driver.name if driver else "No driver"


def _yes_or_no(is_so: bool) -> str:
    return "Yes" if is_so else "No"
