"""Whether the tests run in Wine, which lacks a few things that Windows has."""

import ctypes
import sys

import pytest

IN_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
LACKS_ENCRYPTION = IN_WINE and not ctypes.windll.kernel32.LoadLibraryW("bcryptprimitives.dll")
"""Wine 8.0 lacks a library of Windows' that `cryptography`, and so online play, needs."""

needs_encryption = pytest.mark.skipif(LACKS_ENCRYPTION, reason="this Wine cannot import the online screens")


def skip_dask_in_wine():
    """Call it before Dask is imported."""
    if IN_WINE:
        reason = "importing Dask waits for five equal readings of Windows' coarse clock, and Wine's is too fine"
        pytest.skip(reason, allow_module_level=True)
