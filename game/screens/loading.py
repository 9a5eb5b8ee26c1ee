"""The screen shown while the game loads, and on a first launch while numba compiles it."""

from __future__ import annotations

import gc
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from assets.files import InputError
from game.input.pads import start_pads
from game.storage.preferences import PreferenceFile
from game.widgets.canvas import MEDIUM, Canvas
from game.widgets.logo import draw_logo
from game.widgets.palette import ACCENT, MUTED, NIGHT, RAISED

if TYPE_CHECKING:
    from game.app import App
    from game.audio import Audio
    from game.screens.backdrop import Backdrop

Announce = Callable[[str, float], None]
"""Told what is starting, and the share of a first launch that will be over when it ends."""

FIRST_LAUNCH_S, SLOW_S = 30.0, 3.0


def _build(window: pygame.Window, size: tuple[int, int], settings: PreferenceFile, announce: Announce) -> App:
    announce("Loading", 0.08)
    with _for_good():
        from game.app import App
        from game.storage.database import Database

        backdrop, audio = _warm_up(size, settings, announce)
    settings.problem = f"{settings.problem} {Database().set_aside_if_damaged()}".strip()
    return App(window, settings, backdrop, audio)


def _warm_up(size: tuple[int, int], settings: PreferenceFile, announce: Announce) -> tuple[Backdrop, Audio]:
    """Use every kernel once, so that none is compiled in the middle of play."""
    from game.audio import Audio
    from game.input.keyboard import HeldKeys, KeyboardPilot
    from game.race.field import pick_field
    from game.race.race import ENDLESS, Race
    from game.screens.backdrop import Backdrop
    from physics.measure import measure
    from physics.specs import DEFAULT_CAR, car_ids, load_car
    from tracks.track import DEFAULT_TRACK, load_track, shipped_track_ids, track_ids

    wishes = settings.values
    wishes.track = wishes.track if wishes.track in track_ids() else DEFAULT_TRACK
    wishes.car = wishes.car if wishes.car in car_ids() else DEFAULT_CAR
    # A track of the player's may have no rivals yet, or no way round, and the menu must not wait on that.
    shown = wishes.track if wishes.track in shipped_track_ids() else DEFAULT_TRACK
    try:
        track, model = load_track(shown), load_car(wishes.car)
    except InputError as error:
        settings.problem, wishes.track, wishes.car = f"{settings.problem} {error}".strip(), DEFAULT_TRACK, DEFAULT_CAR
        track, model = load_track(wishes.track), load_car(wishes.car)
    announce("Preparing the physics", 0.36)
    measure(model)
    announce("Preparing the drivers", 0.64)
    race = Race(track, model, pick_field(track, model, 9, "champion"), laps=ENDLESS, damage=False)
    race.pilots.drive()
    KeyboardPilot(HeldKeys(), race.world, 0, wishes).controls()
    announce("Preparing the sound", 0.78)
    audio = Audio()
    announce("Painting the track", 1.0)
    return Backdrop(race, size), audio


@contextmanager
def _for_good() -> Iterator[None]:
    """Keep the collector off what is loaded first. It would walk all of numba's objects, for several frames a time."""
    if gc.get_freeze_count():
        yield
        return
    usual, began = gc.get_threshold(), time.monotonic()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        if time.monotonic() - began > SLOW_S:  # the compiler leaves 300 MB of garbage
            gc.collect()
        gc.freeze()
        gc.set_threshold(*usual)


def load_game(window: pygame.Window, settings: PreferenceFile | None = None) -> App:
    """Build the game on another thread, and answer the window meanwhile."""
    size, result = window.get_surface().size, Future["App"]()
    stages = [("", 0.0, time.monotonic())] * 2

    def announce(text: str, share: float) -> None:
        stages.append((text, share, time.monotonic()))

    def work() -> None:
        try:
            result.set_result(_build(window, size, settings or PreferenceFile(), announce))
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=work, name="loading", daemon=True)
    thread.start()
    while thread.is_alive():
        if any(event.type in (pygame.QUIT, pygame.WINDOWCLOSE) for event in pygame.event.get()):
            os._exit(0)  # the compiler cannot be interrupted, and nothing needs saving yet
        (_, start, _), (text, end, since) = stages[-2:]
        crept = -math.expm1(-2 * (time.monotonic() - since) / max((end - start) * FIRST_LAUNCH_S, 1))
        _draw(window.get_surface(), text, start + (end - start) * crept, time.monotonic() - stages[0][2] > SLOW_S)
        window.flip()
        thread.join(1 / 30)
    app = result.result()
    app.audio.open()
    start_pads()
    return app


def _draw(surface: pygame.Surface, text: str, share: float, slow: bool) -> None:
    surface.fill(NIGHT)
    canvas = Canvas(surface, centred=True)
    draw_logo(canvas, (640, 300), 110, centred=True)
    canvas.panel(FRect(440, 400, 400, 8), RAISED, 255, 4)
    canvas.panel(FRect(440, 400, 8 + 392 * share, 8), ACCENT, 255, 4)
    canvas.text(text, (640, 436), 18, face=MEDIUM, anchor="center")
    if slow:
        canvas.text(
            "The first launch compiles the game for this computer. Later ones are quick.",
            (640, 466),
            15,
            MUTED,
            anchor="center",
        )
