"""The few calls into SDL that pygame lacks, or makes with the interpreter lock held. ctypes lets go of the lock."""

import ctypes
import sys
from ctypes import c_char_p, c_int, c_uint32, c_void_p

import pygame

_PRESENTS_WITH_VSYNC = 0x4
_ROUNDED_DOWN_HZ = (23, 29, 59, 74, 119, 143, 164, 239, 359)
"""Windows reports a display of 59.94 Hz as 59, and so on."""

# The SDL that pygame has loaded. Outside Windows, a module also answers for the libraries it links.
_library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.display.__file__)
_library.SDL_GetWindowFromID.restype = c_void_p
_library.SDL_GetRenderer.restype = c_void_p
_library.SDL_RenderPresent.restype = None


class _DisplayMode(ctypes.Structure):
    _fields_ = (("format", c_uint32), ("w", c_int), ("h", c_int), ("refresh_rate", c_int), ("driverdata", c_void_p))


class _RendererInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("flags", c_uint32),
        ("num_texture_formats", c_uint32),
        ("texture_formats", c_uint32 * 16),
        ("max_texture_width", c_int),
        ("max_texture_height", c_int),
    )


def present(window: pygame.Window) -> None:
    """As `Renderer.present` of the window's renderer, but other threads run during the wait for vsync."""
    _library.SDL_RenderPresent(_renderer_of(window))


def renderer_name(window: pygame.Window) -> str:
    """The name of the window's renderer, such as "opengl" or "metal"."""
    return str(_renderer_info(window).name.decode())


def has_vsync(window: pygame.Window) -> bool:
    return bool(_renderer_info(window).flags & _PRESENTS_WITH_VSYNC)


def refresh_hz(window: pygame.Window) -> float | None:
    """The refresh rate of the window's display, if it reports one. pygame knows only the first display's."""
    mode = _DisplayMode()
    _library.SDL_GetCurrentDisplayMode(_library.SDL_GetWindowDisplayIndex(_pointer_to(window)), ctypes.byref(mode))
    reported: int = mode.refresh_rate
    if reported <= 1:  # 0 is unknown, and so is 1 on Windows
        return None
    return (reported + 1) / 1.001 if reported in _ROUNDED_DOWN_HZ else reported


def _pointer_to(window: pygame.Window) -> c_void_p:
    return c_void_p(_library.SDL_GetWindowFromID(window.id))


def _renderer_of(window: pygame.Window) -> c_void_p:
    return c_void_p(_library.SDL_GetRenderer(_pointer_to(window)))


def _renderer_info(window: pygame.Window) -> _RendererInfo:
    info = _RendererInfo()
    _library.SDL_GetRendererInfo(_renderer_of(window), ctypes.byref(info))
    return info
