"""The frames of a GIF: a run's generations, or a stretch of a replay. Still cameras keep the file small."""

from collections.abc import Iterator, Sequence

import numpy as np
import pygame
from pygame import FRect

from ai.parallel.workers import Workers
from assets.files import InputError
from assets.progress import report, unreported
from game.art.view import View
from game.drawing.callouts import caption_for, draw_plate, plate_size
from game.drawing.camera import RaceCamera
from game.drawing.images import FRAME_S
from game.drawing.pack import Pack, draw_running
from game.drawing.readouts import clock, ordinal
from game.drawing.scene import Scene
from game.drawing.shots import is_leaving, view_from_trackside
from game.drawing.show import Cast, Show, record_show
from game.drawing.stage import WHOLE_LAP, TrackStage, shots
from game.race.replays.playback import Playback
from game.race.replays.recording import Replay
from game.race.story.highlights import Clip
from game.storage.database import database
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED
from physics.course import Course

SIZE = (768, 432)
REPLAY_S = 10.0
FILMED_GENERATIONS = 7
GENERATION_S, CURTAIN_S = 2.4, 0.3
REPLAY_ZOOM = 9.0


def run_frames(
    course: Course, run_id: int, workers: Workers, generations: Sequence[int] = (), corner: int = 0
) -> Iterator[pygame.Surface]:
    """The first lap of some generations; by default from the first to the last, most of them early.

    Without a `corner` it shows the whole lap, if that fits.
    """
    champions = database().champions(run_id)
    checkpoint = database().checkpoint(run_id)  # read second, so that it covers them though the run goes on
    if not champions:
        raise InputError(f"run {run_id} has no generation to film")
    kept = list(champions)
    places = np.geomspace(1, len(kept), FILMED_GENERATIONS).round().astype(int) - 1
    generations = generations or [kept[place] for place in np.unique(places)]
    canvas = Canvas(pygame.Surface(SIZE), zoom=1.3)
    room = FRect(12, 12, SIZE[0] - 24, SIZE[1] - 16 - 53 * canvas.scale)
    shot = corner or (WHOLE_LAP if WHOLE_LAP in shots(course.track) else 1)
    stage = TrackStage(course, shot, SIZE, room, canvas.scale, 0.0, checkpoint.settings.population)
    pack = Pack("mph")
    for done, generation in enumerate(generations):
        report("Filming", done / len(generations))
        cast = Cast(generation, database().census(run_id, generation), champions, checkpoint.baseline_genome)
        with unreported():
            (show,) = workers.map(record_show, [(course, cast, stage.stretch)])
        pack.start(show)
        for _ in range(round((GENERATION_S + CURTAIN_S) / FRAME_S)):
            pack.update(FRAME_S, show.replay.seconds / GENERATION_S, show.champion, stage)
            stage.draw_ground(canvas.surface)
            pack.draw(canvas, stage, (), ())
            _caption_generation(canvas, show, pack.time_s, checkpoint.history[generation - 1].best_s)
            yield canvas.surface


def _caption_generation(canvas: Canvas, show: Show, time_s: float, best_s: float | None) -> None:
    _draw_caption(canvas, f"Generation {show.generation}", f"Best lap {best_s:.1f} s" if best_s else "Nobody finishes")
    if show.has_families:
        draw_running(canvas, FRect(8, canvas.height - 53, canvas.width - 16, 45), show, time_s)


def _draw_caption(canvas: Canvas, heading: str, detail: str) -> None:
    width = max(canvas.measure(heading.upper(), 26, TITLE), canvas.measure(detail, 15, BOLD))
    canvas.panel(FRect(8, 8, width + 32, 66), alpha=255)
    canvas.text(heading.upper(), (24, 31), 26, ACCENT, TITLE)
    canvas.text(detail, (24, 57), 15, MUTED, BOLD)


class _FilmScene(Scene[Playback]):
    """A scene whose camera stands by the road, and cuts further on when the car is about to leave the picture.

    A film is never on show in the window, so each frame can wait until its ground is painted.
    """

    def __init__(self, playback: Playback, car: int) -> None:
        super().__init__(playback, SIZE, car)
        self.standing: View | None = None
        self.framing = self._stand

    def make_camera(self, size: tuple[int, int]) -> RaceCamera:
        return RaceCamera(self.live.race.track, size, REPLAY_ZOOM)

    def _stand(self, usual: View, poses: np.ndarray, _dt: float) -> View:
        if not self.standing or is_leaving(self.standing, *poses[self.subject, :2]):
            self.standing = view_from_trackside(self.live.race, self.subject, usual.px_per_m, SIZE)
        return self.standing

    def note_ground(self) -> None:
        with unreported():
            self._ground.prepare(self.view)

    def film(self, car: int, from_s: float, to_s: float) -> Iterator[Canvas]:
        """The frames of a stretch of the replay, without captions."""
        self.subject, self.standing = car, None
        canvas = Canvas(pygame.Surface(SIZE), zoom=1.3)
        for time_s in np.arange(from_s, max(to_s, from_s + FRAME_S), FRAME_S).tolist():
            self.live.seek(time_s)
            self.update(FRAME_S)
            self.draw_ground(canvas.surface)
            self.draw_cars(canvas.surface)
            yield canvas


def replay_frames(
    replay: Replay, from_s: float, seconds: float, car: int | None = None, heading: str = ""
) -> Iterator[pygame.Surface]:
    """The film follows `car`: by default the player, or else whoever leads at the end of the stretch."""
    playback = Playback(replay)
    race = playback.race
    to_s = min(from_s + seconds, replay.last_s)
    playback.seek(to_s)
    followed = (race.player or race.standings()[0]) if car is None else race.scores[car]
    playback.seek(from_s)
    for canvas in _FilmScene(playback, followed.index).film(followed.index, from_s, to_s):
        report("Filming", (race.time_s - from_s) / seconds)
        place = ordinal(race.standings().index(followed) + 1)
        detail = f"{followed.entrant.name} · {place} · {clock(race.time_s)[:-3]}"
        _draw_caption(canvas, heading or race.track.name, detail)
        yield canvas.surface


def highlight_frames(replay: Replay, clips: Sequence[Clip]) -> Iterator[pygame.Surface]:
    scene = _FilmScene(Playback(replay), clips[0].car)
    for done, clip in enumerate(clips):
        text = caption_for(clip, replay)
        liveries = [replay.runners[car].livery for car in (clip.car, clip.other) if car is not None]
        for canvas in scene.film(clip.car, *clip.span_s(replay)):
            report("Filming", done / len(clips))
            draw_plate(canvas, FRect((12, 12), plate_size(canvas, text, len(liveries))), text, liveries)
            yield canvas.surface
