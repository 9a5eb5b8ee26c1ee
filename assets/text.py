"""Turning the bytes of a user's file into text."""

import json
from collections.abc import Sequence

import charset_normalizer

WESTERN = ("cp1252", "latin_1")
"""What Windows editors call ANSI. Latin-1 takes the five bytes that Windows-1252 leaves undefined."""


def decode_text(raw: bytes, code_pages: Sequence[str] = WESTERN) -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else one of `code_pages`.

    Raises `ValueError` if the bytes are not text. Zero bytes at the end are padding, and are left in place.
    """
    match = charset_normalizer.from_bytes(
        raw,
        cp_isolation=[json.detect_encoding(raw).removesuffix("-sig"), *code_pages],
        # Take no samples. The library would judge them by how much they look like prose, and so misread odd names.
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match).rstrip("\0"):
        raise ValueError("it is not a text file")
    return str(match)


def as_cell(text: str) -> str:
    """For a CSV file, so that no spreadsheet takes it for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
