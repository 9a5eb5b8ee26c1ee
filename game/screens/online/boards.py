"""What a lobby shows: how to get in, the next race, who is there, the best laps and a championship's points."""

from collections.abc import Collection, Sequence

from pygame import FRect

from assets.wording import counted
from game.drawing.helmets import draw_helmet
from game.drawing.readouts import clock
from game.drawing.standings import TABLE, draw_standings
from game.online.addresses import Address
from game.online.client import Client
from game.online.fixture import standings_by_name
from game.online.messages import Listed, Lobby, Presence, Programme
from game.race.points import Standing
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.storage.drivers import tidy_name
from game.widgets.buttons import Action
from game.widgets.canvas import BODY, BOLD, MEDIUM, TITLE, Canvas
from game.widgets.listbox import shortened
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, GOOD, MUTED, TEXT, Colour
from tracks.layout import one_line

PROGRAMME = FRect(488, 112, 728, 180)
MEMBERS = FRect(488, 300, 728, 356)
BEST_LAPS = FRect(856, 112, 360, 480)
SHOWN_MEMBERS = 12
_PRESENCES: dict[Presence, tuple[str, Colour]] = {
    "ready": ("Ready", GOOD),
    "away": ("Not ready", ACCENT),
    "racing": ("Racing", TEXT),
    "watching": ("Not racing", MUTED),
}
_COLUMNS = {"PLAYER": 52, "CAR": 230, "BRINGS": 390, "": 530}
_NO_LAPS = (
    "Nobody has set a lap here yet. "
    "A lap counts in a dry sprint, on the stock set-up and tyres, with no cut and no stand-in."
)


def draw_way_in(canvas: Canvas, addresses: Sequence[Address], code: str) -> None:
    """Draw the game's address and code in the top right corner."""
    box = FRect(PROGRAMME.right - 380, 30, 380, 72)
    canvas.panel(box)
    canvas.text("ADDRESS", (box.left + 18, box.top + 18), 12, MUTED, BOLD)
    canvas.text(str(addresses[0]), (box.left + 18, box.top + 42), 22, face=BOLD, fit=208)
    if others := ", ".join(each.host for each in addresses[1:]):
        canvas.text(f"or {others}", (box.left + 18, box.top + 62), 12, MUTED, fit=208)
    canvas.text("CODE", (box.left + 240, box.top + 18), 12, MUTED, BOLD)
    canvas.text(tidy_name(code), (box.left + 240, box.top + 43), 28, ACCENT, BOLD, fit=124)


def draw_programme(canvas: Canvas, programme: Programme, awaited: str) -> FRect:
    """Returns the room that it leaves for a picture."""
    box = PROGRAMME
    left, width = box.left + 350, box.width - 374
    canvas.panel(box)
    canvas.text(tidy_name(programme.title).upper(), (left, box.top + 26), 15, ACCENT, BOLD, fit=width)
    canvas.text(programme.layout.name.upper(), (left, box.top + 59), 36, face=TITLE, fit=width)
    canvas.text(one_line(programme.details), (left, box.top + 86), 15, TEXT, MEDIUM, "topleft", width)
    canvas.text(awaited, (left, box.bottom - 18), 14, MUTED, fit=width)
    return FRect(box.left + 12, box.top + 12, 316, box.height - 24)


def draw_members(canvas: Canvas, lobby: Lobby) -> None:
    box = MEMBERS
    canvas.panel(box)
    for heading, x in _COLUMNS.items():
        canvas.text(heading, (box.left + x, box.top + 20), 12, MUTED, BOLD)
    canvas.text("DELAY", (box.right - 20, box.top + 20), 12, MUTED, BOLD, "midright")
    shown = lobby.members if len(lobby.members) <= SHOWN_MEMBERS else lobby.members[: SHOWN_MEMBERS - 1]
    for row, member in enumerate(shown):
        _draw_member(canvas, box.top + 48 + 26 * row, member, member.name == lobby.you)
    below = box.left + _COLUMNS["PLAYER"], box.top + 48 + 26 * len(shown)
    if unshown := len(lobby.members) - len(shown):
        canvas.text(f"and {unshown} more", below, 15, MUTED)
    elif len(shown) == 1:
        canvas.text("Friends choose Play together, Join a game, and type the code.", below, 15, MUTED)


def _draw_member(canvas: Canvas, y: float, member: Listed, is_own: bool) -> None:
    name_x, car_x, driver_x, presence_x = (MEMBERS.left + x for x in _COLUMNS.values())
    draw_helmet(canvas, (MEMBERS.left + 30, y), 24, member.livery)
    name = shortened(canvas, tidy_name(member.name), 16, BOLD, 168)
    canvas.text(name, (name_x, y), 16, ACCENT if is_own else TEXT, BOLD)
    if member.presence != "watching":
        canvas.text(shortened(canvas, tidy_name(member.car), 15, BODY, 150), (car_x, y), 15)
        canvas.text(shortened(canvas, tidy_name(member.driver), 15, BODY, 130), (driver_x, y), 15)
    words, colour = _PRESENCES[member.presence]
    canvas.text(words, (presence_x, y), 15, colour, MEDIUM)
    canvas.text(f"{member.round_trip_ms} ms", (MEMBERS.right - 20, y), 15, MUTED, anchor="midright")


class TablesScreen(MenuScreen):
    """The host's best laps of the next track and, in a championship, the points."""

    def __init__(self, app: Host, parent: Screen, client: Client) -> None:
        super().__init__(app, parent)
        self._client = client
        self.menu = Menu([Action("Back", self.back)], FRect(64, 604, 384, 48))

    def update(self, dt: float) -> None:
        super().update(dt)
        self.title = _heading(self._client.programme)

    def draw_content(self, canvas: Canvas) -> None:
        programme, lobby = self._client.programme, self._client.lobby
        if not (programme and lobby):
            return
        if programme.results:
            rows = standings_by_name(programme.results, lobby.you)
            places = _places_shown(rows, {member.name for member in lobby.members})
            rounds = max(programme.rounds, len(programme.results))
            draw_standings(canvas, [rows[place - 1] for place in places], rounds, places=places)
        _draw_best_laps(canvas, BEST_LAPS if programme.results else TABLE, programme, lobby)


def _places_shown(rows: Sequence[Standing], members: Collection[str]) -> list[int]:
    """The places to list.

    If more have raced than the table holds, the lowest of those who are not in the game are left out.
    """
    by_right = sorted(range(1, len(rows) + 1), key=lambda place: rows[place - 1].driver.name not in members)
    return sorted(by_right[:SHOWN_MEMBERS])


def _heading(programme: Programme | None) -> str:
    if not (programme and programme.results):
        return "Best laps"
    if len(programme.results) < programme.rounds:
        return f"After {len(programme.results)} of {counted(programme.rounds, 'round')}"
    return f"{tidy_name(standings_by_name(programme.results)[0].driver.name)} is the champion"


def _draw_best_laps(canvas: Canvas, box: FRect, programme: Programme, lobby: Lobby) -> None:
    canvas.panel(box)
    heading = f"BEST LAPS OF {programme.layout.name.upper()} ON THIS HOST"
    canvas.text(heading, (box.left + 20, box.top + 26), 12, MUTED, BOLD, fit=box.width - 40)
    if not lobby.best_laps:
        canvas.text(_NO_LAPS, box.center, 16, MUTED, anchor="center", wrap=box.width - 60)
    for row, lap in enumerate(lobby.best_laps):
        y = box.top + 66 + 42 * row
        ink = ACCENT if lap.name == lobby.you else TEXT
        canvas.text(str(row + 1), (box.left + 38, y), 18, ink, TITLE, "midright")
        canvas.text(tidy_name(lap.name), (box.left + 54, y - 8), 16, ink, BOLD, fit=box.width - 170)
        canvas.text(tidy_name(lap.car), (box.left + 54, y + 10), 13, MUTED, fit=box.width - 170)
        canvas.text(clock(lap.time_s), (box.right - 20, y), 18, ink, MEDIUM, "midright")
