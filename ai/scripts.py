"""Running a Python file of the player's, and saying where it went wrong."""

import math
import os
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from assets.files import InputError, read_bytes
from assets.text import decode_text

MOST_BYTES = 5_000_000
_LONGEST_CAUSE = 200


class Script:
    """A file that has been run, and the function or class that it must define. `given` are globals that it starts with.

    The file can import the modules beside it. Whatever it prints goes to standard error.
    """

    def __init__(self, path: Path, function: str, **given: object) -> None:
        self.path = path.absolute()
        self.module = ModuleType(f"_evolap_{function}")
        vars(self.module).update(given, __file__=str(self.path))
        self._frame: FrameType | None = None  # of the last call
        source = _source_of(self.path)
        sys.modules[self.module.__name__] = self.module  # as dataclasses expect
        sys.path.append(str(self.path.parent))
        divert_native_output()
        self._guarded(lambda: exec(compile(source, self.path, "exec", dont_inherit=True), vars(self.module)))
        self._function: Any = getattr(self.module, function, None)
        if not callable(self._function):
            raise InputError(f"{path.name} has no {'class' if function.istitle() else 'function'} called `{function}`")

    def call(self, argument: object, function: Callable[[object], Any] | None = None) -> Any:
        """Call the function that the file must define, or else another of its functions, with one argument."""
        return self.run(function or self._function, argument)

    def run(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call code of the file's. What that raises becomes an `InputError` with the line."""
        self._frame = None
        before = sys.getprofile()

        def note_frame(frame: FrameType, event: str, _value: object) -> None:
            if event == "call" and frame.f_code.co_filename == str(self.path):
                self._frame = frame
                sys.setprofile(before)

        sys.setprofile(note_frame)
        try:
            return self._guarded(function, *arguments)
        finally:
            sys.setprofile(before)

    def wrong_result(self, result: object, wanted: str) -> InputError:
        """The error for a bad result of the last call, with the line that returned it."""
        return self.error(f"it returned {result!r:.80}, not {wanted}")

    def error(self, cause: str) -> InputError:
        """An error at the line where the last call returned."""
        return InputError(fault(self.path, self._frame.f_lineno if self._frame else None, cause))

    def _guarded(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            with redirect_stdout(sys.stderr):
                return function(*arguments)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            said = str(error)
            if isinstance(error, SyntaxError) and error.filename == str(self.path):
                lines, said = [error.lineno], error.msg
            cause = f"{type(error).__name__}: {said}" if said else type(error).__name__
            beside = [frame for frame in frames if Path(frame.filename).parent == self.path.parent]
            if beside and beside[-1].filename != str(self.path):
                cause = f"in {fault(Path(beside[-1].filename), beside[-1].lineno, cause)}"
            raise InputError(fault(self.path, lines[-1] if lines else None, cause)) from error


def divert_native_output() -> None:
    """Send what C libraries and child programs print to standard error. `sys.stdout` keeps the real standard output.

    This is never undone, because a C library may hold its output back until the process ends.
    """
    original = sys.__stdout__
    if original and sys.stdout is original and sys.stderr:
        original.flush()
        sys.stdout = os.fdopen(os.dup(1), "w", encoding=original.encoding)
        os.dup2(2, 1)


def seed_global_generators(seed: int) -> None:
    """For a file that calls the functions of `random` or `numpy.random`. The game itself never does."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def is_number(value: Any) -> bool:
    """Whether it is a finite number, be it Python's, numpy's or torch's."""
    try:
        return math.isfinite(value)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return False


def fault(path: Path, line: int | None, cause: str) -> str:
    place = f"{path.name}, line {line}" if line else path.name
    return f"{place}: {' '.join(cause.split())[:_LONGEST_CAUSE]}"


def _source_of(path: Path) -> str:
    try:
        return decode_text(read_bytes(path, MOST_BYTES))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
