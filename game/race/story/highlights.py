"""The best twenty seconds of a race, found in its replay."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ai.trials.mistakes import SLIP_COUNTS_ABOVE_MS, SPIN_DEG
from assets.files import InputError
from game.race.replays.recording import Replay
from game.race.tally import Passes

CLIPS = 5
BEFORE_S, AFTER_S = 2.4, 1.6
"""A clip runs from this long before its moment until this long after it."""
CRASH_MS = 7.0
"""An impact at more than this speed is a crash."""
_LOOK_EVERY_S = 0.5
_REPEAT_SHARE = 0.6  # a moment's worth is multiplied by this for each chosen clip of its kind
_OWN_WORTH = 2.5  # a moment is worth this many times more if it is made by a car of the player's

ClipKind = Literal["start", "pass", "spin", "crash", "finish"]


class Clip(NamedTuple):
    kind: ClipKind
    at_s: float
    car: int
    other: int | None = None  # the car that was passed
    place: int = 0  # the place that the car took, or finished in

    def span_s(self, replay: Replay) -> tuple[float, float]:
        return max(self.at_s - BEFORE_S, replay.first_s), min(self.at_s + AFTER_S, replay.last_s)


def highlights(replay: Replay) -> list[Clip]:
    """The clips, in the order that they happened. No two overlap, and the finish comes last.

    The replay of an online race may lack its start and its finish, and so may have none.
    """
    is_racing = _is_racing(replay)
    own = [i for i, runner in enumerate(replay.runners) if runner.is_player or runner.is_guest]
    players = [i for i in own if replay.runners[i].is_player]
    chosen = list(_finish(replay, players or own))
    moments = [Clip("start", min(BEFORE_S - 0.5, replay.last_s), own[0] if own else 0)] if replay.first_s <= 0 else []
    moments += [*_passes(replay, is_racing), *_mishaps(replay, is_racing), *_finish(replay, [])]
    moments = [clip for clip in moments if clip.at_s < min((finish.at_s for finish in chosen), default=np.inf)]

    def worth(clip: Clip) -> float:
        repeats = sum(each.kind == clip.kind for each in chosen)
        own_worth = _OWN_WORTH if clip.car in own and clip.kind != "start" else 1
        return _worth(clip, replay) * own_worth * _REPEAT_SHARE**repeats

    while len(chosen) < CLIPS:
        moments = [clip for clip in moments if all(abs(clip.at_s - each.at_s) > BEFORE_S + AFTER_S for each in chosen)]
        if not moments:
            break
        chosen.append(max(moments, key=worth))
    if not chosen:
        raise InputError("Nothing worth a highlight happened in this part of the race.")
    return sorted(chosen, key=lambda clip: clip.at_s)


def _worth(clip: Clip, replay: Replay) -> float:
    """A pass is worth more at the front of the field, and late in the race."""
    if clip.kind == "pass":
        return (1 + 3 / clip.place) * (1 + 0.5 * clip.at_s / replay.last_s)
    return {"start": 1.0, "spin": 3.0, "crash": 2.5, "finish": 6.0}[clip.kind]


def _times_s(replay: Replay) -> np.ndarray:
    return replay.first_s + replay.frame_s * np.arange(len(replay.frames))


def _is_racing(replay: Replay) -> np.ndarray:
    """[frame, car]: whether it is on the track, between the green light and its finish."""
    ends_s = [runner.lap_ends_s[-1] if runner.time_s else runner.retired_s for runner in replay.runners]
    times_s = _times_s(replay)[:, None]
    is_before_end = times_s < [np.inf if end_s is None else end_s for end_s in ends_s]
    return (times_s > 0) & is_before_end & ~replay.frames["lap.pitting"]


def _finish(replay: Replay, own: list[int]) -> Iterator[Clip]:
    """The finish of the best of the `own` cars, or else of the winner."""
    times_s = {i: runner.time_s for i, runner in enumerate(replay.runners) if runner.time_s}
    order = sorted(times_s, key=times_s.__getitem__)
    shown = [car for car in order if replay.first_s <= replay.runners[car].lap_ends_s[-1] < replay.last_s + AFTER_S]
    for car in ([car for car in shown if car in own] or shown)[:1]:
        yield Clip("finish", replay.runners[car].lap_ends_s[-1], car, place=order.index(car) + 1)


def _passes(replay: Replay, is_racing: np.ndarray) -> Iterator[Clip]:
    """The passes, counted as the race counted them."""
    passes = Passes(len(replay.runners))
    distances_m = replay.frames["lap.distance_m"]
    retired_s = np.array([np.inf if runner.retired_s is None else runner.retired_s for runner in replay.runners])
    stride = max(round(_LOOK_EVERY_S / replay.frame_s), 1)
    for frame, time_s in list(enumerate(_times_s(replay).tolist()))[::stride]:
        for car, other, at_s in passes.look(time_s, distances_m[frame], is_racing[frame]):
            after = round((at_s - replay.first_s) / replay.frame_s) + stride
            is_ahead = (distances_m[after] > distances_m[after, car]) & (retired_s > time_s)
            if is_racing[frame, car]:
                yield Clip("pass", at_s + _LOOK_EVERY_S / 2, car, other, 1 + int(is_ahead.sum()))


def _mishaps(replay: Replay, is_racing: np.ndarray) -> Iterator[Clip]:
    frames = replay.frames
    is_sliding = (np.abs(frames["slip_deg"]) > SPIN_DEG) & (frames["speed_ms"] > SLIP_COUNTS_ABOVE_MS)
    found: dict[ClipKind, np.ndarray] = {
        "spin": is_sliding & ~frames["reversing"],
        "crash": frames["impact_ms"] > CRASH_MS,
    }
    times_s = _times_s(replay)
    for kind, is_happening in found.items():
        begins = np.diff((is_happening & is_racing).astype(np.int8), axis=0, prepend=0) > 0
        yield from (Clip(kind, float(times_s[frame]), car) for frame, car in np.argwhere(begins).tolist())
