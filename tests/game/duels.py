"""An Arena round with one enemy, set out by the test."""

from ai.arena.population import ArenaBrain, Population, random_population
from game.arena.match import MatchTerms
from game.arena.round import Round


def duel(road, game, enemy, player, genes=None, lot="pit"):
    """One enemy and the player at rest, each as (x, y, angle), with the lights out and no shields."""
    brain = ArenaBrain(genes=genes or (0.0,) * len(random_population(game, 1, 0).brains[0].genes))
    match = Round(Population(game=game, brains=(brain,)), road, MatchTerms(1, lot=lot))
    match.run(3)
    for i, pose in enumerate((enemy, player)):
        match.world.place(i, *map(float, pose))
    match.fighters["age_s"], match.cans["x"] = 5, 500
    return match
