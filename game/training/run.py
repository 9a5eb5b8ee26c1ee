"""A training run that saves itself after every generation."""

from msgspec import structs

from ai.library import Driver, setting_fingerprint
from ai.search import Settings
from ai.training import Training, Verdict, begin
from ai.workers import Workers
from assets.files import InputError
from game.storage.database import Database, driver_id
from physics.specs import CarModel
from tracks.track import Track


class Run:
    """Starts afresh from `Settings`, or resumes from the id of a saved run."""

    def __init__(self, track: Track, model: CarModel, start: Settings | int, workers: Workers) -> None:
        self._database = Database()
        self.id: int | None = None
        if isinstance(start, Settings):
            self._database.runs(track.id, model.id)  # fail now, not a generation later, if nothing can be saved
            checkpoint = begin(track, model, start, workers)
        else:
            self.id, checkpoint = start, self._database.checkpoint(start)
            if checkpoint.fingerprint != setting_fingerprint(track, model):
                raise InputError(
                    f"run {start} cannot resume: the track, car or physics has changed. Its driver is kept"
                )
        self.training = Training(track, model, checkpoint, workers)

    def step(self) -> Driver:
        """One more generation. Returns its leader."""
        self.training.step()
        return self.save_leader()

    def save_leader(self) -> Driver:
        return self._save(self.training.leader())

    def conclude(self) -> Verdict:
        verdict = self.training.conclude()
        return Verdict(self._save(verdict.champion), verdict.baseline_s)

    def _save(self, driver: Driver) -> Driver:
        self.id = self._database.save_run(self.id, self.training.checkpoint, driver)
        return structs.replace(driver, id=driver_id(self.id))
