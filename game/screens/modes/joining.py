"""The page on which each player of a split screen joins, and picks a car."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.drawing.readouts import car_label
from game.input.bindings import binding_label, command, driving_keys
from game.input.pads import MENU_KEYS, PAD_PRESS
from game.input.seats import KEY_COLUMNS, Devices
from game.liveries import scheme_of
from game.race.field.grid import MAX_PLAYERS, Seat, seat_liveries
from game.screens.kit.picker import Picker
from game.screens.kit.pictures import Portraits
from game.screens.kit.screen import Host, MenuScreen, Screen
from game.widgets.buttons import Action
from game.widgets.canvas import BOLD, MEDIUM, TITLE, Canvas
from game.widgets.control import Hints, is_confirm
from game.widgets.menu import Menu, cue, grid, is_back
from game.widgets.palette import MUTED, NIGHT, RULE, TEXT

FEWEST_PLAYERS = 2
FIRST_CARD = FRect(64, 112, 570, 228)
CARD_GAP = 12
_PAD_ACTIONS = {pygame.K_LEFT: "left", pygame.K_RIGHT: "right", pygame.K_ESCAPE: "brake"}
"""What a pad's control does here, by the key that it stands for in menus."""


class JoiningScreen(MenuScreen):
    """Each set of keys and each gamepad joins and picks its own car.

    `onward` builds the screen that takes the seats.
    """

    title = "Split screen"
    raw_input = True

    def __init__(self, app: Host, onward: Callable[[tuple[Seat, ...], Screen], Screen]) -> None:
        super().__init__(app)
        self.picker = Picker(app.preferences)
        self.joined: list[Devices] = []
        self._onward = onward
        self._portraits = [Portraits(self) for _ in range(MAX_PLAYERS)]
        self._continue = Action("Continue", self._go_on)
        self.menu = Menu(grid([self._continue, Action("Back", self.back)], FRect(64, 600, 572.5, 46), columns=2))

    def current_hints(self) -> Hints:
        if self.app.using_pad:
            return ("A", "Join"), ("Left / Right", "Car"), ("B", "Leave"), ("Start", "Continue")
        return ("Accelerate", "Join"), ("Steer", "Car"), ("Brake", "Leave"), ("Enter", "Continue"), ("Esc", "Back")

    def handle(self, event: pygame.Event) -> None:
        asked = command(event, self.app.preferences.bindings)
        if event.type == PAD_PRESS:
            self._take_pad(Devices(pads=(event.seat,)), event.name)
        elif is_confirm(event):
            self._go_on()
        elif event.type != pygame.KEYDOWN or is_back(event):
            super().handle(event)
        elif asked and asked.action in ("throttle", "handbrake", "left", "right", "brake"):
            self._take(Devices(columns=(asked.seat,)), asked.action)

    def update(self, dt: float) -> None:
        super().update(dt)
        self._continue.label = "Continue" if len(self.joined) >= FEWEST_PLAYERS else "Waiting for two players"

    def _take_pad(self, devices: Devices, button: str) -> None:
        if button == "start" and devices in self.joined:
            self._go_on()
        elif button == "b" and devices not in self.joined:
            self.back()
        elif button == "start":
            self._take(devices, "throttle")
        else:
            self._take(devices, _PAD_ACTIONS.get(MENU_KEYS.get(button, 0), "throttle"))

    def _take(self, devices: Devices, action: str) -> None:
        if devices not in self.joined:
            self._join(devices)
        elif action == "brake":
            self._leave(self.joined.index(devices))
        elif action in ("left", "right"):
            self._change_car(self.joined.index(devices), 1 if action == "right" else -1)

    def _join(self, devices: Devices) -> None:
        if len(self.joined) < MAX_PLAYERS:
            self.joined.append(devices)
            cue("select")
        else:
            self.app.notify(f"All {MAX_PLAYERS} seats are taken.")

    def _leave(self, seat: int) -> None:
        """The players in later seats move up, with their cars."""
        car_ids = self._car_ids()
        car_ids.append(car_ids.pop(seat))
        self.app.preferences.player_cars = tuple(car_ids)
        del self.joined[seat]
        cue("back")

    def _car_ids(self) -> list[str]:
        """The car of every seat, whether or not a player has taken it."""
        preferences = self.app.preferences
        kept = [*preferences.player_cars, *[""] * MAX_PLAYERS][:MAX_PLAYERS]
        return [car_id if car_id in self.picker.cars else preferences.car for car_id in kept]

    def _change_car(self, seat: int, step: int) -> None:
        on_offer = list(self.picker.cars)
        car_ids = self._car_ids()
        car_ids[seat] = on_offer[(on_offer.index(car_ids[seat]) + step) % len(on_offer)]
        self.app.preferences.player_cars = tuple(car_ids)
        cue("move")

    def _go_on(self) -> None:
        if len(self.joined) < FEWEST_PLAYERS:
            self.app.notify("A split screen takes at least two players.", warning=False)
            return
        models = [self.picker.cars[car_id] for car_id in self._car_ids()]
        seats = tuple(map(Seat, models, self.joined))
        self.app.load(lambda: self._onward(seats, self))

    def draw_content(self, canvas: Canvas) -> None:
        """The cards lie as the panes of four players do."""
        for seat in range(MAX_PLAYERS):
            row, column = divmod(seat, 2)
            box = FIRST_CARD.move(column * (FIRST_CARD.width + CARD_GAP), row * (FIRST_CARD.height + CARD_GAP))
            canvas.panel(box)
            if seat < len(self.joined):
                self._draw_player(canvas, box, seat)
            else:
                self._draw_free_seat(canvas, box, seat)

    def _draw_player(self, canvas: Canvas, box: FRect, seat: int) -> None:
        livery = seat_liveries(self.app.preferences.identity)[seat]
        model = self.picker.cars[self._car_ids()[seat]]
        plate = FRect(box.left + 18, box.top + 16, 116, 30)
        canvas.panel(plate, scheme_of(livery).colour, 255, 7)
        canvas.text(f"PLAYER {seat + 1}", plate.center, 18, NIGHT, TITLE, "center")
        device = self._device_name(self.joined[seat])
        canvas.text(device, (box.right - 18, plate.centery), 17, MUTED, MEDIUM, "midright")
        self._portraits[seat].draw(canvas, model, livery, (box.centerx, box.centery), 52)
        y = box.bottom - 28
        canvas.text(car_label(model, self.picker.cars.values()), (box.centerx, y), 21, TEXT, BOLD, "center", fit=260)
        for way in (-1, 1):
            canvas.chevron((box.centerx + 150 * way, y), way, MUTED)

    def _draw_free_seat(self, canvas: Canvas, box: FRect, seat: int) -> None:
        canvas.text(f"PLAYER {seat + 1}", (box.left + 30, box.top + 31), 18, RULE, TITLE)
        if seat > len(self.joined):
            return
        throttle = self.app.preferences.bindings["throttle"]
        free = (column for column in range(KEY_COLUMNS) if Devices(columns=(column,)) not in self.joined)
        presses = [*filter(None, (binding_label(throttle, column) for column in free)), "A on a gamepad"]
        canvas.text("To join, press", (box.centerx, box.centery - 18), 17, MUTED, anchor="center")
        canvas.text("  or  ".join(presses), (box.centerx, box.centery + 14), 24, TEXT, BOLD, "center", fit=520)

    def _device_name(self, devices: Devices) -> str:
        if devices.columns:
            return driving_keys(self.app.preferences.bindings, devices.columns[0])
        return f"Gamepad {devices.pads[0] + 1}"
