"""Looking after a player who is in an online game, whatever screen is up."""

from collections.abc import Callable
from functools import partial

from game.lookup import Lookup
from game.online.client import LOST
from game.online.feed import Feed
from game.online.messages import Presence, Programme
from game.online.party import Party
from game.online.pool import HostPool
from game.online.session import OnlineRace
from game.screens.kit.dialogs import ConfirmScreen, Dialog
from game.screens.kit.screen import Host, Screen, with_parents
from game.screens.online.boards import TablesScreen
from game.screens.online.choices import LobbyChoices, Venue
from game.screens.online.race import Exits, OnlineRaceScreen
from game.screens.racing.results import ResultsScreen
from game.storage.identity import LONGEST_NAME
from game.widgets.buttons import Action


class EndedScreen(Dialog):
    leaving = "Main menu"

    def back(self) -> None:
        self.app.show_menu()


class Escort:
    """Tells the host where the player is, takes the player to each race, and says when the connection ends."""

    def __init__(self, app: Host, party: Party, lobby: Screen, join_again: Callable[[], object]) -> None:
        self.choices = LobbyChoices(app.preferences)
        self.venue: Venue | None = None
        self._app = app
        self._party = party
        self._client = party.client
        self._lobby = lobby
        self._join_again = join_again
        self._venues = Lookup[Programme, Venue](lambda programme: app.jobs.run(partial(Venue.of, programme)))
        self._taken_feed: Feed | None = None
        party.follow, party.show_lobby = self._follow, partial(app.show, lobby)
        app.lab.online_pool = partial(HostPool, party.client)
        app.party = party

    def show_tables(self) -> None:
        self._app.show(TablesScreen(self._app, self._lobby, self._client))

    def ask_to_leave(self) -> None:
        app, race = self._app, self._race_on_show()
        question, about = "Leave this game?", "You can join again with the same code."
        if self._party.hosting:
            question, about = "Close this game?", "You are the host, so it ends for everyone."
        elif race and race.is_driving:
            about = f"Your car will retire from this race. {about}"
        app.show(ConfirmScreen(app, app.screen, question, about, "Leave", self._leave))

    def _leave(self) -> None:
        self._app.screen.leave()
        self._close()
        self._app.show_menu()

    def _close(self) -> None:
        self._app.party = self._app.lab.online_pool = None
        self._party.close()

    def _race_on_show(self) -> OnlineRaceScreen | None:
        """The online race that is on show, or that is behind the menu, results or replay on show."""
        return next((each for each in with_parents(self._app.screen) if isinstance(each, OnlineRaceScreen)), None)

    def _follow(self, dt: float) -> None:
        app, client, race = self._app, self._client, self._race_on_show()
        is_in_lobby = self._lobby in with_parents(app.screen)
        if race:
            race.go_on_behind(dt)
        if client.ended:
            self._tell_of_end(race, is_in_lobby)
            return
        if race and race.setup.feed.is_abandoned:
            race.leave()
            app.notify("The host could not go on with the race. The replay so far is saved.")
            app.show(self._lobby)
        self._look_at_venue(is_in_lobby)
        self._party.enter(self.choices.entry(self._presence(race, is_in_lobby), client.programme, self.venue))
        for problem in self._party.mind_host():
            app.notify(problem)
        if (feed := client.feed) and feed is not self._taken_feed:
            self._taken_feed = feed
            if race or is_in_lobby:
                self._go_to(feed)

    def _look_at_venue(self, is_in_lobby: bool) -> None:
        """The venue is read again when the player returns to the lobby, since they may have bred a driver meanwhile."""
        programme = self._client.programme
        if not is_in_lobby:
            self._venues.forget()
        elif programme and (venue := self._venues.ask(programme)) and venue is not self.venue:
            self.venue = venue
            self.choices.move_to(venue)

    def _presence(self, race: OnlineRaceScreen | None, is_in_lobby: bool) -> Presence:
        lobby = self._client.lobby
        if race:
            return "away" if race.race.over else "racing" if race.race.players else "watching"
        if not is_in_lobby:
            return "watching"
        return "ready" if self.choices.is_ready or (lobby and not lobby.starts_itself) else "away"

    def _go_to(self, feed: Feed) -> None:
        app, party = self._app, self._party
        to_lobby = self.show_tables if feed.start.title else party.show_lobby
        exits = Exits(party, to_lobby, self.ask_to_leave)
        self.choices.is_ready = False
        app.screen.leave()
        app.load(lambda: OnlineRaceScreen(app, OnlineRace(self._client, feed), exits))

    def _tell_of_end(self, race: OnlineRaceScreen | None, is_in_lobby: bool) -> None:
        """A player who is looking at a race's results or its replay may go on looking."""
        app, ended = self._app, self._client.ended
        self._close()
        if race:
            race.leave()
            race.exits = None
            if isinstance(app.screen, ResultsScreen):
                race.finish()  # with other buttons
        if (race and race.has_final) or not (race or is_in_lobby):
            app.notify(ended)
            return
        dialog = EndedScreen(app, race or self._lobby, "You are no longer in the game", ended, [])
        answers = [Action("Main menu", app.show_menu)]
        if race and race.race.time_s > 0:
            dialog.about += " The replay so far is saved."
            answers.append(Action("Replay", race.watch_replay))
        if ended == LOST and not self._party.hosting:
            if lobby := self._client.lobby:
                self.choices.name = lobby.you[:LONGEST_NAME]
            answers.append(Action("Join again", self._join_again))
        dialog.offer(answers)
        app.show(dialog)
