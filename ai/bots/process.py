"""A bot in a process of its own, so that nothing it does can stop the race."""

import faulthandler
import math
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import time
import weakref
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ai.bots.senses import Senses, Strategy, senses_from
from ai.scripts import Script, divert_native_output, fault, is_number, seed_global_generators
from assets.files import InputError
from physics.state import COMPOUNDS, Compound, Controls

LOADING_S = 60.0
THINKING_S = 0.05
SAVED_THINKING_S = 3.0
"""Each decision earns `THINKING_S`, and what it does not use is saved up to this much, which it also starts with."""
_GRACE_S = 10.0
"""A process ends itself when its time is up. It is killed if it has not done so this much later."""


class Decision(NamedTuple):
    controls: tuple[float, ...]
    makes_calls: bool  # the bot decides on its own pit stops,
    tyres: Compound | None  # and wants these at the next chance


class BotProcess:
    """The bot is asked one thing at a time, and its first answer is whether it wants the assists.

    `answer` raises `InputError`, with the file and the line, once the bot has failed.
    """

    def __init__(self, path: Path, seed: int) -> None:
        self._path = path.absolute()
        handle, name = tempfile.mkstemp(prefix="evolap-bot-")
        os.close(handle)
        self._last_words = Path(name)
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = theirs, self._path, seed, name, (LOADING_S, SAVED_THINKING_S)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        os.environ["PYTHONUNBUFFERED"] = "1"  # or what a bot's C library printed would be lost when it is killed
        self._process.start()
        theirs.close()
        self._kill_at = time.monotonic() + LOADING_S + _GRACE_S
        self._hang = f"it hung, or took over {LOADING_S:g} s to load"
        self.close = weakref.finalize(self, _end, self._process, self._last_words)

    def ask(self, reading: np.ndarray, strategy: Strategy) -> None:
        limits = f"{SAVED_THINKING_S:g} s for a decision and {1000 * THINKING_S:g} ms on average"
        self._hang = f"it hung, or thought for too long: it has {limits}"
        self._kill_at = time.monotonic() + SAVED_THINKING_S + _GRACE_S
        with suppress(OSError):  # it has ended, which `answer` will say
            self._pipe.send((reading.tobytes(), tuple(strategy)))

    def has_answered(self, within_s: float) -> bool:
        """Whether the bot has answered or failed."""
        try:
            return self._pipe.poll(within_s) or time.monotonic() > self._kill_at
        except OSError:
            return True

    def answer(self) -> Any:
        """The bot's answer. Call this once `has_answered` is true."""
        try:
            answer = self._pipe.recv() if self._pipe.poll() else self._why_silent()
        except (EOFError, OSError):
            answer = self._why_silent()
        if isinstance(answer, str):
            self.close()
            raise InputError(answer)
        return answer

    def _why_silent(self) -> str:
        """Why the bot stopped, read from the traceback of `faulthandler`, which writes all but ASCII as escapes."""
        words = self._last_words.read_text("ascii", errors="replace")
        name = str(self._path).encode("ascii", "backslashreplace").decode()
        found = re.search(rf'File "{re.escape(name)}", line (\d+)', words)
        has_hung = words.startswith("Timeout") or time.monotonic() > self._kill_at
        cause = self._hang if has_hung else "its process ended"
        return fault(self._path, int(found[1]) if found else None, cause)


def _end(process: BaseProcess, last_words: Path) -> None:
    process.kill()
    process.join()
    with suppress(OSError):
        last_words.unlink()


def _serve(pipe: Any, path: Path, seed: int, last_words: str, limits_s: tuple[float, float]) -> None:
    """The life of a bot's process. `faulthandler` keeps its time, since that works whatever the bot is stuck in."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    divert_native_output()
    sys.stdout = sys.stderr  # for the bot's threads too
    seed_global_generators(seed)
    loading_s, most_saved_s = limits_s
    with Path(last_words).open("w") as file, suppress(EOFError, OSError):
        faulthandler.enable(file)
        try:
            faulthandler.dump_traceback_later(loading_s, exit=True, file=file)
            script = Script(path, "drive", SEED=seed)
            answer: object = bool(getattr(script.module, "ASSISTS", True))
            saved_s = most_saved_s
            while True:
                faulthandler.cancel_dump_traceback_later()
                pipe.send(answer)
                reading, strategy = pipe.recv()
                faulthandler.dump_traceback_later(saved_s, exit=True, file=file)
                began = time.perf_counter()
                answer = _decision(script, senses_from(np.frombuffer(reading), Strategy(*strategy)))
                saved_s = min(max(saved_s - (time.perf_counter() - began), 0) + THINKING_S, most_saved_s)
        except InputError as error:
            faulthandler.cancel_dump_traceback_later()
            pipe.send(str(error))


def _decision(script: Script, senses: Senses) -> Decision:
    controls = script.call(senses)
    if not isinstance(controls, Controls):
        raise script.wrong_result(controls, "Controls")
    if not all(map(is_number, controls)):
        raise script.wrong_result(controls, "four finite numbers")
    pit = getattr(script.module, "pit", None)
    makes_calls = callable(pit) and math.isfinite(senses.strategy.pit_lane_m)
    tyres = script.call(senses, pit) if makes_calls else None
    if not (tyres is None or (isinstance(tyres, str) and tyres in COMPOUNDS)):
        raise script.wrong_result(tyres, f"None or one of {', '.join(COMPOUNDS)}")
    return Decision(tuple(map(float, controls)), makes_calls, tyres)
