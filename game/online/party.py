"""The online game that the player is in, and that they may be hosting. It outlives any one screen."""

from collections.abc import Callable
from typing import Self

from game.jobs import Jobs
from game.online import discovery
from game.online.addresses import Address
from game.online.client import Client, Invitation
from game.online.codes import new_code
from game.online.fixture import RaceOrCup
from game.online.hosting import Hosting, Order
from game.online.messages import Entry

_THIS_COMPUTER = "127.0.0.1"


class Party:
    """Making a party waits until the host has let the player in, and raises `InputError` if the host does not."""

    def __init__(self, jobs: Jobs, invitation: Invitation, hosting: Hosting | None = None) -> None:
        self.client = Client(jobs, invitation)
        self.hosting = hosting
        self.addresses = [invitation.address]
        """The addresses at which other players can join."""
        self.follow: Callable[[float], object] = lambda _dt: None
        """The game calls this on every frame, whatever screen is up. The screens set `follow` and `show_lobby`."""
        self.show_lobby: Callable[[], object] = lambda: None
        self._owner = ""
        self._entry: Entry | None = None
        self.client.wait_until_in()

    @classmethod
    def hosted(cls, jobs: Jobs, name: str, choice: RaceOrCup) -> Self:
        code = new_code()
        hosting = Hosting(f"{name}’s game", code, choice)
        try:
            party = cls(jobs, Invitation(Address(_THIS_COMPUTER, hosting.port), code), hosting)
        except BaseException:
            hosting.close()
            raise
        party.addresses = [Address(each, hosting.port) for each in discovery.own_addresses()] or party.addresses
        return party

    def enter(self, entry: Entry) -> None:
        """Send the player's entry to the host, if it has changed."""
        if entry != self._entry:
            self._entry = entry
            self.client.send(entry)

    def order(self, order: Order, subject: object = None) -> None:
        """Send an order to the host's process. It does nothing unless the player is hosting."""
        if self.hosting:
            self.hosting.order(order, subject)

    def mind_host(self) -> list[str]:
        """Tell the host which member is its own player, and return any problems that it has had."""
        if (lobby := self.client.lobby) and lobby.you != self._owner:
            self._owner = lobby.you
            self.order("owner", lobby.you)
        return self.hosting.problems() if self.hosting else []

    def close(self) -> None:
        """Leave the game. A host closes it for everyone, and `wait_until_closed` gives them time to hear of that."""
        self.client.close()
        if self.hosting:
            self.hosting.close()

    def wait_until_closed(self) -> None:
        self.client.wait_until_closed()
        if self.hosting:
            self.hosting.wait_until_closed()
