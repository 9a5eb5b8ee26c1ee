"""Try a Linux download as a player would: from a read-only folder, with no Python on the path and an empty home.

It needs Xvfb and xdotool. With qemu-x86_64 it also tries older processors. As root it runs the game as `nobody`.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from PIL import ImageGrab

from assets.folders import ROOT
from benchmarks.scratch import scratch_game
from benchmarks.training import compile_kernels, train
from game.widgets.palette import ACCENT
from physics.compiling.ready_made import FOLDER_NAME, levels_of_this_processor

LAUNCHES = 5
TRAINING = ("--workers", "2", "--seconds", "10")
TRAINING_ROUNDS = 3
PATIENCE_S = 30
OLDER_PROCESSORS = ("Haswell", "Nehalem")
RACE_BUTTON, START_BUTTON, GRASS = (400, 238), (400, 137), (4, 4)
"""Pixels of a 720p window: on the title, on the Race screen, and in a race, where no menu dims the grass."""
COMMANDS = """
tracks
cars
today
evaluate --driver brain --laps 1
evaluate --driver follower.py --laps 1 --telemetry laps.csv
race --headless --laps 2 --pits --weather changing --cars road,rally
race --headless --laps 3 --evolve
tournament --drivers balanced,follower.py --laps 1 --out replays
train --method classic --from random --generations 2 --setup evolve
train --method cma_es.py --generations 2
train --method brain --generations 2
experiment --vary population=8,16 --seeds 1 --generations 2 --print pdf
film run-1 --out run.gif
plot --out line.png
plot --against cautious --out figure.svg
arena --headless --seconds 20
import circuit.svg
""".strip()
CIRCUIT = '<svg xmlns="http://www.w3.org/2000/svg"><ellipse cx="0" cy="0" rx="200" ry="120"/></svg>'
SAYS_ITS_LEVEL = """import os
open("level.txt", "w").write(os.environ["NUMBA_CPU_NAME"])
def fitness(trial):
    return 0
"""


class Player:
    """Someone with a new home folder, who is not root."""

    def __init__(self, launcher: Path) -> None:
        self.launcher = launcher
        self.home = Path(tempfile.mkdtemp(dir=launcher.parents[2]))
        self.home.chmod(0o777)

    def start(self, *arguments: object, through: tuple[str, ...] = (), **variables: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*through, self.launcher, *map(str, arguments)],
            cwd=self.home,
            env={"HOME": str(self.home), "PATH": "/nowhere", "SDL_AUDIODRIVER": "dummy", **variables},
            user="nobody" if os.geteuid() == 0 else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, *arguments: object, **options: Any) -> Any:
        """The command's JSON."""
        process = self.start(*arguments, "--json", **options)
        out, err = process.communicate()
        if process.returncode:
            raise SystemExit(f"{arguments} ended with {process.returncode}: {err.decode()[-2000:]}")
        return json.loads(out)

    @property
    def compiled(self) -> list[str]:
        return sorted(path.stem for path in self.home.rglob("*.nbc"))


@contextmanager
def virtual_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def first_launch(launcher: Path, display: str) -> tuple[float, float]:
    """Seconds to the menu and to the first frame of a race. Enter is pressed as soon as each menu shows."""

    def wait_for(pixel: tuple[int, int], is_there: Callable[[Any], bool]) -> float:
        while not is_there(ImageGrab.grab(xdisplay=display).getpixel(pixel)):
            if time.perf_counter() > began + PATIENCE_S:
                raise SystemExit("The download did not reach a race.")
            time.sleep(0.05)
        return time.perf_counter() - began

    def press_enter() -> None:
        subprocess.run(["xdotool", "mousemove", "1270", "700", "key", "Return"], env=os.environ | {"DISPLAY": display})

    began = time.perf_counter()
    with Player(launcher).start(DISPLAY=display) as game:
        try:
            menu_s = wait_for(RACE_BUTTON, lambda colour: colour == ACCENT)
            press_enter()
            wait_for(START_BUTTON, lambda colour: colour == ACCENT)
            press_enter()
            return menu_s, wait_for(GRASS, lambda colour: colour[1] > 120)
        finally:
            game.kill()


def report_launches(launcher: Path) -> None:
    with virtual_display() as display:
        menus, races = zip(*(first_launch(launcher, display) for _ in range(LAUNCHES)), strict=True)
    print(f"First launch: menu {median(menus):.1f} s, race {median(races):.1f} s (at most {max(races):.1f})")


def report_training(launcher: Path) -> None:
    """For each level of processor, by hiding the kernels of the higher ones. The checkout takes turns with it."""
    player, kernels = Player(launcher), launcher.parent / "_internal" / FOLDER_NAME
    player.run("train", "--generations", 1, "--population", 4)
    compile_kernels()
    levels = [kernels / level.name for level in levels_of_this_processor() if (kernels / level.name).exists()]
    shares: dict[str, list[float]] = {level.name: [] for level in levels}
    kernels.chmod(0o755)
    for _ in range(TRAINING_ROUNDS):
        checkout = train(*TRAINING)
        for level in levels:
            began = time.perf_counter()
            rate = player.run("train", *TRAINING)["simulated_s"] / (time.perf_counter() - began)
            shares[level.name].append(rate / (checkout["simulated_s"] / checkout["wall_s"]))
            level.rename(level.with_suffix(".hidden"))
        for level in levels:
            level.with_suffix(".hidden").rename(level)
    print("Training, as a share of the checkout's speed:", {name: f"{median(of):.0%}" for name, of in shares.items()})


def report_commands(launcher: Path) -> None:
    player = Player(launcher)
    shutil.copy(next((ROOT / "ai" / "bots" / "examples").glob("[a-z]*.py")), player.home / "follower.py")
    (player.home / "circuit.svg").write_text(CIRCUIT)
    lines = COMMANDS.splitlines()
    for line in lines:
        player.run(*line.split())
    player.run("film", next(player.home.glob("replays/*.replay")), "--seconds", 1, "--out", "race.gif")
    code = ("--code", "123456", "--races", 1)
    with player.start("serve", "--port", 47999, "--laps", 1, "--track", "speedway", *code) as host:
        try:
            time.sleep(4)
            player.run("join", "127.0.0.1:47999", "--headless", *code)
        finally:
            host.kill()
    print(f"{len(lines) + 3} commands worked. Kernels that were compiled: {player.compiled}")


def report_older_processors(launcher: Path) -> None:
    qemu = shutil.which("qemu-x86_64")
    if not qemu:
        print("qemu-x86_64 is not installed (on Debian: qemu-user), so older processors are skipped.")
        return
    # The launcher would set the libraries' path and start itself again, outside the emulator. This says that it has.
    restarted = {
        "LD_LIBRARY_PATH": str(launcher.parent / "_internal"),
        "_PYI_ARCHIVE_FILE": str(launcher),
        "_PYI_PARENT_PROCESS_LEVEL": "-1",
    }
    for processor in OLDER_PROCESSORS:
        player, emulator = Player(launcher), (qemu, "-cpu", processor)
        (player.home / "fitness.py").write_text(SAYS_ITS_LEVEL)
        brief = ("--track", "speedway", "--generations", 1, "--population", 4, "--fitness", "fitness.py")
        player.run("train", *brief, through=emulator, **restarted)
        level = (player.home / "level.txt").read_text()
        print(f"On an emulated {processor} it trained with {level}. Kernels that were compiled: {player.compiled}")


PARTS = {
    "launch": report_launches,
    "training": report_training,
    "commands": report_commands,
    "processors": report_older_processors,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    options = parser.parse_args()
    with scratch_game(), tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        unpacked = Path(scratch, "read only")
        shutil.unpack_archive(options.archive, unpacked)
        subprocess.run(["chmod", "-R", "a-w", unpacked], check=True)
        unpacked_mb = sum(path.lstat().st_size for path in unpacked.rglob("*")) / 1e6
        print(f"The archive is {options.archive.stat().st_size / 1e6:.0f} MB, and {unpacked_mb:.0f} MB unpacked")
        for part in options.only:
            PARTS[part](unpacked / "Evolap" / "evolap")


if __name__ == "__main__":
    main()
