"""What the player has chosen in the lab, kept from one launch to the next."""

import secrets
from contextlib import suppress

import msgspec

from ai.fitness import Style
from ai.search import Method, Settings
from ai.workers import cores
from assets.files import InputError
from game.storage.database import Database

_DEFAULT = Settings()


class LabOptions(msgspec.Struct, kw_only=True, omit_defaults=True):
    style: Style = _DEFAULT.style
    method: Method = _DEFAULT.method
    population: int = _DEFAULT.population
    mutation: float = _DEFAULT.mutation
    waypoints: int | None = None
    seed: int | None = None  # a new one for each run
    cores: int | None = None  # all but the game's
    shared: str = ""
    queue_seconds: int = 60

    @property
    def workers(self) -> int:
        return max(min(self.cores or cores() - 1, cores()), 1)

    def settings(self, style: Style | None = None) -> Settings:
        return Settings(
            style=style or self.style,
            method=self.method,
            population=self.population,
            mutation=self.mutation,
            waypoints=self.waypoints,
            seed=secrets.randbelow(10**6) if self.seed is None else self.seed,
        )


def load_options() -> LabOptions:
    """The defaults if the database cannot be read, which is reported when something needs to be saved in it."""
    with suppress(InputError, OSError, msgspec.DecodeError):
        return msgspec.json.decode(Database().option("lab") or "{}", type=LabOptions)
    return LabOptions()


def save_options(options: LabOptions) -> None:
    Database().set_option("lab", msgspec.json.encode(options).decode())
