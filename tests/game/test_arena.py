import json
import math
from pathlib import Path

import numpy as np
import pygame
import pytest
import shapely
from msgspec import structs

from ai.arena.population import GAMES, ArenaBrain, Population, random_population
from assets.files import to_json
from game.arena.lot import BASE_M, HALF_LENGTH_M, HALF_WIDTH_M
from game.arena.lots import PLANS, lot_named
from game.arena.match import START, Match, MatchTerms
from game.arena.round import Round
from game.drawing.scene import Scene
from game.screens.arena.results import ArenaResultsScreen
from game.screens.arena.scene import LotScene
from game.screens.kit.browser import BrowserScreen
from game.storage import populations
from game.storage.ledger import KEPT_RESULTS, Ledger, RoundResult, load_ledger
from game.storage.shared import SharedFolder
from game.storage.store import store
from game.widgets.canvas import Canvas
from physics.specs import load_car
from physics.state import Controls
from tests.game.window import choose, open_arena, post, press, run, settle, wait_for
from tracks.barriers import footprint
from tracks.surfaces import Surface

SNIPER = (0.0, 0.0, 0.0, 1.0, *[0.0] * 52, *[0.01] * 56)
"""Its eye is wired to its trigger."""


def duel(road, game, enemy, player, genes=None, lot="pit"):
    """One enemy and the player at rest, each as (x, y, angle), with the lights out and no shields."""
    brain = ArenaBrain(genes=genes or (0.0,) * len(random_population(game, 1, 0).brains[0].genes))
    match = Round(Population(game=game, brains=(brain,)), road, MatchTerms(1, lot=lot))
    match.run(3)
    for i, pose in enumerate((enemy, player)):
        match.world.place(i, *map(float, pose))
    match.fighters["age_s"], match.cans["x"] = 5, 500
    return match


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


@pytest.mark.parametrize(("kind", "armed"), [("hunters", True), ("scavengers", False)])
def test_only_a_car_that_can_shoot_shows_a_gun(game, road, kind, armed):
    scene = LotScene(duel(road, kind, (0, 20, 1), (0, -20, 2)), game.surface.size)
    bare, shown = game.surface.copy(), game.surface.copy()
    for surface, draw in ((bare, Scene.draw_cars), (shown, LotScene.draw_cars)):
        surface.fill("white")
        draw(scene, surface)
    muzzles = [scene.place_from(car, 2.7) for car in (0, 1)]
    assert [shown.get_at(at) != bare.get_at(at) for at in muzzles] == [armed, True]


def test_each_lot_keeps_its_own_records():
    ledger = Ledger()
    ledger.add(modest := RoundResult("hunters", 1, 1, 0, 20, "Road", "lake"))
    for points in range(100, 110):
        ledger.add(structs.replace(modest, points=points, lot="pit"))
    assert (ledger.best("hunters", "lake"), len(ledger.best("hunters", "pit"))) == ([modest], KEPT_RESULTS)


def test_a_lot_is_picked_by_key_or_by_picture_and_is_remembered(game):
    setup = open_arena(game)
    press(game, "down right")
    assert setup.ledger.lot == "docks"
    picture = Canvas(game.surface, centred=True).pixels(setup.menu.focused.card("lake").center)
    post(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=picture)
    press(game, "up return")
    playing = game.screen
    run(game, 4)
    playing.match.points = 300
    press(game, "escape")
    choose(game, "Restart")
    settle(game)
    assert game.screen is not playing
    assert (game.screen.match.lot.name, game.screen.record) == ("The Lake", 300)
    assert (load_ledger().lot, [result.lot for result in load_ledger().results]) == ("lake", ["lake"])


def test_the_command_plays_in_the_lot_that_it_is_given(evolap):
    line = "arena --headless --seconds 40"
    results = {lot: evolap(f"{line} --lot {lot}") for lot in PLANS}
    assert [result["lot"] for result in results.values()] == list(PLANS)
    assert len({result["scores"][0] for result in results.values()}) > 1
    assert evolap(line) == results["pit"]
    assert "docks" in evolap(f"{line} --lot moon", 2)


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


def test_the_command_is_seeded_and_goes_on_from_a_file(evolap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "arena --headless --game scavengers --seconds 70 --enemies 6 --seed 2"
    result = evolap(f"{line} --out mine.json")
    assert len(result["scores"]) == 2 and result["generation"] > 0 and evolap(line) == result
    assert evolap("arena --headless --from mine.json --frozen --seconds 5 --enemies 6")["game"] == "scavengers"
    assert "holds scavengers" in evolap("arena --headless --from mine.json --game hunters", 2)
    assert "arena --import" in evolap("drivers import mine.json", 2)
    assert "hunters" in evolap("arena --headless --game peons", 2)
    evolap("arena --import mine.json")
    evolap("arena --headless --game scavengers --keep --seconds 10 --enemies 6")
    assert len(populations.kept_population("scavengers", 0).history) == 8


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"game": "scavengers"}, "112 genes"), ({"brains": []}, "length >= 1"), ({"format": 2}, "newer Evolap")],
)
def test_a_bad_file_is_refused_with_its_cause(evolap, tmp_path, monkeypatch, change, complaint):
    monkeypatch.chdir(tmp_path)
    Path("bad.json").write_text(json.dumps(json.loads(to_json(random_population("hunters", 2, 0))) | change))
    assert complaint in evolap("arena --import bad.json", 2)


def test_neither_a_reset_nor_a_late_save_loses_a_population(evolap, home):
    first = structs.replace(populations.fresh_population("hunters", 1), history=(4,))
    populations.keep(first)
    evolap("arena --reset --game hunters")
    populations.keep(structs.replace(first, history=(4, 5)))
    assert populations.kept_population("hunters", 0).history == ()
    assert {populations.read_population(path).history for path in (home / "exports").iterdir()} == {(4,), (4, 5)}
    assert len(store().take_messages()) == 1


def test_a_small_field_leaves_the_other_brains_in_the_population(evolap):
    populations.keep(before := populations.fresh_population("hunters", 1))
    result = evolap("arena --headless --keep --seconds 60")
    after = populations.kept_population("hunters", 0).brains
    assert after[20:] == before.brains[20:] and len(after) == 30
    assert result["generation"] == round(np.mean([brain.generation for brain in after[:20]])) > 0


@pytest.mark.parametrize("browsing", [False, True])
def test_a_dropped_population_is_imported_and_the_one_before_is_exported(game, tmp_path, home, browsing):
    populations.keep(mine := populations.fresh_population("hunters", 1))
    (tmp_path / "theirs.json").write_bytes(to_json(theirs := random_population("hunters", 20, 5)))
    picked = []
    if browsing:
        game.show(BrowserScreen(game, game.screen, "Import a driver", picked.append))
    post(pygame.DROPFILE, file=str(tmp_path / "theirs.json"))
    wait_for(game, lambda: picked or populations.kept_population("hunters", 0).brains == theirs.brains)
    assert not picked
    assert [populations.read_population(path) for path in (home / "exports").iterdir()] == [mine]


def test_migrants_come_once_through_the_drivers_folder(tmp_path):
    (shared := tmp_path / "shared").mkdir()
    mine, theirs = (populations.fresh_population("hunters", seed) for seed in (1, 2))
    (shared / "theirs.json").write_bytes(to_json(theirs))
    (shared / "driver.json").write_text('{"waypoints": []}')
    populations.keep(mine, shared)
    mixed, count = populations.take_migrants(mine, shared)
    assert count == len(set(mixed.brains) & set(theirs.brains)) == 7
    assert populations.take_migrants(mixed, shared) == (mixed, 0)
    (shared / "driver.json").unlink()
    folder = SharedFolder(shared, "foothills", "road")
    assert (len(folder.files()), folder.newcomers(), folder.problems) == (2, [], [])


def test_a_round_by_keyboard_keeps_its_record_and_its_enemies(game, tmp_path, monkeypatch):
    monkeypatch.setattr("game.arena.round.ROUND_S", 3)
    (tmp_path / "theirs.json").write_bytes(to_json(theirs := random_population("scavengers", 30, 5)))
    setup = open_arena(game)
    post(pygame.DROPFILE, file=str(tmp_path / "theirs.json"))
    wait_for(game, lambda: setup.ledger.game == "scavengers" and setup.populations)
    press(game, "return o")
    match = game.screen.match
    assert tuple(match.brains) == theirs.brains[:20]
    for key in (pygame.K_UP, pygame.K_f):
        post(pygame.KEYDOWN, key=key)
    run(game, 4)
    assert match.cars[-1].speed_ms > 1 and match.fighters["rounds"][-1] < 6
    run(game, 5, lambda: isinstance(game.screen, ArenaResultsScreen))
    settle(game)
    assert [result.points for result in load_ledger().results] == [match.total]
    assert populations.kept_population("scavengers", 0).brains == (*match.brains, *theirs.brains[20:])


def test_a_round_that_goes_on_after_a_cancelled_restart_is_recorded_once_at_its_end(game, monkeypatch):
    monkeypatch.setattr("game.arena.round.ROUND_S", 3)
    open_arena(game)
    choose(game, "Play")
    playing = game.screen
    run(game, 4)
    playing.match.points = 300
    monkeypatch.setattr(game, "load", lambda build: None)  # as when the player presses Esc
    press(game, "escape")
    choose(game, "Restart")
    settle(game)
    assert [result.points for result in load_ledger().results] == [300]
    choose(game, "Resume")
    run(game, 6, lambda: isinstance(game.screen, ArenaResultsScreen))
    game.screen.leave()
    settle(game)
    assert playing.match.total > 300
    assert [result.points for result in load_ledger().results] == [playing.match.total]
    assert playing.ledger.results == load_ledger().results


@pytest.mark.parametrize("ending", ["key", "closing", "time"])
def test_a_fast_forward_keeps_what_was_learned_however_it_ends(game, monkeypatch, ending):
    monkeypatch.setattr("game.screens.arena.fast_forward.FAST_FORWARD_S", 11 if ending == "time" else 10**6)
    setup = open_arena(game)
    choose(game, "Fast-forward")
    if ending == "time":
        wait_for(game, lambda: not setup.fast_forward)
    else:
        job = setup.fast_forward.job
        wait_for(game, lambda: setup.fast_forward.population.history)
        assert job.progress.share > 0
        if ending == "key":
            press(game, "space")
        else:
            game.screen.leave()
        assert job.wait(60), "the work itself stops"
    game.jobs.save(lambda: None).wait()
    kept = populations.kept_population("hunters", 0)
    assert kept.history and len(kept.brains) == 30
    assert kept == setup.populations["hunters"]
