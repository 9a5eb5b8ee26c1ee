"""The player's brains: a file for each in `brains/`, and the run that grew it in `brains/runs/`."""

import os
import secrets
from pathlib import Path

from msgspec import structs

from ai.brains import growing
from ai.brains.brain import FORMAT, METHOD, Brain, holds_brain, read_brain, shipped_brains
from ai.brains.growing import Growth
from ai.library import Driver, read_driver
from assets.files import InputError, fingerprint
from game.storage.drivers import tidy_name
from game.storage.names import name_of
from game.storage.profiles import load_profiles, set_paint
from game.storage.store import json_kind, store
from physics.specs import DEFAULT_CAR

BRAIN = json_kind(Brain, FORMAT)
GROWTH = json_kind(Growth, growing.FORMAT)
_PREFIX = "brain-"
"""The id of one of the player's brains is this prefix and its file's name."""


def _folder() -> Path:
    return store().root / "brains"


def _path(brain_id: str) -> Path:
    return _folder() / f"{brain_id.removeprefix(_PREFIX)}.json"


def _run_path(brain_id: str) -> Path:
    return _folder() / "runs" / _path(brain_id).name


def new_brain_id() -> str:
    """Ids sort by age, and another copy of the game will not choose the same one."""
    numbers = [int(first) for path in _folder().glob("*-*") if (first := path.stem.split("-")[0]).isdecimal()]
    return f"{_PREFIX}{max(numbers, default=0) + 1:03}-{secrets.token_hex(2)}"


def own_brains() -> list[Brain]:
    """The player's brains: those that were grown here, the oldest first, and then the imported ones."""
    stored = store().read_all(_folder(), ".json", BRAIN)
    return [
        structs.replace(brain, id=_PREFIX + path.stem, name=tidy_name(brain.name)) for path, brain in stored.items()
    ]


def known_brains() -> dict[str, Brain]:
    """The player's brains and the shipped brains, by id."""
    return {brain.id: brain for brain in (*own_brains(), *shipped_brains())}


def own_brain(brain_id: str) -> Brain | None:
    return next((brain for brain in own_brains() if brain.id == brain_id), None)


def saved_growth(brain_id: str) -> Growth | None:
    """The run that grew a brain. None for a brain that was not grown here."""
    return store().read(_run_path(brain_id), GROWTH)


def save_growth(brain: Brain, growth: Growth) -> None:
    """Save a brain and its run. The brain keeps any name that it has been given meanwhile."""
    store().write(_run_path(brain.id), GROWTH, growth)
    store().update(_path(brain.id), BRAIN, lambda old: structs.replace(brain, name=old.name) if old else brain)


def rename_brain(brain: Brain, name: str) -> None:
    store().update(_path(brain.id), BRAIN, lambda stored: structs.replace(stored or brain, name=name))


def delete_brain(brain_id: str) -> None:
    store().remove(_path(brain_id), BRAIN)
    store().remove(_run_path(brain_id), GROWTH)


def read_driver_file(path: Path) -> Driver | Brain:
    """The driver or the brain that a file holds."""
    return read_brain(path) if holds_brain(path) else read_driver(path)


def read_foreign_brain(path: Path) -> Brain:
    """A brain from somebody else, with no id, and a name that is safe to show."""
    brain = read_brain(path)
    name = tidy_name(brain.name) or tidy_name(path.stem)
    return structs.replace(brain, id="", name=name, car=tidy_name(brain.car).lower())


def import_brain(path: Path) -> tuple[Brain, bool]:
    """The brain as it is kept, and whether it is new here."""
    brain = read_foreign_brain(path)
    if same := next((each for each in known_brains().values() if each.weights == brain.weights), None):
        return same, False
    brain = structs.replace(brain, id=f"{_PREFIX}imported-{fingerprint(brain.weights)[:8]}")
    store().write(_path(brain.id), BRAIN, brain)
    if brain.paint is not None:
        set_paint(brain.id, brain.paint)
    return brain, True


def for_export(brain: Brain) -> Brain:
    """The brain with the name and the livery that it races under here."""
    kept = own_brain(brain.id) or brain
    return structs.replace(brain, name=name_of(kept), paint=load_profiles()[brain.id].paint)


def named_brain(name: str, car_id: str) -> Brain | None:
    """A brain file, a brain's id or name, or `brain` for the one that is shipped for a car. None for any other name."""
    if os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        return read_foreign_brain(Path(name)) if holds_brain(Path(name)) else None
    known = known_brains()
    if name == METHOD:
        return known.get(f"{car_id}-{METHOD}") or known[f"{DEFAULT_CAR}-{METHOD}"]
    found = [brain for brain in known.values() if name.casefold() in (brain.id, name_of(brain).casefold())]
    if len(found) > 1:
        raise InputError(f"{len(found)} brains are called {name!r}: choose from {', '.join(b.id for b in found)}")
    return found[0] if found else None
