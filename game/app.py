"""The game loop, and what outlives any one screen."""

import gc
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import pygame

from assets.files import InputError
from game.audio.audio import Audio
from game.crash import log_error
from game.display import Display
from game.drawing.images import as_png
from game.editor.document import Document
from game.input.bindings import command, reserve_start, seat_label
from game.input.keyboard import HeldKeys
from game.input.pads import PAD_PRESS, PadAsKeys, plugging_news
from game.jobs import Job, Jobs, Queue
from game.pacing import Pacer
from game.presenting import Presenter
from game.race.mode import Mode
from game.race.modes.championship import Championship, ChampionshipRound
from game.race.modes.endurance import EnduranceSetup
from game.screens.dropping import take_drop
from game.screens.editor.editor import EditorScreen
from game.screens.kit.backdrop import Backdrop
from game.screens.kit.error import ErrorScreen
from game.screens.kit.screen import MenuScreen, Screen, TrackUse, WayBack
from game.screens.kit.waiting import draw_waiting
from game.screens.lab.setup import TrainingSetupScreen
from game.screens.lab.status import draw_status
from game.screens.lab.watch import TrainingScreen
from game.screens.modes.championship import RoundScreen, StandingsScreen
from game.screens.modes.endurance import EnduranceScreen
from game.screens.race import RaceScreen
from game.screens.title import TitleScreen
from game.storage.choices import Choices
from game.storage.exchange import export_as
from game.storage.lab_options import LabOptions
from game.storage.open_save import OpenSave
from game.storage.preferences import Preferences
from game.storage.store import store
from game.training.lab import Lab
from game.widgets.canvas import Canvas
from game.widgets.control import works_menus
from game.widgets.menu import MENU_CUE, is_back
from game.widgets.notices import Notices
from game.widgets.system_fonts import waiting_for_fonts

if TYPE_CHECKING:
    from game.online.party import Party

PLAY_LOAD, MENU_LOAD = 0.8, 0.35
"""The share of a core that drawing may take for the sake of more than about 60 frames a second."""
SAVE_EVERY_S = 2.0
"""How often changed choices are saved, and saves that failed are tried again."""
UNSEEN_WAIT_S = 0.1
"""A wait that is shorter than this shows no progress, which would only flicker."""
WAITING_FRAME_S = 1 / 20
"""The waiting screen is drawn slowly, to leave the interpreter to the job."""
WAITING_LOOK_S = 0.01
"""How often the window's events are read during a wait."""
FONT_WAIT_S = 0.04
"""The longest that a frame waits for the search for a font."""
_CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)
_PRESSES = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN)
_MODE_SCREENS: dict[type[Mode], type[RaceScreen]] = {EnduranceSetup: EnduranceScreen, ChampionshipRound: RoundScreen}


class App:
    """The `Host` of every screen. `Host` describes the methods that screens call."""

    def __init__(
        self,
        window: pygame.Window,
        presenter: Presenter,
        settings: Choices[Preferences],
        lab_options: Choices[LabOptions],
        backdrop: Backdrop,
        audio: Audio,
        jobs: Jobs,
    ) -> None:
        self.preferences = settings.values
        reserve_start(self.preferences.bindings)
        self.jobs = jobs
        self.backdrop = backdrop
        self.audio = audio
        self.keys = HeldKeys()
        self.lab = Lab(jobs, lab_options.values)
        self.party: Party | None = None
        self.using_pad = False
        self.running = True
        self.before_starting_over: Callable[[], object] | None = None
        self._display = Display(window, presenter, settings.values)
        self.presenter = presenter
        self.pacer = Pacer(presenter.vsync)
        self.surface = presenter.picture()
        self._choices: list[Choices[Any]] = [settings, lab_options]
        self._notices = Notices()
        self._pad_keys = PadAsKeys(self.keys.pads)
        self._events: deque[pygame.Event] = deque()
        self._wants_picture = False
        self._since_saving_s = 0.0
        self._retrying: Job[Any] | None = None
        self._title = TitleScreen(self)
        self.screen: Screen = self._title
        jobs.notify = self.notify
        self._take_messages()

    @property
    def notice(self) -> str:
        return self._notices.text

    def notify(self, text: str, warning: bool = True) -> None:
        self._notices.add(text, warning)

    def save(self, job: Callable[[], object]) -> None:
        self.jobs.save(job)

    def on_pad(self, seat: int) -> bool:
        return self.using_pad and seat < len(self.keys.pads)

    def key_for(self, action: str, seat: int = 0) -> str:
        return seat_label(self.preferences.bindings[action], seat, self.on_pad(seat))

    def run(self) -> None:
        while self.running:
            try:
                self.paced_frame()
            except Exception as error:
                if isinstance(self.screen, ErrorScreen):
                    raise
                message = log_error(error)
                self._leave_screen()
                if self.party:
                    self.party.client.close()
                self._title = TitleScreen(self)  # the error may have come from the title screen
                self.screen = ErrorScreen(self, message)

    def paced_frame(self) -> None:
        """Wait until the display is due a frame, and draw it."""
        dt = self.pacer.begin(self._display.refresh_hz, PLAY_LOAD if self.screen.raw_input else MENU_LOAD)
        with waiting_for_fonts(FONT_WAIT_S):
            self.frame(dt)
        self.pacer.end()

    def frame(self, dt: float) -> None:
        self.update(dt)
        self._find_surface()
        with self._reporting():
            self.screen.draw(self.surface)
        canvas = Canvas(self.surface)
        if not self.screen.full:
            draw_status(canvas, self.lab, self.screen.status_top)
        if self._wants_picture:
            self._save_picture()
        if self.notice:
            has_status = self.lab.training or self.lab.breedings or self.lab.experiment or self.lab.growing
            below_status = round(self.screen.status_top) + 36 if has_status else 0
            self._notices.draw(canvas, top=max(self.screen.notice_top, below_status))
        self.presenter.present(self.pacer.hold)

    def update(self, dt: float) -> None:
        """A frame without its picture."""
        self._events.extend(pygame.event.get())
        self._find_surface()
        while self._events:
            self._take(self._events.popleft())
        for event in self._pad_keys.repeats(dt):
            if not self.screen.raw_input:
                self._deliver(event)
        with self._reporting():
            self.jobs.deliver()
        with self._reporting():
            self.screen.update(dt)
        if self.party:
            with self._reporting():
                self.party.follow(dt)
        self._take_messages()
        self._display.update(self.screen.pointer)
        self._notices.update(dt)
        self._mix()
        self._since_saving_s += dt
        if self._since_saving_s > SAVE_EVERY_S:
            self._save_choices()
            self._retry_saves()

    def quit(self) -> None:
        self.running = False

    def start_over(self, between: Callable[[], object]) -> None:
        self.before_starting_over = between
        self.quit()

    def close(self) -> None:
        """Save and shut down. The window is gone by now, so a save that fails is reported on the terminal."""
        self._leave_screen()
        self._save_choices()
        if self.party:
            self.party.close()
            self.party.wait_until_closed()
        self.audio.close()
        self.presenter.close()
        self.jobs.notify = lambda _text: None  # the retry below reports every save that failed
        self.jobs.close()
        for problem in [*store().retry(), *store().take_messages()]:
            print(f"evolap: {problem}", file=sys.stderr)

    def show(self, screen: Screen) -> None:
        self.screen.on_hide()
        self.screen = screen
        self._save_choices()

    def show_menu(self) -> None:
        self.show(self._title)

    def open_lab(self) -> None:
        training = self.lab.training
        if not training or (self.lab.is_experimenting and not training.alive):
            self.load(lambda: TrainingSetupScreen(self))
        elif isinstance(self.lab.screen, TrainingScreen):
            self.lab.screen.reopen()
        else:
            self.load(lambda: TrainingScreen(self, training))

    def draw_track(self, parent: Screen, use: TrackUse) -> None:
        self.load(lambda: EditorScreen(self, parent, Document(), use))

    def start_race(self, setup: Mode | Callable[[], Mode], way_back: WayBack | None = None) -> None:
        def build() -> Screen:
            mode = setup() if callable(setup) else setup
            kinds = (screen for kind, screen in _MODE_SCREENS.items() if isinstance(mode, kind))
            return next(kinds, RaceScreen)(self, mode, way_back)

        self.load(build)

    def show_standings(self, championship: OpenSave[Championship]) -> None:
        self.load(lambda: StandingsScreen(self, championship))

    def load(self, build: Callable[[], Screen]) -> None:
        self._find_surface()
        size = self.surface.size

        def build_and_warm_up() -> Screen:
            screen = build()
            screen.warm_up(pygame.Surface(size))
            if screen.raw_input:  # collect garbage before a race or a match, and not in the middle of it
                gc.collect()
            return screen

        self.wait(self.jobs.run(build_and_warm_up, self.show, _raise, Queue.LOADING))

    def wait(self, job: Job[Any], heading: str = "LOADING") -> None:
        """Show progress until a job ends or the player cancels it. Other events are kept for the next screen."""
        way_out = "B" if self.using_pad else "Esc", "Back" if job.queue is Queue.SAVING else "Cancel"
        draw_at = time.monotonic() + UNSEEN_WAIT_S
        while not job.wait(WAITING_LOOK_S):
            if self._player_gave_up():
                job.cancel()
                return
            if time.monotonic() < draw_at:
                continue
            self._find_surface()
            draw_waiting(self.surface, heading, self.jobs.progress_towards(job), way_out)
            self.presenter.present()
            draw_at = time.monotonic() + WAITING_FRAME_S
        self.jobs.deliver(only=job)

    def _player_gave_up(self) -> bool:
        """Whether the player has cancelled the wait. If so, the presses made during the wait are dropped."""
        events = pygame.event.get()
        self._events.extend(events)
        if not any(map(_ends_a_wait, events)):
            return False
        self._events = deque(event for event in self._events if event.type not in _PRESSES)
        return True

    def _find_surface(self) -> None:
        """Only the frame's thread may ask the window for its surface, and a resize replaces the surface."""
        self.surface = self.presenter.picture()

    def _take(self, event: pygame.Event) -> None:
        if event.type in _CLOSING:
            self.quit()
        for each in (self._display.adapt(event), *self.keys.handle(event)):
            self._notice_device(each)
            self._handle(each)

    def _notice_device(self, event: pygame.Event) -> None:
        if event.type in (PAD_PRESS, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.using_pad = event.type == PAD_PRESS
        if news := plugging_news(event):
            self.notify(news, warning=event.type == pygame.JOYDEVICEADDED)
        self.audio.follow_devices(event)

    def _handle(self, event: pygame.Event) -> None:
        shortcut = self._shortcut(event)
        if event.type == MENU_CUE:
            self.audio.play(event.name)
        elif event.type == pygame.DROPFILE:
            with self._reporting():
                take_drop(self, Path(event.file))
        elif shortcut == "full_screen":
            self.preferences.full_screen = not self.preferences.full_screen
        elif shortcut == "picture":
            self._wants_picture = True
        elif event.type == PAD_PRESS and not self.screen.raw_input:
            for key in self._pad_keys.press(event.name):
                self._deliver(key)
        else:
            self._deliver(event)

    def _shortcut(self, event: pygame.Event) -> str | None:
        """The action that a press is bound to, unless a menu or a text field needs the press."""
        asked = command(event, self.preferences.bindings)
        if not asked or self.screen.capturing or (isinstance(self.screen, MenuScreen) and works_menus(event)):
            return None
        typed = getattr(event, "unicode", "")
        return None if self._display.typing and typed and typed.isprintable() else asked.action

    def _deliver(self, event: pygame.Event) -> None:
        with self._reporting():
            self.screen.handle(event)

    def _save_picture(self) -> None:
        self._wants_picture = False
        picture = self.surface.copy()
        stem = time.strftime("evolap-%Y%m%d-%H%M%S")
        self.jobs.save(lambda: export_as(stem, ".png", as_png(picture)), self.tell_saved)

    def tell_saved(self, path: Path) -> None:
        self.notify(f"Saved as {path}", warning=False)

    def _mix(self) -> None:
        chosen = self.preferences
        percents = chosen.master_volume, chosen.engine_volume, chosen.effects_volume, chosen.music_volume
        self.audio.set_volumes(*(percent / 100 for percent in percents))
        self.audio.play_music(self.screen.music)

    def _take_messages(self) -> None:
        for message in store().take_messages():
            self.notify(message)

    def _save_choices(self) -> None:
        self._since_saving_s = 0.0
        self.lab.note_queue()
        for choices in self._choices:
            if job := choices.changes():
                self.save(job)

    def _retry_saves(self) -> None:
        """The player is told when saves begin to be held, and when the last of them has gone through."""
        if self._retrying and self._retrying.pending:
            return
        holding = store().has_unsaved
        if holding and not self._retrying:
            self.notify("Not everything is saved yet. The game keeps trying until it is closed.")
        elif self._retrying and not holding:
            self.notify("Everything is saved now.", warning=False)
        self._retrying = self.jobs.save(store().retry) if holding else None

    def _leave_screen(self) -> None:
        """Let the screen save what it can, even if it has just failed."""
        try:
            self.screen.leave()
        except Exception as error:
            log_error(error)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show a problem with the player's files, and carry on."""
        try:
            yield
        except InputError as error:
            self.notify(str(error))


def _ends_a_wait(event: pygame.Event) -> bool:
    pad_back = event.type == pygame.CONTROLLERBUTTONDOWN and event.button == pygame.CONTROLLER_BUTTON_B
    return event.type in _CLOSING or is_back(event) or pad_back


def _raise(error: Exception) -> NoReturn:
    raise error
