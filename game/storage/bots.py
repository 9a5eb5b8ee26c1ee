"""The bots that the player can pick, and finding one that they name. Nothing here runs one."""

import os
from pathlib import Path

from ai.bots.bot import EXAMPLES, SUFFIX, Bot
from assets.files import InputError
from game.storage.drivers import tidy_name
from game.storage.store import store


def bots_folder() -> Path:
    return store().root / "bots"


def _bot_at(path: Path, bot_id: str) -> Bot:
    return Bot(id=bot_id, name=tidy_name(path.stem) or "Bot", path=path.absolute())


def known_bots() -> dict[str, Bot]:
    """The bots by id, which is the file's name. A bot of the player's hides an example of the same name."""
    found = (path for folder in (EXAMPLES, bots_folder()) for path in sorted(folder.glob("*")))
    return {path.name: _bot_at(path, path.name) for path in found if is_bot_file(path)}


def is_bot_file(path: Path) -> bool:
    """A name that begins with `_` is for a module that bots import."""
    return path.suffix.lower() == SUFFIX and not path.name.startswith(("_", ".")) and path.is_file()


def named_bot(name: str) -> Bot | None:
    """The bot at a path, or the known bot of this name. None for a name that does not end in `.py`."""
    if not name.lower().endswith(SUFFIX):
        return None
    if os.path.isfile(name):  # noqa: PTH113 (accepts names too long to be a file)
        return _bot_at(Path(name), name)
    known = known_bots()
    if name not in known:
        raise InputError(f"{name}: no such file here or in {bots_folder()}; the known bots are {', '.join(known)}")
    return known[name]
