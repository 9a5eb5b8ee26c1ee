"""Remake the README's GIF: a run from random genomes, and then a race between shipped drivers."""

from itertools import chain

from ai.parallel.processors import cores
from ai.parallel.workers import Workers
from ai.search.method import Settings
from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from game.drawing.film import replay_frames, run_frames
from game.drawing.images import as_gif
from game.race.live import LiveRace
from game.race.race import Race
from game.race.replays.recording import Recorder, Replay
from game.race.setup import RaceSetup
from game.training.run import Assignment, Run
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

OUT = ROOT / "docs" / "pictures" / "learning.gif"
MOST_BYTES = 3_000_000
FILMED_GENERATIONS = (2, 40)
RACE_FROM_S, RACE_S, FOLLOWED = 8.0, 4.5, 4


def _race(assignment: Assignment) -> Replay:
    course = assignment.course
    race = Race(RaceSetup(course.track, course.model, laps=1, rivals=12, difficulty="champion", players=0).plan())
    recorder = Recorder(race)
    live = LiveRace(race, recorder)
    while race.time_s < RACE_FROM_S + RACE_S:
        live.advance(0.1)
    return recorder.replay()


def main() -> None:
    with scratch_game(), Workers(cores()) as workers:
        assignment = Assignment(
            Course(load_track("foothills"), load_car("road")), Settings(method="classic", from_random=True)
        )
        run = Run(assignment, workers)
        for _ in range(FILMED_GENERATIONS[-1]):
            run.step()
        assert run.id
        filmed = assignment.course, run.id, workers
        first_corner = run_frames(*filmed, generations=[1], corner=1)
        race = replay_frames(_race(assignment), RACE_FROM_S, RACE_S, FOLLOWED, "Evolved rivals")
        content, frames = as_gif(chain(first_corner, run_frames(*filmed, FILMED_GENERATIONS), race))
    print(f"{frames} frames, {len(content) / 1e6:.2f} MB")
    if len(content) > MOST_BYTES:
        raise SystemExit("That is too large for the README.")
    OUT.write_bytes(content)


if __name__ == "__main__":
    main()
