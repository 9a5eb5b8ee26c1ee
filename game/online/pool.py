"""Pooling a run's evolution through a host, as `game.storage.shared` does through a folder."""

import time

from ai.library import Driver
from game.online.client import Client
from game.online.messages import Migrant, WantMigrants
from game.storage.exchange import as_foreign
from game.storage.shared import Pool

FIRST_ANSWER_S = 2.0
"""A run waits this long for the migrants that are there as it begins. It never waits for later ones."""
_LOOK_S = 0.02


class HostPool(Pool):
    def __init__(self, client: Client, track: str, car: str) -> None:
        super().__init__(track, car)
        self._client = client
        self._has_asked = False

    def newcomers(self) -> list[Driver]:
        client = self._client
        client.send(WantMigrants(self.track, self.car))
        give_up_s = time.monotonic() + (0 if self._has_asked else FIRST_ANSWER_S)
        self._has_asked = True
        while not (client.migrants or client.ended) and time.monotonic() < give_up_s:
            time.sleep(_LOOK_S)
        if client.ended:
            self.note(f"{client.ended} This run shares no more migrants")
        answers = [client.migrants.popleft() for _ in range(len(client.migrants))]
        drivers = (as_foreign(driver, "A friend's driver") for answer in answers for driver in answer.drivers)
        return [driver for driver in drivers if self.welcome(driver)]

    def publish(self, driver: Driver) -> None:
        self.welcome(driver)
        self._client.send(Migrant(driver))
