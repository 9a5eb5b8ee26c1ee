"""Work that hundreds of tests would repeat with the same result is done once in each process.

The game's own code does it the first time. Tests of the work itself ask for `fresh_paint`, or start real processes.
"""

import multiprocessing
import sys
from functools import lru_cache
from multiprocessing import forkserver
from types import SimpleNamespace

import pytest

import tracks.track
from ai.search import origins
from ai.waypoints.genome import Genome
from assets.folders import ROOT
from game.art import baker
from game.art.baker import TileBaker
from game.training import breeding

CAN_FORK = sys.platform == "linux"
"""Windows cannot, and on macOS it is unsafe once numpy is loaded."""

_KEPT_TILES = 1200
_LARGEST_KEPT_TILE_PX = 256  # so that they take 300 MB at most
_KEPT_SKETCHES = 4000  # of 16 kB each
_KEPT_GRAINS = 8  # of 10 MB each
_KEPT_SCENERIES = 12
_KEPT_TRACKS = 48

_PAINT, _SKETCH = TileBaker.paint, TileBaker.sketch


def reuse_paint(patch):
    """A tile of a layout is painted once at each zoom and sketched once, and shared after that."""

    @lru_cache(maxsize=_KEPT_TILES)
    def place_for(layout, size_px, key):
        return SimpleNamespace(tile=None)

    def paint(tile_baker, key):
        kept = place_for(tile_baker._track.layout, tile_baker.size_px, key)
        tile = kept.tile or _PAINT(tile_baker, key)
        if tile_baker.size_px <= _LARGEST_KEPT_TILE_PX:
            kept.tile = tile  # a tile is copied before it is marked
        return tile

    @lru_cache(maxsize=_KEPT_SKETCHES)
    def place_for_sketch(layout, size_px, key):
        return SimpleNamespace(tile=None)

    def sketch(tile_baker, key):
        kept = place_for_sketch(tile_baker._track.layout, min(baker.SKETCH_PX, tile_baker.size_px), key)
        kept.tile = kept.tile or _SKETCH(tile_baker, key)
        return kept.tile

    patch.setattr(TileBaker, "paint", paint)
    patch.setattr(TileBaker, "sketch", sketch)
    patch.setattr(baker, "grains", lru_cache(_KEPT_GRAINS)(baker.grains))
    patch.setattr(baker, "scenery_of", lru_cache(_KEPT_SCENERIES)(baker.scenery_of))


def paint_afresh(patch):
    """Undo `reuse_paint`."""
    patch.setattr(TileBaker, "paint", _PAINT)
    patch.setattr(TileBaker, "sketch", _SKETCH)
    patch.setattr(baker, "grains", baker.grains.__wrapped__)
    patch.setattr(baker, "scenery_of", baker.scenery_of.__wrapped__)


def reuse_tracks(patch):
    """More tracks stay loaded than a player needs, so that the tests' many small ones do not push the shipped out."""
    patch.setattr(tracks.track, "_build", lru_cache(_KEPT_TRACKS)(tracks.track._build.__wrapped__))


def reuse_starts(patch):
    """The genome that a run starts from is searched for once for each track and car."""
    search = origins.smooth_start
    found = {}

    def smooth_start(course, count=None, lean=0.0):
        key = (course.track.fingerprint, course.model.fingerprint, count, lean)
        if key not in found:
            found[key] = search(course, count, lean)
        return found[key]

    patch.setattr(origins, "smooth_start", smooth_start)


def reuse_fields(patch):
    """The game breeds a field once for each track and car. Later breedings of that pair save the same field at once."""
    fields = {}

    def once(breed):
        def bred(course, *arguments):
            starts = [each.table.tobytes() for each in arguments if isinstance(each, Genome)]
            key = (breed, course.track.id, course.fingerprint(), *starts)
            if key not in fields:
                fields[key] = breed(course, *arguments)
            return fields[key]

        return bred

    patch.setattr(breeding, "breed_quickly", once(breeding.breed_quickly))
    patch.setattr(breeding, "breed_stable", once(breeding.breed_stable))


def start_fork_server(home):
    """A process that has loaded `tests.warm_worker`, and ends with this one. Returns the context that forks it."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.warm_worker"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.setenv("EVOLAP_HOME", str(home))
        forkserver.ensure_running()
    return context


def fork_workers(patch, context):
    """Workers are still real processes, but each is spared seconds of importing."""
    for module in ("ai.parallel.workers", "game.online.hosting"):
        patch.setattr(f"{module}.multiprocessing", SimpleNamespace(get_context=lambda _method: context))
