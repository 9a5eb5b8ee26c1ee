import gc
import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the game; idle threads would spin on the other worker's core

# Imported before any test moves the data folder, so that every test shares one cache of compiled kernels.
from physics.compiling.cache_folder import CACHE

# For child processes. A change after numba is imported would make it forget its folder, and keep stale kernels.
if CACHE:
    os.environ["NUMBA_CACHE_DIR"] = str(CACHE.parent)

from ai.brains.track_mix import TrackMix
from ai.search.classic import Classic
from ai.trials.trial import Stint
from physics.specs import load_car
from tests import reuse
from tests.scenes import oval
from tests.wine import LACKS_ENCRYPTION

if LACKS_ENCRYPTION:
    collect_ignore = ["online", "game/test_online.py", "game/test_plans.py"]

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


@pytest.fixture(scope="session", autouse=True)
def reused_work():
    with pytest.MonkeyPatch.context() as patch:
        reuse.reuse_paint(patch)
        reuse.reuse_tracks(patch)
        reuse.reuse_starts(patch)
        patch.setattr("game.jobs._PAINTER_NICENESS", 0)  # or a test's painter gives way to the other worker's tests
        yield


@pytest.fixture
def fresh_paint(monkeypatch):
    """Every tile is really painted, whatever earlier tests have drawn."""
    reuse.paint_afresh(monkeypatch)


@pytest.fixture(scope="session")
def fork_server(tmp_path_factory):
    return reuse.start_fork_server(tmp_path_factory.mktemp("workers")) if reuse.CAN_FORK else None


@pytest.fixture
def forked_workers(fork_server, monkeypatch):
    """Worker processes start at once, where the system allows."""
    if fork_server:
        reuse.fork_workers(monkeypatch, fork_server)


@pytest.fixture
def short_trials(monkeypatch):
    """A run's full trials have two timed laps, not ten. For tests of what is done with the times."""
    monkeypatch.setattr("ai.runs.training.FULL_TRIAL", Stint(laps=2))
    monkeypatch.setattr(Classic, "stint", Stint(laps=2))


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


@pytest.fixture
def brief_breeding(monkeypatch, short_trials):
    """A whole field of a few generations."""
    monkeypatch.setattr("ai.runs.breeding.SIDE_GENERATIONS", 2)
    monkeypatch.setattr("game.training.breeding.EFFORT", 0.03)


@pytest.fixture
def brief_growing(monkeypatch, small):
    """A brain's usual mix is one oval, the lab grows it for a few generations, and its final is short."""
    monkeypatch.setattr("ai.brains.track_mix._usual_mix", lambda: TrackMix((small,)))
    monkeypatch.setattr("ai.brains.final.OUTINGS", 3)
    monkeypatch.setattr("game.training.growth_session.GENERATIONS", 4)
