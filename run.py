"""Set up a private environment if need be, then start Evolap. Needs only Python.

python run.py [arguments]   the game, or any of its commands
python run.py test [args]   the tests
python run.py lint          ruff and mypy
python run.py bundle [args] the download for this system
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

VENV_ADVICE = "It needs a folder that can be written to, and Python's venv module (python3-venv on Debian and Ubuntu)."
NO_NETWORK = "It could not reach the package index: check the network and any proxy."
NO_READY_BUILD = """It tried to build a library that has no ready build for this Python on this computer.
  Delete .venv and run this with an older Python, 3.11 or later. On an Intel Mac, 3.13 is the newest that will do."""
NO_BUILD_FOR_ARM = """pymunk has no ready build for Python on Windows on Arm, whatever Python's version.
  Install the 64-bit (x64) Python from python.org, which Windows 11 on Arm can run. Then delete .venv, and run this
  with that Python. Evolap's download for Windows is an x64 program too, and needs no Python."""
PIP_LINES_SHOWN = 12


def environment_setting(name: str) -> str:
    """A value from the environment's pyvenv.cfg, or "" if there is none."""
    try:
        lines = (ENVIRONMENT / "pyvenv.cfg").read_text("utf-8", errors="replace").splitlines()
    except OSError:
        return ""
    for line in lines:
        key, _, value = line.partition("=")
        if key.strip() == name:
            return value.strip()
    return ""


def base_python() -> str:
    """The path, size and date of the interpreter behind the environment, or "" if it has gone. It starts nothing."""
    # The environment's python.exe is a small program that starts the real one. Elsewhere it is a link.
    path = Path(environment_setting("home"), "python.exe") if os.name == "nt" else PYTHON.resolve()
    try:
        status = path.lstat()  # the Microsoft Store's Python is an alias that cannot be followed
    except OSError:
        return ""
    return f"{path} {status.st_size} {status.st_mtime_ns}"


def works() -> bool:
    """False if the environment is missing or half made, or its Python has gone or become another version."""
    ask_version = "import pip, sys; print(*sys.version_info[:2])"
    try:
        answer = subprocess.run([PYTHON, "-c", ask_version], capture_output=True, text=True, errors="replace")
    except OSError:
        return False
    made_for = environment_setting("version") or environment_setting("version_info")  # uv writes the second
    return answer.returncode == 0 and answer.stdout.split() == made_for.split(".")[:2]


def requirements_of(extra: str) -> list[str]:
    """Those of an extra in pyproject.toml, and of the extras that it names as `evolap[other]`."""
    import tomllib

    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    found: list[str] = []
    for line in extras[extra]:
        if line.startswith("evolap["):
            found += requirements_of(line.removeprefix("evolap[").removesuffix("]"))
        else:
            found.append(line)
    return found


def precompile() -> None:
    """As pip would, but on every core and without the libraries' own tests, which halves the time to set up."""
    folders = [ROOT / name for name in (".venv", "game", "ai", "physics", "tracks", "assets")]
    unused = r"site-packages[\\/](mypyc?|.*[\\/]tests)[\\/]"
    subprocess.run([PYTHON, "-m", "compileall", "-qq", "-j0", "-x", unused, *folders])


def stamp_for(requirements: list[str]) -> str:
    """A digest of all that an installation depends on."""
    described = " ".join([base_python(), *requirements]).encode(errors="replace")
    return hashlib.sha256((ROOT / "requirements.txt").read_bytes() + described).hexdigest()


def pip_advice() -> str:
    no_build = NO_BUILD_FOR_ARM if sysconfig.get_platform() == "win-arm64" else NO_READY_BUILD
    return f"The usual causes:\n- {no_build}\n- {NO_NETWORK}\n- The disk is full."


def say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


def run_pip(requirements: list[str]) -> None:
    """Show a dot for each library that pip fetches, and its own words only if it fails."""
    # --prefer-binary: for some computers, such as Intel Macs, numba's newest release comes as source only.
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-compile", "--prefer-binary"]
    command = [*pip, "-r", str(ROOT / "requirements.txt"), *requirements]
    lines = []
    say("  Fetching", end="")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as process:
        for line in process.stdout or ():
            lines.append(line)
            if line.startswith("Collecting "):
                say(".", end="")
            elif line.startswith("Installing collected packages"):
                say("\n  Unpacking...", end="")
    say("")
    if process.returncode:
        log = ENVIRONMENT / "pip.log"
        log.write_text("".join(lines), "utf-8")
        say("".join(lines[-PIP_LINES_SHOWN:]))
        sys.exit(f"Installing the libraries failed. pip's last lines are above, and all are in {log}.\n{pip_advice()}")


def install(purpose: str, requirements: list[str]) -> None:
    """Install the game's requirements and these, unless that was done since they, or Python, last changed."""
    stamp = ENVIRONMENT / f"installed-{purpose}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(errors="replace") == stamp_for(requirements):
        return
    say("Installing Evolap's libraries into .venv. This happens once.")
    try:
        if not works():
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Making .venv failed: {error}\n{VENV_ADVICE}")
    run_pip(requirements)
    say("  Preparing...")
    precompile()
    stamp.write_text(stamp_for(requirements))


def tool(*arguments: str) -> int:
    return subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT).returncode


def requirements_for_tests() -> list[str]:
    """They serve linting too: one of the tests runs mypy, and mypy reads the libraries that the tests need."""
    return requirements_of("test") + requirements_of("lint")


def run_tests(arguments: list[str]) -> int:
    install("test", requirements_for_tests())
    return tool("pytest", *arguments)


def run_lint() -> int:
    install("test", requirements_for_tests())
    return tool("ruff", "check", ".") or tool("ruff", "format", "--check", ".") or tool("mypy", "--num-workers", "2")


def run_bundle(arguments: list[str]) -> int:
    """Not with `tool`, since `--out` is relative to the folder that the command was typed in."""
    install("bundle", requirements_of("bundle"))
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    return subprocess.run([PYTHON, "-P", "-m", "game.bundle", *arguments], env=environment).returncode


def run_game(arguments: list[str]) -> int:
    if any(argument.startswith("--scheduler") for argument in arguments):
        install("dask", requirements_of("dask"))
    else:
        install("game", [])
    if any("cma_es.py" in argument for argument in arguments):
        install("cma", requirements_of("cma"))
    is_printed = any(argument.lower().endswith(("svg", "pdf")) for argument in arguments)
    if arguments[:1] == ["article"] or (arguments[:1] in (["plot"], ["experiment"]) and is_printed):
        install("print", requirements_of("print"))
    command = [str(PYTHON), str(ROOT / "main.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # the game takes over this process, so signals reach it
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the game's to handle
    return subprocess.run(command).returncode


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Evolap needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        return run_tests(arguments[1:])
    if arguments == ["lint"]:
        return run_lint()
    if arguments[:1] == ["bundle"]:
        return run_bundle(arguments[1:])
    return run_game(arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
