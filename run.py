"""Set up a private environment if need be, then start Evolap. Needs only Python.

python run.py [arguments]   the game, or any of its commands
python run.py test [args]   the tests
python run.py lint          ruff and mypy
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def works() -> bool:
    """False if the environment is missing, half made, or was made by a Python that has gone."""
    return PYTHON.exists() and subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode == 0


def requirements_of(extra: str) -> list[str]:
    """Those of an extra in pyproject.toml, and of the extras that it names as `evolap[other]`."""
    import tomllib

    found: list[str] = []
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"][extra]:
        found += requirements_of(line[len("evolap[") : -1]) if line.startswith("evolap[") else [line]
    return found


def precompile() -> None:
    """As pip would, but on every core and without the libraries' own tests, which halves the time to set up."""
    folders = [ROOT / name for name in (".venv", "game", "ai", "physics", "tracks", "assets")]
    unused = r"site-packages[\\/](mypyc?|.*[\\/]tests)[\\/]"
    subprocess.run([PYTHON, "-m", "compileall", "-qq", "-j0", "-x", unused, *folders])


def install(extra: str = "") -> None:
    """Install the game's requirements and those of an extra, unless that was done since they last changed."""
    more = requirements_of(extra) if extra else []
    digest = hashlib.sha256((ROOT / "requirements.txt").read_bytes() + " ".join(more).encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'game'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing Evolap's libraries into .venv; this happens once.", file=sys.stderr, flush=True)
    try:
        if not works():
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"]
        subprocess.run([*pip, "-r", str(ROOT / "requirements.txt"), *more], check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Setting up failed: {error}\nIt needs a network, and Python's venv module (python3-venv on Debian).")
    precompile()
    stamp.write_text(digest)


def tool(*arguments: str) -> int:
    return subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT).returncode


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Evolap needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("test")
        return tool("pytest", *arguments[1:])
    if arguments == ["lint"]:
        install("lint")
        return (
            tool("ruff", "check", ".") or tool("ruff", "format", "--check", ".") or tool("mypy", "--num-workers", "2")
        )
    install("dask" if any(argument.startswith("--scheduler") for argument in arguments) else "")
    command = [str(PYTHON), str(ROOT / "main.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # the game takes over this process, so signals reach it
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the game's to handle
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
