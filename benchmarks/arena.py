"""Whether the arena's populations learn: evolving against frozen, and after the scripted player changes strategy."""

import argparse
import json
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np

from ai.arena.population import (
    DEFAULT_ENEMIES,
    GAMES,
    MAX_ENEMIES,
    SELECTIONS,
    Game,
    Population,
    Selection,
    random_population,
)
from ai.workers import cores
from benchmarks.scratch import scratch_game
from game.arena.match import Match, Terms, minute_scores
from game.cli.report import table
from physics.specs import DEFAULT_CAR, load_car

MINUTES, ENDING_MINUTES = 10, 3
USUAL = "chaser"
CHANGES = {"hunters": ("chaser", "lapper"), "scavengers": ("lapper", "chaser")}
"""The player takes to running from the hunters, and to running down the scavengers."""
FRAMES_S = 18


def _play(population: Population, terms: Terms) -> tuple[list[float], Population]:
    """What `arena --headless` does."""
    match = Match(population, load_car(DEFAULT_CAR), terms)
    match.run(60 * MINUTES)
    return minute_scores(match), match.population()


def arms(game: Game, seed: int, selection: Selection) -> list[list[float]]:
    """Each minute's score: evolving and frozen from one start, and then evolving and frozen from the change."""

    def play(population: Population, strategy: str, frozen: bool = False) -> tuple[list[float], Population]:
        return _play(population, Terms(DEFAULT_ENEMIES, selection, seed, frozen, strategy))

    start, (before, after) = random_population(game, DEFAULT_ENEMIES, seed), CHANGES[game]
    scores, evolved = play(start, USUAL)
    evolved = evolved if before == USUAL else play(start, before)[1]
    return [scores, play(start, USUAL, True)[0], play(evolved, after)[0], play(evolved, after, True)[0]]


def learning_rows(seeds: range, selection: Selection, workers: int) -> list[dict[str, object]]:
    jobs = list(product(GAMES, seeds, [selection]))
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        scores = np.reshape(list(pool.map(arms, *zip(*jobs, strict=True))), (len(GAMES), len(seeds), 4, MINUTES))
    rows = []
    for game, runs in zip(GAMES, scores, strict=True):
        pairs = {f"minute {minute}": runs[:, :2, minute - 1] for minute in (1, 3, MINUTES)}
        pairs["after the change"] = runs[:, 2:, -ENDING_MINUTES:].mean(axis=2)
        for when, pair in pairs.items():
            evolving, frozen = pair.mean(axis=0).tolist()
            means = {"evolving": evolving, "frozen": frozen, "ratio": evolving / frozen if frozen else None}
            counts = {"seeds_ahead": pair[:, 0] > pair[:, 1], "seeds_1.5x": pair[:, 0] >= 1.5 * pair[:, 1]}
            rows.append({"game": game, "when": when, **means, **{name: int(won.sum()) for name, won in counts.items()}})
    return rows


def frame_rows(picture: bool) -> list[dict[str, object]]:
    """30 evolved enemies at 1280 × 720, with the overlay on and the scripted player at the wheel."""
    import pygame

    from assets.folders import ROOT
    from benchmarks.scripted_player import FRAME_S
    from game.screens.arena.play import ArenaScreen
    from game.screens.loading import load_game
    from game.storage.populations import keep

    pygame.display.init()
    app, model, rows = load_game(pygame.Window("Evolap", (1280, 720))), load_car(DEFAULT_CAR), []
    try:
        for game in GAMES:
            terms = Terms(MAX_ENEMIES, strategy=USUAL)
            schooling = Match(random_population(game, MAX_ENEMIES, 0), model, terms)
            schooling.run(180)
            keep(schooling.population())
            app.show(playing := ArenaScreen(app, game, model, terms, app.show_menu))
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o))
            times = []
            while playing.match.time_s < FRAMES_S and app.screen is playing:
                began = time.perf_counter()
                app.frame(FRAME_S)
                times.append(1000 * (time.perf_counter() - began))
                if picture and game == "hunters" and playing.match.time_s > 14 and playing.match.minds["sees"].any():
                    playing.shown = int(playing.match.minds["sees"].argmax())
                    playing.draw(app.surface)
                    pygame.image.save(
                        pygame.transform.smoothscale(app.surface, (960, 540)), ROOT / "docs/pictures/arena.jpg"
                    )
                    return []
            figures = np.percentile(times, (50, 99, 100)).tolist()
            rows.append({"game": game, **dict(zip(("median_ms", "p99_ms", "worst_ms"), figures, strict=True))})
    finally:
        app.close()
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seeds", type=int, default=10, help="from 0 (default: %(default)s)")
    parser.add_argument("--selection", choices=SELECTIONS, default=SELECTIONS[0], help="the hunters'")
    parser.add_argument("--workers", type=int, default=cores())
    parser.add_argument("--frames", action="store_true", help="instead, time frames with 30 enemies at 720p")
    parser.add_argument("--picture", action="store_true", help="instead, remake docs/pictures/arena.jpg")
    options = parser.parse_args()
    if min(options.seeds, options.workers) < 1:
        parser.error("--seeds and --workers must be at least 1")
    if options.frames or options.picture:
        with scratch_game():
            rows = frame_rows(options.picture)
    else:
        rows = learning_rows(range(options.seeds), options.selection, options.workers)
    if rows:
        print(json.dumps(rows) if options.json else table(list(rows[0]), (list(row.values()) for row in rows)))


if __name__ == "__main__":
    main()
