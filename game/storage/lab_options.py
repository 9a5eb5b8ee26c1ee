"""What the player has chosen in the lab, kept from one launch to the next."""

import secrets
from functools import partial
from pathlib import Path

import msgspec

from ai.parallel.processors import cores
from ai.search.method import Method, Settings, SetupRule
from ai.trials.fitness import Style, Weights
from assets.files import InputError
from game.storage.choices import Choices
from game.storage.database import database
from game.storage.store import store
from physics.course import SteadyWeather
from physics.state import Compound

_DEFAULT = Settings()


class Queued(msgspec.Struct, frozen=True):
    """A run of the queue."""

    track: str
    car: str
    settings: Settings
    seconds: float  # the training time that it has left
    run_id: int | None = None
    result: str = ""


class LabOptions(msgspec.Struct, kw_only=True, omit_defaults=True):
    style: Style = _DEFAULT.style
    own_fitness: bool = False  # `weights` stand in for the style
    weights: Weights = Weights(mean=5)
    method: Method = "tuned"
    population: int = _DEFAULT.population
    mutation: float = _DEFAULT.mutation
    crossover: float = _DEFAULT.crossover
    elite: float = _DEFAULT.elite
    pressure: float = _DEFAULT.pressure
    laps: int | None = None
    waypoints: int | None = None
    weather: SteadyWeather = _DEFAULT.weather
    tyres: Compound | None = None
    setup: SetupRule = _DEFAULT.setup
    seed: int | None = None  # None for a new seed in each run
    cores: int | None = None  # None for every core but the one that the game uses
    shared: str = ""
    queue_seconds: int = 60
    queue: tuple[Queued, ...] = ()

    @property
    def workers(self) -> int:
        return max(min(self.cores or cores() - 1, cores()), 1)

    @property
    def shared_folder(self) -> Path | None:
        return Path(self.shared) if self.shared else None

    def settings(self, style: Style | None = None) -> Settings:
        """The settings of a new run. A `style` takes the place of the chosen style or weights."""
        weights = self.weights if self.own_fitness and not style and str(self.weights) else None
        return Settings(
            style=style or ("balanced" if weights else self.style),
            weights=weights,
            crossover=self.crossover,
            elite=self.elite,
            pressure=self.pressure,
            laps=self.laps,
            method=self.method,
            population=self.population,
            mutation=self.mutation,
            waypoints=self.waypoints,
            weather=self.weather,
            tyres=self.tyres,
            setup=self.setup,
            seed=secrets.randbelow(10**6) if self.seed is None else self.seed,
        )

    def learning_settings(self) -> Settings:
        """The article's method, from random genomes."""
        return msgspec.structs.replace(self.settings(), method="classic", from_random=True)


def load_lab_options() -> Choices[LabOptions]:
    stored = None
    try:
        stored = database().option("lab", LabOptions)
    except InputError as error:
        store().tell(str(error))
    return Choices(stored or LabOptions(), partial(database().update_option, "lab", LabOptions))
