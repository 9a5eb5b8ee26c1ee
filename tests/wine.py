"""Whether the tests run in Wine, which lacks a few things that Windows has."""

import ctypes
import sys

IN_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
