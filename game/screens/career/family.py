"""The paddock's family tree."""

from pygame import FRect

from game.career.family import Branch, Trait, family_tree, inherited
from game.drawing.helmets import draw_helmet
from game.screens.career.paddock import Paddock
from game.screens.career.page import CareerPage
from game.screens.career.people import TEMPERAMENTS, TRAIT_COLOURS, draw_person, history_of, traits_in_words
from game.screens.kit.screen import Screen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, Canvas, Point
from game.widgets.control import Control, Direction
from game.widgets.menu import Menu
from game.widgets.palette import ACCENT, LOSS, MUTED, NIGHT, PANEL, RAISED, RULE, TEXT

TREE = FRect(64, 112, 846, 490)
CARD = FRect(924, 112, 292, 490)
KEY = FRect(353, 609, 863, 44)
COLUMNS = 4
NODE_WIDTH, NODE_HEIGHT, LEAST_LINK = 340, 42, 24
"""A link is the line from a parent to its child."""
ROOMY_NODE_WIDTH = 250
"""A node of this width shows all three traits. A narrower one shows a trait that was inherited."""
NARROW_NODE_WIDTH, NARROW_NODE_HEIGHT = 160, 72
"""A node under this width has its trait below its helmet. A tree that deep has few rows, and so has room for that."""


class _Tree(Control):
    """Families run from left to right. The arrows and the mouse pick one person."""

    label = "Family tree"
    hints = (("Arrows", "Pick a rival"),)

    def __init__(self, paddock: Paddock) -> None:
        career = paddock.career
        self.box = TREE
        self.branches = {branch.person.name: branch for branch in family_tree(career, COLUMNS)}
        self.picked = self.branches[career.nemesis.name if career.nemesis else career.rivals[0].name]
        self.racing = {rival.name for rival in career.rivals}
        self._sources = {name: inherited(career, branch.person) for name, branch in self.branches.items()}
        self._boxes = _laid_out(list(self.branches.values()))

    def nudge(self, way: Direction, repeated: bool = False) -> bool:
        across, down = way
        here = self.picked

        def distance(branch: Branch) -> tuple[int, int]:
            rows, columns = abs(branch.row - here.row), abs(branch.column - here.column)
            return (rows, columns) if down else (columns, rows)

        ahead = (
            branch
            for branch in self.branches.values()
            if across * (branch.column - here.column) + down * (branch.row - here.row) > 0
        )
        self.picked = min(ahead, key=distance, default=here)
        return self.picked is not here

    def point(self, at: Point) -> bool:
        before = self.picked
        self.picked = next((self.branches[name] for name, box in self._boxes.items() if box.collidepoint(at)), before)
        return self.picked is not before

    def click(self, at: Point) -> bool:
        return self.point(at)

    def draw(self, canvas: Canvas, focused: bool) -> None:
        canvas.panel(self.box, alpha=240)
        for name, branch in self.branches.items():
            if branch.elder:
                (left, top), (right, bottom) = self._boxes[branch.elder].midright, self._boxes[name].midleft
                bend = (left + right) / 2
                canvas.line([(left, top), (bend, top), (bend, bottom), (right, bottom)], MUTED, 2)
                if branch.elder != branch.person.parents[0]:
                    canvas.dot((right - 6, bottom), 4, TEXT)
        for name, branch in self.branches.items():
            self._draw_node(canvas, self._boxes[name], branch, focused)

    def _draw_node(self, canvas: Canvas, box: FRect, branch: Branch, focused: bool) -> None:
        person = branch.person
        is_lit = focused and branch is self.picked
        is_racing = person.name in self.racing
        is_outlined = branch is self.picked or person.name in self.picked.person.parents
        canvas.panel(box.inflate(3, 3), ACCENT if is_outlined else RULE, 255, 8)
        canvas.panel(box, ACCENT if is_lit else RAISED if is_racing else PANEL, 255, 7)
        is_narrow = box.width < NARROW_NODE_WIDTH
        draw_helmet(canvas, (box.left + 22, box.top + NODE_HEIGHT / 2), 32, person.livery)
        left = box.left + 44
        is_roomy = box.width >= ROOMY_NODE_WIDTH
        width = (box.width - 50) * (0.42 if is_roomy else 1)
        name = person.name if is_racing else f"{person.name}, retired"
        ink = NIGHT if is_lit else TEXT if is_racing else MUTED
        canvas.text(name, (left, box.top + (NODE_HEIGHT / 2 if is_narrow else 13)), 15, ink, BOLD, fit=width)
        sources = self._sources[person.name]

        def write(trait: Trait, x: float, y: float, room: float) -> None:
            colour = TRAIT_COLOURS[trait] if trait in sources or not person.parents else MUTED
            wrap, fit = (room, 0.0) if is_narrow else (0.0, room)
            words = traits_in_words(person)[trait]
            canvas.text(words, (x, y), 13, NIGHT if is_lit else colour, MEDIUM, wrap=wrap, fit=fit)

        if is_roomy:
            right = left + width + 4
            write("temperament", left, box.top + 30, width)
            write("strength", right, box.top + 13, box.right - right - 6)
            write("weakness", right, box.top + 30, box.right - right - 6)
        else:
            shows_weakness = sources.get("weakness") == branch.elder != sources.get("strength")
            place = (box.left + 8, box.top + 54, box.width - 12) if is_narrow else (left, box.top + 30, width)
            write("weakness" if shows_weakness else "strength", *place)


def _laid_out(branches: list[Branch]) -> dict[str, FRect]:
    """Each person's box. The deeper the tree is, the narrower they are."""
    room = TREE.inflate(-28, -10)
    columns = max(2, *(branch.column + 1 for branch in branches))
    width = min((room.width + LEAST_LINK) / columns - LEAST_LINK, NODE_WIDTH)
    across = (room.width - width) / (columns - 1)
    down = room.height / (1 + max(branch.row for branch in branches))
    height = NARROW_NODE_HEIGHT if width < NARROW_NODE_WIDTH else NODE_HEIGHT
    return {
        person.name: FRect(room.left + across * column, 0, width, height).move_to(centery=room.top + down * (row + 0.5))
        for person, column, row, _ in branches
    }


class FamilyScreen(CareerPage):
    title = "Family tree"

    def __init__(self, paddock: Paddock, parent: Screen) -> None:
        super().__init__(paddock, parent)
        self.tree = _Tree(paddock)
        career = paddock.career
        self._histories = {name: history_of(career, branch.person) for name, branch in self.tree.branches.items()}
        self.menu = Menu([self.tree, Action("Back", self.back).at(FRect(64, 609, 282, 44), centred=True)])

    def draw_content(self, canvas: Canvas) -> None:
        super().draw_content(canvas)
        career = self.paddock.career
        person = self.tree.picked.person
        role, colour = "Rival" if person.name in self.tree.racing else "Retired", MUTED
        if career.nemesis and career.nemesis.name == person.name:
            role, colour = "Your nemesis", LOSS
        inside = CARD.inflate(-40, -40)
        canvas.panel(CARD, alpha=240)
        top = draw_person(canvas, inside, career, person, role, colour) + 10
        for paragraph in (TEMPERAMENTS[person.temperament.name], self._histories[person.name]):
            top = canvas.text(paragraph, (inside.left, top), 16, TEXT, anchor="topleft", wrap=inside.width).bottom + 14
        key = "A line joins a child to the parent that it takes after. Traits that it did not inherit are grey."
        if any(each.elder not in ("", *each.person.parents[:1]) for each in self.tree.branches.values()):
            key += " A dot stands for retired ancestors."
        if not career.births:
            key = "These ten are the founders. After each round, two children of the strongest join the tree."
        canvas.panel(KEY, radius=8)
        canvas.text(key, KEY.center, 15, TEXT, MEDIUM, "center", fit=KEY.width - 24)
