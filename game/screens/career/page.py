"""What the screens between a career's races have in common."""

from pygame import FRect

from game.drawing.standings import draw_star
from game.liveries import scheme_of
from game.screens.career.paddock import Paddock
from game.screens.kit.screen import MenuScreen, Screen
from game.widgets.canvas import BOLD, TITLE, Canvas
from game.widgets.palette import NIGHT


class CareerPage(MenuScreen):
    """A career's screen, with the player's name and stars in its top right corner."""

    def __init__(self, paddock: Paddock, parent: Screen | None = None) -> None:
        super().__init__(paddock.app, parent)
        self.paddock = paddock

    def update(self, dt: float) -> None:
        self.paddock.update()
        super().update(dt)

    def draw_content(self, canvas: Canvas) -> None:
        career = self.paddock.career
        identity = career.identity
        name_width = canvas.measure(identity.name.upper(), 19, TITLE)
        box = FRect(0, 42, name_width + 138, 40).move_to(right=1216)
        plate = FRect(box.left + 7, box.top + 7, 32, 26)
        canvas.panel(box, radius=8)
        canvas.panel(plate, scheme_of(identity.livery).colour, 255, 5)
        canvas.text(str(identity.number), plate.center, 16, NIGHT, BOLD, "center")
        canvas.text(identity.name.upper(), (plate.right + 10, box.centery), 19, face=TITLE)
        draw_star(canvas, (box.right - 56, box.centery - 1), True, 20)
        canvas.text(str(career.star_count), (box.right - 40, box.centery), 19, face=TITLE)
