"""The screen shown while the game loads, and on a first launch while numba compiles it."""

from __future__ import annotations

import gc
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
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
    from game.race.race import Race
    from physics.specs import CarModel
    from tracks.track import Track

Announce = Callable[[str, float], None]
"""Told what is starting, and the share of a first launch that will be over when it ends."""

FIRST_LAUNCH_S, SLOW_S = 30.0, 3.0
_COMPILED = "launched"


def _build(
    window: pygame.Window,
    size: tuple[int, int],
    settings: PreferenceFile,
    announce: Announce,
    offer: Callable[[App], None] | None,
) -> App:
    """Use every kernel once, so that none is compiled in the middle of play."""
    announce("Loading", 0.08)
    with _for_good():
        import numpy as np

        from game.app import App
        from game.audio import Audio
        from game.screens.backdrop import Backdrop
        from game.storage.database import Database
        from game.training.errands import favour_frames
        from physics.cache import keep, recall

        track, model = _setting(settings)
        settings.problem = f"{settings.problem} {Database().set_aside_if_damaged()}".strip()
        announce("Preparing the sound", 0.22)
        audio, backdrop, app = Audio(), Backdrop(), None
        if offer and recall(_COMPILED) is not None:
            favour_frames()
            offer(app := App(window, settings, backdrop, audio))
        backdrop.stage(partial(_menu_race, track, model, settings, announce), size)
        if error := backdrop.wait():
            raise error
        keep(_COMPILED, np.zeros(0))
    return app or App(window, settings, backdrop, audio)


def _setting(settings: PreferenceFile) -> tuple[Track, CarModel]:
    """For the menu's race. A chosen track or car that has gone gives way to the default."""
    from physics.specs import DEFAULT_CAR, car_ids, load_car
    from tracks.track import DEFAULT_TRACK, load_track, shipped_track_ids, track_ids

    wishes = settings.values
    wishes.track = wishes.track if wishes.track in track_ids() else DEFAULT_TRACK
    wishes.car = wishes.car if wishes.car in car_ids() else DEFAULT_CAR
    # A track of the player's may have no rivals yet, or no way round, and the menu must not wait on that.
    shown = wishes.track if wishes.track in shipped_track_ids() else DEFAULT_TRACK
    try:
        return load_track(shown), load_car(wishes.car)
    except InputError as error:
        settings.problem, wishes.track, wishes.car = f"{settings.problem} {error}".strip(), DEFAULT_TRACK, DEFAULT_CAR
        return load_track(wishes.track), load_car(wishes.car)


def _menu_race(track: Track, model: CarModel, settings: PreferenceFile, announce: Announce) -> Race:
    from game.input.keyboard import HeldKeys, KeyboardPilot
    from game.race.field import pick_field
    from game.race.race import ENDLESS, Race
    from physics.measure import measure

    announce("Preparing the physics", 0.5)
    measure(model)
    announce("Preparing the drivers", 0.78)
    race = Race(track, model, pick_field(track, model, 9, "champion"), laps=ENDLESS, damage=False)
    race.pilots.drive()
    KeyboardPilot(HeldKeys(), race.world, 0, settings.values).controls()
    announce("Painting the track", 1.0)
    return race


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
        if time.monotonic() - began > 2 * SLOW_S:  # the compiler leaves 300 MB of garbage
            gc.collect()
        gc.freeze()
        gc.set_threshold(*usual)


def load_game(window: pygame.Window, settings: PreferenceFile | None = None, early: bool = False) -> App:
    """Build the game on another thread, and answer the window meanwhile.

    With `early`, and nothing to compile, it returns before the race behind the menu is ready.
    """
    size, result = window.get_surface().size, Future["App"]()
    stages = [("", 0.0, time.monotonic())] * 2

    def announce(text: str, share: float) -> None:
        stages.append((text, share, time.monotonic()))

    def work() -> None:
        try:
            app = _build(window, size, settings or PreferenceFile(), announce, result.set_result if early else None)
            if not result.done():
                result.set_result(app)
        except BaseException as error:
            if not result.done():  # or else the backdrop raises it
                result.set_exception(error)

    threading.Thread(target=work, name="loading", daemon=True).start()
    while not result.done():
        if any(event.type in (pygame.QUIT, pygame.WINDOWCLOSE) for event in pygame.event.get()):
            os._exit(0)  # the compiler cannot be interrupted, and nothing needs saving yet
        (_, start, _), (text, end, since) = stages[-2:]
        crept = -math.expm1(-2 * (time.monotonic() - since) / max((end - start) * FIRST_LAUNCH_S, 1))
        _draw(window.get_surface(), text, start + (end - start) * crept, time.monotonic() - stages[0][2] > SLOW_S)
        window.flip()
        wait([result], 1 / 30)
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
