"""A race's results as plain data, which commands print and a host sends."""

from msgspec import Struct

from assets.files import fingerprint
from game.race.race import Race
from game.race.state import Score
from physics.state import Compound


class CarResult(Struct, frozen=True):
    """One car's result. docs/reference/commands.md explains the fields."""

    position: int
    name: str
    driver: str
    car: str
    class_position: int
    grid: int
    laps: int
    time_s: float | None
    best_s: float | None
    laps_s: list[float]
    genome: str | None
    resets: int
    hard_contacts: int
    on_waypoints: float
    passes: int
    mistakes: int
    stops: int
    tyres: list[Compound]
    retired: str | None


def results_of(race: Race) -> tuple[CarResult, ...]:
    """Each car's result, the winner first."""
    return tuple(_result(race, position, score) for position, score in enumerate(race.standings(), 1))


def _result(race: Race, position: int, score: Score) -> CarResult:
    entrant = score.entrant
    has_genome = not (entrant.drives_by_senses or entrant.is_person)
    return CarResult(
        position=position,
        name=entrant.name,
        driver=entrant.driver_id,
        car=entrant.model.id,
        class_position=race.class_place(score),
        grid=score.index + 1,
        laps=len(score.laps),
        time_s=score.time_s,
        best_s=score.best_s,
        laps_s=[time_s for time_s, _ in score.laps],
        genome=fingerprint(race.plan.racers[score.index].genome.waypoints.tolist()) if has_genome else None,
        resets=score.resets,
        hard_contacts=score.hard_contacts,
        on_waypoints=round(score.on_waypoints, 3),
        passes=score.passes,
        mistakes=score.mistakes,
        stops=len(score.stops_s),
        tyres=score.stints,
        retired=score.retired or None,
    )
