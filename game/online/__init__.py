"""Racing over a network. One host runs the true race, and every client predicts it.

See docs/maintaining/network.md.
"""

from importlib.util import find_spec

from assets.files import InputError


def require_libraries() -> None:
    """Call before importing the rest of this package, which is slow to import and needs aioquic."""
    if not find_spec("aioquic"):
        raise InputError(
            "Online play needs the aioquic package, which is not installed. It has no build for Intel Macs."
        )
