"""The lots on offer. Each keeps its middle clear for the scavengers' base, and a way round by the wall."""

from functools import cache

from game.arena.lot import Lot, LotPlan
from tracks.layout import Obstacle

PLANS = {
    "pit": LotPlan(
        name="The Pit",
        trait="Open dirt",
        about="A derby ring of loose dirt. There is little to hide behind, so shots come from far off.",
        floor="dirt",
        corners=((68, -12), (68, 12), (38, 34), (-38, 34), (-68, 12), (-68, -12), (-38, -34), (38, -34)),
        rounding_m=8,
        obstacles=(
            Obstacle("block", -27, 11, 11, 3, 35),
            Obstacle("block", 27, -11, 11, 3, 35),
            Obstacle("tyres", -31, -13, 4, 4, 20),
            Obstacle("tyres", 31, 13, 4, 4, -25),
        ),
    ),
    "docks": LotPlan(
        name="The Docks",
        trait="Grip and cover",
        about="Concrete grips well, and stacks of containers block sight and shots. Fights are close and sudden.",
        floor="tarmac",
        corners=((68, -27), (68, 34), (-68, 34), (-68, -27)),
        rounding_m=11,
        obstacles=(
            Obstacle("block", -44, 16, 18, 5),
            Obstacle("block", -46, -10, 12, 5),
            Obstacle("block", -27, -3, 12, 5, 90),
            Obstacle("block", -8, 20, 12, 2.5),
            Obstacle("block", 27, 13, 12, 7.5, 90),
            Obstacle("block", 29, -11, 12, 5),
            Obstacle("block", 50, 4, 18, 5, 90),
        ),
    ),
    "lake": LotPlan(
        name="The Lake",
        trait="Sheet ice",
        about="A frozen lake with less than half the grip of concrete. Everyone slides, so turn and brake early.",
        floor="ice",
        corners=(
            *((68, -8), (66, 22), (40, 34), (18, 31), (4, 27), (-10, 28), (-38, 34), (-66, 22)),
            *((-68, -12), (-48, -29), (-30, -27), (-16, -28), (12, -34), (48, -32)),
        ),
        rounding_m=19,
        obstacles=(
            Obstacle("rock", -35, 11, 10, 8, 25),
            Obstacle("rock", -28, 11, 7, 6, -20),
            Obstacle("rock", 35, 9, 7, 6, -20),
            Obstacle("block", 21, -15, 4.6, 3.4, 15),
            Obstacle("block", 43, -11, 4.6, 3.4, -35),
        ),
    ),
}


@cache
def lot_named(lot_id: str) -> Lot:
    return Lot(lot_id, PLANS[lot_id])
