"""The arena's populations: one kept for each game, and files coming in, going out and shared."""

from pathlib import Path

from msgspec import structs

from ai.arena.population import FORMAT, MAX_ENEMIES, Game, Population, random_population
from assets.files import InputError, fingerprint, read_json, to_json, write_file
from assets.folders import data_folder
from game.storage.database import Database
from game.storage.exchange import export_as, file_stem, holds_population
from game.storage.ledger import amend_ledger, load_ledger
from game.storage.saves import Report, read_save, unique_stem
from game.storage.shared import SharedFolder

MIGRANT_SHARE = 4
"""Migrants take one place in this many."""
REMEMBERED_FILES = 1000


def read_population(path: Path) -> Population:
    return read_json(path, Population, FORMAT)


def _path(game: Game) -> Path:
    return data_folder() / "arena" / f"{game}.json"


def _stored(game: Game, report: Report) -> Population | None:
    def read(path: Path) -> Population:
        if (population := read_population(path)).game != game:
            raise InputError(f"{path}: it holds {population.game}")
        return population

    return read_save(_path(game), read, report)


def _write(population: Population, report: Report) -> None:
    path = _path(population.game)
    if path.exists() and not _stored(population.game, report) and path.exists():
        raise InputError(f"The {population.game} were not saved, because {path} could not be read.")
    write_file(path, to_json(population))


def fresh_population(game: Game, seed: int) -> Population:
    return structs.replace(random_population(game, MAX_ENEMIES, seed), lineage=unique_stem())


def kept_population(game: Game, seed: int, report: Report) -> Population:
    """Or a new one from the seed, if there is none yet."""
    return _stored(game, report) or fresh_population(game, seed)


def export_population(population: Population) -> Path:
    return export_as(f"{population.game}-generation-{population.generation}", ".json", to_json(population))


def keep(population: Population, report: Report, shared: Path | None = None) -> None:
    """Save a population after play. If another has taken its place meanwhile, this one is exported instead."""
    stored = _stored(population.game, report)
    if stored and stored.lineage != population.lineage:
        report(f"Other {population.game} are kept now, so these were saved as {export_population(population)}")
        return
    _write(population, report)
    if shared and shared.is_dir():  # an unplugged drive's path must not be made afresh
        write_file(shared / _shared_name(population.game), to_json(population))


def adopt(population: Population, report: Report) -> str:
    """Keep a population in place of the one before, which is exported. Returns a sentence that says where, if any."""
    stored = _stored(population.game, report)
    learned = stored and (stored.history or stored.generation)
    note = f"The ones before are in {export_population(stored)}" if stored and learned else ""
    _write(structs.replace(population, lineage=unique_stem()), report)
    return note


def import_population(path: Path, report: Report) -> tuple[Game, str]:
    """Its game, and what to tell the player."""
    population = read_population(path)
    note = adopt(population, report)
    return population.game, f"Imported {population.game} of generation {population.generation}. {note}".strip()


def _shared_name(game: Game) -> str:
    return f"{file_stem('arena', game, Database().signature())}.json"


def take_migrants(population: Population, shared: Path, report: Report) -> tuple[Population, int]:
    """Give some places to brains from other people's files that have not been met yet, and keep the result."""
    folder, met, own = SharedFolder(shared, "", ""), load_ledger(report).met, _shared_name(population.game)
    room, found = max(len(population.brains) // MIGRANT_SHARE, 1), dict[str, Population]()
    for name, _, _ in folder.files():
        try:
            if name != own and len(found) < room and holds_population(shared / name):
                other = read_population(shared / name)
                if other.game == population.game and (digest := fingerprint(other.brains)) not in met:
                    found[digest] = other
        except InputError as error:
            report(f"Passed over {error}")
    for problem in folder.problems:
        report(problem)
    if not found:
        return population, 0
    migrants = [other.brains[i] for i in range(room) for other in found.values() if i < len(other.brains)][:room]
    brains = list(population.brains)
    for place, migrant in enumerate(migrants):  # spread out, since a smaller field takes only the first
        brains[place * MIGRANT_SHARE] = migrant
    population = structs.replace(population, brains=tuple(brains))
    keep(population, report)
    amend_ledger(lambda ledger: setattr(ledger, "met", [*ledger.met, *found][-REMEMBERED_FILES:]), report)
    return population, len(migrants)
