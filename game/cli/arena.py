"""The command that plays the arena against a scripted player, and looks after its populations."""

import math
import sys
from argparse import Namespace

from tqdm import tqdm

from ai.arena.population import GAMES, Population, random_population
from assets.files import InputError, to_json, write_file
from game.arena.match import Match, Terms, minute_scores
from game.cli.report import Report, table
from game.storage.populations import (
    adopt,
    fresh_population,
    import_population,
    keep,
    kept_population,
    read_population,
    take_migrants,
)
from physics.specs import load_car


def _warn(problem: str) -> None:
    print(f"evolap: {problem}", file=sys.stderr)


def arena(options: Namespace) -> Report:
    if options.headless:
        return _play(options)
    if options.adopted:
        game, news = import_population(options.adopted, _warn)
        return Report({"game": game}, news)
    if options.reset:
        if not options.game:
            raise InputError(f"--reset needs --game: choose from {', '.join(GAMES)}")
        note = adopt(fresh_population(options.game, options.seed), _warn)
        return Report({"game": options.game}, f"The {options.game} start again. {note}".strip())
    if options.frozen or options.keep or options.origin or options.out or options.shared:
        raise InputError("--frozen, --keep, --from, --out and --shared need --headless")
    from game.launch import play

    return Report(None, "", play(arena=options.game or ""))


def _start(options: Namespace) -> Population:
    if options.shared and not options.keep:
        raise InputError("--shared needs --keep: it is the kept population that is shared")
    if options.origin:
        population = read_population(options.origin)
        if options.game not in (None, population.game):
            raise InputError(f"{options.origin}: it holds {population.game}, not {options.game}")
        return population
    if not options.keep:
        return random_population(options.game or GAMES[0], options.enemies, options.seed)
    population = kept_population(options.game or GAMES[0], options.seed, _warn)
    return take_migrants(population, options.shared, _warn)[0] if options.shared else population


def _play(options: Namespace) -> Report:
    model, status = load_car(options.car), 0
    match = Match(
        _start(options), model, Terms(options.enemies, options.selection, options.seed, options.frozen, options.player)
    )
    try:
        for second in tqdm(range(math.ceil(options.seconds)), unit="s", leave=False, disable=None):
            match.run(min(options.seconds - second, 1))
    except KeyboardInterrupt:
        status = 130
    population, scores = match.population(), minute_scores(match)
    if options.keep:
        keep(population, _warn, options.shared)
    if options.out:
        write_file(options.out, to_json(population))
    data = {"scores": scores, "game": match.game, "generation": population.generation}
    return Report(data, table(["minute", "hits" if match.game == "hunters" else "cans"], enumerate(scores, 1)), status)
