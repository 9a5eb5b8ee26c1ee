"""What can be done with a driver of any kind: finding it by name, renaming it and deleting it."""

from ai.bots.bot import AnyDriver
from ai.brains.brain import Brain
from assets.files import InputError
from game.storage.bots import named_bot
from game.storage.brains import delete_brain, named_brain, rename_brain
from game.storage.database import database
from game.storage.drivers import find_driver, tidy_name
from physics.course import Course


def find_any_driver(name: str, course: Course) -> AnyDriver:
    """A bot, a driver with waypoints for this course, or else a brain."""
    if bot := named_bot(name):
        return bot
    try:
        return find_driver(name, course)
    except InputError:
        if brain := named_brain(name, course.model.id):
            return brain
        raise


def rename_driver(driver: AnyDriver, name: str) -> None:
    if isinstance(driver, Brain):
        rename_brain(driver, tidy_name(name))
    else:
        database().rename(driver.id, tidy_name(name))


def delete_driver(driver: AnyDriver) -> None:
    """Delete a driver, and the run that bred it."""
    if isinstance(driver, Brain):
        delete_brain(driver.id)
    else:
        database().delete(driver.id)
