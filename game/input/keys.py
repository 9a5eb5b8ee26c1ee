"""Keys by position, whatever the keyboard's layout.

A key's name is the name that its position has on a US keyboard: "w" is the key above "s", which an AZERTY keyboard
marks Z. Keys that type no character, such as "up" and "f11", have pygame's names on every layout.
"""

import string
from functools import cache

import pygame

_SCANCODES = {
    **{letter: pygame.KSCAN_A + offset for offset, letter in enumerate(string.ascii_lowercase)},
    **{digit: pygame.KSCAN_1 + offset for offset, digit in enumerate("1234567890")},
    "-": pygame.KSCAN_MINUS,
    "=": pygame.KSCAN_EQUALS,
    "[": pygame.KSCAN_LEFTBRACKET,
    "]": pygame.KSCAN_RIGHTBRACKET,
    "\\": pygame.KSCAN_BACKSLASH,
    ";": pygame.KSCAN_SEMICOLON,
    "'": pygame.KSCAN_APOSTROPHE,
    "`": pygame.KSCAN_GRAVE,
    ",": pygame.KSCAN_COMMA,
    ".": pygame.KSCAN_PERIOD,
    "/": pygame.KSCAN_SLASH,
    # A US keyboard lacks these four, which European, Brazilian and Japanese ones have.
    "non-us hash": pygame.KSCAN_NONUSHASH,
    "non-us backslash": pygame.KSCAN_NONUSBACKSLASH,
    "international 1": pygame.KSCAN_INTERNATIONAL1,
    "international 3": pygame.KSCAN_INTERNATIONAL3,
}
"""SDL's number for each position whose character depends on the layout."""
_NAMES = {scancode: name for name, scancode in _SCANCODES.items()}
_SCANCODE_OF_KEYCODE = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
"""pygame's only way to ask about the layout: indexed by a keycode, this wrapper gives the item at its scancode."""
_KEYCAP_CHARACTERS = range(0x21, 0x2200)
"""The code points that layouts put on keys: the alphabets, punctuation and currency signs."""
_UNNAMED = "key "
"""Starts the name of a keycode that is neither a character nor known to pygame."""
_KEYPAD_DIGITS = {getattr(pygame, f"K_KP{digit}"): digit for digit in string.digits}


@cache
def keycode_name(keycode: int) -> str:
    """The name of what a key types. pygame names only the keycodes of a US keyboard."""
    if name := pygame.key.name(keycode):
        return name
    if 0 < keycode < 0x110000 and chr(keycode).isprintable():
        return chr(keycode)
    return f"{_UNNAMED}{keycode}"


def key_name(event: pygame.Event) -> str:
    """The name of a key event's position. An event posted without a scancode is taken to come from a US keyboard."""
    return _NAMES.get(getattr(event, "scancode", 0)) or keycode_name(event.key)


def key_typing(name: str) -> str | None:
    """The position at which the current layout has the keycode of that name, or None if none is known."""
    if name.startswith(_UNNAMED):
        return None  # such as an accent's dead key, which may be anywhere
    if len(name) != 1:
        return name  # it types no character, so it is the same on every layout
    return _NAMES.get(int(_SCANCODE_OF_KEYCODE[ord(name)]))


def keycap(name: str) -> str:
    """What the current layout types at a position, or else the position's own name."""
    return _keycaps().get(name, name) if name in _SCANCODES else name


@cache
def _keycaps() -> dict[str, str]:
    characters = filter(str.isprintable, map(chr, _KEYCAP_CHARACTERS))
    return {name: character for character in characters if (name := key_typing(character))}


def forget_layout() -> None:
    """Call when the keyboard's layout changes."""
    _keycaps.cache_clear()


def shortcut_name(event: pygame.Event) -> str:
    """The name by which a key matches a shortcut such as Ctrl+Z.

    That is the character that it types. Its position stands in for a US character that the layout has nowhere,
    as a Russian one has no Z.
    """
    typed = keycode_name(event.key)
    position = key_name(event)
    if (typed.isascii() and typed.isalpha()) or typed in ("+", "-", "="):
        return typed
    return typed if key_typing(position) else position


def digit_of(event: pygame.Event) -> str:
    """The digit on a key of the top row or the keypad, with or without Shift. Empty for any other key."""
    name = key_name(event)
    return name if name.isdecimal() else _KEYPAD_DIGITS.get(event.key, "")
