"""Figures for print: SVG and PDF on white, which read in grey too. They need matplotlib, the `print` extra."""

from importlib.util import find_spec

from assets.files import InputError

FORMATS = ("svg", "pdf")
CREATOR = "Evolap figure"
"""Every file has this in its metadata, so that a command knows its own earlier output from a player's drawing."""


def require_matplotlib() -> None:
    """Call this before importing a module of this package."""
    if not find_spec("matplotlib"):
        raise InputError("SVG and PDF need matplotlib, which is not installed: run `pip install matplotlib`")
