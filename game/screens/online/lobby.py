"""The lobby of an online game. It also takes the player to each race, and back when the connection ends."""

from collections.abc import Callable, Iterator
from functools import partial

from ai.brains.brain import Brain
from ai.library import Driver
from game.lookup import Lookup
from game.online.client import LOST, Invitation
from game.online.feed import Feed
from game.online.fixture import Choice as Picked
from game.online.hosting import Order
from game.online.messages import Presence, Programme, WantRace
from game.online.party import Party
from game.online.pool import HostPool
from game.online.session import OnlineRace
from game.screens.kit.dialogs import ConfirmScreen, Dialog
from game.screens.kit.galleries import SETUP_ROW
from game.screens.kit.page import PageScreen
from game.screens.kit.pictures import TrackPictures
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.screens.modes.formats.single import ABOUT_TUNING, tyres_choice
from game.screens.modes.race_setup import RaceSetupScreen
from game.screens.modes.tuning import TuningScreen
from game.screens.online.boards import TablesScreen, draw_members, draw_programme, draw_way_in
from game.screens.online.choices import Choices, Venue
from game.screens.online.race import ABOUT_ENDING, Exits, OnlineRaceScreen
from game.screens.options.general import assist_choice
from game.screens.racing.results import ResultsScreen
from game.storage.drivers import tidy_name
from game.storage.identity import LONGEST_NAME
from game.widgets.buttons import Action, Choice
from game.widgets.canvas import Canvas
from game.widgets.control import Control
from game.widgets.menu import Menu

ABOUT_START = "Everyone who is racing gets a car. A stand-in drives for any player who is not ready."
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


class EndedScreen(Dialog):
    leaving = "Main menu"

    def back(self) -> None:
        self.app.show_menu()


class LobbyScreen(MenuScreen):
    leaving = "Leave"

    def __init__(self, app: Host, party: Party) -> None:
        super().__init__(app)
        self.choices = Choices(app.preferences)
        self._party = party
        self._client = party.client
        self._venue: Venue | None = None
        self._venues = Lookup[Programme, Venue](lambda programme: app.jobs.run(partial(Venue.of, programme)))
        self._pictures = TrackPictures(self)
        self._taken_feed: Feed | None = None
        self._owner = self.removed = ""
        self._start = Action("Start the race", partial(self._order, "start"), ABOUT_START)
        self._to_race = Action("Go to the race", lambda: self._client.send(WantRace()), "It is under way.")
        self.is_ready = False
        """Only a host that starts itself asks this."""
        self._ready = Choice("Ready", self, "is_ready", (False, True), "The race starts when everyone is.", _yes_or_no)
        self._change = Action("Change the race", self._change_race, "The format, track, laps, weather and rivals.")
        self._car = Choice("Car", self, "car", (), "Rivals drive the cars that the players pick.", self._car_name)
        self._driver = Choice("Bring", self.choices, "driver", (None,), ABOUT_DRIVER, _driver_name)
        racing = Choice("You will", self.choices, "is_racing", (True, False), show=("Watch", "Race").__getitem__)
        self._tables = Action("Best laps", self._show_tables, "The quickest laps that this host has timed here.")
        more = Action("More", self._show_more, "Tyres, set-up and assists, and breeding together.")
        self._own_rows = [self._car, self._driver, racing, self._tables, more, Action("Leave", self.back)]
        self.menu = Menu(self._rows(), SETUP_ROW)
        party.follow, party.lobby = self._follow, self
        app.lab.online_pool = partial(HostPool, party.client)
        app.party = party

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
        if self._venue:
            self._driver.values = [None, *self._venue.drivers]
        self.menu.offer(self._rows())

    def draw_content(self, canvas: Canvas) -> None:
        lobby, programme = self._client.lobby, self._client.programme
        self.draw_help(canvas)
        draw_way_in(canvas, self._party.addresses, self._client.invitation.code)
        if programme:
            room = draw_programme(canvas, programme, self._awaited())
            if self._venue:
                self._pictures.draw(canvas, [self._venue.track], room)
        if lobby:
            draw_members(canvas, lobby)

    def back(self) -> None:
        question, about = "Leave this game?", "You can join again with the same code."
        if self._party.hosting:
            question, about = "Close this game?", "You are the host, so it ends for everyone."
        self.app.show(ConfirmScreen(self.app, self.app.screen, question, about, "Leave", self._leave_game))

    def _leave_game(self) -> None:
        self.app.screen.leave()
        self._close()
        self.app.show_menu()

    def _close(self) -> None:
        self.app.party = self.app.lab.online_pool = None
        self._party.close()

    def _order(self, order: Order, subject: object = None) -> None:
        if self._party.hosting:
            self._party.hosting.order(order, subject)

    def _change_race(self) -> None:
        def pick(make: Callable[[], Picked]) -> None:
            self.app.wait(self.app.jobs.run(make, send))

        def send(choice: Picked) -> None:
            self._order("pick", choice)
            self.app.show(self)

        self.app.load(lambda: RaceSetupScreen(self.app, parent=self, hand_over=pick))

    def _show_tables(self) -> None:
        self.app.show(TablesScreen(self.app, self, self._client))

    def _show_more(self) -> None:
        app, programme = self.app, self._client.programme
        rows: list[Control] = [tyres_choice(app.preferences, has_soft=True)]
        if course := self._venue and programme and self.choices.course_at(self._venue, programme):
            rows.append(Action("Car set-up", lambda: app.show(TuningScreen(app, app.screen, course)), ABOUT_TUNING))
        rows += [assist_choice(app.preferences), Action("Breed together", app.open_lab, ABOUT_LAB)]
        if self._party.hosting and self._client.lobby and self._client.lobby.is_racing:
            rows.append(Action("End the race", self._cut_short, ABOUT_ENDING))
        if self._party.hosting:
            rows.append(Action("Remove a player", self._offer_removal, ABOUT_REMOVING))
        app.show(PageScreen(app, self, "More", rows))

    def _cut_short(self) -> None:
        self._order("cut short")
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
        self._order("remove", self.removed)
        self.app.show(self)

    def _follow(self, dt: float) -> None:
        """Whatever screen is up: tell the host where the player is, and go to a race that has been sent."""
        client, party = self._client, self._party
        screens = list(_with_parents(self.app.screen))
        race = next((each for each in screens if isinstance(each, OnlineRaceScreen)), None)
        if race:
            race.go_on_behind(dt)
        if client.ended:
            self._tell_of_end(race, is_here=self in screens)
            return
        if race and race.setup.feed.is_abandoned:
            race.leave()
            self.app.notify("The host could not go on with the race. The replay so far is saved.")
            self.app.show(self)
        self._look_at_venue(is_here=self in screens)
        party.enter(self.choices.entry(self._presence(race, self in screens), client.programme, self._venue))
        if party.hosting:
            self._mind_host()
        if (feed := client.feed) and feed is not self._taken_feed:
            self._taken_feed = feed
            if race or self in screens:
                self._go_to(feed)

    def _look_at_venue(self, is_here: bool) -> None:
        """It is looked at again when the player comes back, since they may have bred a driver meanwhile."""
        programme = self._client.programme
        if not is_here:
            self._venues.forget()
        elif programme and (venue := self._venues.ask(programme)) and venue is not self._venue:
            self._venue = venue
            self.choices.move_to(venue)

    def _presence(self, race: OnlineRaceScreen | None, is_here: bool) -> Presence:
        lobby = self._client.lobby
        if race:
            return "away" if race.race.over else "racing" if race.race.players else "watching"
        if not is_here:
            return "watching"
        return "ready" if self.is_ready or (lobby and not lobby.starts_itself) else "away"

    def _mind_host(self) -> None:
        assert self._party.hosting
        for problem in self._party.hosting.problems():
            self.app.notify(problem)
        if (lobby := self._client.lobby) and lobby.you != self._owner:
            self._owner = lobby.you
            self._order("owner", lobby.you)

    def _go_to(self, feed: Feed) -> None:
        cut_short = partial(self._order, "cut short") if self._party.hosting else None
        to_lobby = self._show_tables if feed.start.title else partial(self.app.show, self)
        exits = Exits(to_lobby, self.back, cut_short)
        self.is_ready = False
        self.app.screen.leave()
        self.app.load(lambda: OnlineRaceScreen(self.app, OnlineRace(self._client, feed), exits))

    def _tell_of_end(self, race: OnlineRaceScreen | None, is_here: bool) -> None:
        """A player who is looking at a race's results or its replay may go on looking."""
        app, ended = self.app, self._client.ended
        self._close()
        if race:
            race.leave()
            race.exits = None
            if isinstance(app.screen, ResultsScreen):
                race.finish()  # with other buttons
        if (race and race.has_final) or not (race or is_here):
            app.notify(ended)
            return
        dialog = EndedScreen(app, race or self, "You are no longer in the game", ended, [])
        answers = [Action("Main menu", app.show_menu)]
        if race and race.race.time_s > 0:
            dialog.about += " The replay so far is saved."
            answers.append(Action("Replay", race.watch_replay))
        if ended == LOST and not self._party.hosting:
            name = self._client.lobby.you[:LONGEST_NAME] if self._client.lobby else ""
            answers.append(Action("Join again", partial(join, app, self._client.invitation, self.choices.car, name)))
        dialog.offer(answers)
        app.show(dialog)


def _with_parents(screen: Screen | None) -> Iterator[Screen]:
    while screen:
        yield screen
        screen = getattr(screen, "parent", None)


def _driver_name(driver: Driver | Brain | None) -> str:
    return driver.name if driver else "No driver"


def _yes_or_no(is_so: bool) -> str:
    return "Yes" if is_so else "No"
