"""The Arena's rules: its lots, its fights, and how its enemies learn."""

import math

import numpy as np
import pytest
import shapely

from ai.arena.population import GAMES, ArenaBrain, Population, random_population
from game.arena.lot import BASE_M, HALF_LENGTH_M, HALF_WIDTH_M
from game.arena.lots import PLANS, lot_named
from game.arena.match import START, Match, MatchTerms
from physics.specs import load_car
from physics.state import Controls
from tests.game.duels import duel
from tracks.barriers import footprint
from tracks.surfaces import Surface

SNIPER = (0.0, 0.0, 0.0, 1.0, *[0.0] * 52, *[0.01] * 56)
"""Its eye is wired to its trigger."""


@pytest.mark.parametrize(
    ("player", "seen"),
    [((10, 26), True), ((10, 19), True), ((10, 17), False), ((-40, 26), False), ((35, 26), False)],
    ids=["ahead", "10 degrees off", "13 degrees off", "behind", "too far"],
)
def test_a_hunter_sees_a_cone(road, player, seen):
    match = duel(road, "hunters", (-30, 26, 0), (*player, 0))
    match.run(1 / 60)
    assert match.minds["sees"][0] == seen


@pytest.mark.parametrize("lot", PLANS)
def test_an_obstacle_blocks_sight_and_shots(road, lot):
    cover = PLANS[lot].obstacles[0]
    match = duel(road, "hunters", (cover.x - 13, cover.y, 0), (cover.x + 15, cover.y, math.pi), lot=lot)
    match.fighters["trigger"][-1] = True
    match.run(0.5)
    assert (match.minds["sees"][0], match.fighters["damage"][0]) == (False, 0)
    assert match.fighters["rounds"][-1] < 7


def test_a_hit_harms_the_player_and_refuels_the_hunter(road):
    match = duel(road, "hunters", (-30, 26, 0), (-10, 26, 0), SNIPER)
    match.fighters["tank_s"][0] = 2
    match.run(0.45)
    assert (match.spells, match.fighters["hits"][0], match.fighters["damage"][1]) == ([1], 1, 1 / 75)
    assert match.fighters["tank_s"][0] == pytest.approx(2 + 14 - 0.45, abs=0.02)


def test_every_hit_of_a_burst_counts_and_does_its_damage(road):
    match = duel(road, "hunters", (-30, 26, 0), (-10, 26, 0), SNIPER)
    match.run(2)
    hits = sum(match.spells)
    assert hits > 6
    assert (match.hits_left, match.fighters["damage"][1]) == (75 - hits, pytest.approx(hits / 75))
    match.fighters["damage"][0] = 1
    match.shots["left_s"] = match.fighters["rounds"][0] = 0
    match.run(0.1)
    assert match.hits_left == 75 - hits + 2


@pytest.mark.parametrize("lot_id", PLANS)
def test_a_lot_fits_the_window_and_has_room_for_the_start_the_base_and_a_lap(lot_id):
    lot = lot_named(lot_id)
    solid = shapely.union_all([lot.enclosure.exterior, *map(footprint, lot.layout.obstacles)])
    assert shapely.box(-HALF_LENGTH_M, -HALF_WIDTH_M, HALF_LENGTH_M, HALF_WIDTH_M).covers(lot.enclosure)
    assert solid.distance(shapely.Point(START[:2])) > 5
    assert solid.distance(shapely.Point(0, 0)) > BASE_M + 4
    assert solid.distance(shapely.LinearRing(lot.line[["x", "y"]].tolist())) > 5


@pytest.mark.parametrize(("lot", "floor"), [("pit", Surface.DIRT), ("docks", Surface.TARMAC), ("lake", Surface.ICE)])
def test_a_lot_has_one_floor_from_wall_to_wall(road, lot, floor):
    match = Match(random_population("hunters", 30, 0), road, MatchTerms(30, strategy="lapper", lot=lot))
    for _ in range(20):
        match.run(0.5)
        assert set(match.cars["wheels"]["surface"].flat) <= {floor}


def test_a_car_stops_soonest_in_the_docks_and_slides_furthest_on_the_lake(road):
    def stopping_m(lot):
        match = duel(road, "scavengers", (50, -20, 0), (0, 0, 0), lot=lot)
        match.world.place(1, -15.0, 0.0, 0.0, 14.0)
        while match.cars[1].speed_ms > 1:
            match.world.control(match.you, Controls(brake=1))
            match.step()
        return match.cars[1].x + 15

    docks, pit, lake = map(stopping_m, ("docks", "pit", "lake"))
    assert docks < pit < lake and lake > 1.8 * docks


def test_enemies_do_not_spin_their_wheels_on_ice():
    flat_out = (0.0,) * 44 + (1.0, 0.0)
    match = duel(load_car("rally"), "scavengers", (-20, 0, 0), (0, 20, 0), flat_out, "lake")
    match.run(1)
    skids_ms = []
    for _ in range(20):
        match.run(0.05)
        skids_ms.append(match.cars["wheels"]["skid_ms"][0].max())
    assert np.mean(skids_ms) < 7  # 14 without traction control
    assert match.cars[0].speed_ms > 4


@pytest.mark.parametrize("lot", PLANS)
@pytest.mark.parametrize(("game", "seeds"), [("hunters", 5), ("scavengers", 4)])
def test_enemies_learn_in_every_lot(road, game, seeds, lot):
    """One minute's score varies by 40% or more between seeds, so two minutes of each of several seeds are added up."""

    def after_the_first_minute(seed, frozen):
        terms = MatchTerms(seed=seed, frozen=frozen, strategy="chaser", lot=lot)
        match = Match(random_population(game, 20, seed), road, terms)
        match.run(180)
        return sum(match.spells[6:])

    evolving, frozen = (sum(after_the_first_minute(seed, frozen) for seed in range(seeds)) for frozen in (False, True))
    assert evolving > 1.5 * frozen


@pytest.mark.parametrize("lot", PLANS)
def test_a_scavenger_comes_back_on_its_base(road, lot):
    match = Match(random_population("scavengers", 1, 0), road, MatchTerms(1, lot=lot))
    for _ in range(20):
        match.fighters["wrecked_s"][0] = 10
        match.run(1 / 60)
        assert math.hypot(match.cars[0].x, match.cars[0].y) < BASE_M


def test_a_hunter_that_drives_out_of_a_shot_earns_the_distance(road):
    match = duel(road, "hunters", (0, 20, math.pi / 2), (-40, 20, 0))
    match.world.place(0, 0.0, 20.0, math.pi / 2, 10.0)
    match.fighters["trigger"][-1] = True
    match.run(0.1)
    match.fighters["trigger"][-1] = False
    match.run(0.5)
    assert match.fighters["damage"][0] == 0
    assert 2.5 < match.fighters["dodge_m"][0] < 4.5  # 0.45 s of flight, braking from 10 m/s


def test_a_scavenger_senses_cans_and_the_player_and_goes_where_it_wants(road):
    genes = np.zeros(46)
    genes[[0, 1, 10, -2]] = 4, -4, 2, 1  # a can ahead draws it to that side
    match = duel(road, "scavengers", (0, 10, 0), (-12, 5, 0), tuple(genes))
    match.cans[0] = 8, 16
    match.run(1 / 60)
    assert match.minds["inputs"][0] == pytest.approx([1 - 10 / 32, 0, 0, 0, 0, 0, 0, 1 - 13 / 32], abs=1e-3)
    assert (match.cars[0].controls.steer, match.cars[0].controls.throttle) == (1, 1)
    match.run(3.5)
    assert (match.fighters["cans"][0], match.stock) == (1, match.full_stock - 1)


def test_a_wreck_scores_gives_its_cans_back_and_returns_as_a_new_car(road):
    match = duel(road, "scavengers", (0, 26, 0), (-20, 26, 0))
    match.fighters["cans"][0], match.stock, match.fighters["trigger"][-1] = 3, 5, True
    match.run(0.4)
    assert (match.points, match.multiplier, match.stock) == (100, 2, 8)
    match.run(1)
    assert match.fighters[["wrecked_s", "damage", "cans"]][0].tolist() == (0, 0, 0)


def test_ramming_wrecks_an_enemy(road):
    match = duel(road, "scavengers", (0, 26, math.pi / 2), (-8, 26, 0))
    match.world.place(1, -8.0, 26.0, 0.0, 12.0)
    match.run(0.7)
    assert match.wrecks == 1


def test_the_third_wreck_ends_a_round(road):
    match = duel(road, "hunters", (0, 26, 0), (-20, 26, 0))
    for lives in (2, 1, 0, 0):
        match.fighters["damage"][-1] = 1
        match.run(1)
        assert (match.lives, match.over, match.bonus) == (lives, not lives, 0)


@pytest.mark.parametrize("game", GAMES)
def test_a_frozen_match_differs_only_in_not_learning(road, game):
    start = random_population(game, 20, 3)
    evolving, frozen = (
        Match(start, road, MatchTerms(seed=3, frozen=each, strategy="chaser")) for each in (False, True)
    )
    while evolving.population().brains == start.brains:
        for match in (evolving, frozen):
            match.step()
    assert evolving.cars["x"].tolist() == frozen.cars["x"].tolist()
    for match in (evolving, frozen):
        match.run(30 - match.time_s)
    assert frozen.population().brains == start.brains
    assert frozen.fighters["age_s"][:-1].mean() < 20


def test_survival_alone_spreads_the_hunters_that_can_hit(road):
    sniper, blind = ArenaBrain(genes=SNIPER), ArenaBrain(genes=(0.0,) * 56 + SNIPER[56:])
    start, snipers = Population(game="hunters", brains=(sniper, blind)), 0
    for seed in range(3):
        match = Match(start, road, MatchTerms(30, seed=seed, strategy="chaser"))
        match.run(60)
        snipers += sum(brain.genes[3] > 0.5 for brain in match.brains)
    assert snipers > 60  # of 90, from 45
