"""The step that the career suggests next."""

from typing import NamedTuple

from game.career.cups import CUPS, STARS_TO_CLEAR, Cup
from game.career.stars import STARS
from game.career.state import Career


class Advice(NamedTuple):
    step: str
    why: str
    cup: Cup
    fresh_field: bool = False  # for a new season

    @property
    def sentence(self) -> str:
        return f"Next: {self.step[0].lower()}{self.step[1:]}."


def next_step(career: Career) -> Advice:
    season = career.season
    if season and season.must_evolve:
        return Advice("See the standings", f"{season.cup.name}: round {len(season.results)} is over.", season.cup)
    if season and not season.over:
        why = f"{season.cup.name}: round {len(season.results) + 1} of {len(season.cup.rounds)}."
        return Advice(f"On to {season.track.name}", why, season.cup)
    return next_season(career)


def next_season(career: Career) -> Advice:
    """The first cup that is not cleared, and then the first with a star left to win."""
    for cup in CUPS:
        if career.has_cleared(cup):
            continue
        if not career.has_raced(cup):
            return Advice(f"Start the {cup.name}", cup.about, cup)
        missing = STARS_TO_CLEAR - len(career.stars_in(cup))
        short = "1 star" if missing == 1 else f"{missing} stars"
        why = f"{short} to go, against a fresh field. If you only manage, your team-mate's results count."
        return Advice("Try the cup again", why, cup, fresh_field=True)
    for cup in CUPS:
        for star in cup.stars:
            if star not in career.stars_in(cup):
                return Advice(f"Back to the {cup.name}", f"A star is left there: {STARS[star].task.lower()}.", cup)
    return Advice(f"Defend the {CUPS[-1].name}", "You have every star, and the field is still evolving.", CUPS[-1])
