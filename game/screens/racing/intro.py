"""The few seconds before the lights: the track, the weather, and the rivals who matter today."""

import numpy as np
from pygame import FRect

from assets.wording import counted
from game.art.view import View
from game.drawing.helmets import draw_helmet
from game.drawing.outline import TrackMap
from game.drawing.readouts import ordinal
from game.drawing.traits import QUICK_COLOUR, SLOW_COLOUR, STRENGTHS, WEAKNESSES
from game.race.day import outlook
from game.race.race import Race
from game.race.story.billing import Billed, Reason, billing
from game.race.story.rivalries import Rivalry
from game.widgets.canvas import BOLD, HEIGHT, MEDIUM, TITLE, WIDTH, Canvas
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, RULE, TEXT

INTRO_S = 6.0
TRACK_CARD = FRect(40, 52, 520, 150)  # below the label that shows how training goes
RIVAL_CARD = FRect(40, 492, 388, 160)
_GAP = 18
_FIRST_ZOOM_SHARE = 0.8
_LOOKS = np.linspace(0, 1, 12).tolist()  # shares of the intro
_CAR_ROOM = 80
_SLIDE_S, _BETWEEN_CARDS_S = 0.35, 0.25

_REASONS: dict[Reason, str] = {
    "nemesis": "Your nemesis",
    "copied you": "Has copied your line",
    "yours": "Entered by you",
    "quickest": "The quickest rival today",
    "your pace": "Nearest to your pace",
    "pole": "On pole",
    "just ahead": "Starts just ahead of you",
    "just behind": "Starts just behind you",
}
_LIGHTS = {"day": "in daylight", "dusk": "at dusk", "night": "at night"}


class Intro:
    """The race stands still while it runs. Making one reads the player's files."""

    def __init__(self, race: Race, title: str) -> None:
        self._race = race
        self._title = title
        self._billed = billing(race)
        self._traits = {score: race.traits(score) for score, _, _ in self._billed if score.entrant.line == "own"}
        self._shown_s = 0.0
        self.track_card = TRACK_CARD

    @property
    def left_s(self) -> float:
        return INTRO_S - self._shown_s

    def update(self, dt: float) -> None:
        self._shown_s += dt

    def frame(self, usual: View, poses: np.ndarray, _dt: float) -> View:
        """The camera travels from pole position to where the race will have it."""
        if not self._shown_s:
            self.track_card = _clearest_corner([_on_the_way(usual, poses, share) for share in _LOOKS], poses)
        return _on_the_way(usual, poses, min(self._shown_s / INTRO_S, 1.0))

    def draw(self, canvas: Canvas, skip_key: str) -> None:
        """`canvas` must be a centred one."""
        card = self.track_card
        self._draw_track(canvas, card.move(0, -card.bottom * self._still_out(0)))
        left = (WIDTH + _GAP - len(self._billed) * (RIVAL_CARD.width + _GAP)) / 2
        for i, billed in enumerate(self._billed):
            box = RIVAL_CARD.move_to(left=left + i * (RIVAL_CARD.width + _GAP))
            self._draw_rival(canvas, box.move(0, (HEIGHT - box.top) * self._still_out(i + 1)), billed)
        canvas.hints([(skip_key, "Start now")], (WIDTH / 2, 686), backed=True)

    def _still_out(self, card: int) -> float:
        """The share of its way in that a card has still to slide."""
        return (1 - min(max((self._shown_s - card * _BETWEEN_CARDS_S) / _SLIDE_S, 0), 1)) ** 3

    def _draw_track(self, canvas: Canvas, box: FRect) -> None:
        race = self._race
        canvas.panel(box, NIGHT, 236, 12)
        TrackMap(canvas, race.track, FRect(box.right - 170, box.top + 10, 160, box.height - 20)).draw()
        left, width = box.left + 24, box.width - 204
        laps = counted(race.laps, "lap") + (" with pit stops" if race.has_stops else "")
        canvas.text(
            " · ".join(filter(None, [self._title, laps])).upper(), (left, box.top + 26), 14, ACCENT, BOLD, fit=width
        )
        canvas.text(race.track.name.upper(), (left, box.top + 60), 42, face=TITLE, fit=width)
        canvas.text(self._weather(), (left, box.top + 99), 16, TEXT, MEDIUM, fit=width)
        if len(race.players) == 1:
            slot = race.players[0].index + 1
            start = "You start on pole." if slot == 1 else f"You start {ordinal(slot)} of {len(race.scores)}."
            canvas.text(start, (left, box.top + 123), 16, MUTED, MEDIUM)

    def _weather(self) -> str:
        plan = self._race.plan
        if plan.conditions.weather == "changing":
            return outlook(plan.seed)
        return f"The road is {plan.conditions.weather}, and the race is {_LIGHTS[plan.light]}."

    def _draw_rival(self, canvas: Canvas, box: FRect, billed: Billed) -> None:
        entrant = billed.score.entrant
        canvas.panel(box, NIGHT, 236, 12)
        draw_helmet(canvas, (box.left + 68, box.top + 62), 100, entrant.livery)
        left, width = box.left + 134, box.width - 150
        colour = LOSS if billed.reason == "nemesis" else ACCENT
        canvas.text(_REASONS[billed.reason].upper(), (left, box.top + 22), 13, colour, BOLD, fit=width)
        canvas.text(entrant.name.upper(), (left, box.top + 48), 30, face=TITLE, fit=width)
        if traits := self._traits.get(billed.score):
            canvas.text(STRENGTHS[traits.strength], (left, box.top + 79), 16, QUICK_COLOUR, MEDIUM)
            canvas.text(WEAKNESSES[traits.weakness], (left, box.top + 100), 16, SLOW_COLOUR, MEDIUM)
        elif entrant.drives_by_senses:
            kind = "brain" if entrant.is_brain else "bot"
            canvas.text(f"A {kind} that drives by its senses", (left, box.top + 79), 16, TEXT, MEDIUM, fit=width)
        elif entrant.temperament:
            canvas.text(f"A {entrant.temperament} driver", (left, box.top + 79), 16, TEXT, MEDIUM)
        canvas.line([(box.left + 18, box.top + 120), (box.right - 18, box.top + 120)], RULE)
        record = (
            record_in_words(billed.rivalry)
            if billed.rivalry
            else f"It starts {ordinal(billed.score.index + 1)} on the grid."
        )
        canvas.text(record, (box.centerx, box.top + 140), 15, TEXT, MEDIUM, "center", fit=box.width - 36)


def _on_the_way(usual: View, poses: np.ndarray, share: float) -> View:
    """The camera's view after a share of the intro."""
    eased = share * share * (3 - 2 * share)
    first = np.array([*poses[:2, :2].mean(axis=0), _FIRST_ZOOM_SHARE * usual.px_per_m])  # over the front row
    x, y, px_per_m = (first + eased * (usual[:3] - first)).tolist()
    return View(x, y, px_per_m, usual.size)


def _clearest_corner(views: list[View], poses: np.ndarray) -> FRect:
    """The track's card goes in the top corner that the fewest cars pass under."""
    window_px, layout = np.array(views[0].size), np.array((WIDTH, HEIGHT))
    pixels = np.concatenate([np.column_stack(view.to_screen(*poses[:, :2].T)) for view in views])
    places = (pixels - window_px / 2) / min(window_px / layout) + layout / 2  # on a centred canvas
    corners = TRACK_CARD, TRACK_CARD.move_to(right=WIDTH - TRACK_CARD.left)
    return min(corners, key=lambda card: sum(map(card.inflate(_CAR_ROOM, _CAR_ROOM).collidepoint, places.tolist())))


def record_in_words(rivalry: Rivalry) -> str:
    races = rivalry.won + rivalry.lost
    if not races:
        return "You have not raced each other yet."
    if races == 1:
        return "You beat it when you last met." if rivalry.won else "It beat you when you last met."
    if not rivalry.won:
        return f"It has beaten you {races} times in a row."
    return f"You have beaten it in {rivalry.won} of {races} races."
