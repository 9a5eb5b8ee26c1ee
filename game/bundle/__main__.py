"""The command `python run.py bundle`."""

import argparse
import json
import sys
from pathlib import Path

from assets.files import InputError
from assets.folders import ROOT
from game.bundle.building import build
from game.cli.report import INTERRUPTED, warn


def main() -> int:
    parser = argparse.ArgumentParser(prog="run.py bundle", description="Build the download for this system.")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="FOLDER", help="(default: dist)")
    parser.add_argument("--json", action="store_true", help="print one JSON value instead of a sentence")
    options = parser.parse_args()
    try:
        archive, launcher = build(options.out.absolute())
    except InputError as error:
        warn(str(error))
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    if options.json:
        print(json.dumps({"archive": str(archive), "launcher": launcher}))
    else:
        print(f"Built {archive} ({archive.stat().st_size / 1e6:.0f} MB). Unpack it, and start {launcher}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
