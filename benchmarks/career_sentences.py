"""Reading a career's news as a player would, and checking each sentence against the season's results."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ai.rivals.natures import NATURES
from ai.rivals.roads import RoadKind
from game.career.seasons import seat_of
from game.career.state import Career
from game.race.field.roster import ROSTER
from game.race.points import POINTS
from game.screens.career.stories import Story
from tracks.track import load_track

_ROADS = dict(zip(("under braking", "in tight corners", "in fast bends", "on straights"), RoadKind, strict=True))
_BLANKS = {"NAME": r"(\w+(?: \d+)?)", "PLACE": r"(\d+)(?:st|nd|rd|th)", "COUNT": r"(\d+)", "TEXT": "(.+)"}


class Reader:
    """`before` and `after` are the careers either side of the field's evolution. `grid` is the starting order."""

    def __init__(self, before: Career, after: Career, grid: Sequence[str]) -> None:
        self._before = before
        self._after = after
        self._grid = grid
        self._races = [[driver.name for driver in result] for result in before.current.results]
        self._story: Story

    def untrue_sentences(self, story: Story) -> list[str]:
        """A sentence that fits no known form counts as untrue."""
        self._story = story
        return [each for each in (story.headline, *re.split(r"(?<=\.) ", story.detail)) if not self._holds(each)]

    def _holds(self, sentence: str) -> bool:
        for form, is_true in self._forms().items():
            pattern = re.sub("|".join(_BLANKS), lambda blank: _BLANKS[blank[0]], form)
            if found := re.fullmatch(pattern, sentence.removesuffix(".")):
                return bool(is_true(*map(self._meaning, found.groups())))
        return False

    def _meaning(self, word: str) -> str | int:
        if word.casefold() in ("you", "your"):
            return self._before.identity.name
        return self._story.name if word == "It" else int(word) if word.isdecimal() else word

    def _place(self, name: str, race: int = -1) -> int | None:
        return self._races[race].index(name) + 1 if name in self._races[race] else None

    def _start(self, name: str) -> int:
        return self._grid.index(name) + 1

    def _has_run(self, name: str, wins: int, races: list[list[str]]) -> bool:
        """Whether the name won exactly so many of the last races."""
        winners = ["", *(race[0] for race in races)]
        return winners[-wins:] == [name] * wins and winners[-wins - 1] != name

    def _points(self, rounds: int | None = None) -> Counter[str]:
        """Each car's, under the name of its latest driver."""
        results = self._before.current.results[:rounds]
        names = {seat_of(driver): driver.name for result in results for driver in result}
        points = Counter[str]()
        for result in results:
            points.update({names[seat_of(driver)]: POINTS[i] for i, driver in enumerate(result) if not driver.retired})
        return points

    def _leads(self, name: str, rounds: int | None = None) -> bool:
        return self._points(rounds)[name] == max(self._points(rounds).values())

    def _led_alone(self, name: str) -> bool:
        """Before the last race."""
        return self._leads(name, -1) and sum(self._leads(other, -1) for other in self._points(-1)) == 1

    def _earlier_places(self, name: str) -> list[int]:
        return [race.index(name) + 1 for race in self._races[:-1] if name in race]

    def _shares(self, parent: str, trait: str, road: str) -> bool:
        child = self._after.rival(self._story.name)
        natures = [NATURES[ROSTER[rival.nature].call_sign] for rival in (child, self._before.rival(parent))]
        field = "strength" if trait == "strong" else "weakness"
        return parent in child.parents and all(getattr(nature, field) == _ROADS[road] for nature in natures)

    def _forms(self) -> dict[str, Callable[..., object]]:
        return self._of_the_race() | self._of_the_cup() | self._of_the_nemesis() | self._of_the_evolution()

    def _of_the_race(self) -> dict[str, Callable[..., object]]:
        races, place, start = self._races, self._place, self._start
        gave_up = {driver.name for driver in self._before.current.results[-1] if driver.retired}
        track = load_track(self._before.current.rounds[len(races) - 1])
        return {
            "NAME won at TEXT": lambda name, where: place(name) == 1 and where == track.name,
            "NAME won from PLACE on the grid": lambda name, slot: (place(name), start(name)) == (1, slot),
            "NAME won on its debut": lambda name: place(name) == 1 and races[1:] and not self._earlier_places(name),
            "NAME made it COUNT wins in a row": lambda name, wins: self._has_run(name, wins, races),
            "NAME ended NAME(?:'s)? run of COUNT wins": lambda name, other, wins: (
                name == races[-1][0] != other and self._has_run(other, wins, races[:-1])
            ),
            "NAME climbed COUNT places": lambda name, places: start(name) - places == place(name),
            "NAME started PLACE": lambda name, slot: start(name) == slot,
            "NAME started PLACE and finished PLACE": lambda name, slot, end: (start(name), place(name)) == (slot, end),
            "NAME came 2nd and NAME came 3rd": lambda *names: list(names) == races[-1][1:3],
            "NAME finished PLACE": lambda name, end: place(name) == end and name not in gave_up,
            "NAME did not finish": lambda name: name in gave_up,
            "(It finished .+), and (.+)": lambda first, second: self._holds(first) and self._holds(second),
            "NAME beat NAME": lambda winner, loser: races[-1].index(winner) < races[-1].index(loser),
            "NAME reached the podium": lambda name: name in races[-1][:3],
            "NAME had its best race of the season": lambda name: (
                races[-1].index(name) + 1 < min(self._earlier_places(name))
            ),
            "Its best before was PLACE": lambda best: best == min(self._earlier_places(self._story.name)),
        }

    def _of_the_cup(self) -> dict[str, Callable[..., object]]:
        season = self._before.current
        left = len(season.rounds) - len(season.results)
        points = self._points()
        return {
            "NAME won the TEXT": lambda name, cup: self._leads(name) and (cup, left) == (season.cup.name, 0),
            "NAME kept the lead in the cup": lambda name: self._leads(name) and self._leads(name, -1),
            "NAME took the lead in the cup": lambda name: self._leads(name) and not self._led_alone(name),
            "NAME reached COUNT points?, and NAME reached COUNT": lambda a, i, b, j: (
                [points[a], points[b]] == [i, j] == sorted(points.values(), reverse=True)[:2]
            ),
            "A driver can still score COUNT points, in COUNT rounds?": lambda most, rounds: (
                (most, rounds) == (max(POINTS) * left, left)
            ),
        }

    def _of_the_nemesis(self) -> dict[str, Callable[..., object]]:
        nemesis = self._after.nemesis
        assert nemesis
        score = nemesis.wins, nemesis.losses
        return {
            "NAME is your nemesis": lambda name: name == nemesis.name and not self._before.nemesis,
            "It will try your best lap after every round": lambda: self._story.name == nemesis.name,
            "You lead the rivalry COUNT–COUNT": lambda more, fewer: (more, fewer) == score and more > fewer,
            "It leads the rivalry COUNT–COUNT": lambda more, fewer: (fewer, more) == score and more > fewer,
            "The rivalry is level at COUNT–COUNT": lambda one, other: (one, other) == score and one == other,
        }

    def _of_the_evolution(self) -> dict[str, Callable[..., object]]:
        """`benchmarks.career_stories` checks the births and lessons themselves, by driving their genomes."""
        before, after, name = self._before, self._after, self._story.name
        assert after.news
        course = before.current.cup.course(len(self._races) - 1)
        lessons = {lesson.name: lesson for lesson in after.news.lessons}
        laps_s = {rival.name: rival.line_for(course).best_s or 0 for rival in before.rivals}
        laps_s |= {birth.name: birth.line.best_s or 0 for birth in after.news.births}
        stayed = {rival.name for rival in after.rivals}
        return {
            "NAME took your line through turn COUNT": lambda who, turn: lessons[who].corner == turn,
            "It copied COUNT waypoints? from your best lap, and now laps TEXT quicker": lambda count, gain: (
                (count, gain.replace("no", "0.00 s"))
                == (len(lessons[name].waypoints), f"{lessons[name].gained_s:.2f} s")
            ),
            "NAME replaces NAME": lambda new, old: after.rival(new).seat == before.rival(old).seat and new != old,
            "NAME retires after finishing TEXT": lambda old, form: (
                old not in stayed
                and list(map(int, re.findall(r"\d+", form))) == [*self._earlier_places(old), self._place(old)]
            ),
            "NAME is a child of NAME and NAME": lambda child, *parents: after.rival(child).parents == parents,
            "Like NAME, it is (strong|weak) TEXT": self._shares,
            "It laps no quicker than NAME": lambda old: not round(laps_s[old] - laps_s[name], 2),
            "It laps TEXT s (quicker|slower) than NAME": lambda gap, way, old: (
                gap == f"{(1 if way == 'quicker' else -1) * (laps_s[old] - laps_s[name]):z.2f}"
            ),
        }
