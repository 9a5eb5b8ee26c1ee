"""The sound card. SDL calls the compiled mixer directly, so a long frame cannot starve it."""

import atexit
import ctypes
import sys
from contextlib import suppress

import numpy as np
import pygame
from pygame._sdl2 import sdl2

from game.audio.desk import RATE
from game.audio.mixer import compiled

BUFFER_SAMPLES = 512
_SIGNED_16_BITS = -16

_playing: list[np.ndarray] = []
"""The desk that SDL is reading, held here so that it cannot be freed meanwhile."""


def fill(desk: np.ndarray, stream: np.ndarray) -> None:
    """Run the mixer from Python, into an array of 16-bit stereo."""
    mix = ctypes.PYFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)(compiled().address)
    mix(desk.ctypes.data, stream.ctypes.data, stream.nbytes)


def start(desk: np.ndarray) -> bool:
    """Play this desk in place of any other. False if there is no device."""
    stop()
    try:
        pygame.mixer.quit()  # while SDL is watching for devices, pygame would open none
        pygame.mixer.init(RATE, size=_SIGNED_16_BITS, channels=2, buffer=BUFFER_SAMPLES, allowedchanges=0)
    except (pygame.error, NotImplementedError):  # the second, from a pygame built without sound
        with suppress(sdl2.error):
            sdl2.init_subsystem(sdl2.INIT_AUDIO)  # so that SDL announces a device that comes later
        return False
    _playing.append(desk)
    _library().Mix_HookMusic(ctypes.c_void_p(compiled().address), ctypes.c_void_p(desk.ctypes.data))
    return True


def is_playing(desk: np.ndarray) -> bool:
    return bool(_playing) and _playing[0] is desk


@atexit.register
def stop() -> None:
    if _playing:
        pygame.mixer.quit()
        _library().Mix_HookMusic(None, None)  # the hook would outlive the device
        _playing.clear()


def _library() -> ctypes.CDLL:
    """The SDL_mixer that pygame has loaded. Outside Windows, a module also answers for the libraries it links."""
    return ctypes.CDLL("SDL2_mixer.dll" if sys.platform == "win32" else pygame.mixer.__file__)
