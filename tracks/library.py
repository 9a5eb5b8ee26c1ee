"""Where track files are kept: the shipped ones, and the player's own in the data folder."""

import re
import unicodedata
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from assets.files import (
    InputError,
    NewerFormatError,
    fingerprint,
    json_files,
    read_json,
    remove_file,
    to_json,
    write_file,
)
from assets.folders import CIRCUITS, data_folder
from tracks.layout import FORMAT, Layout, checked
from tracks.slopes import check_slopes

MAX_ID = 40
FIRST_SHIPPED = {"canyon", "dirt", "foothills", "grandprix", "harbour", "quarry", "rallycross", "speedway"}
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows allows no file these names


def own_folder() -> Path:
    return data_folder() / "tracks"


def shipped_files() -> dict[str, Path]:
    """The shipped track files by id. A player's track hides one of the same id, unless that is `FIRST_SHIPPED`."""
    taken = json_files(own_folder()).keys() - FIRST_SHIPPED
    return {path.stem: path for path in sorted(CIRCUITS.glob("*.json")) if path.stem not in taken}


def own_files() -> dict[str, Path]:
    """The player's track files by id, including any copied into the folder, unless the id is `FIRST_SHIPPED`."""
    shipped = shipped_files()
    return {name: path for name, path in json_files(own_folder()).items() if name not in shipped}


def id_from(text: str) -> str:
    """Any text as an id, which is a safe file name on every system."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text).lower() if not unicodedata.combining(c))
    slug = "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", plain)))[:MAX_ID].strip("-") or "track"
    return f"{slug}-track" if _RESERVED.fullmatch(slug) else slug


def free_id(text: str) -> str:
    """An id made from the text that no track has yet."""
    taken = shipped_files() | own_files()
    plain = id_from(text)
    numbered = (f"{plain[: MAX_ID - 5].strip('-')}-{number}" for number in count(2))
    return next(name for name in chain([plain], numbered) if name not in taken)


def check_id(track_id: str) -> None:
    """Refuse an id that a track of the player's cannot have."""
    if track_id in shipped_files():
        raise InputError(f"{track_id!r} is a shipped track, which is never overwritten: choose another id")
    if track_id not in own_files() and (id_from(track_id) != track_id):
        raise InputError(
            f"{track_id[:80]!r} cannot be a track's id: use up to {MAX_ID} small letters, digits and single hyphens, "
            f"such as {id_from(track_id)!r}"
        )


def save_track(track_id: str, layout: Layout) -> Path:
    """Write one of the player's tracks. A file that it replaces is kept in `earlier/`."""
    check_id(track_id)
    check_slopes(checked(layout))  # never write what could not be loaded
    content = to_json(layout)
    path = own_files().get(track_id, own_folder() / f"{track_id}.json")
    _refuse_to_replace_newer(path)
    _keep_earlier(path, unless=content)
    write_file(path, content)
    return path


def add_track(layout: Layout, name: str) -> str:
    """Save a layout under a new id made from a name, and return the id. If it is already saved, return that id."""
    content = to_json(layout)
    for track_id, path in own_files().items():
        with suppress(OSError):
            if track_id.startswith(id_from(name)[: MAX_ID - 6]) and path.read_bytes() == content:
                return track_id
    track_id = free_id(name)
    save_track(track_id, layout)
    return track_id


def remove_track(track_id: str) -> None:
    """Take one of the player's tracks off the menus. Its file is kept in `earlier/`."""
    if path := own_files().get(track_id):
        _keep_earlier(path)
        remove_file(path)


def _refuse_to_replace_newer(path: Path) -> None:
    try:
        read_json(path, dict, FORMAT)
    except NewerFormatError as error:
        raise NewerFormatError(f"{error}. It was left as it is: save this track under another name") from error
    except InputError:
        pass  # a missing or damaged file may be replaced


def _keep_earlier(path: Path, unless: bytes | None = None) -> None:
    try:
        old = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if old != unless:
        write_file(path.parent / "earlier" / f"{path.stem}-{fingerprint(old)}.json", old)
