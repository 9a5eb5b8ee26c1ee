import re

from hypothesis import given
from hypothesis import strategies as st

from assets.wording import amount, quicker_by, quicker_than


def test_a_longer_lap_is_called_slower():
    assert quicker_than(53.2, 50) == "6.4% slower"
    assert quicker_than(45, 50) == "10.0% quicker"
    assert quicker_by(-1.1) == "1.10 s slower"
    assert quicker_by(0.004) == quicker_than(50.01, 50) == "no quicker"
    assert amount(-0.03, 1, " mph") == "less than 0.1 mph"


@given(st.floats(-0.2, 0.2), st.integers(0, 3))
def test_no_change_reads_as_zero(change, places):
    for words in (amount(change, places, " m"), quicker_by(change), quicker_than(50 + change, 50)):
        assert all(float(number) > 0 for number in re.findall(r"[\d.]+", words))
