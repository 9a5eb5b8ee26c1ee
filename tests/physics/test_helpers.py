"""What kernels call is compiled once, and can still be called from Python."""

import pickle

import numpy as np
import pytest

from physics.compiling.jit import bind, inline, routine


@pytest.mark.parametrize("helper", [inline, routine])
def test_a_helper_is_compiled_once_for_all_constants_and_python_can_call_it(helper, tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))

    @helper
    def doubled(values, i):
        return 2 * values[i]

    @routine
    def first_two(values):
        return doubled(values, 0) + doubled(values, 1)

    values = np.array([1.0, 10.0, 100.0])
    assert first_two(values) == 22
    assert len(doubled.signatures) == 1
    assert doubled(values, i=2) == bind(doubled, values, 2)() == 200
    assert pickle.loads(pickle.dumps(doubled))(values, 2) == 200
