"""Whether the populations learn in each lot: evolving against frozen, and after the player changes strategy."""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from itertools import product
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np
import pygame

from ai.arena.population import (
    DEFAULT_ENEMIES,
    DEFAULT_LOT,
    GAMES,
    MAX_ENEMIES,
    SELECTIONS,
    Game,
    Population,
    Selection,
    random_population,
)
from ai.parallel.processors import cores
from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from benchmarks.scripted_player import FRAME_S
from game.app import App
from game.arena.lots import PLANS
from game.arena.match import Match, Terms, minute_scores
from game.cli.report import table_of
from game.screens.arena.play import ArenaScreen
from game.screens.loading import load_game
from game.storage.populations import keep
from physics.specs import DEFAULT_CAR, load_car

MINUTES = 10
REPORTED_MINUTES = (1, 3, MINUTES)
ENDING_MINUTES = 3
"""The score after the change is the mean of this many last minutes."""
USUAL_STRATEGY = "chaser"
STRATEGY_CHANGES = {"hunters": ("chaser", "lapper"), "scavengers": ("lapper", "chaser")}
"""Before and after: the player takes to running from the hunters, and to running down the scavengers."""

WINDOW_SIZE = (1280, 720)
SCHOOLING_S = 180
"""How long the enemies evolve before they are shown."""
SHOWN_S = 18
PICTURE = ROOT / "docs" / "pictures" / "arena.jpg"
PICTURE_SIZE = (960, 540)
PICTURE_AFTER_S = 14

Row = dict[str, object]


class Scores(NamedTuple):
    """Each minute's score in four matches: two from one random start, and two from the change of strategy."""

    evolving: list[float]
    frozen: list[float]
    evolving_after_change: list[float]
    frozen_after_change: list[float]


def play_matches(game: Game, seed: int, selection: Selection, lot: str) -> Scores:
    def play(population: Population, strategy: str, frozen: bool = False) -> Match:
        """What `arena --headless` does."""
        terms = Terms(DEFAULT_ENEMIES, selection, seed, frozen, strategy, lot)
        match = Match(population, load_car(DEFAULT_CAR), terms)
        match.run(60 * MINUTES)
        return match

    start = random_population(game, DEFAULT_ENEMIES, seed)
    old_strategy, new_strategy = STRATEGY_CHANGES[game]
    usual = play(start, USUAL_STRATEGY)
    before_change = usual if old_strategy == USUAL_STRATEGY else play(start, old_strategy)
    evolved = before_change.population()
    return Scores(
        evolving=minute_scores(usual),
        frozen=minute_scores(play(start, USUAL_STRATEGY, frozen=True)),
        evolving_after_change=minute_scores(play(evolved, new_strategy)),
        frozen_after_change=minute_scores(play(evolved, new_strategy, frozen=True)),
    )


def _comparison(game: Game, when: str, evolving: np.ndarray, frozen: np.ndarray) -> Row:
    """`evolving` and `frozen` hold a score for each seed."""
    evolving_mean = float(evolving.mean())
    frozen_mean = float(frozen.mean())
    return {
        "game": game,
        "when": when,
        "evolving": evolving_mean,
        "frozen": frozen_mean,
        "ratio": evolving_mean / frozen_mean if frozen_mean else None,
        "seeds_ahead": int((evolving > frozen).sum()),
        "seeds_1.5x": int((evolving >= 1.5 * frozen).sum()),
    }


def _game_rows(game: Game, by_seed: list[Scores]) -> list[Row]:
    rows = []
    for minute in REPORTED_MINUTES:
        evolving = np.array([scores.evolving[minute - 1] for scores in by_seed])
        frozen = np.array([scores.frozen[minute - 1] for scores in by_seed])
        rows.append(_comparison(game, f"minute {minute}", evolving, frozen))
    evolving = np.mean([scores.evolving_after_change[-ENDING_MINUTES:] for scores in by_seed], axis=1)
    frozen = np.mean([scores.frozen_after_change[-ENDING_MINUTES:] for scores in by_seed], axis=1)
    rows.append(_comparison(game, "after the change", evolving, frozen))
    return rows


def learning_rows(lots: list[str], seeds: range, selection: Selection, workers: int) -> list[Row]:
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        futures = {
            (lot, game): [pool.submit(play_matches, game, seed, selection, lot) for seed in seeds]
            for lot, game in product(lots, GAMES)
        }
    rows: list[Row] = []
    for (lot, game), by_seed in futures.items():
        rows += [{"lot": lot, **row} for row in _game_rows(game, [future.result() for future in by_seed])]
    return rows


@contextmanager
def _game() -> Iterator[App]:
    with scratch_game():
        pygame.display.init()
        with closing(load_game(pygame.Window("Evolap", WINDOW_SIZE))) as app:
            yield app


def _start_round(app: App, game: Game, lot: str) -> ArenaScreen:
    """The most enemies that there can be, evolved, with the overlay on and the scripted player at the wheel."""
    model = load_car(DEFAULT_CAR)
    terms = Terms(MAX_ENEMIES, strategy=USUAL_STRATEGY, lot=lot)
    schooling = Match(random_population(game, MAX_ENEMIES, 0), model, terms)
    schooling.run(SCHOOLING_S)
    keep(schooling.population())
    app.load(lambda: ArenaScreen(app, game, model, terms, app.show_menu))
    assert isinstance(app.screen, ArenaScreen)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
    return app.screen


def _play_round(app: App, playing: ArenaScreen) -> Iterator[float]:
    """Each frame's milliseconds."""
    while playing.match.time_s < SHOWN_S and app.screen is playing:
        began = time.perf_counter()
        app.frame(FRAME_S)
        yield 1000 * (time.perf_counter() - began)


def frame_rows(lots: list[str]) -> list[Row]:
    rows: list[Row] = []
    with _game() as app:
        for lot, game in product(lots, GAMES):
            times_ms = list(_play_round(app, _start_round(app, game, lot)))
            median_ms, p99_ms = np.percentile(times_ms, (50, 99)).tolist()
            rows.append({"lot": lot, "game": game, "median_ms": median_ms, "p99_ms": p99_ms, "worst_ms": max(times_ms)})
    return rows


def take_picture() -> None:
    """With the overlay on a hunter that sees the player."""
    with _game() as app:
        playing = _start_round(app, "hunters", DEFAULT_LOT)
        for _ in _play_round(app, playing):
            sees_player = playing.match.minds["sees"]
            if playing.match.time_s > PICTURE_AFTER_S and sees_player.any():
                playing.shown = int(sees_player.argmax())
                playing.draw(app.surface)
                pygame.image.save(pygame.transform.smoothscale(app.surface, PICTURE_SIZE), PICTURE)
                return
    sys.exit("No hunter saw the player, so the picture was left as it is.")


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seeds", type=int, default=10, help="from 0 (default: %(default)s)")
    parser.add_argument("--selection", choices=SELECTIONS, default=SELECTIONS[0], help="the hunters'")
    parser.add_argument("--lots", nargs="+", choices=list(PLANS), default=list(PLANS), help="(default: all)")
    parser.add_argument("--workers", type=int, default=cores())
    parser.add_argument("--frames", action="store_true", help="instead, time frames with 30 enemies at 720p")
    parser.add_argument("--picture", action="store_true", help="instead, remake docs/pictures/arena.jpg")
    options = parser.parse_args()
    if min(options.seeds, options.workers) < 1:
        parser.error("--seeds and --workers must be at least 1")
    return options


def main() -> None:
    options = _read_options()
    if options.picture:
        take_picture()
        return
    if options.frames:
        rows = frame_rows(options.lots)
    else:
        rows = learning_rows(options.lots, range(options.seeds), options.selection, options.workers)
    print(json.dumps(rows) if options.json else table_of(rows))


if __name__ == "__main__":
    main()
