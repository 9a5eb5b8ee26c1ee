import math
from itertools import cycle, pairwise
from random import Random

import pytest

from game.app import MENU_LOAD, PLAY_LOAD
from game.pacing import Pacer

RATES = [60, 75, 120, 144, 240]
SYNCS = ["blocking", "queued", "none"]


class FakeDisplay:
    """A clock that only moves when it is told to, and a display that refreshes by it.

    With "blocking" vsync, showing a picture returns at the refresh that shows it. With "queued", one picture may wait
    its turn. "ignored" is a vsync that is promised and never waited for.
    """

    def __init__(self, hz, sync):
        self.hz = self.reported_hz = hz
        self.sync = sync
        self.now = 0.0013
        self.refresh = 0  # the one that showed the last picture
        self.rng = Random(0)
        self.pacer = Pacer(sync != "none", lambda: self.now, self.sleep)

    def sleep(self, seconds):
        if seconds > 0:
            self.now += seconds + self.rng.uniform(0, 0.0003)

    def show(self):
        last = self.refresh
        self.refresh = max(math.ceil(self.now * self.hz), last + 1)
        if self.sync in ("blocking", "queued"):
            self.sleep((self.refresh if self.sync == "blocking" else last) / self.hz - self.now)

    def play(self, seconds, works_ms, load=PLAY_LOAD):
        """For each frame: its time step, the pacer's rate, and the refresh that showed it."""
        frames = []
        works_ms = cycle(works_ms)
        end = self.now + seconds
        while self.now < end:
            dt = self.pacer.begin(self.reported_hz, load)
            self.now += next(works_ms) / 1000 * self.rng.uniform(0.95, 1.05)
            self.pacer.hold()
            self.show()
            self.pacer.end()
            frames.append((dt, self.pacer.rate_hz, self.refresh))
        return frames

    def settled_rate(self, works_ms, load=PLAY_LOAD):
        self.play(4, works_ms, load)
        return len(self.play(5, works_ms, load)) / 5


def changes_of_rate(frames):
    return sum(before[1] != after[1] for before, after in pairwise(frames))


@pytest.mark.parametrize("sync", SYNCS)
@pytest.mark.parametrize(
    ("hz", "divisors"), [(60, (1, 1, 2)), (75, (1, 1, 2)), (120, (1, 2, 3)), (144, (1, 2, 4)), (240, (1, 3, 6))]
)
def test_frames_come_evenly_at_the_displays_rate_or_a_whole_divisor(hz, divisors, sync):
    for work_ms, divisor in zip((2, 7.5, 22), divisors, strict=True):
        display = FakeDisplay(hz, sync)
        display.play(4, [work_ms])
        steps, _, refreshes = zip(*display.play(3, [work_ms]), strict=True)
        assert len(steps) == pytest.approx(3 * hz / divisor, abs=1.5)
        assert steps == pytest.approx([divisor / hz] * len(steps), rel=0.04)
        if sync != "none":
            assert {after - before for before, after in pairwise(refreshes)} == {divisor}


@pytest.mark.parametrize("sync", SYNCS[:2])
def test_a_quick_frame_among_slow_ones_is_not_shown_early(sync):
    display = FakeDisplay(144, sync)
    display.play(4, [11, 2])
    refreshes = [refresh for *_, refresh in display.play(3, [11, 2])]
    assert {after - before for before, after in pairwise(refreshes)} == {2}


@pytest.mark.parametrize("sync", [*SYNCS, "ignored"])
@pytest.mark.parametrize("hz", RATES)
def test_the_games_clock_keeps_true_time_through_stalls(hz, sync):
    display = FakeDisplay(hz, sync)
    frames = display.play(20, [3] * 150 + [60]) + display.play(1, [3])
    steps = [dt for dt, *_ in frames]
    assert sum(steps) == pytest.approx(display.now, abs=0.03)
    assert min(steps[1:]) > 0
    assert changes_of_rate(frames) <= 1


@pytest.mark.parametrize("sync", SYNCS[:2])
@pytest.mark.parametrize(("reported", "true"), [(60, 59.94), (60, 60.3), (144, 144.9)])
def test_vsync_sets_the_pace_when_the_reported_rate_is_a_little_off(reported, true, sync):
    display = FakeDisplay(true, sync)
    display.reported_hz = reported
    display.play(3, [3])
    refreshes = [refresh for *_, refresh in display.play(20, [3])]
    assert {after - before for before, after in pairwise(refreshes)} == {1}


@pytest.mark.parametrize("sync", SYNCS)
def test_frames_that_only_sometimes_fit_do_not_make_the_rate_flap(sync):
    display = FakeDisplay(144, sync)
    on_the_edge = display.play(30, [5.4])
    assert changes_of_rate(on_the_edge) <= 2
    spells = [frame for _ in range(15) for work_ms in (3, 9) for frame in display.play(3, [work_ms])]
    assert changes_of_rate(spells) <= 4
    display.play(10, [3])
    assert display.pacer.rate_hz == 144


@pytest.mark.parametrize("sync", SYNCS)
def test_a_short_slow_spell_is_sat_out_and_a_rare_long_one_is_soon_forgotten(sync):
    display = FakeDisplay(60, sync)
    display.play(2, [8])
    assert changes_of_rate(display.play(0.3, [20]) + display.play(2, [8])) == 0
    for _ in range(4):
        assert display.play(3, [20])[-1][1] == 30
        assert display.play(3.5, [8])[-1][1] == 60
        display.play(20, [8])


@pytest.mark.parametrize("sync", SYNCS)
def test_the_rate_follows_the_window_to_another_display(sync):
    display = FakeDisplay(60, sync)
    for hz in (60, 144, 75, 240, 60):
        display.hz = display.reported_hz = hz
        display.refresh = math.ceil(display.now * hz)
        assert display.settled_rate([2]) == pytest.approx(hz, abs=1)


@pytest.mark.parametrize("sync", SYNCS)
def test_a_display_that_reports_no_rate_counts_as_60_hz(sync):
    display = FakeDisplay(60, sync)
    display.reported_hz = None
    assert display.settled_rate([2]) == pytest.approx(60, abs=1)


@pytest.mark.parametrize("hz", RATES)
def test_a_vsync_that_does_not_wait_cannot_make_the_game_spin(hz):
    assert FakeDisplay(hz, "ignored").settled_rate([1]) == pytest.approx(hz, rel=0.06)


@pytest.mark.parametrize(("hz", "rate"), [(60, 60), (75, 75), (120, 60), (144, 72), (240, 80)])
def test_a_menu_leaves_most_of_a_core_free(hz, rate):
    assert FakeDisplay(hz, "blocking").settled_rate([3.2], MENU_LOAD) == pytest.approx(rate, abs=1)
