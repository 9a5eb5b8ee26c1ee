"""Hosts and clients with real sockets, all on loopback."""

import asyncio
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from ai.library import Driver
from ai.trials.baseline import find_baseline
from assets.files import InputError, to_json
from benchmarks.relay import LOOPBACK, only_loopback
from game.cli import main, online, parser
from game.jobs import Jobs
from game.online import server as server_module
from game.online.addresses import Address
from game.online.client import REASONS, Client, Invitation
from game.online.link import new_loop
from game.online.messages import Entry, Hello, Loaded
from game.online.pool import HostPool
from game.online.server import Server
from game.race.replays.saved import load_replay, saved_replays
from game.race.setup import RaceSetup
from game.screens.loading import load_game
from game.screens.online import lobby
from game.screens.online.choices import Venue
from game.screens.online.escort import EndedScreen
from game.screens.online.lobby import LobbyScreen
from game.screens.online.race import OnlineRaceScreen
from game.screens.racing.highlights import HighlightsScreen
from game.screens.racing.results import ResultsScreen
from game.screens.title import TitleScreen
from game.storage.identity import Identity
from game.storage.preferences import setup_key
from physics.course import Course
from physics.state import Setup
from tests.game.simple import assert_is_simple
from tests.game.window import choose, press, texts_on_show, use, wait_for
from tests.scenes import modified

HASTE = 6


@pytest.fixture(autouse=True)
def on_loopback():
    with only_loopback():
        yield


@pytest.fixture
def hasty(monkeypatch):
    """Races in this process run `HASTE` times as fast as the clock."""
    clock = SimpleNamespace(
        monotonic=lambda: HASTE * time.monotonic(), sleep=lambda seconds: time.sleep(seconds / HASTE)
    )
    for module in ("feed", "session", "driving"):
        monkeypatch.setattr(f"game.online.{module}.time", clock)
    monkeypatch.setattr(server_module, "SNAPSHOT_S", server_module.SNAPSHOT_S / HASTE)
    monkeypatch.setattr("game.online.link.DATAGRAMS_A_SECOND", 100 * HASTE)
    monkeypatch.setattr("game.online.session.SPARE_S", 0.4)


def until(condition):
    give_up = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.01)
    return found


@contextmanager
def running_host(setup):
    """On a thread. Its `call` runs a function on that thread."""
    loop = new_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server = Server("Den", "ABC123")
    listening = server.listening(LOOPBACK, 0)

    def start(work):
        return asyncio.run_coroutine_threadsafe(work, loop)

    address = Address(LOOPBACK, start(listening.__aenter__()).result())
    start(server.pick(setup)).result()
    try:
        yield SimpleNamespace(server=server, address=address, start=start, call=loop.call_soon_threadsafe)
    finally:
        start(listening.__aexit__(None, None, None)).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@pytest.fixture
def host(small, road):
    with running_host(RaceSetup(small, road, laps=1, rivals=1)) as running:
        yield running


@pytest.fixture
def join(host):
    clients = []

    def connect(name="", code="abc 123"):
        jobs = Jobs()
        client = Client(jobs, Invitation(host.address, code))
        clients.append((client, jobs))
        client.wait_until_in()
        if name:
            client.send(Entry(Identity(name=name)))
            until(lambda: client.lobby)
        return client

    yield connect
    for client, _ in clients:
        client.close()
    for _, jobs in clients:
        jobs.close()


def test_a_wrong_code_and_another_version_are_refused_in_plain_words(host, join, monkeypatch):
    with pytest.raises(InputError, match="not the host's code"):
        join(code="ABC124")
    monkeypatch.setattr("game.online.client.VERSION", "0.0")
    with pytest.raises(InputError, match="another version"):
        join()
    assert host.server.members.all == []


def test_a_client_that_skips_the_code_is_cut_off(host, join, monkeypatch):
    monkeypatch.setattr("game.online.client.Hello", lambda *_: Entry(Identity(name="Eve")))
    with pytest.raises(InputError):
        join()
    assert host.server.members.all == []


def test_members_get_their_own_names_and_paint_and_one_that_is_removed_cannot_come_back(host, join):
    first, second = join("Ada"), join("Ada")
    members = until(lambda: len(first.lobby.members) == 2 and first.lobby.members)
    assert [member.name for member in members] == ["Ada", "Ada 2"] and members[0].livery != members[1].livery
    host.call(host.server.remove, "Ada 2")
    assert until(lambda: second.ended) == REASONS["removed"]
    with pytest.raises(InputError, match="not the host's code"):
        join()
    until(lambda: first.invitation.code == host.server.gate.code)
    assert join("Bo", first.invitation.code).lobby.you == "Bo"


def test_a_latecomer_watches_and_a_player_who_was_cut_off_gets_their_car_back(host, join):
    ada = join("Ada")
    racing = host.start(host.server.race())
    start = until(lambda: ada.feed).start
    ada.send(Loaded(start.race))
    late = join("Late")
    assert until(lambda: late.feed).start.car is None
    until(lambda: late.feed.snapshots)
    ada.send(Hello("again"))
    until(lambda: ada.ended)
    back = join("Ada")
    assert until(lambda: back.feed).start.car == start.car is not None
    host.call(host.server.cut_short)
    assert until(lambda: late.feed.final) == until(lambda: back.feed.final) == racing.result()


def test_a_removed_players_other_connections_go_too_or_cannot_enter(host, join):
    join("Ada")
    lab = join()
    host.call(host.server.remove, "Ada")
    assert until(lambda: lab.ended) == REASONS["removed"]
    until(lambda: host.server.gate.code != "ABC123")
    elsewhere = join(code=host.server.gate.code)
    host.call(setattr, host.server.gate, "code", "CHANGED")  # after the host's thread has finished letting it in
    elsewhere.send(Entry(Identity(name="Ada")))
    assert until(lambda: elsewhere.ended) == REASONS["code"] and not elsewhere.lobby


def test_a_race_that_fails_on_the_host_is_abandoned_and_the_lobby_stays_open(host, join, monkeypatch):
    monkeypatch.setattr("game.online.heat.Heat.advance", lambda _: 1 / 0)
    ada = join("Ada")
    racing = host.start(host.server.race())
    ada.send(Loaded(until(lambda: ada.feed).start.race))
    assert until(lambda: ada.feed.is_abandoned) and racing.exception()
    assert until(lambda: not ada.lobby.is_racing) and not ada.ended


def test_a_host_that_starts_itself_hears_that_a_player_is_ready_only_when_they_say_so(game, host):
    host.server.starts_itself = True
    lobby.join(game, Invitation(host.address, "ABC123"))
    wait_for(game, lambda: "Not ready" in texts_on_show(game))
    assert host.server.members.entries()["Player"].presence == "away"
    track = Venue.of(game.party.client.programme).track
    game.preferences.setups[setup_key(track.id, "road")] = Setup(wing=1.0)
    use(game, "Ready")
    wait_for(game, lambda: host.server.members.entries()["Player"].presence == "ready")
    assert host.server.members.entries()["Player"].setup.wing == 1 and track.id.startswith("online-")


def test_labs_pool_their_migrants_through_a_host(host, join, small, road):
    driver = Driver.of(find_baseline(Course(small, road)).genome, id="run-1", track="oval", car="road", mean_s=1.0)
    sender = join()
    HostPool(sender, "oval", "road").publish(driver)
    assert HostPool(sender, "oval", "road").newcomers() == []
    assert HostPool(join(), "oval", "rally").newcomers() == []
    (migrant,) = HostPool(join(), "oval", "road").newcomers()
    assert (migrant.waypoints, migrant.id, migrant.mean_s) == (driver.waypoints, "", None)
    assert host.server.members.named == []


def test_train_takes_a_migrant_from_a_host(host, evolap, on_oval, capsys):
    pool = f"{on_oval} --pool {host.address} --code abc123 --population 4"
    evolap(f"train {pool} --generations 2")
    assert main(f"train {pool} --generations 1 --method classic --json".split()) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["migrants"]
    assert "Pool: " in err and "Shared folder" not in err
    assert "not the host's code" in evolap(f"train {on_oval} --pool {host.address} --code no", status=2)
    assert "go together" in evolap(f"train {on_oval} --pool {host.address}", status=2)


def test_serve_and_join_print_the_same_results_and_the_client_keeps_only_a_replay(hasty, on_oval, home, small, road):
    Path("mine.json").write_bytes(to_json(Driver.of(find_baseline(Course(small, road)).genome, track="oval")))
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind((LOOPBACK, 0))
        port = spare.getsockname()[1]
    options = parser._build().parse_args
    serve = options(f"serve {on_oval} --port {port} --code X --laps 1 --rivals 1 --races 1".split())
    client = options(f"join {LOOPBACK}:{port} --code x --name Ada --headless --driver mine.json".split())
    with ThreadPoolExecutor() as pool:
        served = pool.submit(online.serve, serve)
        joined = online.join(client)
    assert joined.status == 0 and joined.data["races"] == served.result().data["races"]
    (own,) = (each for each in joined.data["races"][0]["results"] if each["name"] == "Ada")
    assert own["laps"] == 1 and joined.data["correction_p99_m"] is not None and joined.data["received_kb_s"] > 0
    ((path, _),) = saved_replays()
    assert "Ada" in {runner.name for runner in load_replay(path).runners}
    assert not (home / "laps").exists()


def test_a_port_that_is_taken_is_named(host, evolap):
    assert f"cannot listen on {host.address}" in evolap(f"serve --port {host.address.port}", status=2)


def test_the_game_opens_no_socket_until_the_player_goes_online(window, monkeypatch):
    families = []
    real = socket.socket.__init__
    monkeypatch.setattr(
        socket.socket, "__init__", lambda self, *a, **k: (real(self, *a, **k), families.append(self.family))[0]
    )
    with closing(load_game(window)) as app:
        choose(app, "Play together")
        assert_is_simple(app)
    assert not {socket.AF_INET, socket.AF_INET6} & set(families)


def test_a_game_is_hosted_from_the_menu_raced_to_its_results_and_closed_for_everyone(game):
    choose(game, "Play together")
    choose(game, "Host a game")
    press(game, "return")
    wait_for(game, lambda: isinstance(game.screen, LobbyScreen) and game.party.client.lobby)
    assert_is_simple(game)
    assert game.party.client.invitation.code in texts_on_show(game)
    with closing(Jobs()) as jobs:
        friend = Client(jobs, game.party.client.invitation)
        friend.wait_until_in()
        friend.send(Entry(Identity(name="Bo"), presence="away"))
        wait_for(game, lambda: "Bo" in texts_on_show(game))
        use(game, "Start the race")
        wait_for(game, lambda: isinstance(game.screen, OnlineRaceScreen) and game.screen.session.live.has_begun)
        press(game, "escape")
        use(game, "End the race")
        use(game, "End the race")
        wait_for(game, lambda: isinstance(game.screen, ResultsScreen))
        shown = [score.entrant.name for score in game.screen.parent.race.standings()]
        assert shown == [result.name for result in until(lambda: friend.feed.final).results] and len(shown) == 4
        use(game, "Highlights")
        assert isinstance(game.screen, HighlightsScreen)
        press(game, "escape")
        use(game, "Lobby")
        use(game, "Leave")
        use(game, "Leave")
        assert isinstance(game.screen, TitleScreen) and not game.party and not game.lab.online_pool
        assert until(lambda: friend.ended) == REASONS["closed"]


def test_when_the_host_goes_the_player_is_told_and_keeps_the_replay(game, hasty, small):
    own_car = modified(aero={"drag_area_m2": 0.5})
    with running_host(RaceSetup(small, own_car, laps=9, rivals=1)) as running:
        lobby.join(game, Invitation(running.address, "ABC123"))
        wait_for(game, lambda: game.party.client.lobby)
        racing = running.start(running.server.race())
        wait_for(game, lambda: isinstance(game.screen, OnlineRaceScreen) and game.screen.race.time_s > 1)
        racing.cancel()
    wait_for(game, lambda: isinstance(game.screen, EndedScreen))
    assert "The host has closed the game. The replay so far is saved." in texts_on_show(game)
    wait_for(game, saved_replays)
    use(game, "Main menu")
    assert isinstance(game.screen, TitleScreen)
