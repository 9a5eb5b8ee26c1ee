"""How soon a game is listed, and unlisted, between two network namespaces that this makes. It takes Linux and root."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing

from assets.folders import ROOT
from benchmarks.scratch import scratch_game

_PATIENCE_S = 60


def look() -> None:
    """In the second namespace: print the games whenever they change, until one has come and gone."""
    from game.online.discovery import Finder

    with closing(Finder()) as finder:
        for is_wanted in (True, False):
            give_up_s = time.monotonic() + _PATIENCE_S
            while bool(finder.games) != is_wanted and time.monotonic() < give_up_s:
                time.sleep(0.02)
            print([f"{game.name} at {game.address}" for game in finder.games], flush=True)


def _ip(line: str) -> None:
    subprocess.run(["ip", *line.split()], check=True)


def main() -> None:
    spaces = [f"evolap-{os.getpid()}-{number}" for number in (1, 2)]
    with scratch_game(), ExitStack() as stack:

        def start(space: str, *arguments: str) -> subprocess.Popen[str]:
            command = ["ip", "netns", "exec", space, sys.executable, *arguments]
            process = subprocess.Popen(command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        for space in spaces:
            _ip(f"netns add {space}")
            stack.callback(_ip, f"netns delete {space}")
        _ip(f"link add wire netns {spaces[0]} type veth peer name wire netns {spaces[1]}")
        for number, space in enumerate(spaces, 1):
            _ip(f"-n {space} address add 10.77.0.{number}/24 dev wire")
            _ip(f"-n {space} link set wire up")
        host = start(spaces[0], "main.py", "serve", "--host", "0.0.0.0", "--name", "Den")
        assert host.stdout
        print(host.stdout.readline().strip())
        began_s = time.monotonic()
        seeker = start(spaces[1], "-c", "from benchmarks.discovery import look; look()")
        assert seeker.stdout
        print(seeker.stdout.readline().strip(), f"{time.monotonic() - began_s:.1f} s after the seeker was launched")
        began_s = time.monotonic()
        host.send_signal(signal.SIGINT)
        print(seeker.stdout.readline().strip(), f"{time.monotonic() - began_s:.1f} s after the host was closed")


if __name__ == "__main__":
    main()
