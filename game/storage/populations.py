"""The arena's populations: one kept for each game, and files coming in, going out and shared."""

from functools import cache
from pathlib import Path

from msgspec import structs

from ai.arena.population import FORMAT, MAX_ENEMIES, Game, Population, random_population
from assets.files import InputError, fingerprint, read_json, to_json, write_file
from game.storage.database import database
from game.storage.exchange import export_as, file_stem, holds_population
from game.storage.ledger import Ledger, amend_ledger, load_ledger
from game.storage.shared import SharedFolder
from game.storage.store import Kind, store, unique_stem

PLACES_PER_MIGRANT = 4
"""A population takes in one migrant for this many of its places."""
REMEMBERED_FILES = 1000


def read_population(path: Path) -> Population:
    return read_json(path, Population, FORMAT)


def _path(game: Game) -> Path:
    return store().root / "arena" / f"{game}.json"


@cache
def _kind(game: Game) -> Kind[Population]:
    def read(path: Path) -> Population:
        population = read_population(path)
        if population.game != game:
            raise InputError(f"{path}: it holds {population.game}")
        return population

    return Kind(FORMAT, read)


def _stored(game: Game) -> Population | None:
    return store().read(_path(game), _kind(game))


def _write(population: Population) -> None:
    store().write(_path(population.game), _kind(population.game), population)


def fresh_population(game: Game, seed: int) -> Population:
    return structs.replace(random_population(game, MAX_ENEMIES, seed), lineage=unique_stem())


def kept_population(game: Game, seed: int) -> Population:
    """The kept population, or a new one from the seed if none is kept yet."""
    return _stored(game) or fresh_population(game, seed)


def export_population(population: Population) -> Path:
    return export_as(f"{population.game}-generation-{population.generation}", ".json", to_json(population))


def keep(population: Population, shared: Path | None = None) -> None:
    """Save a population after play. If another copy of the game has replaced it or bred it further, it is exported."""
    stored = _stored(population.game)
    if stored and (stored.lineage != population.lineage or len(stored.history) > len(population.history)):
        store().tell(f"Other {population.game} are kept now, so these were saved as {export_population(population)}")
        return
    _write(population)
    if shared and shared.is_dir():  # an unplugged drive's path must not be made afresh
        write_file(shared / _shared_name(population.game), to_json(population))


def adopt(population: Population) -> str:
    """Keep a population in place of the one before, which is exported. Returns a sentence that says where, if any."""
    stored = _stored(population.game)
    note = f"The {stored.game} that you had are in {export_population(stored)}" if stored else ""
    _write(structs.replace(population, lineage=unique_stem()))
    return note


def import_population(path: Path) -> tuple[Game, str]:
    """Keep a file's population. Returns its game, and what to tell the player."""
    population = read_population(path)
    note = adopt(population)
    return population.game, f"Imported {population.game} of generation {population.generation}. {note}".strip()


def _shared_name(game: Game) -> str:
    return f"{file_stem('arena', game, database().signature())}.json"


def take_migrants(population: Population, shared: Path) -> tuple[Population, int]:
    """Give some places to brains from other people's files that have not been met yet, and keep the result."""
    room = max(len(population.brains) // PLACES_PER_MIGRANT, 1)
    strangers = _strangers(population.game, shared, room)
    if not strangers:
        return population, 0
    in_turn = [other.brains[i] for i in range(room) for other in strangers.values() if i < len(other.brains)]
    migrants = in_turn[:room]
    brains = list(population.brains)
    for place, migrant in enumerate(migrants):  # spread out, since a smaller field takes only the first
        brains[place * PLACES_PER_MIGRANT] = migrant
    population = structs.replace(population, brains=tuple(brains))

    def remember(ledger: Ledger) -> None:
        ledger.met = [*ledger.met, *strangers][-REMEMBERED_FILES:]

    keep(population)
    amend_ledger(remember)
    return population, len(migrants)


def _strangers(game: Game, shared: Path, most: int) -> dict[str, Population]:
    """Other people's populations that have not been met yet, by digest."""
    folder = SharedFolder(shared, "", "")
    met = load_ledger().met
    own_name = _shared_name(game)
    found: dict[str, Population] = {}
    for file in folder.files():
        if file.name == own_name or len(found) == most or not holds_population(shared / file.name):
            continue
        try:
            other = read_population(shared / file.name)
        except InputError as error:
            store().tell(f"Passed over {error}")
            continue
        digest = fingerprint(other.brains)
        if other.game == game and digest not in met:
            found[digest] = other
    for problem in folder.problems:
        store().tell(problem)
    return found
