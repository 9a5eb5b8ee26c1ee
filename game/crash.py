"""The log that an unexpected error leaves."""

import platform
import sys
import tempfile
import time
import traceback
from pathlib import Path

from assets.folders import data_folder

MOST_LOG_BYTES = 1_000_000


def log_error(error: BaseException) -> str:
    """Add the error to the log, and return what to tell the player."""
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} · Python {platform.python_version()} · {platform.platform()}"
    entry = f"{heading}\n{''.join(traceback.format_exception(error))}\n"
    summary = f"Evolap met an error that it did not expect ({type(error).__name__}: {str(error)[:200]})."
    for path in (data_folder() / "errors.log", Path(tempfile.gettempdir()) / "evolap-errors.log"):
        try:
            _append(path, entry)
        except OSError:
            continue
        return f"{summary} The details are in {path}"
    print(entry, file=sys.stderr)
    return f"{summary} No log could be written, so the details went to the terminal."


def _append(path: Path, entry: str) -> None:
    """A log that has grown too long is set aside first, in place of the one before it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > MOST_LOG_BYTES:
        path.replace(path.with_suffix(".old.log"))
    with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(entry)
