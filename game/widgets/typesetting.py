"""Turning text into a picture, in any script. SDL shapes one run of text in one font and direction at a time."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import pygame

from game.fonts import Face, font_file
from game.widgets.palette import Colour
from game.widgets.system_fonts import in_roboto, system_font

_SCRIPT_CODES = {
    "Tami": "Taml", "Kann": "Knda", "Mala": "Mlym", "Guja": "Gujr", "Gurm": "Guru", "Oriy": "Orya",
    "Khme": "Khmr", "Myan": "Mymr", "Tibe": "Tibt", "Syri": "Syrc", "Lao ": "Laoo",
}  # fmt: skip
"""A script's code in ISO 15924 is the first four letters of its name, apart from these."""
_MARGIN_SHARE = 0.3
"""Room above and below Roboto's lines for taller scripts, as a share of the size."""
_WORD = re.compile(r"\S{1,20}\s*|\s+")  # a longer word may be broken, as Japanese has no spaces


class Typeface(NamedTuple):
    file: str
    script: str = "Zzzz"  # unknown, which suits every script of Roboto
    right_to_left: bool = False


class LetterRun(NamedTuple):
    text: str
    style: Typeface


def typeset(text: str, face: Face, pixels: int, colour: Colour, wrap: int) -> pygame.Surface:
    """`wrap` is the greatest width of a line in pixels, or 0. The `TimeoutError` of `system_font` passes through."""
    roboto = _font(Typeface(str(font_file(face))), pixels)
    if text.isascii() or all(map(in_roboto, text)):
        return roboto.render(text, True, colour, wraplength=wrap)
    lines = [runs_of(line, face) for paragraph in text.split("\n") for line in _wrapped(paragraph, face, pixels, wrap)]
    margin = round(_MARGIN_SHARE * pixels)
    size = max(_width(runs, pixels) for runs in lines), len(lines) * roboto.get_linesize() + 2 * margin
    picture = pygame.Surface(size, pygame.SRCALPHA)
    picture.fill((*colour, 0))
    for row, runs in enumerate(lines):
        left, baseline = 0, margin + row * roboto.get_linesize() + roboto.get_ascent()
        for run in runs:
            font = _font(run.style, pixels)
            if width := _width([run], pixels):  # SDL refuses to draw only invisible letters
                picture.blit(font.render(run.text, True, colour), (left, baseline - font.get_ascent()))
                left += width
    return picture


def can_show(text: str) -> bool:
    """False if a letter is known to have no font on this computer."""
    try:
        return all(in_roboto(letter) or system_font(letter, bold=False) for letter in text)
    except TimeoutError:
        return True


def runs_of(line: str, face: Face) -> list[LetterRun]:
    """A line's runs of letters, from left to right on the screen. Each stretch of right-to-left words is reversed."""
    styles = [_style_of(letter, face) for letter in line]
    pairs = groupby(zip(line, styles, strict=True), key=lambda pair: pair[1])
    runs = [LetterRun("".join(letter for letter, _ in group), style) for style, group in pairs]
    for stretch in re.finditer("R[RDN]*[RD]", "".join(map(_direction_code, runs))):
        span = slice(*stretch.span())
        for index, run in enumerate(reversed(runs[span]), span.start):
            has_digits = any(map(str.isdigit, run.text))
            runs[index] = LetterRun(run.text, run.style._replace(right_to_left=not has_digits))
    return runs


def _direction_code(run: LetterRun) -> str:
    """R for right to left, L for left to right, D for digits alone, and N for the rest, such as a space."""
    if run.style.right_to_left:
        return "R"
    if run.text.isdigit():
        return "D"
    return "L" if any(map(str.isalpha, run.text)) else "N"


def _style_of(letter: str, face: Face) -> Typeface:
    file = None if in_roboto(letter) else system_font(letter, bold=face != "Roboto")
    if not file:
        return Typeface(str(font_file(face)))
    script = unicodedata.name(letter, "Zzzz").ljust(4)[:4].capitalize()
    direction = unicodedata.bidirectional(letter)
    is_vowel_mark = direction == "NSM" and script in ("Arab", "Hebr", "Syri", "Thaa")
    return Typeface(file, _SCRIPT_CODES.get(script, script), direction in ("R", "AL") or is_vowel_mark)


def _wrapped(paragraph: str, face: Face, pixels: int, wrap: int) -> list[str]:
    lines = [""]
    for word in _WORD.findall(paragraph):
        if wrap and lines[-1] and _width(runs_of(lines[-1] + word.rstrip(), face), pixels) > wrap:
            lines[-1:] = lines[-1].rstrip(), ""
        lines[-1] += word
    return lines


def _width(runs: list[LetterRun], pixels: int) -> int:
    return sum(_font(run.style, pixels).size(run.text)[0] for run in runs)


@lru_cache(maxsize=128)
def _font(style: Typeface, pixels: int) -> pygame.Font:
    pygame.font.init()
    font = pygame.Font(style.file, pixels)
    font.set_script(style.script)
    font.set_direction(pygame.DIRECTION_RTL if style.right_to_left else pygame.DIRECTION_LTR)
    return font
