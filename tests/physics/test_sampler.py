import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from physics.sampler import STEPS_PER_FRAME, Sampler


@given(steps=st.integers(0, 3000), most_frames=st.integers(2, 40), expected_s=st.floats(0.01, 5))
def test_frames_are_evenly_spaced_from_the_start_to_the_end_however_long_it_runs(steps, most_frames, expected_s):
    now = 0
    sampler = Sampler(np.dtype([("step", int)]), 3, lambda frame: frame.fill(now), expected_s, most_frames)
    sampler.take()
    first_frame = sampler.frames
    while now < steps:
        now += 1
        sampler.step()
    assert sampler.frames["step"][:, 2].tolist() == list(range(0, steps + 1, sampler.steps_per_frame))
    assert len(sampler.frames) <= most_frames
    assert sampler.steps_per_frame == STEPS_PER_FRAME or len(sampler.frames) >= most_frames // 2
    assert first_frame["step"].tolist() == [[0, 0, 0]]
