"""The `import` command."""

from argparse import Namespace

from game.cli.report import Report
from tracks.importing.reading import Options, read_circuit
from tracks.library import add_track, check_id, own_files, save_track
from tracks.track import Track


def import_circuit(options: Namespace) -> Report:
    track_id = None if options.id is None else options.id.lower()
    if track_id is not None:
        check_id(track_id)
    layout, notes, _ = read_circuit(options.file, Options(options.width, options.scale, options.reverse, options.pick))
    if track_id is None:
        track_id = add_track(layout, options.file.stem)
    else:
        if track_id in own_files():
            notes.append(f"Replaced the track {track_id}; if it differed, its file is kept in tracks/earlier.")
        save_track(track_id, layout)
    length_m = round(Track(track_id, layout).length_m, 1)
    path = own_files()[track_id]
    lines = [f"Imported {layout.name}, {length_m:,.0f} m, as {path}", *(f"  {note}" for note in notes)]
    data = {"id": track_id, "name": layout.name, "length_m": length_m, "notes": notes, "file": str(path)}
    return Report(data, "\n".join([*lines, f"Race on it with: evolap race --track {track_id}"]))
