"""A cup's card: its car, its tracks and its stars."""

from pygame import FRect

from assets.wording import counted
from game.career.cups import CUPS, STARS_TO_CLEAR, Cup
from game.career.stars import STARS
from game.career.state import Career
from game.drawing.outline import TrackMap
from game.drawing.readouts import listed
from game.drawing.standings import draw_star
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import MenuScreen
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.palette import ACCENT, MUTED, RAISED, TEXT
from tracks.track import load_track

CARD = FRect(488, 112, 728, 483)
_CAR_UNITS_PER_M = 40


def terms_of(career: Career, cup: Cup) -> str:
    """What it takes to unlock the cup, or to clear it."""
    index = cup.number
    if not career.is_open(cup):
        return f"{counted(STARS_TO_CLEAR, 'star')} in the {CUPS[index - 1].name} unlock this cup."
    if career.has_cleared(cup):
        return f"Cleared, with {len(career.stars_in(cup))} of {len(cup.stars)} stars."
    prize = f"unlock the {CUPS[index + 1].name}" if cup.id != CUPS[-1].id else "complete the career"
    return f"Any {STARS_TO_CLEAR} of these stars {prize}."


class CupCard:
    """Build it in the background."""

    def __init__(self, screen: MenuScreen) -> None:
        self._tracks = {track_id: load_track(track_id) for cup in CUPS for track_id in cup.tracks}
        self._models = {cup.id: cup.model for cup in CUPS}
        self._portraits = Portraits(screen)

    def draw(self, canvas: Canvas, career: Career, cup: Cup) -> None:
        """A season that is under way is shown with its own rounds."""
        if career.is_racing(cup):
            cup = career.current.cup
        model = self._models[cup.id]
        left = CARD.left + 24
        canvas.panel(CARD)
        canvas.text(cup.name.upper(), (left, CARD.top + 38), 30, face=TITLE)
        canvas.text(cup.about, (left, CARD.top + 70), 15, MUTED, fit=460)
        returns = [self._tracks[track_id].name for index, track_id in enumerate(cup.rounds) if cup.is_return(index)]
        again = "each track" if len(returns) == len(cup.tracks) else listed(returns)
        facts = f"You race {len(cup.rounds)} rounds in the {model.name} car, and visit {again} twice."
        canvas.text(facts, (left, CARD.top + 92), 15, MUTED, fit=460)
        self._portraits.draw(canvas, model, career.identity.livery, (CARD.right - 118, CARD.top + 62), _CAR_UNITS_PER_M)
        self._draw_tracks(canvas, cup, FRect(left, CARD.top + 118, CARD.width - 48, 170))
        canvas.text(terms_of(career, cup), (left, CARD.top + 318), 17, ACCENT, BOLD)
        for index, star in enumerate(cup.stars):
            column, row = divmod(index, 4)
            x, y = left + 10 + 290 * column, CARD.top + 354 + 31 * row
            is_won = star in career.stars_in(cup)
            draw_star(canvas, (x, y - 1), is_won, 20)
            canvas.text(STARS[star].task, (x + 20, y), 16, TEXT if is_won else MUTED, MEDIUM, fit=360)
        if str(cup.return_visit):
            canvas.text(f"Second visits: {cup.return_visit}", (left + 291, CARD.top + 468), 14, ACCENT)
        managing = "If you only manage, your team-mate's results are yours."
        canvas.text(managing, (left + 291, CARD.top + 447), 14, MUTED)

    def _draw_tracks(self, canvas: Canvas, cup: Cup, room: FRect) -> None:
        width = room.width / len(cup.tracks)
        for index, track_id in enumerate(cup.tracks):
            box = FRect(room.left + index * width, room.top, width, room.height).inflate(-8, 0)
            track = self._tracks[track_id]
            canvas.panel(box, RAISED, 120, 8)
            TrackMap(canvas, track, FRect(box.left + 10, box.top + 6, box.width - 20, box.height - 40)).draw()
            name = f"{track.name} · {counted(cup.laps(index), 'lap')}"
            canvas.text(name, (box.centerx, box.bottom - 18), 15, face=BOLD, anchor="center", fit=box.width - 12)
