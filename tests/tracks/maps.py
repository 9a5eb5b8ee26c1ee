"""The circuits that the tests of maps share."""

import numpy as np
from pytest import approx

from tests.tracks.surveys import (
    bean,
    closed,
    surveyed,
)
from tracks.importing.survey import path_of
from tracks.rings import perimeter, respace

RING = bean(120)
LENGTH = approx(perimeter(RING), rel=0.004)
RACEWAY = {"highway": "raceway"}
THIRDS = [RING[:41], RING[40:81], closed(RING)[80:]]
SQUARE = np.array([-250 - 250j, 250 - 250j, 250 + 250j, -250 + 250j])
OVAL = respace(np.concatenate([(end := 60 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 60))) + 200, -end - 200]))[0]
OVAL = np.roll(OVAL, 200)  # starts in the middle of a straight


def surveyed_m(ways, pick=None):
    return perimeter(path_of(surveyed(ways, pick).rows))


def with_a_short_cut(tags=RACEWAY):
    link = 60 * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 20)) + 100
    at = [int(np.abs(OVAL - end).argmin()) for end in link[[0, -1]]]
    ways = [OVAL[at[0] : at[1] + 1], np.concatenate([OVAL[at[1] :], OVAL[: at[0] + 1]]), link]
    return [(way, tags) for way in ways]
