import gc
import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

# Imported before any test moves the data folder, so that every test shares one cache of compiled kernels.
from physics.cache_folder import CACHE

# For child processes. A change after numba is imported would make it forget its folder, and keep stale kernels.
if CACHE:
    os.environ["NUMBA_CACHE_DIR"] = str(CACHE.parent)

from physics.specs import load_car
from tests.scenes import oval

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Two workers each take a half. The second starts on tests that drive no car, while the first compiles for both."""
    carless = ("tests/tracks/", "tests/assets/", "tests/game/test_art", "tests/game/test_audio")
    later = [item for item in items if item.nodeid.startswith(carless)]
    rest = [item for item in items if not item.nodeid.startswith(carless)]
    rest.sort(key=lambda item: "test_racecraft" not in item.nodeid)
    items[:] = [*rest[: len(items) // 2], *later, *rest[len(items) // 2 :]]


def pytest_collection_finish():
    """Spare the collector from walking numba, scipy and the tests themselves again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data folder."""
    monkeypatch.setenv("EVOLAP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def road():
    return load_car("road")


@pytest.fixture(scope="session")
def small():
    return oval()
