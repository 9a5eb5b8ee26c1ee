import time
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from assets.files import InputError, fingerprint
from tracks import daily, generator
from tracks.daily import daily_layout, day_of
from tracks.track import has_track, load_track, track_ids

FIRST = date(2027, 1, 1)
DAYS = [FIRST + timedelta(count) for count in range(12)]


def test_every_machine_and_release_makes_the_same_tracks():
    """If this fails, friends no longer race the same track on the same day. Mend the generator, and not this digest."""
    assert fingerprint([daily_layout(day) for day in DAYS]) == "80d954d8d122"


def test_rounding_in_the_last_digits_does_not_change_a_track(monkeypatch):
    expected = [daily_layout(day) for day in DAYS[:6]]
    noise, rounded = np.random.default_rng(0), generator.rounded

    def rounded_differently(*arguments):
        ring = rounded(*arguments)
        return ring + noise.normal(0, 1e-13, len(ring))

    monkeypatch.setattr(generator, "rounded", rounded_differently)
    assert [daily_layout.__wrapped__(day) for day in DAYS[:6]] == expected


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone")
@pytest.mark.parametrize("zone", ["EAST-14", "WEST+12"])  # at any moment, one of them has another date than UTC
def test_the_day_is_the_same_in_every_time_zone(zone):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        before, found, after = datetime.now(UTC).date(), daily.today(), datetime.now(UTC).date()
    time.tzset()
    assert before <= found <= after


def test_a_days_track_loads_by_its_id_and_is_in_no_list():
    assert load_track("daily-2027-01-01").layout == daily_layout(FIRST)
    assert has_track("daily-2027-01-01")
    assert not any(map(day_of, track_ids()))
    for wrong in ("daily-2027-02-30", "daily-20270101", "2027-01-01"):
        with pytest.raises(InputError, match="unknown track"):
            load_track(wrong)
