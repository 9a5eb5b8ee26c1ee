"""What a driver is called in the game, whether or not anyone has named it."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from ai.bots.bot import AnyDriver, Bot
from ai.brains.brain import Brain
from ai.library import MAX_NAME

# fmt: off
_FOR_RUNS = (
    "Comet", "Juniper", "Falcon", "Ember", "Otter", "Zephyr", "Marlin", "Clover", "Rocket", "Sable", "Pepper", "Lynx",
    "Nova", "Bramble", "Swift", "Cobalt", "Magpie", "Tango", "Flint", "Willow", "Gecko", "Aurora", "Badger", "Sprocket",
    "Indigo", "Heron", "Maple", "Jackal", "Quasar", "Thistle", "Osprey", "Cinder", "Dingo", "Saffron", "Meteor", "Wren",
)
_FOR_OTHERS = (
    "Atlas", "Bandit", "Cricket", "Dynamo", "Echo", "Fennel", "Gannet", "Hazel", "Ibis", "Jasper", "Kite", "Lark",
    "Mistral", "Nimbus", "Onyx", "Puffin", "Quartz", "Raven", "Sirocco", "Tern", "Umber", "Vixen", "Whippet", "Yarrow",
)
_FOR_BRAINS = (
    "Spark", "Ponder", "Reflex", "Notion", "Hunch", "Inkling", "Wit", "Muse", "Impulse", "Recall", "Savvy", "Whim",
)
# fmt: on
_RUN = re.compile(r"(?:run|brain)-([0-9]{1,9})(?:-[0-9a-f]{4})?")
_ENDS_IN_AN_ID = re.compile(r"\b(run-\d+|(bred|imported)-[0-9a-f]{8})(-\d+)?$")
"""Matches a name that ends in an id, as a driver's does if it was named after an exported file."""


def name_of(driver: AnyDriver) -> str:
    """A driver's own name, or else the name that is suggested for it."""
    if isinstance(driver, Bot) or (driver.name and not _ENDS_IN_AN_ID.search(driver.name)):
        return driver.name
    if isinstance(driver, Brain):
        return _in_turn(_FOR_BRAINS, number_of(driver.id)) if _RUN.fullmatch(driver.id) else "Brain"
    if _RUN.fullmatch(driver.id):
        return _in_turn(_FOR_RUNS, number_of(driver.id))
    stock_name = driver.id.removeprefix(f"{driver.track}-{driver.car}-")
    if stock_name != driver.id or driver.id == "baseline":
        return stock_name.replace("-", " ").capitalize()[:MAX_NAME]
    return _FOR_OTHERS[number_of(driver.id or driver.name) % len(_FOR_OTHERS)]


def _in_turn(names: Sequence[str], number: int) -> str:
    times_round, index = divmod(max(number, 0), len(names))
    return f"{names[index]} {times_round + 1}" if times_round else names[index]


def number_of(driver_id: str) -> int:
    """A number that is always the same for an id. Consecutive runs have consecutive numbers."""
    run = _RUN.fullmatch(driver_id)
    return int(run[1]) - 1 if run else zlib.crc32(driver_id.encode(errors="replace"))


def variants(name: str, prefix: str) -> Iterator[str]:
    """The name, and then names to try if it is taken: the prefix followed by 2, by 3, and so on."""
    yield name
    yield from (f"{prefix}{number}" for number in count(2))


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names in order, with a number after any that is taken or has come before."""
    used = set(taken)
    result = []
    for name in names:
        result.append(next(each for each in variants(name, f"{name[: MAX_NAME - 3]} ") if each not in used))
        used.add(result[-1])
    return result
