"""The track and car that a command was given."""

from argparse import Namespace

from game.storage.upkeep import carry_over
from physics.specs import CarModel, load_car
from tracks.track import Track, load_track


def chosen_pair(options: Namespace) -> tuple[Track, CarModel]:
    track = load_track(options.track)
    model = load_car(options.car)
    carry_over(track.layout, [model])  # either may be a file from outside the data folder
    return track, model
