"""Whether the tests run in Wine, which lacks a few things that Windows has."""

import ctypes
import sys

import pytest

IN_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def skip_dask_in_wine():
    """Call it before Dask is imported."""
    if IN_WINE:
        reason = "importing Dask waits for five equal readings of Windows' coarse clock, and Wine's is too fine"
        pytest.skip(reason, allow_module_level=True)
