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
from game.arena.match import Match, MatchTerms, minute_scores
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
"""The player's strategy before and after the change: they start to flee the hunters, and to chase the scavengers."""

WINDOW_SIZE = (1280, 720)
SCHOOLING_S = 180
"""How long the enemies evolve before they are shown."""
SHOWN_S = 18
PICTURE = ROOT / "docs" / "pictures" / "arena.jpg"
PICTURE_SIZE = (960, 540)
PICTURE_AFTER_S = 14

Row = dict[str, object]


def play_matches(game: Game, seed: int, selection: Selection, lot: str) -> dict[str, list[float]]:
    """For each time that is reported: the score of an evolving population, and the score of a frozen one."""

    def play(population: Population, strategy: str, frozen: bool) -> Match:
        """What `arena --headless` does."""
        terms = MatchTerms(DEFAULT_ENEMIES, selection, seed, frozen, strategy, lot)
        match = Match(population, load_car(DEFAULT_CAR), terms)
        match.run(60 * MINUTES)
        return match

    start = random_population(game, DEFAULT_ENEMIES, seed)
    usual = [play(start, USUAL_STRATEGY, frozen) for frozen in (False, True)]
    scores = {f"minute {minute}": [minute_scores(match)[minute - 1] for match in usual] for minute in REPORTED_MINUTES}
    old_strategy, new_strategy = STRATEGY_CHANGES[game]
    before_change = usual[0] if old_strategy == USUAL_STRATEGY else play(start, old_strategy, frozen=False)
    changed = [play(before_change.population(), new_strategy, frozen) for frozen in (False, True)]
    scores["after the change"] = [float(np.mean(minute_scores(match)[-ENDING_MINUTES:])) for match in changed]
    return scores


def _comparison(evolving: np.ndarray, frozen: np.ndarray) -> Row:
    """`evolving` and `frozen` hold a score for each seed."""
    return {
        "evolving": evolving.mean(),
        "frozen": frozen.mean(),
        "ratio": evolving.mean() / frozen.mean() if frozen.any() else None,
        "seeds_ahead": int((evolving > frozen).sum()),
        "seeds_1.5x": int((evolving >= 1.5 * frozen).sum()),
    }


def learning_rows(lots: list[str], seeds: range, selection: Selection, workers: int) -> list[Row]:
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        futures = {
            (lot, game): [pool.submit(play_matches, game, seed, selection, lot) for seed in seeds]
            for lot, game in product(lots, GAMES)
        }
    rows: list[Row] = []
    for (lot, game), by_seed in futures.items():
        for when in by_seed[0].result():
            evolving, frozen = np.transpose([future.result()[when] for future in by_seed])
            rows.append({"lot": lot, "game": game, "when": when, **_comparison(evolving, frozen)})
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
    terms = MatchTerms(MAX_ENEMIES, strategy=USUAL_STRATEGY, lot=lot)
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
    """Save the manual's picture, with the overlay on a hunter that sees the player."""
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
