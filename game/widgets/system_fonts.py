"""Finding a font on this computer for a letter that Roboto lacks. The search runs on a thread of its own."""

import time
import unicodedata
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

import pygame
import pygame.freetype

from game.fonts import font_file
from game.jobs import FONT_FINDER

_PLAIN_FAMILIES = ("sans", "gothic", "ui", "yahei")
"""Parts of the names of typefaces that look well beside Roboto, on Linux, Windows and macOS."""
_USELESS_FAMILIES = {"lastresort", "freesansbold"}
"""The first, of macOS, has a box for every letter. The second comes with pygame, and cannot join Arabic letters."""
_deadline = ContextVar[float | None]("deadline", default=None)


@contextmanager
def waiting_for_fonts(seconds: float) -> Iterator[None]:
    """After this long, `system_font` raises `TimeoutError` rather than wait for a search, which goes on."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


@cache
def in_roboto(letter: str) -> bool:
    return letter.isascii() or _has_letter(str(font_file("Roboto")), letter)


def system_font(letter: str, bold: bool) -> str | None:
    """The file of a font that has the letter, or None if this computer has no such font."""
    deadline = _deadline.get()
    return _start_search(letter, bold).result(None if deadline is None else deadline - time.monotonic())


@cache
def _start_search(letter: str, bold: bool) -> Future[str | None]:
    return FONT_FINDER.submit(_search, letter, bold)


def _search(letter: str, bold: bool) -> str | None:
    """Families that are named after the letter's script come first, and then plain families."""
    is_east_asian = unicodedata.east_asian_width(letter) in ("W", "F", "H")
    script = "cjk" if is_east_asian else unicodedata.name(letter, "?").split()[0].lower()

    def rank(family: str) -> tuple[bool, bool, int, str]:
        return script not in family, not any(part in family for part in _PLAIN_FAMILIES), len(family), family

    families = set(pygame.font.get_fonts()) - _USELESS_FAMILIES
    files = (pygame.font.match_font(family, bold) for family in sorted(families, key=rank))
    return next((file for file in files if file and _has_letter(file, letter)), None)


def _has_letter(file: str, letter: str) -> bool:
    pygame.freetype.init()
    with suppress(OSError, pygame.error, UnicodeError):  # a damaged font, or a file name that is not Unicode
        font = pygame.freetype.Font(file, 12)
        return font.scalable and font.get_metrics(letter)[0] is not None
    return False
