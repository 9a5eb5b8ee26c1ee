"""The way into a career, and between its screens."""

from functools import partial
from pathlib import Path

from game.career.advice import next_step
from game.career.saved import CAREERS, latest_career
from game.career.seasons import seated
from game.career.state import Career
from game.screens.career.careers import CareersScreen
from game.screens.career.home import HomeScreen
from game.screens.career.news import NewsScreen
from game.screens.career.paddock import Paddock
from game.screens.career.standings import SeasonScreen
from game.screens.career.team import NewCareerScreen
from game.screens.career.weekend import WeekendScreen
from game.screens.kit.screen import Host, Screen
from game.storage.open_save import OpenSave


class CareerRoute(Paddock):
    def screen_for_now(self) -> Screen:
        if not self.career.in_season:
            return HomeScreen(self)
        if self.career.current.must_evolve:
            return SeasonScreen(self)
        self.file.state = seated(self.career)  # the physics or a track may have changed since it was saved
        return WeekendScreen(self)

    def show_home(self) -> None:
        self.app.load(lambda: HomeScreen(self))

    def show_standings(self) -> None:
        self.app.load(lambda: SeasonScreen(self))

    def show_news(self) -> None:
        if news := self.career.news:
            self.app.load(lambda: NewsScreen(self, news))

    def show_careers(self) -> None:
        self.app.load(lambda: CareersScreen(self.app, partial(enter, self.app)))


def enter(app: Host, path: Path | None, career: Career) -> None:
    """Open a career, or without a path begin one. Changing to another career takes on its driver's name and colours."""
    route = CareerRoute(app, OpenSave(CAREERS, career, path))
    if not path or path.stem != app.preferences.career:
        app.preferences.identity = career.identity
    if not path:
        route.keep(career)
    route.update()
    route.show_home()


def open_career(app: Host) -> None:
    """Open the career that was played last, or offer a new one."""

    def show(found: tuple[Path, Career] | None) -> None:
        if found:
            enter(app, *found)
        else:
            app.load(lambda: NewCareerScreen(app, None, partial(enter, app, None)))

    app.wait(app.jobs.run(partial(latest_career, app.preferences.career), show))


def career_hint(stem: str) -> str:
    """For the title: the next step of the career that was played last. Empty without one."""
    found = latest_career(stem)
    return next_step(found[1]).sentence if found else ""
