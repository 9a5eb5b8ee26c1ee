"""The kinds of ground, and what each does to a tyre."""

from enum import IntEnum
from typing import Literal

import numpy as np

from assets.records import TypedRecord, typed

SurfaceName = Literal[
    "tarmac", "dusty_tarmac", "kerb", "dirt", "gravel", "rock", "sand", "grass", "snow", "ice", "deep_snow"
]


class Surface(IntEnum):
    TARMAC = 0
    DUSTY_TARMAC = 1
    KERB = 2
    DIRT = 3
    GRAVEL = 4
    ROCK = 5
    SAND = 6
    GRASS = 7
    SNOW = 8
    ICE = 9
    DEEP_SNOW = 10


PAVED = (Surface.TARMAC, Surface.DUSTY_TARMAC)


class SurfaceQualities(TypedRecord):
    grip: float  # peak friction, as a share of tarmac's
    rolling: float  # rolling resistance coefficient
    softness: float  # how much more slip the peak needs than on tarmac
    looseness: float  # at 1, a sliding tyre digs in and keeps its peak grip
    abrasion: float  # wear from sliding, as a multiple of tarmac's
    sharpness: float  # wear from merely rolling over it
    ploughing: float  # the share of its peak force that a tyre gains by going sideways
    wet_loss: float  # the share of its grip that a standard tyre loses in a puddle; water packs sand, and adds grip


_QUALITIES = {
    # grip, rolling, softness, looseness, abrasion, sharpness, ploughing, wet_loss
    Surface.TARMAC: (1.00, 0.015, 1.0, 0.0, 1.0, 0.0, 0.0, 0.72),
    Surface.DUSTY_TARMAC: (0.90, 0.018, 1.1, 0.3, 0.8, 0.0, 0.0, 0.68),
    Surface.KERB: (0.92, 0.025, 1.0, 0.0, 1.0, 0.0, 0.0, 0.72),
    Surface.DIRT: (0.80, 0.060, 1.5, 0.8, 0.3, 0.0, 0.35, 0.62),
    Surface.GRAVEL: (0.70, 0.070, 1.6, 0.9, 0.7, 0.1, 0.35, 0.15),
    Surface.ROCK: (0.78, 0.040, 1.2, 0.4, 7.0, 1.0, 0.0, 0.72),
    Surface.SAND: (0.68, 0.200, 1.9, 1.0, 0.1, 0.0, 0.35, -0.1),
    Surface.GRASS: (0.55, 0.080, 1.4, 0.6, 0.1, 0.0, 0.0, 0.45),
    Surface.SNOW: (0.62, 0.040, 1.6, 0.9, 0.05, 0.0, 0.35, 0.2),
    Surface.ICE: (0.42, 0.012, 1.2, 0.7, 0.05, 0.0, 0.0, 0.3),
    Surface.DEEP_SNOW: (0.55, 0.180, 1.8, 1.0, 0.05, 0.0, 0.0, 0.1),
}

SURFACES = typed(SurfaceQualities, np.array([_QUALITIES[surface] for surface in Surface], SurfaceQualities.dtype))
"""Indexed by `Surface`."""
