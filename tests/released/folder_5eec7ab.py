"""The data folder that commit 5eec7ab wrote, and what its tests share."""

import shutil
from contextlib import contextmanager

from tests.released.player import LONGEST_FRAME_S
from tests.released.setting import HERE, apply_change, forget_what_was_loaded, read, signs_of_damage, write

DATA = HERE / "5eec7ab"
UPDATES_PER_PICTURE = 30


@contextmanager
def copied_data(home, change, patch, scratch):
    """The data folder is a copy of the released one. By the end, no file in it may have been set aside as damaged."""
    shutil.copytree(DATA, home, copy_function=shutil.copyfile, dirs_exist_ok=True)
    apply_change(patch, change, scratch)
    forget_what_was_loaded()
    yield
    forget_what_was_loaded()
    assert not signs_of_damage(home)


def edit(path, **values):
    """Change some keys of a JSON file."""
    write(path, read(path) | values)


def hurry_until(player, condition):
    """Let a race run with few frames drawn, since drawing takes longer than driving."""

    def is_met_after_more_racing():
        for _ in range(UPDATES_PER_PICTURE):
            player.app.update(LONGEST_FRAME_S)
        player.frame()
        return condition()

    player.wait_until(is_met_after_more_racing)
