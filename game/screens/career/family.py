"""The paddock's family tree."""

from pygame import FRect

from game.career.family import Branch, family_tree
from game.career.state import Career
from game.drawing.helmets import draw_helmet
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.people import TEMPERAMENTS, biography_of, draw_person
from game.screens.kit.screen import Screen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, MUTED, NIGHT, PANEL, RAISED, RULE, TEXT, Colour

TREE = FRect(64, 112, 846, 490)
CARD = FRect(924, 112, 292, 490)
KEY = FRect(353, 609, 863, 44)
HEADINGS = FRect(TREE.left, TREE.top, TREE.width, 38)
ARROW_WIDTH = 60
"""A click this near to either end of the headings shows earlier or later rounds."""
SHOWN_ROUNDS = 4
FIRST_NODE = FRect(TREE.left + 16, HEADINGS.bottom + 4, 122, 34)
COLUMN_WIDTH, ROW_HEIGHT = 170, 44.5
LINK_GAPS = (32, 16)
"""The lines to the parents of a round's two children run up and down this far to the left of the children."""


class FamilyTree(Control):
    """A row for each car, and a column for each round. The first column has whoever drove each car before the second.

    A rival's line runs to the right for as long as it races. A child is joined to the lines of both its parents.
    """

    label = "Family tree"
    hints = (("Arrows", "Pick a rival"),)

    def __init__(self, career: Career) -> None:
        self.box = TREE
        self.branches = branches = family_tree(career)
        self._earliest = min(branch.born for branch in branches)
        self._latest = max(branch.born for branch in branches)
        self._first = max(self._latest - SHOWN_ROUNDS, self._earliest)  # the round of the first column
        self.picked = max(branches, key=lambda branch: branch.born)

    def shown(self) -> list[Branch]:
        return [
            branch
            for branch in self.branches
            if branch.born <= self._first + SHOWN_ROUNDS and (branch.retired is None or branch.retired > self._first)
        ]

    def _column_left(self, round_number: int) -> float:
        return FIRST_NODE.left + COLUMN_WIDTH * max(round_number - self._first, 0)

    def _box_of(self, branch: Branch) -> FRect:
        return FIRST_NODE.move(0, ROW_HEIGHT * branch.person.seat).move_to(left=self._column_left(branch.born))

    def parents_of(self, child: Branch) -> list[Branch]:
        """A child's parents, as far as the tree has them."""
        racing_then = (each for each in self.branches if each.born < child.born <= (each.retired or child.born))
        return [each for each in racing_then if each.person.name in child.person.parents]

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        """Up and Down go from car to car. Left and Right go from round to round."""
        across, down = way
        here = self.picked
        if down:
            box = self._box_of(here)
            in_next_car = (each for each in self.shown() if each.person.seat == here.person.seat + down)
            self.picked = min(in_next_car, key=lambda each: abs(self._box_of(each).left - box.left), default=here)
        else:
            in_next_round = (each for each in self.branches if each.born == here.born + across)
            self.picked = min(in_next_round, key=lambda each: abs(each.person.seat - here.person.seat), default=here)
            born = self.picked.born
            self.roll(min(max(self._first, born - SHOWN_ROUNDS), born - 1) - self._first)
        return self.picked is not here

    def roll(self, steps: int) -> bool:
        before = self._first
        self._first = max(min(before + steps, self._latest - SHOWN_ROUNDS), self._earliest)
        if self.picked not in self.shown():
            self.picked = next(each for each in self.shown() if each.person.seat == self.picked.person.seat)
        return self._first != before

    def point(self, at: Point) -> bool:
        before = self.picked
        self.picked = next((branch for branch in self.shown() if self._box_of(branch).collidepoint(at)), before)
        return self.picked is not before

    def click(self, at: Point) -> bool:
        if HEADINGS.collidepoint(at):
            return self.roll((at[0] > HEADINGS.right - ARROW_WIDTH) - (at[0] < HEADINGS.left + ARROW_WIDTH))
        return self.point(at)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        canvas.panel(self.box, alpha=240)
        self._draw_headings(canvas)
        shown = self.shown()
        parents = self.parents_of(self.picked)
        for branch in shown:
            self._draw_life(canvas, branch, ACCENT if branch in parents else TEXT if branch is self.picked else RULE)
        children = [branch for branch in shown if branch.born > self._first]
        for number, child in enumerate(sorted(children, key=lambda child: child.born)):
            is_pickeds_child = self.picked in self.parents_of(child)
            colour = ACCENT if child is self.picked else TEXT if is_pickeds_child else MUTED
            self._draw_links(canvas, child, LINK_GAPS[number % len(LINK_GAPS)], colour)
        for branch in shown:
            self._draw_node(canvas, branch, branch in (self.picked, *parents), focused and branch is self.picked)

    def _draw_headings(self, canvas: Canvas) -> None:
        y = HEADINGS.centery + 2
        first_heading = "BORN EARLIER" if self._first else "FOUNDERS"
        for number in range(self._first, self._first + SHOWN_ROUNDS + 1):
            heading = first_heading if number == self._first else f"AFTER RACE {number}"
            canvas.text(heading, (self._column_left(number) + FIRST_NODE.width / 2, y), 12, MUTED, BOLD, "center")
        if self._first > self._earliest:
            canvas.chevron((HEADINGS.left + 18, y), -1, ACCENT)
        if self._first + SHOWN_ROUNDS < self._latest:
            canvas.chevron((HEADINGS.right - 18, y), 1, ACCENT)

    def _draw_life(self, canvas: Canvas, branch: Branch, colour: Colour) -> None:
        """The line of a rival that has retired ends in a bar, just before the child that took its car."""
        x, y = self._box_of(branch).midright
        end = TREE.right - 14
        if branch.retired is not None and branch.retired <= self._first + SHOWN_ROUNDS:
            end = self._column_left(branch.retired) - LINK_GAPS[0] - 9
            canvas.line([(end, y - 6), (end, y + 6)], colour, 2)
        canvas.line([(x, y), (end, y)], colour, 2)

    def _draw_links(self, canvas: Canvas, child: Branch, gap: float, colour: Colour) -> None:
        left, y = self._box_of(child).midleft
        for parent in self.parents_of(child):
            joint = left - gap, self._box_of(parent).centery
            canvas.line([joint, (left - gap, y), (left, y)], colour, 2)
            canvas.dot(joint, 5, colour)

    def _draw_node(self, canvas: Canvas, branch: Branch, is_outlined: bool, is_lit: bool) -> None:
        box = self._box_of(branch)
        is_racing = branch.retired is None
        canvas.panel(box.inflate(3, 3), ACCENT if is_outlined else RULE, 255, 8)
        canvas.panel(box, ACCENT if is_lit else RAISED if is_racing else PANEL, 255, 7)
        draw_helmet(canvas, (box.left + 20, box.centery), 30, branch.person.livery)
        left, width = box.left + 40, box.width - 44
        ink = NIGHT if is_lit else TEXT if is_racing else MUTED
        canvas.text(branch.person.name, (left, box.centery - (0 if is_racing else 7)), 15, ink, BOLD, fit=width)
        if not is_racing:
            canvas.text("Retired", (left, box.centery + 9), 12, ink)


class FamilyScreen(CareerPage):
    title = "Family tree"

    def __init__(self, paddock: Paddock, parent: Screen) -> None:
        super().__init__(paddock, parent)
        career = paddock.career
        self.tree = FamilyTree(career)
        self._biographies = {branch.person: biography_of(career, branch.person) for branch in self.tree.branches}
        self.menu = Menu([self.tree, Action("Back", self.back).at(FRect(64, 609, 282, 44), centred=True)])

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        biography = self._biographies[self.tree.picked.person]
        inside = CARD.inflate(-40, -40)
        canvas.panel(CARD, alpha=240)
        top = draw_person(canvas, inside, biography) + 10
        for paragraph in (TEMPERAMENTS[biography.person.temperament.name], biography.history):
            top = canvas.text(paragraph, (inside.left, top), 16, TEXT, anchor="topleft", wrap=inside.width).bottom + 14
        key = "Each row is one car. A child takes over the car of a rival that retires, and dots mark its two parents."
        if not self.paddock.career.births:
            key = "These ten are the founders. After each race, two children of the strongest join the tree."
        canvas.panel(KEY, radius=8)
        canvas.text(key, KEY.center, 15, TEXT, MEDIUM, "center", fit=KEY.width - 24)
