"""Reading the values of options. Each refuses a bad one with a message that names it."""

import argparse
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from ai.brains import brain
from ai.search.method import METHODS
from ai.trials.fitness import WEIGHT_RANGES, Weights
from assets.files import InputError
from game.online.addresses import Address, parse_address
from game.race.field.levels import DIFFICULTIES


def between(low: float, high: float, kind: type = int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            value = kind(text)
            if low <= value <= high:
                return value
        noun = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"{text!r} is not a {noun} from {low} to {high}")

    return parse


def difficulty(text: str) -> str:
    """By name, or by its number from 1."""
    return {str(level): name for level, name in enumerate(DIFFICULTIES, 1)}.get(text, text.lower())


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise argparse.ArgumentTypeError(f"{text!r} is none of {', '.join(choices)}")
        return text

    return parse


def method(text: str) -> str:
    """A built-in method, or a search file as it was typed."""
    built_in = (*METHODS, brain.METHOD)
    if text not in built_in and not text.lower().endswith(".py"):
        raise argparse.ArgumentTypeError(f"{text!r} is none of {', '.join(built_in)}, or a search file ending in .py")
    return text


def weights(text: str) -> Weights:
    """Such as `mean=5,slide=2`."""
    given = {}
    for part in text.split(","):
        name, _, number = map(str.strip, part.partition("="))
        low, high = WEIGHT_RANGES[one_of(list(WEIGHT_RANGES))(name)]
        given[name] = between(low, high, float)(number)
    if not any(given.values()):
        raise argparse.ArgumentTypeError("at least one weight must not be 0")
    return Weights(**given)


def varied(readers: Mapping[str, Callable[[str], Any]], most: int) -> Callable[[str], tuple[str, tuple[Any, ...]]]:
    """`NAME=A,B,...`, where each name has a reader for its values."""

    def parse(text: str) -> tuple[str, tuple[Any, ...]]:
        name, _, listed = map(str.strip, text.partition("="))
        read = readers[one_of(list(readers))(name)]
        found = tuple(dict.fromkeys(read(each.strip()) for each in listed.split(",") if each.strip()))
        if not 1 <= len(found) <= most:
            raise argparse.ArgumentTypeError(f"give 1 to {most} values, as in {name}=A,B")
        return name, found

    return parse


def day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a date: give it as year-month-day, as in 2027-01-31"
        ) from None


def folder(text: str) -> Path:
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)
    if not text or not os.path.isdir(path):  # noqa: PTH112 (accepts names too long to be a folder)
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder")
    return path


def address(text: str) -> Address:
    try:
        return parse_address(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def words(most: int) -> Callable[[str], str]:
    """Text that can be shown, such as a name."""

    def parse(text: str) -> str:
        if not (text.strip(" -") and text.isprintable() and len(text) <= most):
            raise argparse.ArgumentTypeError(f"give 1 to {most} printable characters")
        return text

    return parse


def in_order(text: str) -> list[str]:
    """Names with commas between them, which may repeat. A path is one name, whatever it holds."""
    names = [text] if os.path.exists(text) else [name.strip() for name in text.split(",")]  # noqa: PTH110 (as above)
    if not any(names):
        raise argparse.ArgumentTypeError("give at least one name")
    return list(filter(None, names))


def several(everything: Callable[[], Sequence[str]], only: Sequence[str] = ()) -> type[argparse.Action]:
    """Names with spaces or commas between them, or `all`."""

    class Several(argparse.Action):
        def __call__(self, _parser: Any, options: argparse.Namespace, values: Any, _flag: Any = None) -> None:
            given = [name.strip() for value in values for name in value.split(",") if name.strip()]
            names: list[str] = []
            for name in given or [""]:
                names += everything() if name == "all" else [name]
            for name in names:
                if only and name not in only:
                    raise argparse.ArgumentError(self, f"{name!r} is none of {', '.join(only)}, or all")
            setattr(options, self.dest, list(dict.fromkeys(names)))

    return Several
