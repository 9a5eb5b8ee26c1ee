"""The command that plays the arena against a scripted player, and looks after its populations."""

import math
from argparse import Namespace

from tqdm import tqdm

from ai.arena.population import GAMES, Population, random_population
from assets.files import InputError, to_json, write_file
from game.arena.match import Match, MatchTerms, minute_scores
from game.cli.report import INTERRUPTED, Report, table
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


def arena(options: Namespace) -> Report:
    uses = {"--headless": options.headless, "--import": options.adopted, "--reset": options.reset}
    asked = [name for name, given in uses.items() if given]
    if len(asked) > 1:
        raise InputError(f"{asked[0]} and {asked[1]} cannot be used together")
    if options.headless:
        return _play(options)
    if options.frozen or options.keep or options.origin or options.shared:
        raise InputError("--frozen, --keep, --from and --shared need --headless")
    if options.adopted:
        game, news = import_population(options.adopted)
        return Report({"game": game}, news)
    if not (options.reset or options.out):
        raise InputError("give --headless, --import, --reset or --out; to play, open the game and choose Arena")
    if not options.game:
        raise InputError(f"say which population with --game: choose from {', '.join(GAMES)}")
    if options.out:
        write_file(options.out, to_json(kept_population(options.game, options.seed)))
    if not options.reset:
        return Report({"game": options.game}, f"Wrote {options.out}")
    note = adopt(fresh_population(options.game, options.seed))
    return Report({"game": options.game}, f"The {options.game} start again. {note}".strip())


def _start(options: Namespace) -> Population:
    if options.shared and not options.keep:
        raise InputError("--shared needs --keep: it is the kept population that is shared")
    if options.origin and options.keep:
        raise InputError("--from and --keep cannot be used together: --import makes a file the kept population")
    if options.origin:
        population = read_population(options.origin)
        if options.game not in (None, population.game):
            raise InputError(f"{options.origin}: it holds {population.game}, not {options.game}")
        return population
    if not options.keep:
        return random_population(options.game or GAMES[0], options.enemies, options.seed)
    population = kept_population(options.game or GAMES[0], options.seed)
    return take_migrants(population, options.shared)[0] if options.shared else population


def _play(options: Namespace) -> Report:
    model = load_car(options.car)
    terms = MatchTerms(options.enemies, options.selection, options.seed, options.frozen, options.player, options.lot)
    match = Match(_start(options), model, terms)
    status = 0
    try:
        for second in tqdm(range(math.ceil(options.seconds)), unit="s", leave=False, disable=None):
            match.run(min(options.seconds - second, 1))
    except KeyboardInterrupt:
        status = INTERRUPTED
    population = match.population()
    scores = minute_scores(match)
    if options.keep:
        keep(population, options.shared)
    if options.out:
        write_file(options.out, to_json(population))
    data = {"scores": scores, "game": match.game, "lot": match.lot.id, "generation": population.generation}
    return Report(data, table(["minute", "hits" if match.game == "hunters" else "cans"], enumerate(scores, 1)), status)
