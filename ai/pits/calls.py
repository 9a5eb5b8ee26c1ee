"""When to stop, and for which tyres. A driver weighs every plan for the rest of the race by its genes."""

from functools import cache
from typing import Annotated, NamedTuple, Self, get_args, get_type_hints

import numpy as np
from msgspec import Meta, Struct, structs

from ai.search.mirrored import in_own_units
from assets.files import read_json
from assets.folders import PIT_CALLS
from physics.car.compounds import grip_share, wear_share
from physics.car.tyre import GRIP_LOST_WORN
from physics.road.sky import Sky
from physics.state import COMPOUNDS, Compound
from tracks.puddles import FILM

FORMAT = 1
_LOOKS = (np.arange(4) + 0.5) / 4  # when the forecast is read, as shares of a leg
_LEAST_GRIP = 0.1


class PitGenes(Struct, frozen=True, forbid_unknown_fields=True):
    """What a driver believes about tyres and stops."""

    stop_cost: Annotated[float, Meta(ge=0.3, le=2.0)]  # multiplies the time that a stop is expected to lose
    grip_worth: Annotated[float, Meta(ge=0.1, le=0.9)]  # the share of a lap's time that each share of grip is worth
    wear_fear: Annotated[float, Meta(ge=0.3, le=1.7)]  # multiplies the wear to come
    rain_fear: Annotated[float, Meta(ge=0.2, le=2.0)]  # multiplies the water that is forecast
    rain_lead_s: Annotated[float, Meta(ge=-40, le=40)]  # it expects the weather this much sooner than forecast
    soft_liking: Annotated[float, Meta(ge=-0.03, le=0.03)]  # the share of a lap that soft tyres save, beyond their grip
    damage_fear: Annotated[float, Meta(ge=0, le=0.3)]  # the share of a lap that a wrecked body loses

    @classmethod
    def of(cls, vector: np.ndarray) -> Self:
        """Genes from a number for each, where -1 is its lowest value and 1 its highest."""
        return cls(*in_own_units(vector, _LOW, _HIGH).round(4).tolist())

    def shifted(self, offsets: dict[str, float]) -> Self:
        """A copy with some genes moved. An offset of 1 moves a gene by half of its range."""
        vector = 2 * (np.array(structs.astuple(self)) - _LOW) / (_HIGH - _LOW) - 1
        return self.of(vector + [offsets.get(name, 0.0) for name in self.__struct_fields__])


_LIMITS = [get_args(hint)[1] for hint in get_type_hints(PitGenes, include_extras=True).values()]
_LOW, _HIGH = np.array([(limits.ge, limits.le) for limits in _LIMITS]).T
GENES = len(_LIMITS)


class BredPitGenes(Struct, frozen=True, kw_only=True):
    """Genes, with the record of how they were bred."""

    format: int = FORMAT
    seed: int
    races: int
    genes: PitGenes


@cache
def shipped_pit_genes() -> PitGenes:
    return read_json(PIT_CALLS, BredPitGenes, FORMAT).genes


class Prospect(NamedTuple):
    """The rest of a race, as one driver can know it at a chance to change tyres."""

    now_s: float
    legs_s: np.ndarray  # how long it takes from each such chance to the next, and from the last to the flag
    forecast: Sky | None
    tyres: Compound
    wear: float
    damage: float
    wear_per_s: float  # of a standard tyre in the dry
    wet_loss: float  # the mean of the road's surfaces
    stop_s: float  # what a stop loses


class PitCall(NamedTuple):
    tyres: Compound  # the best to fit now
    is_worth_a_stop: bool


def make_call(prospect: Prospect, genes: PitGenes, on_offer: tuple[Compound, ...] = COMPOUNDS) -> PitCall:
    legs = len(prospect.legs_s)
    stop_s = genes.stop_cost * prospect.stop_s
    water = _expected_water(prospect, genes)
    on_new_s = np.array([_stint_losses_s(prospect, genes, water, tyres, 0.0) for tyres in on_offer])

    after_s = np.zeros(legs)  # the least that is lost by stopping after each leg, and from there to the flag
    best_stints_s = on_new_s.min(axis=0)
    for first in range(legs - 1, 0, -1):
        after_s[first - 1] = stop_s + (best_stints_s[first, first:] + after_s[first:]).min()

    changing_s = (on_new_s[:, 0] + after_s).min(axis=1)
    on_old_s = _stint_losses_s(prospect, genes, water, prospect.tyres, prospect.wear)[0]
    on_old_s += genes.damage_fear * prospect.damage * np.cumsum(prospect.legs_s)
    return PitCall(on_offer[changing_s.argmin()], bool(stop_s + changing_s.min() < (on_old_s + after_s).min()))


def _expected_water(prospect: Prospect, genes: PitGenes) -> np.ndarray:
    """The mean depth on each leg."""
    legs_s = prospect.legs_s
    if not prospect.forecast:
        return np.zeros(len(legs_s))
    times_s = (prospect.now_s + np.cumsum(legs_s) - legs_s)[:, None] + legs_s[:, None] * _LOOKS
    return genes.rain_fear * FILM * prospect.forecast.wetness(times_s + genes.rain_lead_s).mean(axis=1)


def _stint_losses_s(prospect: Prospect, genes: PitGenes, water: np.ndarray, tyres: Compound, wear: float) -> np.ndarray:
    """The time that a set loses to new standard tyres in the dry, as [its first leg, its last leg]."""
    compound = COMPOUNDS.index(tyres)
    leg_wear = genes.wear_fear * prospect.wear_per_s * prospect.legs_s * wear_share(compound, water)
    wear_before = np.cumsum(leg_wear) - leg_wear
    mid_leg_wear = np.clip(wear + wear_before + leg_wear / 2 - wear_before[:, None], 0, 1)
    grip = np.maximum(grip_share(compound, water, prospect.wet_loss), _LEAST_GRIP) * (1 - GRIP_LOST_WORN * mid_leg_wear)
    lost_share = grip**-genes.grip_worth - 1 - genes.soft_liking * (tyres == "soft")
    return np.triu(prospect.legs_s * lost_share).cumsum(axis=1)
